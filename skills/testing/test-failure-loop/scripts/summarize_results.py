#!/usr/bin/env python3
"""Counts the tests in JUnit XML or TRX reports, groups the failures, and compares with an earlier run.

Exits with 1 if a test failed, none ran, the run did not finish, or a test is gone or newly skipped.
Exits with 2 if a report cannot be read.
"""

from __future__ import annotations

import argparse
import io
import json
import re
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

CHUNK_BYTES = 1 << 16
SHOWN_CHARS = 200
# Runners copy terminal colours into their reports, though XML forbids the characters.
CONTROLS = re.compile(r"(?:\x1b|#x1B|&#(?:x1[bB]|27);)\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]")
VALUE = re.compile(r"\b0x[\da-fA-F]+|\b[\da-f]{8}-[\da-f-]{27}|\b\d+(?:\.\d+)?")
TRX_OUTCOMES = {"Passed": "passed", "Failed": "failed", "Error": "failed", "Timeout": "failed", "Aborted": "failed"}


class ReportError(Exception):
    """A report that cannot be read."""


@dataclass
class Result:
    """How one test ended."""

    name: str
    outcome: str
    message: str = ""
    # Its suites or its class. This is added to the name only where two tests share one.
    group: str = ""


@dataclass
class Run:
    """The results of one run, and each reason to think that it stopped early."""

    results: list[Result] = field(default_factory=list)
    interruptions: list[str] = field(default_factory=list)


def read_chunks(path: Path) -> Iterator[str]:
    """Goes by the bytes and not the XML declaration, which a shell's redirection makes untrue."""
    with path.open("rb") as file:
        text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace")
        is_first = True
        while chunk := "".join(text.readlines(CHUNK_BYTES)):
            yield CONTROLS.sub("", chunk.lstrip() if is_first else chunk)
            is_first = False


def first_line(*texts: str | None) -> str:
    return next((text.strip().splitlines()[0] for text in texts if text and text.strip()), "(no message)")


def junit_result(case: Element, suites: list[str]) -> Result:
    owner = case.get("classname") or "".join(suites[-1:])
    result = Result(
        "::".join(dict.fromkeys(filter(None, (owner, case.get("name"))))), "passed", group=" > ".join(suites)
    )
    if faults := case.findall("{*}error") + case.findall("{*}failure"):
        message, kind = first_line(faults[0].get("message"), faults[0].text), faults[0].get("type", "")
        result.outcome, result.message = "failed", message if kind in message else f"{kind}: {message}"
    elif case.find("{*}skipped") is not None or case.get("status") in ("notrun", "disabled", "skipped"):
        result.outcome = "skipped"
    return result


def read_elements(path: Path) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    for chunk in read_chunks(path):
        parser.feed(chunk)
        yield from parser.read_events()  # type: ignore[misc]  # The stubs allow for events that are not asked for.
    parser.close()


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def read_junit(elements: Iterator[tuple[str, Element]], run: Run) -> None:
    suites: list[str] = []
    failed: dict[str, Result] = {}
    for event, element in elements:
        tag = local_name(element)
        if tag == "testsuite" and event == "start":
            suites.append(element.get("name", ""))
        elif tag == "testsuite":
            suites.pop()
            if element.findall("{*}error") + element.findall("{*}failure"):
                run.results.append(junit_result(element, []))
        elif tag == "testcase" and event == "end":
            result = junit_result(element, suites)
            if "name" not in element.attrib and result.outcome == "passed":
                # pytest names a test in its report only once that test has ended.
                run.interruptions.append("a test was started and has no result")
            elif result.name in failed and result.message.startswith("failed on teardown"):
                # pytest writes a test twice if it fails and its teardown fails too.
                failed[result.name].message += f"; {result.message}"
            else:
                run.results.append(result)
                if result.outcome == "failed":
                    failed[result.name] = result
            element.clear()


def read_trx(elements: Iterator[tuple[str, Element]], run: Run) -> None:
    results: list[tuple[str, Result]] = []
    classes, run_outcome, run_message = {}, "", None
    for event, element in elements:
        tag = local_name(element) if event == "end" else ""
        if tag == "UnitTestResult":
            # A data-driven test only sums up its rows, which have been counted.
            if element.find("{*}InnerResults") is None:
                outcome = TRX_OUTCOMES.get(element.get("outcome", ""), "skipped")
                message = first_line(element.findtext(".//{*}ErrorInfo/{*}Message"))
                results.append((element.get("testId", ""), Result(element.get("testName", ""), outcome, message)))
            element.clear()
        elif tag == "UnitTest" and (method := element.find("{*}TestMethod")) is not None:
            classes[element.get("id", "")] = method.get("className", "").partition(",")[0]
        elif tag == "ResultSummary":
            run_outcome, run_message = element.get("outcome", ""), element.findtext(".//{*}RunInfo/{*}Text")
    for test_id, result in results:
        result.group = classes.get(test_id, "")
        run.results.append(result)
    # When the test host crashes, the run has failed though no test has.
    has_failed_test = any(result.outcome == "failed" for _, result in results)
    if run_outcome in ("Aborted", "Timeout") or (run_outcome in ("Failed", "Error") and not has_failed_test):
        run.interruptions.append(first_line(run_message, f"its outcome is {run_outcome}"))


def read_report(path: Path, run: Run) -> None:
    elements = read_elements(path)
    first = next(elements)
    root = local_name(first[1])
    if root not in ("testsuites", "testsuite", "TestRun"):
        raise ReportError(f"{path}: not JUnit XML or TRX: it starts with <{root}>")
    (read_trx if root == "TestRun" else read_junit)(chain([first], elements), run)


def read_run(paths: list[Path]) -> Run:
    run = Run()
    for path in paths:
        # Maven and Gradle write one report for each class, beside files of other kinds.
        files = sorted([*path.rglob("TEST-*.xml"), *path.rglob("*.trx")]) if path.is_dir() else [path]
        if not files:
            raise ReportError(f"{path}: holds no TEST-*.xml or *.trx; name the reports")
        for file in files:
            try:
                read_report(file, run)
            except (OSError, ParseError, UnicodeError) as error:
                raise ReportError(f"{file}: {getattr(error, 'strerror', None) or error}") from error
    return run


def tell_namesakes_apart(*runs: Run) -> None:
    """Names stay short where they can, since some runners put a date or a browser's version in a suite's name."""
    shared = set()
    for run in runs:
        first_group: dict[str, str] = {}
        shared |= {each.name for each in run.results if first_group.setdefault(each.name, each.group) != each.group}
    for result in chain.from_iterable(run.results for run in runs):
        if result.name in shared:
            result.name += f" (in {result.group})"


def counts_of(run: Run) -> str:
    counts = Counter(result.outcome for result in run.results)
    text = (
        f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped, {len(run.results)} total"
    )
    return f"The run did not finish ({run.interruptions[0]}). Until then: {text}" if run.interruptions else text


def print_names(title: str, names: list[str], top: int) -> None:
    if names:
        print(f"\n{title} ({len(names)})", *names[:top], sep="\n  ")
    if len(names) > top:
        print(f"  and {len(names) - top} more")


def print_failures(results: list[Result], top: int) -> None:
    groups = defaultdict(list)
    for result in results:
        if result.outcome == "failed":
            groups[VALUE.sub("N", result.message)].append(result)
    for group in sorted(groups.values(), key=len, reverse=True):
        print_names(group[0].message[:SHOWN_CHARS], [result.name for result in group], top)


def print_changes(before: list[Result], after: list[Result], top: int) -> bool:
    """Returns whether a test has stopped running. Names are counted, as two tests may share one."""

    def names(results: list[Result], outcome: str = "") -> Counter[str]:
        return Counter(result.name for result in results if outcome in ("", result.outcome))

    def gained(outcome: str) -> Counter[str]:
        return names(after, outcome) - names(before, outcome)

    gone = names(before) - names(after)
    changes = {
        "Fixed": gained("passed") & names(before, "failed"),
        "Newly failing": gained("failed"),
        "Newly skipped": gained("skipped"),
        "No longer run": gone,
    }
    for title, changed in changes.items():
        print_names(title, list(changed.elements()), top)
    return bool(gone or gained("skipped"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="a file, or a folder of reports")
    parser.add_argument("--before", action="append", type=Path, metavar="REPORT", help="the earlier run")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="tests named in each group (default: 10)")
    args = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        run, before = read_run(args.reports), read_run(args.before or [])
    except ReportError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    tell_namesakes_apart(run, before)
    print(counts_of(run))
    has_lost_tests = bool(run.interruptions)
    if args.before:
        print(f"before: {counts_of(before)}")
        has_lost_tests |= print_changes(before.results, run.results, args.top)
    print_failures(run.results, args.top)
    outcomes = {result.outcome for result in run.results}
    if not outcomes - {"skipped"}:
        print("No test ran, which is not a pass.")
    return int(has_lost_tests or "failed" in outcomes or "passed" not in outcomes)


if __name__ == "__main__":
    # Ends quietly when piped into `head`.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
