#!/usr/bin/env python3
# /// script
# requires-python = ">=3.9"
# dependencies = ["PyYAML>=6"]
# ///
"""Checks JSON, YAML and .env files, and compares their keys. It never prints a value.

YAML needs PyYAML, which `uv run` and `pipx run` fetch by themselves.
Exits with 1 if a file has an error, and with 2 if one could not be checked.
"""

from __future__ import annotations

import argparse
import io
import json
import re
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Union

LARGEST_EXACT_INTEGER = 2**53

JSON_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
JSON_COMMENT = re.compile(rf"{JSON_STRING}|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
JSON_TRAILING_COMMA = re.compile(rf"{JSON_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
JSON_TOKEN = re.compile(rf"{JSON_STRING}|[\[\]{{}}\n,]|[-+.\w]+")
READ_WITH_COMMENTS = re.compile(
    r"(?i)(?:\.jsonc|\.code-workspace|/\.vscode/[^/]+"
    r"|/\.?(?:[tj]sconfig|appsettings|launchsettings|devcontainer|eslintrc)[^/]*\.json)$"
)

QUOTED = {'"': re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL), "'": re.compile(r"'[^']*'"), "`": re.compile("`[^`]*`")}
ENV_ENTRY = re.compile(r"[ \t]*(?:export[ \t]+)?([\w.:-]+)[ \t]*(=[ \t]*|$)", re.MULTILINE)
ENCODED_RUN = re.compile(r"[\w+/-]{16}$")

YAML_TEMPLATE = re.compile(r"^[ \t]*(?:\{\{-?\s*(?:if|range|with|end|include)\b|\{%)", re.MULTILINE)
YAML_SURPRISES = (
    (re.compile(r"(?i:yes|no|on|off)"), "is a boolean in YAML 1.1 and text in 1.2"),
    (re.compile(r"0[0-7]+"), "is an octal number in YAML 1.1"),
    (re.compile(r"[1-9]\d*(?::[0-5]?\d)+"), "is a base-60 number in YAML 1.1"),
    (re.compile(r"\d+\.\d+0"), "is a number, and loses its last zero"),
)
PLACEHOLDER = re.compile(r"(?i)<.*>|your[-_ ].*|change[-_ ]?me|todo|x{3,}")

# A mapping by its keys, or else the state of a value: set, empty or placeholder.
Setting = Union[dict[str, "Setting"], str]


class UncheckedError(Exception):
    """A file about which nothing can be said."""


@dataclass
class Report:
    """What is wrong with one file, and the state of each of its keys."""

    path: str
    method: str = ""
    problems: list[tuple[int, str, str]] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)
    is_parsed: bool = True

    def add(self, line: int, level: str, message: str) -> None:
        self.problems.append((line, level, message))

    def syntax_error(self, line: int, message: str) -> None:
        self.add(line, "error", message)
        self.is_parsed = False

    def define(self, scope: Scope, key: str, line: int) -> None:
        scope.key = key
        # `//` is the usual stand-in for a comment in JSON, and `<<` merges in YAML; both may repeat.
        if key in scope.lines and key not in ("//", "<<"):
            self.add(line, "error", f"`{scope.path()}` is already set on line {scope.lines[key]}; keep one")
        scope.lines.setdefault(key, line)

    def note_value(self, scope: Scope, value: str) -> None:
        if not scope.is_in_list:
            self.keys[scope.path()] = state_of(value)


@dataclass
class Scope:
    """An open mapping or list."""

    prefix: str = ""
    is_list: bool = False
    is_in_list: bool = False
    key: str = ""
    lines: dict[str, int] = field(default_factory=dict)

    def path(self) -> str:
        return f"{self.prefix}[]" if self.is_list else f"{self.prefix}.{self.key}" if self.prefix else self.key

    def child(self, is_list: bool) -> Scope:
        return Scope(self.path(), is_list, is_list or self.is_in_list)


def state_of(value: str) -> str:
    return "empty" if not value else "placeholder" if PLACEHOLDER.fullmatch(value) else "set"


def check_json(text: str, report: Report, allows_comments: bool) -> None:
    report.method = "JSON with comments" if allows_comments else "JSON"
    for extension, name in ((JSON_COMMENT, "comment"), (JSON_TRAILING_COMMA, "trailing comma")):
        first = next((found for found in extension.finditer(text) if found[1]), None)
        if first and not allows_comments:
            line = text.count("\n", 0, first.start()) + 1
            report.add(line, "error", f"JSON allows no {name}; pass --comments if this file's reader does")
        text = extension.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        report.syntax_error(error.lineno, f"{error.msg.removesuffix(' at')} at column {error.colno}")
        return
    scopes, line, expects_key, previous = [Scope()], 1, False, ""
    for found in JSON_TOKEN.finditer(text):
        token, scope = found[0], scopes[-1]
        if token == "\n":
            line += 1
            continue
        if token in ("{", "["):
            if scope.key:
                report.note_value(scope, token)
            scopes.append(scope.child(is_list=token == "["))
            expects_key = token == "{"
        elif token in ("}", "]"):
            scopes.pop()
            expects_key = False
            if previous in ("{", "[") and scopes[-1].key:
                report.note_value(scopes[-1], "")
        elif token == ",":
            expects_key = not scope.is_list
        elif expects_key:
            report.define(scope, json.loads(token), line)
            expects_key = False
        else:
            report.note_value(scope, "" if token == "null" else token.strip('"'))
            if token in ("NaN", "Infinity", "-Infinity"):
                report.add(line, "error", f"`{scope.path()}` is not a finite number, which JSON requires")
            elif token.lstrip("-").isdigit() and abs(float(token)) >= LARGEST_EXACT_INTEGER:
                report.add(line, "warning", f"`{scope.path()}` is too large for JavaScript to read exactly; quote it")
        previous = token


def may_continue_a_value(line: str, above: str) -> bool:
    """The last line of base64 ends in `=`, as a name with no value does."""
    if above.endswith("\\") and not above.lstrip().startswith("#"):
        return True
    padded = re.fullmatch(r"([\w-]+)(=+)", line.strip())
    if not padded:
        return False
    name, padding = padded.groups()
    if len(padding) > 1:
        return True
    is_like_a_name = name.isupper() or name.islower() or "__" in name
    is_random = len(name) >= 16 and name.isalnum() and re.search(r"\d", name)
    return not is_like_a_name and bool(is_random or ENCODED_RUN.search(above.rstrip()))


def check_env(text: str, report: Report) -> None:
    report.method = ".env"
    scope, start, line, above = Scope(), 0, 1, ""
    text += "\n"
    while start < len(text):
        end = text.index("\n", start)
        entry = ENV_ENTRY.match(text, start)
        if entry and may_continue_a_value(text[start:end], above):
            report.add(line, "warning", "this may be the rest of the value above; quote a value of several lines")
        elif entry and not entry[2]:
            # It may be the second line of a pasted secret, so it is not named.
            report.add(line, "warning", "no `=`; only Docker reads such a line, as a variable to pass through")
        elif entry:
            report.define(scope, entry[1], line)
            value = text[entry.end() : end]
            if value[:1] not in QUOTED:
                report.note_value(scope, re.sub(r"(?:^|\s)#.*", "", value).strip())
                if "-----BEGIN " in value and (key_end := text.find("\n-----END ", end)) >= 0:
                    report.add(line, "error", f"`{scope.key}` has several lines, so it needs quotes")
                    end = text.index("\n", key_end + 1)
            elif quoted := QUOTED[value[0]].match(text, entry.end()):
                report.note_value(scope, quoted[0][1:-1])
                end = text.index("\n", quoted.end())
                if "\n" in quoted[0] and text[quoted.end() : end].strip()[:1] not in ("", "#"):
                    report.syntax_error(line, f"the quote of `{scope.key}` is not closed")
                    return
            else:
                report.syntax_error(line, f"the quote of `{scope.key}` is not closed")
                return
        elif text[start:end].strip()[:1] not in ("", "#"):
            report.add(line, "error", "expected NAME=VALUE or a comment")
        line += text.count("\n", start, end) + 1
        above, start = text[start:end], end + 1


class YamlReader:
    """Follows PyYAML's events. Loading would hide a repeated key, and refuse a tool's own tags, such as `!Ref`."""

    def __init__(self, events: Iterator[Any], report: Report) -> None:
        self.events, self.report = events, report
        self.anchors: dict[str, Setting] = {}

    def documents(self) -> Iterator[Setting]:
        for event in self.events:
            if kind_of(event) == "DocumentStart":
                self.anchors = {}
                yield self.value(next(self.events), Scope())

    def until(self, closing_kind: str) -> Iterator[Any]:
        while kind_of(event := next(self.events)) != closing_kind:
            yield event

    def value(self, event: Any, scope: Scope) -> Setting:
        if kind_of(event) == "Alias":
            if event.anchor not in self.anchors:
                self.report.syntax_error(line_of(event), "`*` names no anchor; quote a value that starts with it")
            return self.anchors.get(event.anchor, "set")
        if event.anchor:
            self.anchors[event.anchor] = "set"
        if kind_of(event) == "MappingStart":
            setting = self.mapping(event, scope.child(is_list=False))
        elif kind_of(event) == "SequenceStart":
            setting = "set" if self.items(scope) else "empty"
        else:
            setting = self.scalar(event, scope)
        if event.anchor:
            self.anchors[event.anchor] = setting
        return setting

    def items(self, scope: Scope) -> list[Setting]:
        return [self.value(event, scope.child(is_list=True)) for event in self.until("SequenceEnd")]

    def scalar(self, event: Any, scope: Scope) -> str:
        if event.style or event.tag:
            return state_of(event.value)
        for pattern, surprise in YAML_SURPRISES:
            if pattern.fullmatch(event.value):
                self.report.add(line_of(event), "warning", f"`{scope.path()}` {surprise}; quote it if text is meant")
        return state_of("" if event.value in ("~", "null", "Null", "NULL") else event.value)

    def mapping(self, start: Any, scope: Scope) -> Setting:
        own: dict[str, Setting] = {}
        merged: list[Setting] = []
        for key in self.until("MappingEnd"):
            if kind_of(key) != "Scalar":
                raise UncheckedError(f"line {line_of(key)} has a key that is not text; if it is a template, render it")
            self.anchors[key.anchor] = "set"
            self.report.define(scope, key.value, line_of(key))
            value = next(self.events)
            if key.value != "<<" or key.style:
                own[key.value] = self.value(value, scope)
            else:
                merged += self.items(scope) if kind_of(value) == "SequenceStart" else [self.value(value, scope)]
        # `{text}` is more often a value that lacks its quotes than a key, so it is not named.
        if start.flow_style and list(own.values()) == ["empty"] and value.start_mark.index == value.end_mark.index:
            return "set"
        for source in merged:
            if isinstance(source, dict):
                own = {**source, **own}
        return own or "empty"


def kind_of(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")


def line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def flattened(setting: Setting, prefix: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(setting, dict):
        for key, inner in setting.items():
            yield from flattened(inner, f"{prefix}.{key}" if prefix else key)
    elif prefix:
        yield prefix, setting


def check_yaml(text: str, report: Report) -> None:
    report.method = "YAML"
    if YAML_TEMPLATE.search(text):
        raise UncheckedError("this is a template; render it first")
    try:
        import yaml
        from yaml import CBaseLoader
    except ImportError:
        raise UncheckedError(
            f"YAML needs PyYAML; start the script with `uv run {sys.argv[0]}`, or first `pip install PyYAML`"
        ) from None
    try:
        # The parser in C takes tabs where YAML allows them, and its messages quote nothing from the file.
        for document in YamlReader(yaml.parse(text, CBaseLoader), report).documents():
            report.keys.update(flattened(document))
    except yaml.MarkedYAMLError as error:
        start = f", {error.context} (from line {error.context_mark.line + 1})" if error.context_mark else ""
        report.syntax_error(error.problem_mark.line + 1 if error.problem_mark else 1, f"{error.problem}{start}")
    except yaml.reader.ReaderError as error:
        report.syntax_error(text.encode().count(b"\n", 0, error.position) + 1, error.reason)


def format_of(path: Path) -> str:
    """Goes by any part of the name, so that `config.json.example` and `.env.local` are known."""
    formats = {"json": "json", "jsonc": "json", "code-workspace": "json", "yaml": "yaml", "yml": "yaml", "env": "env"}
    for part in reversed(path.name.lower().split(".")):
        if part in formats:
            return formats[part]
    raise UncheckedError("the name does not tell the format; pass --format")


def check(path: Path, file_format: str | None, allows_comments: bool) -> Report:
    report = Report(str(path))
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    text = re.sub(r"\r\n?", "\n", data.decode(encoding, "replace"))
    if "\0" in text:
        raise UncheckedError("not text")
    if encoding != "utf-8":
        saved_as = encoding.upper().replace("-SIG", " with a byte order mark")
        report.add(1, "note", f"saved as {saved_as}, which some readers refuse; check this file's reader")
    if "\ufffd" in text:
        report.add(text.count("\n", 0, text.index("\ufffd")) + 1, "note", "this is not UTF-8; save it as UTF-8")
    file_format = file_format or format_of(path)
    if file_format == "json":
        check_json(text, report, allows_comments or bool(READ_WITH_COMMENTS.search(path.absolute().as_posix())))
    else:
        (check_yaml if file_format == "yaml" else check_env)(text, report)
    # A key that holds other keys is a section, not a setting.
    if file_format == "json":
        sections = {key.rpartition(".")[0] for key in report.keys}
        report.keys = {key: state for key, state in report.keys.items() if key not in sections}
    return report


def print_keys(reports: list[Report], only_differences: bool) -> None:
    print("\nkey\t" + "\t".join(report.path for report in reports))
    for key in sorted({key for report in reports for key in report.keys}):
        states = [report.keys.get(key, "absent") for report in reports]
        if not only_differences or set(states) != {"set"}:
            print("\t".join([key, *states]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--format", choices=["json", "yaml", "env"], help="default: by the file's name")
    parser.add_argument("--comments", action="store_true", help="allow comments and trailing commas in any JSON")
    parser.add_argument("--keys", action="store_true", help="list each key as set, empty, placeholder or absent")
    parser.add_argument("--compare", action="store_true", help="list only the keys that are not set in every file")
    args = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    reports, status = [], 0
    for path in args.files:
        try:
            report = check(path, args.format, args.comments)
        except (OSError, RecursionError, UncheckedError) as error:
            print(f"{path}: not checked: {getattr(error, 'strerror', None) or error}", file=sys.stderr)
            status = 2
            continue
        for line, level, message in sorted(report.problems):
            print(f"{path}:{line}: {level}: {message}")
        if any(level == "error" for _, level, _ in report.problems):
            status = max(status, 1)
        else:
            print(f"{path}: no errors ({report.method})")
        if report.is_parsed:
            reports.append(report)
    if reports and (args.keys or args.compare):
        print_keys(reports, only_differences=not args.keys)
    return status


if __name__ == "__main__":
    # Ends quietly when piped into `head`.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
