"""A pytest plug-in that runs every nth test, and writes down how each ended. See main.ts."""

import json
import os
from pathlib import Path
from typing import Any

# None for a test that passed, and otherwise the reason.
outcomes: dict[str, str | None] = {}


def pytest_collection_modifyitems(items: list[Any]) -> None:
    items[:] = items[:: int(os.environ["SUITE_STRIDE"])]


def pytest_collectreport(report: Any) -> None:
    if not report.passed:
        outcomes[report.nodeid] = report.longreprtext


def pytest_runtest_logreport(report: Any) -> None:
    if not report.passed:
        outcomes[report.nodeid] = report.longreprtext
    elif report.when == "call":
        outcomes[report.nodeid] = None


def pytest_sessionfinish() -> None:
    Path(os.environ["SUITE_OUTCOMES"]).write_text(json.dumps(outcomes, indent=0))
