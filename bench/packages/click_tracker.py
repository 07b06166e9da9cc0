"""Drives an issue tracker's command line: groups, typed options, prompts, help and mistakes."""

import datetime
import random

import click
from click.testing import CliRunner

tickets: list[dict[str, object]] = []


@click.group(context_settings={"auto_envvar_prefix": "TRACKER", "show_default": True})
@click.option("-v", "--verbose", count=True, help="Say more. Give it twice to say everything that is known.")
@click.version_option("1.0", prog_name="tracker")
@click.pass_context
def tracker(context: click.Context, verbose: int) -> None:
    """Keep track of what has to be done, by whom, and by when."""
    context.obj = verbose


@tracker.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--priority", type=click.IntRange(1, 5), default=3, help="How soon it matters.")
@click.option("--kind", type=click.Choice(["bug", "task", "idea"], case_sensitive=False), default="task")
@click.option("--due", type=click.DateTime(["%Y-%m-%d"]), default="2030-01-01")
@click.option("-l", "--label", multiple=True, help="May be repeated.")
@click.option("--owner", prompt=True)
@click.pass_obj
def add(verbose: int, title: tuple[str, ...], due: datetime.datetime, **fields: object) -> None:
    """Add a ticket with a TITLE."""
    tickets.append({"title": " ".join(title), "due": due.date(), **fields})
    click.secho(f"added #{len(tickets)}" + f" {sorted(tickets[-1].items())}" * verbose, fg="green", bold=True)


@tracker.command("list")
@click.option("--last", default=5)
@click.option("--colour/--plain", default=False)
def list_tickets(last: int, colour: bool) -> None:
    """Show the newest tickets."""
    for ticket in tickets[-last:]:
        click.echo(f"{click.style(ticket['kind'], fg='red')} {ticket['title']} ({ticket['due']})", color=colour)


rng = random.Random(3)
runner = CliRunner()
for number in range(2500):
    due = f"--due=2031-{rng.randint(1, 13):02}-15"
    arguments = rng.choice(
        [
            ["add", "fix", f"part{number}", "--priority", str(rng.randint(1, 6)), "-l", "ui", "-lcore", due],
            ["-v", "add", "--kind", rng.choice(["BUG", "idea", "wish"]), "--owner=kim", "think"],
            ["list", "--last", str(rng.randint(1, 9)), rng.choice(["--colour", "--plain", "--color"])],
            rng.choice([["--help"], ["add", "--help"], ["--version"], ["remove"]]),
        ]
    )
    result = runner.invoke(tracker, arguments, input="sam\n", terminal_width=72)
    print(result.exit_code, result.output)
