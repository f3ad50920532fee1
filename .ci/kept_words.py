"""Checks that `validate --unsafe-fixes` loses no word of a catalog, without any of skillkit's own code.

usage: kept_words.py BINARY PROFILE CATALOG...

Each catalog is copied, and the copy is mended. A word may go only with a passage that a listed fix for that file quotes
in full, and that stood in the part of the file that the fix is about.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

FRONTMATTER = "(frontmatter)"
OPENING = "(opening)"
FOOTER = "(below a rule)"
CODE = "(code)"
INDEX = re.compile(r"<!-- skillkit:index -->.*?<!-- /skillkit:index -->", re.DOTALL)
BOLD_HEADING = re.compile(r"()\*\*([^*]*(?:limitation|purpose)[^*]*)\*\*:?\s*$", re.IGNORECASE)
RENAME = re.compile(r"rename (?:the folder `(.+)` to `(.+)`, and|it to `(.+)`)")


@dataclass
class Fix:
    path: str
    title: str
    is_safe: bool


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unquote(text).lower()))


def squeezed(text: str) -> str:
    return " ".join(text.split())


def read(path: Path) -> str:
    data = path.read_bytes()
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def parts(text: str) -> list[tuple[str, str]]:
    """The text in order, as (the headings over it or what else it is, its words)."""
    found: list[tuple[str, list[str]]] = []
    lines = text.lstrip().splitlines()
    if lines and lines[0].strip() == "---":
        end = next((at for at in range(1, len(lines)) if lines[at].strip() == "---"), len(lines))
        found.append((FRONTMATTER, lines[1:end]))
        lines = lines[end + 1 :]
    headings: dict[int, str] = {}
    fence, is_footer, previous = "", False, ""
    for line in lines:
        marks = re.match(r"\s*(`{3,}|~{3,})", line)
        heading = re.match(r" {0,3}(#{1,6})\s+(.*)", line) or BOLD_HEADING.match(line)
        is_code = bool(fence or marks)
        if marks and (not fence or (marks[1].startswith(fence) and line.strip() == marks[1])):
            fence = "" if fence else marks[1]
        if not is_code and heading and (heading[1] or not is_footer):
            level = len(heading[1]) or 7
            headings = {outer: name for outer, name in headings.items() if outer < level} | {level: heading[2]}
            is_footer = False
        elif not is_code and re.fullmatch(r" {0,3}([-*_] *){3,}", line) and (line[0] != "-" or not previous.strip()):
            is_footer = True
        over = " / ".join(name.lower() for level, name in headings.items() if level > 1 or "limitation" in name.lower())
        label = CODE if is_code else FOOTER if is_footer else over or OPENING
        if not found or found[-1][0] != label:
            found.append((label, []))
        found[-1][1].append(line)
        previous = line
    return [(label, squeezed(" ".join(part))) for label, part in found]


def is_about(fix: Fix, label: str) -> bool:
    """Whether the part called `label` is one that `fix` may take words from."""
    action = fix.title.split('"')[0]
    if label == FRONTMATTER:
        return True
    if "limitation" in action:
        return "limitation" in label and not fix.is_safe
    if "purpose" in action:
        return (
            label == OPENING or bool(re.search("purpose|overview|what|description|about", label))
        ) and not fix.is_safe
    # What is left respells one token where it stands: a link, a shortcut, a category.
    return label != CODE


def passages(fix: Fix) -> list[str]:
    """Whatever the title may be quoting, longest first. A quotation may hold quotation marks of its own."""
    marks = [at for at, character in enumerate(fix.title) if character == '"']
    quoted = {fix.title[start + 1 : end] for start in marks for end in marks if start < end}
    if "limitation" not in fix.title and "purpose" not in fix.title:
        quoted |= set(re.findall(r"`([^`]+)`", fix.title))
    return sorted(filter(None, map(squeezed, quoted)), key=len, reverse=True)


def lost_words(old: str, new: str, fixes: list[Fix], renamed: Counter[str]) -> Counter[str]:
    old, new = INDEX.sub("", old), INDEX.sub("", new)
    lost = words(old) - words(new)
    if not lost:
        return lost
    sections = parts(old)
    for fix in fixes:
        for passage in passages(fix):
            if any(passage in text and is_about(fix, label) for label, text in sections) and lost & words(passage):
                lost -= words(passage)
                break
    # The name of a renamed folder goes from the links to it.
    return Counter({word: count for word, count in lost.items() if word not in renamed})


def follow(path: str, renames: list[tuple[str, str]]) -> str:
    for old, new in renames:
        if path == old or path.startswith(old + "/"):
            path = new + path[len(old) :]
    return path


def check(binary: str, profile: str, catalog: Path, copy: Path) -> list[str]:
    shutil.copytree(catalog, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    subprocess.run(["chmod", "-R", "u+w", copy], check=True)
    (copy / ".git").mkdir()
    command = [binary, "validate", "--profile", profile, "--unsafe-fixes", "--format", "json"]
    run = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=False)
    if run.returncode > 1:
        return [f"exit {run.returncode}: {run.stderr}"]
    fixes = [Fix(fix["path"], fix["title"], fix["safe"]) for fix in json.loads(run.stdout)["fixes"]]
    renames: list[tuple[str, str]] = []
    renamed: Counter[str] = Counter()
    for fix in fixes:
        if names := RENAME.match(fix.title):
            renames.append((fix.path, Path(fix.path).with_name(names[2] or names[3]).as_posix()))
            if names[1]:
                renames.append((f".github/prompts/{names[1]}.prompt.md", f".github/prompts/{names[2]}.prompt.md"))
                renamed += words(names[1])
    by_file: dict[str, list[Fix]] = {}
    for fix in fixes:
        by_file.setdefault(follow(fix.path, renames), []).append(fix)

    faults, changed = [], 0
    for folder, subfolders, files in os.walk(catalog):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        for old in (Path(folder, name) for name in files if name != ".git" and not Path(folder, name).is_symlink()):
            path = follow(old.relative_to(catalog).as_posix(), renames)
            if not (copy / path).is_file():
                faults.append(f"{path} is gone")
            elif old.read_bytes() != (copy / path).read_bytes():
                changed += 1
                if lost := lost_words(read(old), read(copy / path), by_file.get(path, []), renamed):
                    faults.append(f"{path} lost: {' '.join(lost)}")
    guesses = sum(not fix.is_safe for fix in fixes)
    print(f"{catalog.name}, {profile}: {len(fixes)} fixes, {guesses} of them guesses, {changed} files changed")
    return faults


def main() -> int:
    binary, profile, *catalogs = sys.argv[1:]
    faults = []
    for catalog in catalogs:
        with tempfile.TemporaryDirectory() as scratch:
            faults += check(os.path.abspath(binary), profile, Path(catalog).resolve(), Path(scratch, "catalog"))
    print("\n".join(faults) or "no word was lost")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
