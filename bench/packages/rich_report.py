"""Draws a build report in colour: tables, a tree, panels, Markdown, source and pretty-printed data."""

import random

from rich.columns import Columns
from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.syntax import Syntax
from rich.table import Table
from rich.tree import Tree

NOTES = """# Release notes

The **scheduler** no longer starves *small* jobs, and `retry` takes a [policy](https://example.test/retry).

1. Stop the workers
2. Run the migration, which can take several minutes on a large queue and must not be interrupted

> Old workers cannot read the new queue.
"""
SOURCE = '''def retry(job, attempts=3):
    """Run a job until it works."""
    for attempt in range(attempts):
        if (result := job.run(timeout=2.5 * attempt)).ok:
            return f"{job.name}: {result!r}"
'''
WORDS = "compile link test package upload cache fetch 検査 lint deploy sign verify".split()

rng = random.Random(4)
console = Console(width=100, force_terminal=True, color_system="truecolor", legacy_windows=False, _environ={})
for stage in range(6):
    console.rule(f"[bold blue]Stage {stage}")
    jobs = [
        (rng.choice(WORDS), rng.random() * 90, " ".join(rng.choices(WORDS, k=rng.randrange(14)))) for _ in range(50)
    ]
    table = Table("Job", "Seconds", "State", "Log", title="Jobs", row_styles=["", "dim"])
    tree = Tree("[b]artefacts")
    branches = [tree]
    for name, seconds, log in jobs:
        table.add_row(name, f"{seconds:.2f}", "[green]passed[/]" if seconds < 70 else "[red on white]slow[/]", log)
        branches.append(rng.choice(branches).add(f"[cyan]{name}[/].tar"))
    console.print(table, tree, Columns(Panel(log or "-", title=name, width=30) for name, _, log in jobs[:9]))
    console.print(Markdown(NOTES, hyperlinks=False), Syntax(SOURCE * 4, "python", line_numbers=True))
    console.print({"stage": stage, "jobs": [{"name": name, "seconds": seconds} for name, seconds, _ in jobs[:25]]})
