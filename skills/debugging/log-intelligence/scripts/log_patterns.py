#!/usr/bin/env python3
"""Groups the events of a log into patterns and counts them.

No line is dropped for having an unknown format. Exits with 2 if a log cannot be read.
"""

from __future__ import annotations

import argparse
import codecs
import gzip
import io
import json
import re
import signal
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import lru_cache
from typing import Any

VARIES = "<*>"
# Put in front of a code or an exception type, which tell causes apart and are never masked.
KEEP = "\x01"
# Fewer different words than this in one place are taken for different messages, not for a parameter.
VALUES_OF_A_PARAMETER = 8
# One value of a parameter keeps a pattern of its own from this share on: the endpoint that fails, say.
DOMINANT_SHARE = 0.25
# These three bound the memory that a log takes, however many lines it has.
MAX_PATTERNS = 50_000
MAX_EVENT_LINES = 500
MAX_LINE_CHARS = 1_000
SHOWN_CHARS = 240


def whole_word(choices: str) -> str:
    """Matches in any case, but not inside a name such as `libgpg-error` or `/error.html`."""
    return rf"(?<![\w/-])(?i:{choices})(?![\w/-]|\.\w)"


MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
TIME = re.compile(
    rf"""(?:(?<![\w:.])|(?<=^[IWEF]))
    (?P<minute>
      (?: \d{{1,4}}[-/.](?:\d\d?|{MONTH})[-/.]\d{{1,4}}[T_:,\ ]\ ?
        | (?:[A-Z][a-z]{{2}},?\ )? (?:{MONTH}\ +\d\d?(?:,?\ \d{{4}})? | \d\d?\ {MONTH}\ \d{{4}})\ +
        | (?:\d\d[-.]\d\d|\d{{4,8}})[-\ ]
      )? \d\d?:\d\d
    ) :\d\d (?:[.,:]\d+)? (?:\ [AP]M)? (?:Z|\ ?[+-]\d\d:?\d\d\b|\ UTC|\ \d{{4}}(?=\]))?""",
    re.VERBOSE,
)
CONTROLS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
SECRET = re.compile(
    r"""(?i)((?:passw(?:or)?d|pwd|secret|token|(?:api|access|account)[_-]?key)["']?\s?[=:]\s?|\b(?:bearer|basic)\ (?=\S{16}))
    (?:"[^"]*"|'[^']*'|[^\s,;&"']+) | (://)[^\s/@:]*:[^\s/@]+(?=@)""",
    re.VERBOSE,
)
METHOD = r"(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)"
ACCESS_LINE = re.compile(rf'(?:\S+ ){{0,4}}\[ ?\] "({METHOD} [^\s?]+)\S* HTTP/[\d.]+" (\d{{3}})\b')
CODE = re.compile(
    rf"""((?i:status|code|errno|error|signal|sqlstate|returned|responded)"?[ =:]{{1,3}}
    | \b{METHOD}\ \S+\ (?:HTTP/[\d.]+"?\ )? | \bHTTP\ ) (-?\d{{1,5}})(?![\w.:-]\w)\b
    | \b(ORA-\d{{5}}|[A-Z]{{1,6}}\d{{4,5}}(?=:)|\w+(?:Exception|Error))\b""",
    re.VERBOSE,
)
DOTNET_HEAD = re.compile(r"\b(?:trce|dbug|info|warn|fail|crit): \S+\[\d+\]$")
EXCEPTION = re.compile(r"(?:Caused by: |---> )?([\w.$]*(?:Exception|Error))(?::| \(|$)")
TRACEBACK = "Traceback (most recent call last)"
TRACE_LINKS = (TRACEBACK, "During handling of the above", "The above exception was", "--- End of ")
LEVEL = re.compile(
    rf"""(?P<error>^[EF](?=\ +\d|\d{{4}})|{KEEP}5\d\d\b|\bfail:
        | {whole_word("err|error|fatal|crit|critical|severe|panic|emerg|alert|ftl")})
    | (?P<warning>^W(?=\ +\d|\d{{4}})|{KEEP}4\d\d\b|{whole_word("warn|warning|wrn")})
    | (?P<info>^I(?=\ +\d|\d{{4}})|{KEEP}[23]\d\d\b|{whole_word("inf|info|information|notice|debug|dbug|trace|trce")})""",
    re.VERBOSE,
)
FAILURE = re.compile(r"(?i)\b(?:fail(?:ed|ure)|refused|denied|timed out|killed)\b|(?-i:Exception|Error)\b")
WORD_PIECE = re.compile(r"""[^=,;()\[\]{}"'<>|/\\?&]+""")
# `s3` and `db1` are names; anything else with a digit in it is a value.
FIXED_PIECE = re.compile(r"\D*|[A-Za-z_-]+\d:?")
# pino and Bunyan number their levels, and MongoDB gives each a letter.
SHORT_LEVELS = {"10": "trace", "20": "debug", "30": "info", "40": "warn", "50": "error", "60": "fatal"}
SHORT_LEVELS |= {"I": "info", "W": "warn", "E": "error", "F": "fatal"}
ERROR_FIELDS = ("error", "err", "exception", "@x", "attr.error")


class UnreadableLogError(Exception):
    """A log that cannot be read as text."""


@dataclass
class Event:
    """One entry of a log, with its stack trace folded in."""

    place: str
    time: str
    minute: str
    message: str
    whole_text: str


@dataclass
class Pattern:
    """Events that say the same thing. `words` keeps each value on which they all agree."""

    words: list[str]
    level: str
    first: tuple[int, str, str]
    last: tuple[int, str, str]
    count: int
    baseline_count: int

    def absorb(self, other: Pattern) -> None:
        if self.words != other.words:
            self.words = [common_form(a, b) for a, b in zip(self.words, other.words)]
        if other.count:
            self.first = min(self.first, other.first) if self.count else other.first
            self.last = max(self.last, other.last)
        self.count += other.count
        self.baseline_count += other.baseline_count


def read_lines(path: str) -> Iterator[str]:
    try:
        with open(0 if path == "-" else path, "rb") as file:
            stream = io.BufferedReader(gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
            head = stream.peek(64)[:64]
            if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                yield from io.TextIOWrapper(stream, "utf-16", "replace")
            # A log that was truncated while its writer ran starts with zeros and is still text.
            elif b"\0" in head.lstrip(b"\0"):
                raise UnreadableLogError(f"{path}: not text, or UTF-16 without a byte order mark; convert it first")
            else:
                yield from io.TextIOWrapper(stream, "utf-8", "replace")
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableLogError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def flat_fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from flat_fields(value, f"{prefix}{key.lower()}.")
        elif value is not None:
            yield prefix + key.lower(), str(value).strip()


def json_fields(line: str) -> dict[str, str]:
    """Each field by its dotted name, or none if the line is not a JSON record."""
    try:
        return dict(flat_fields(json.loads(line))) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}


def json_exception(fields: dict[str, str]) -> str:
    """Loggers give a stack trace many names, so it is known by its shape."""
    for value in fields.values():
        if "\n" in value and (name := innermost_exception(["", *value.splitlines()])):
            return name
    return next((fields[f"{name}.type"] for name in ERROR_FIELDS if f"{name}.type" in fields), "")


def json_as_text(fields: dict[str, str]) -> str:
    """The line that a text logger would have written for this record, or nothing if it has no message."""

    def field(*names: str) -> str:
        return next((fields[name] for name in names if name in fields), "").partition("\n")[0]

    message = field("msg", "message", "@mt", "@m", "event", "log", "body")
    if not message:
        return ""
    level = field("level", "severity", "levelname", "loglevel", "log.level", "@l") or SHORT_LEVELS.get(field("s"), "")
    status = field("status", "statuscode", "status_code")
    time = field("time", "timestamp", "@timestamp", "@t", "ts", "asctime", "__realtime_timestamp", "t.$date")
    # Seconds since 1970, or a finer unit.
    if re.fullmatch(r"\d{10}(?:\d{3})*(?:\.\d+)?", time):
        time = datetime.fromtimestamp(int(time[:10]), timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    error = field(*ERROR_FIELDS, *(f"{name}.message" for name in ERROR_FIELDS)).removeprefix(f"{TRACEBACK}:")
    parts = (time, SHORT_LEVELS.get(level, level), message, status and f"status={status}", error)
    return " ".join(part for part in parts if part)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def continues(event: list[str], line: str) -> bool:
    text = line.lstrip()[:MAX_LINE_CHARS]
    if line.startswith('{"'):
        return False
    if indent_of(line) > indent_of(event[0]):
        return not TIME.match(text.lstrip("["))
    if text.startswith(TRACEBACK):
        return len(event) == 1 or event[-1].lstrip().startswith(TRACE_LINKS)
    if text.startswith((*TRACE_LINKS, "Caused by: ")):
        return True
    if EXCEPTION.match(text) and len(event) == 1:
        return not EXCEPTION.match(event[0].lstrip())
    # A Python traceback ends with its exception, whatever that is called.
    is_in_frames = indent_of(event[-1]) > indent_of(event[0]) and any(TRACEBACK in each for each in event)
    return is_in_frames and not TIME.search(text)


def innermost_exception(lines: list[str]) -> str:
    """Python prints the original exception first; Java and .NET print it last."""
    for start, line in enumerate(lines):
        if TRACEBACK in line:
            ends = (each for each in lines[start + 1 :] if indent_of(each) <= indent_of(line))
            return next(ends, "").strip().partition(":")[0]
    names = [found[1] for line in lines[1:] if (found := EXCEPTION.match(line.lstrip()))]
    return names[-1] if names else ""


def cleaned(line: str) -> str:
    return CONTROLS.sub("", line.replace("\xa0", " ")).rstrip()


def to_event(place: str, lines: list[str]) -> Event:
    fields = json_fields(lines[0])
    message = cleaned(json_as_text(fields) or lines[0]).strip()[:MAX_LINE_CHARS]
    if DOTNET_HEAD.search(message) and len(lines) > 1:
        message += " " + lines[1].strip()[:MAX_LINE_CHARS]
    time = TIME.search(message)
    if time:
        message = f"{message[: time.start()]} {message[time.end() :]}".strip()
    if request := ACCESS_LINE.match(message):
        message = f"{request[1]} {request[2]}"
    message = SECRET.sub(r"\1\2<hidden>", message.removeprefix("[ ]"))
    message = CODE.sub(rf"\1{KEEP}\2\3", message)
    if exception := cleaned(json_exception(fields)) or (len(lines) > 1 and innermost_exception(lines)):
        message += f" => {KEEP}{exception}"
    # A field's value is searched as well, since JSON may have escaped what the user looks for.
    whole_text = "\n".join([*lines, *fields.values()])
    return Event(place, time[0] if time else "", time["minute"] if time else "", message, whole_text)


def read_events(paths: list[str]) -> Iterator[Event]:
    for path in paths:
        event: list[str] = []
        place, has_bad_bytes = "", False
        for number, raw in enumerate(read_lines(path), 1):
            if "\ufffd" in raw and not has_bad_bytes:
                print(f"note: {path}:{number} is not UTF-8, so some characters are lost", file=sys.stderr)
                has_bad_bytes = True
            line = cleaned(raw)
            if not line:
                continue
            if event and continues(event, line):
                event[MAX_EVENT_LINES:] = [line]
                continue
            if event:
                yield to_event(place, event)
            event, place = [line], f"{path}:{number}" if len(paths) > 1 else f"line {number}"
        if event:
            yield to_event(place, event)


@lru_cache(maxsize=MAX_PATTERNS)
def masked(word: str) -> str:
    return WORD_PIECE.sub(
        lambda piece: piece[0] if KEEP in piece[0] or FIXED_PIECE.fullmatch(piece[0]) else VARIES, word
    )


def common_form(a: str, b: str) -> str:
    if a == b:
        return a
    return masked(a) if masked(a) == masked(b) else VARIES


def level_of(message: str) -> str:
    """The first level that the line states. Without one, words of failure make it a warning."""
    stated = LEVEL.search(message)
    if stated and stated.lastgroup:
        return stated.lastgroup
    return "error" if f"=> {KEEP}" in message else "warning" if FAILURE.search(message) else "info"


Shape = tuple[str, ...]


def tally(patterns: dict[Shape, Pattern], shape: Shape, pattern: Pattern) -> None:
    if shape in patterns:
        patterns[shape].absorb(pattern)
    else:
        patterns[shape] = pattern


def merge_parameters(patterns: dict[Shape, Pattern]) -> None:
    """Merges patterns that differ only in one word, such as a user's name, that takes many values."""
    shapes = list(patterns)
    position = 1
    # A shape starts with its level. Merging shorter ones would leave next to no words.
    while shapes := [shape for shape in shapes if len(shape) > max(position, 3)]:
        families = defaultdict(list)
        for shape in shapes:
            if KEEP not in shape[position]:
                families[(*shape[:position], VARIES, *shape[position + 1 :])].append(shape)
        for general, members in families.items():
            if len(members) < VALUES_OF_A_PARAMETER:
                continue
            total = sum(patterns[shape].count for shape in members)
            for shape in members:
                if shape != general and patterns[shape].count <= max(total * DOMINANT_SHARE, 1):
                    tally(patterns, general, patterns.pop(shape))
            shapes.append(general)
        shapes = [shape for shape in dict.fromkeys(shapes) if shape in patterns]
        position += 1


def group(events: Iterable[Event], baseline: Iterable[Event]) -> list[Pattern]:
    patterns: dict[Shape, Pattern] = {}
    for source, is_baseline in ((events, False), (baseline, True)):
        for order, event in enumerate(source):
            words, level = event.message.split(), level_of(event.message)
            shape = (level, *map(masked, words))
            if shape not in patterns and len(patterns) >= MAX_PATTERNS:
                words = [f"(not grouped: over {MAX_PATTERNS:,} patterns; filter the log or split it)"]
                shape = (level, *words)
            seen = (-1 if is_baseline else order, event.place, event.time)
            tally(patterns, shape, Pattern(words, level, seen, seen, int(not is_baseline), int(is_baseline)))
    merge_parameters(patterns)
    return sorted(patterns.values(), key=lambda pattern: (-pattern.count, -pattern.baseline_count, pattern.first))


def print_section(title: str, patterns: list[Pattern], top: int) -> None:
    if patterns:
        print(f"\n{title} ({min(top, len(patterns))} of {len(patterns)})")
    for pattern in patterns[:top]:
        text = " ".join(pattern.words).replace(KEEP, "")
        print(f"{pattern.count:>8}  {pattern.level:<7}  {text[:SHOWN_CHARS]}{'...' * (len(text) > SHOWN_CHARS)}")
        ends = [pattern.first, pattern.last][: pattern.count]
        facts = [" to ".join(f"{time} ({place})" if time else place for _, place, time in ends)] if ends else []
        if pattern.baseline_count:
            facts.append(f"{pattern.baseline_count} in the baseline")
        print(" " * 19 + "; ".join(facts))


def print_patterns(patterns: list[Pattern], top: int, has_baseline: bool) -> None:
    present = [pattern for pattern in patterns if pattern.count]
    print(f"{sum(pattern.count for pattern in present)} events in {len(present)} patterns")
    if has_baseline:
        print_section("New since the baseline", [each for each in present if not each.baseline_count], top)
        print_section("Only in the baseline", [each for each in patterns if not each.count], top)
    for title, level in (("Errors", "error"), ("Warnings", "warning")):
        print_section(title, [each for each in present if each.level == level], top)
    routine = [each for each in present if each.level == "info"]
    print_section("Other patterns", routine, top)
    print_section("Rarest of the rest", sorted(routine[top:], key=lambda each: (each.count, each.first)), top)


def print_minutes(events: Iterable[Event], text: str) -> None:
    matching: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for event in events:
        minute = event.minute or "(no time)"
        total[minute] += 1
        matching[minute] += text in event.whole_text
    for minute, count in total.items():
        print(f"{minute}  {matching[minute]} of {count}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", metavar="LOG", help="oldest first; may be gzipped; - is standard input")
    parser.add_argument("--top", type=int, default=15, metavar="N", help="patterns in each section (default: 15)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--baseline", action="append", default=[], metavar="LOG", help="a healthy log to compare with")
    mode.add_argument("--per-minute", metavar="TEXT", help="count the events that contain TEXT in each minute")
    args = parser.parse_args()
    if args.top < 1:
        parser.error("--top must be at least 1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        if args.per_minute is None:
            print_patterns(group(read_events(args.logs), read_events(args.baseline)), args.top, bool(args.baseline))
        else:
            print_minutes(read_events(args.logs), args.per_minute)
    except UnreadableLogError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    # Ends quietly when piped into `head`.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
