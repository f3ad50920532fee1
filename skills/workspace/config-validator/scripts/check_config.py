#!/usr/bin/env python3
"""Checks JSON, YAML and .env files, and compares their keys. It never prints a value.

Exits with 1 if a file has an error, and with 2 if one could not be checked.
"""

from __future__ import annotations

import argparse
import codecs
import io
import json
import re
import signal
import sys
from dataclasses import dataclass, field
from pathlib import Path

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

YAML_KEY = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s"'\[\]{}#|>](?:(?!\s#).)*?)[ \t]*:(?:[ \t]+|$)""")
YAML_DASH = re.compile(r"-(?:[ \t]+|$)")
YAML_ANCHOR_OR_TAG = re.compile(r"(?:[&!]\S*(?:\s+|$))*")
YAML_TEMPLATE = re.compile(r"^[ \t]*(?:\{\{-?\s*(?:if|range|with|end|include)\b|\{%)", re.MULTILINE)
YAML_SURPRISES = (
    (re.compile(r"(?i:yes|no|on|off)"), "is a boolean in YAML 1.1 and text in 1.2"),
    (re.compile(r"0[0-7]+"), "is an octal number in YAML 1.1"),
    (re.compile(r"[1-9]\d*(?::[0-5]?\d)+"), "is a base-60 number in YAML 1.1"),
    (re.compile(r"\d+\.\d+0"), "is a number, and loses its last zero"),
)
PLACEHOLDER = re.compile(r"(?i)<.*>|your[-_ ].*|change[-_ ]?me|todo|x{3,}")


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
            state = "empty" if not value else "placeholder" if PLACEHOLDER.fullmatch(value) else "set"
            self.keys[scope.path()] = state


@dataclass
class Scope:
    """An open mapping or list."""

    prefix: str = ""
    is_list: bool = False
    is_in_list: bool = False
    indent: int = 0
    key: str = ""
    lines: dict[str, int] = field(default_factory=dict)

    def path(self) -> str:
        return f"{self.prefix}[]" if self.is_list else f"{self.prefix}.{self.key}" if self.prefix else self.key

    def child(self, is_list: bool, indent: int = 0) -> Scope:
        return Scope(self.path(), is_list, is_list or self.is_in_list, indent)


def decode(data: bytes) -> tuple[str, str]:
    """The text, and how it was saved if that is not plain UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace"), "UTF-16"
    try:
        return data.decode("utf-8-sig"), "UTF-8 with a byte order mark" * data.startswith(codecs.BOM_UTF8)
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace"), "Windows-1252"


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
    scopes, line, expects_key = [Scope()], 1, False
    for found in JSON_TOKEN.finditer(text):
        token, scope = found[0], scopes[-1]
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            if scope.key:
                report.note_value(scope, token)
            scopes.append(scope.child(is_list=token == "["))
            expects_key = token == "{"
        elif token in ("}", "]"):
            scopes.pop()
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


def check_env(text: str, report: Report) -> None:
    report.method = ".env"
    scope, start, line = Scope(), 0, 1
    text += "\n"
    while start < len(text):
        end = text.index("\n", start)
        entry = ENV_ENTRY.match(text, start)
        if entry and not entry[2]:
            # It may be the second line of a pasted secret, so it is not named.
            report.add(line, "warning", "no `=`; only Docker reads such a line, as a variable to pass through")
        elif entry:
            report.define(scope, entry[1], line)
            value = text[entry.end() : end]
            if value[:1] not in QUOTED:
                report.note_value(scope, re.sub(r"(?:^|\s)#.*", "", value).strip())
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
        start = end + 1


def open_yaml_scope(scopes: list[Scope], indent: int, is_list: bool) -> Scope | None:
    """The mapping or list that an entry at this column belongs to, if there can be one."""
    has_closed_one = False
    # A list may stand in the same column as the key that holds it.
    while scopes[-1].indent > indent or (scopes[-1].indent == indent and scopes[-1].is_list and not is_list):
        scopes.pop()
        has_closed_one = True
    if (scopes[-1].indent, scopes[-1].is_list) != (indent, is_list):
        if has_closed_one:
            return None
        scopes.append(scopes[-1].child(is_list, indent))
    return scopes[-1]


def end_of_yaml_value(lines: list[str], index: int, value: str, scope: Scope, report: Report) -> int:
    """Checks the value that starts on `lines[index]`, and returns the index of the line after it."""
    end = index + 1
    if value[0] in "\"'":
        closing = re.compile(r'(?:[^"\\]|\\.)*"' if value[0] == '"' else r"(?:[^']|'')*'(?!')")
        rest = value[1:]
        while not (closed := closing.match(rest)) and end < len(lines):
            rest, end = lines[end], end + 1
        if not closed or rest[closed.end() :].strip()[:1] not in ("", "#"):
            report.syntax_error(index + 1, "this quote is not closed, or text follows it")
        report.note_value(scope, value[1:].rpartition(value[0])[0] if end == index + 1 else value)
        return end
    value = re.sub(r"\s#.*", "", value).strip()
    report.note_value(scope, "" if value in ("~", "null") else value)
    is_plain = value[0] not in "[{|>"
    if is_plain and (re.search(r":(?:\s|$)", value) or value[0] in "@`%"):
        problem = f"the value of `{scope.path()}` needs quotes" if scope.path() else "expected `key: value`"
        report.syntax_error(index + 1, problem)
    for pattern, surprise in YAML_SURPRISES:
        if pattern.fullmatch(value):
            report.add(index + 1, "warning", f"`{scope.path()}` {surprise}; quote it if text is meant")
    while end < len(lines) and not lines[end].startswith("---"):
        text = lines[end].lstrip(" ")
        is_deeper = len(lines[end]) - len(text) > scope.indent
        if text.strip()[:1] not in ("", "#", "]", "}") and not is_deeper:
            break
        if is_plain and report.is_parsed and YAML_KEY.match(text.strip()):
            report.syntax_error(end + 1, f"this key is indented under `{scope.path()}`, which already has a value")
        end += 1
    return end


def check_yaml(text: str, report: Report) -> None:
    """Follows block structure only, as the standard library has no YAML parser."""
    report.method = "YAML structure only; confirm the syntax with a real parser"
    if YAML_TEMPLATE.search(text):
        raise UncheckedError("this is a template; render it first")
    lines, index, scopes = text.split("\n"), 0, [Scope(indent=-1)]
    while index < len(lines) and report.is_parsed:
        line = lines[index].rstrip()
        rest = line.lstrip(" ")
        if re.match(r"(?:---|\.\.\.)(?:\s|$)|%", line):
            scopes, rest = scopes[:1], ""
        elif rest.startswith("\t") and not rest.lstrip().startswith("#"):
            report.syntax_error(index + 1, "indented with a tab; use spaces")
            return
        elif rest.startswith("? "):
            raise UncheckedError(f"line {index + 1} has an explicit key, which needs a real parser")
        rest, has_entry = rest.lstrip(), False
        while entry := YAML_DASH.match(rest) or YAML_KEY.match(rest):
            scope = open_yaml_scope(scopes, len(line) - len(rest), is_list=entry.re is YAML_DASH)
            if not scope:
                report.syntax_error(index + 1, "the indentation matches no enclosing level")
                return
            rest, has_entry = rest[entry.end() :], True
            if not scope.is_list:
                report.define(scope, entry[1].strip("\"'"), index + 1)
                report.note_value(scope, "")
                break
        value = YAML_ANCHOR_OR_TAG.sub("", rest, count=1)
        if value[:1] in ("", "#"):
            index += 1
        elif not has_entry and len(line) - len(rest) <= scopes[-1].indent:
            report.syntax_error(index + 1, "expected `key: value`, with a space after the colon")
        else:
            index = end_of_yaml_value(lines, index, value, scopes[-1], report)


def format_of(path: Path) -> str:
    """Goes by any part of the name, so that `config.json.example` and `.env.local` are known."""
    formats = {"json": "json", "jsonc": "json", "code-workspace": "json", "yaml": "yaml", "yml": "yaml", "env": "env"}
    for part in reversed(path.name.lower().split(".")):
        if part in formats:
            return formats[part]
    raise UncheckedError("the name does not tell the format; pass --format")


def check(path: Path, file_format: str | None, allows_comments: bool) -> Report:
    report = Report(str(path))
    text, saved_as = decode(path.read_bytes())
    if "\0" in text:
        raise UncheckedError("not text, or UTF-16 without a byte order mark")
    if saved_as:
        report.add(1, "note", f"saved as {saved_as}, which some readers refuse; check this file's reader")
    text = re.sub(r"\r\n?", "\n", text)
    file_format = file_format or format_of(path)
    if file_format == "json":
        check_json(text, report, allows_comments or bool(READ_WITH_COMMENTS.search(path.absolute().as_posix())))
    else:
        (check_yaml if file_format == "yaml" else check_env)(text, report)
    # A key that holds other keys is a section, not a setting.
    if file_format != "env":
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
