#!/usr/bin/env python3
"""Counts the tests in JUnit XML or TRX reports, groups the failures, and compares with an earlier run.

Exits with 1 if a test failed, none ran, or one is gone or newly skipped, and with 2 if a report cannot be read.
"""

from __future__ import annotations

import argparse
import codecs
import io
import re
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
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


def read_chunks(path: Path) -> Iterator[str]:
    """Goes by the bytes and not the XML declaration, which a shell's redirection makes untrue."""
    with path.open("rb") as file:
        is_utf16 = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = io.TextIOWrapper(file, "utf-16" if is_utf16 else "utf-8-sig", "surrogateescape")
        is_first = True
        while chunk := "".join(text.readlines(CHUNK_BYTES)):
            chunk = re.sub(
                "[\udc80-\udcff]", lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), chunk
            )
            yield CONTROLS.sub("", chunk.lstrip() if is_first else chunk)
            is_first = False


def first_line(*texts: str | None) -> str:
    return next((text.strip().splitlines()[0] for text in texts if text and text.strip()), "(no message)")


def junit_result(case: Element, suite: str) -> Result:
    name = "::".join(dict.fromkeys(part for part in (case.get("classname") or suite, case.get("name")) if part))
    for fault in case.findall("{*}error") + case.findall("{*}failure"):
        message, kind = first_line(fault.get("message"), fault.text), fault.get("type", "")
        return Result(name, "failed", message if kind in message else f"{kind}: {message}")
    is_skipped = case.find("{*}skipped") is not None or case.get("status") in ("notrun", "disabled", "skipped")
    return Result(name, "skipped" if is_skipped else "passed")


def trx_result(result: Element) -> Result:
    outcome = TRX_OUTCOMES.get(result.get("outcome", ""), "skipped")
    return Result(result.get("testName", ""), outcome, first_line(result.findtext(".//{*}ErrorInfo/{*}Message")))


def read_elements(path: Path) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    for chunk in read_chunks(path):
        parser.feed(chunk)
        yield from parser.read_events()  # type: ignore[misc]  # The stubs allow for events that are not asked for.
    parser.close()


def read_report(path: Path) -> Iterator[Result]:
    suite, root = "", ""
    for event, element in read_elements(path):
        tag = element.tag.rpartition("}")[2]
        root = root or tag
        if root not in ("testsuites", "testsuite", "TestRun"):
            raise ReportError(f"{path}: not JUnit XML or TRX: it starts with <{root}>")
        if event == "start":
            suite = element.get("name", "") if tag == "testsuite" else suite
        elif tag == "testcase":
            yield junit_result(element, suite)
            element.clear()
        elif tag == "UnitTestResult":
            # A data-driven test only sums up its rows, which have been counted.
            if element.find("{*}InnerResults") is None:
                yield trx_result(element)
            element.clear()
        elif tag == "testsuite" and element.findall("{*}error") + element.findall("{*}failure"):
            yield junit_result(element, "")


def read_run(paths: list[Path]) -> list[Result]:
    results: list[Result] = []
    for path in paths:
        # Maven and Gradle write one report for each class, beside files of other kinds.
        files = sorted([*path.rglob("TEST-*.xml"), *path.rglob("*.trx")]) if path.is_dir() else [path]
        if not files:
            raise ReportError(f"{path}: holds no TEST-*.xml or *.trx; name the reports")
        for file in files:
            try:
                results += read_report(file)
            except (OSError, ParseError, UnicodeError) as error:
                raise ReportError(f"{file}: {getattr(error, 'strerror', None) or error}") from error
    return results


def counts_of(results: list[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    return f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped, {len(results)} total"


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
        results, before = read_run(args.reports), read_run(args.before or [])
    except ReportError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(counts_of(results))
    has_lost_tests = False
    if args.before:
        print(f"before: {counts_of(before)}")
        has_lost_tests = print_changes(before, results, args.top)
    print_failures(results, args.top)
    outcomes = {result.outcome for result in results}
    if not outcomes - {"skipped"}:
        print("No test ran, which is not a pass.")
    return int(has_lost_tests or "failed" in outcomes or "passed" not in outcomes)


if __name__ == "__main__":
    # Ends quietly when piped into `head`.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
