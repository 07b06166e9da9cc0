"""Runs one module of CPython's test suite, under CPython or Krait, and reports each case as it starts and ends.

The argument is the path of a job, as `Job` in session.ts describes it. Only settings.json is in the key of the cached
reference, so raise its revision with any change here that alters which cases pass.
"""

import importlib
import io
import json
import os
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from typing import Any

type Report = Callable[..., None]


def open_report(path: str) -> Report:
    # Cases replace these functions, and close descriptors that are not theirs.
    open_file, encode = io.FileIO, json.JSONEncoder().encode

    def report(event: str, **details: object) -> None:
        with open_file(path, "a") as file:
            file.write(f"{encode({'event': event, **details})}\n".encode())

    return report


class Refused(unittest.SkipTest, OSError):
    """Skips a case, while a probe that expects OSError learns that the feature is missing."""


def refuse_outside_world(events: frozenset[str]) -> None:
    """Some cases never ask test.support before they reach for a socket or a process."""
    own_process = os.getpid()

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event in events or (event == "os.kill" and arguments[0] != own_process):
            raise Refused(f"needs {event}")

    sys.addaudithook(refuse)


def import_support_as_wasi() -> None:
    # The library must see the real platform, so whatever the helpers use is imported first.
    for name in "inspect", "logging", "socket", "subprocess", "tempfile", "threading":
        importlib.import_module(name)
    importlib.import_module("sysconfig").get_config_vars()
    platform, sys.platform = sys.platform, "wasi"
    for name in "os_helper", "socket_helper", "threading_helper":
        importlib.import_module(f"test.support.{name}")
    sys.platform = platform


def prepare(settings: dict[str, Any], concurrent: bool) -> None:
    modules: dict[str, Any] = sys.modules
    modules.update(dict.fromkeys(settings["missingModules"]))
    if sys.platform != "wasi":
        refuse_outside_world(frozenset(settings["refusedEvents"]))
        import_support_as_wasi()
    support = importlib.import_module("test.support")

    def check_impl_detail(**guards: bool) -> bool:
        return bool(support._parse_guards(guards)[1])

    vars(support).update(settings["support"], check_impl_detail=check_impl_detail)
    if concurrent:
        # asyncio's tests ask for sockets because a native event loop wakes itself through a pair of them.
        vars(support).update(has_socket_support=True)
        vars(importlib.import_module("test.support.threading_helper")).update(can_start_thread=True)


def flatten(suite: Any) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestSuite):
        for member in suite:
            yield from flatten(member)
    else:
        yield suite


def load_cases(module: str) -> dict[str, unittest.TestCase]:
    cases: dict[str, unittest.TestCase] = {}
    for case in flatten(unittest.TestLoader().loadTestsFromModule(importlib.import_module(f"test.{module}"))):
        name = stem = case.id().removeprefix(f"test.{module}.")
        repeat = 1
        while name in cases:
            repeat += 1
            name = f"{stem}#{repeat}"
        cases[name] = case
    return cases


def describe(error: BaseException) -> dict[str, str]:
    try:
        message = f"{type(error).__name__}: {error}"
        frames = error.__traceback__
        while frames and frames.tb_next and "__unittest" in frames.tb_frame.f_globals:
            frames = frames.tb_next
        return {"message": message, "detail": "".join(traceback.format_exception(type(error), error, frames))}
    except Exception as failure:
        return {"message": f"{type(error).__name__}, which cannot be shown: {failure!r}"}


class Reporter(unittest.TestResult):
    """A case passes only if unittest calls it a success. Otherwise its first problem is reported."""

    def __init__(self, cases: dict[str, unittest.TestCase], report: Report) -> None:
        super().__init__()
        self.names = {id(case): name for name, case in cases.items()}
        self.report = report
        self.running = False
        self.outcome: dict[str, str] = {}

    def note(self, test: Any, status: str, **details: str) -> None:
        if not self.running:
            self.report("fixture", name=str(test), status=status, **details)
        elif not self.outcome:
            self.outcome = {"status": status, **details}

    def startTest(self, test: Any) -> None:
        self.running, self.outcome = True, {}
        self.report("start", name=self.names[id(test)])

    def stopTest(self, test: Any) -> None:
        self.note(test, "failed", message="the case ended without a result")
        self.running = False
        self.report("end", name=self.names[id(test)], **self.outcome)

    def addSuccess(self, test: Any) -> None:
        self.note(test, "passed")

    def addError(self, test: Any, err: Any) -> None:
        self.note(test, "failed", **describe(err[1]))

    addFailure = addExpectedFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err and not self.outcome:
            details = describe(err[1])
            self.note(test, "failed", message=details["message"], detail=f"{subtest}\n{details.get('detail', '')}")

    def addSkip(self, test: Any, reason: str) -> None:
        self.note(test, "skipped", message=f"skipped: {reason}")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.note(test, "failed", message="unexpected success")


def main() -> None:
    with open(sys.argv.pop(), encoding="utf-8") as file:
        job = json.load(file)
    report = open_report(job["report"])
    sys.path[0] = job["root"]
    try:
        prepare(job["settings"], job["concurrent"])
        cases = load_cases(job["module"])
    except Exception as error:
        report("unloadable", status="skipped" if isinstance(error, unittest.SkipTest) else "failed", **describe(error))
        return
    wanted = set(job.get("cases", cases))
    cases = {name: case for name, case in cases.items() if name in wanted}
    report("loaded", names=list(cases))
    suite, reporter = unittest.TestSuite(cases.values()), Reporter(cases, report)
    # The suite lets go of each case once it has run.
    del cases
    suite.run(reporter)
    report("finished")


if __name__ == "__main__":
    main()
