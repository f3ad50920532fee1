"""Checks that `sync` and `move` lose no word of a catalog, without any of skillkit's own code.

usage: kept_words_merge.py BINARY CATALOG...

Each catalog is copied, and given the three files of the `catalog` profile. `sync` may take a word from a skill only
with a replacement that it prints, and never one of those typed here. `move` may take only the words of the old path.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from kept_words import INDEX, read, words

MAX_EDITED_SKILLS = 60
MAX_RENAMED_SKILLS = 3
CARRIED = re.compile(r"Carried the \w+ of `(.+)` from")
FENCED = re.compile(r"^(`{3,}).*?^\1", re.DOTALL | re.MULTILINE)
TYPED = "zqtyped"


class Copy:
    def __init__(self, binary: str, root: Path) -> None:
        self.binary = binary
        self.root = root
        self.faults: list[str] = []

    def run(self, *arguments: str) -> str:
        environment = os.environ | {"XDG_STATE_HOME": str(self.root.with_name("state"))}
        command = [self.binary, *arguments]
        run = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True, check=False)
        if run.returncode > 1:
            self.faults.append(f"{' '.join(arguments)}: exit {run.returncode}: {run.stderr}")
        return run.stdout

    def commit(self) -> None:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--allow-empty", "-m", "change"]):
            subprocess.run(git + command, cwd=self.root, check=True)

    def texts(self) -> dict[Path, str]:
        pages = (path for path in self.root.rglob("*.md") if path.is_file() and not path.is_symlink())
        return {path: INDEX.sub("", read(path)) for path in pages}

    def skills(self) -> list[Path]:
        folders = (path.parent for path in self.root.rglob("SKILL.md") if path.with_name("README.md").exists())
        return sorted(folder for folder in folders if (self.root / f".github/prompts/{folder.name}.prompt.md").exists())

    def sync(self, *arguments: str) -> int:
        """Returns how many replacements it printed."""
        before = self.texts()
        quoted: dict[str, set[str]] = {}
        skill, count = "", 0
        for line in self.run("sync", *arguments).splitlines():
            if carried := CARRIED.match(line):
                skill = carried[1]
            elif line.startswith("  - "):
                quoted.setdefault(skill, set()).update(words(line))
                count += 1
        for path, text in self.texts().items():
            owner = path.name.removesuffix(".prompt.md") if path.name.endswith(".prompt.md") else path.parent.name
            lost = words(before[path]) - words(text) if text != before[path] else Counter()
            if unquoted := [word for word in lost if word.startswith(TYPED) or word not in quoted.get(owner, set())]:
                self.faults.append(f"sync {' '.join(arguments)}: {path} lost: {' '.join(unquoted)}")
        return count

    def move(self, old_paths: list[Path], *arguments: str) -> None:
        before = list(self.texts().values())
        self.run("move", *arguments)
        after = list(self.texts().values())
        changed_from, changed_to = Counter(before) - Counter(after), Counter(after) - Counter(before)
        old, new = "\n".join(changed_from.elements()), "\n".join(changed_to.elements())
        of_paths = words(" ".join(str(path.relative_to(self.root)) for path in old_paths))
        if lost := [word for word in words(old) - words(new) if word not in of_paths]:
            self.faults.append(f"move {' '.join(arguments)} lost: {' '.join(lost)}")
        if code_blocks(changed_from) != code_blocks(changed_to):
            self.faults.append(f"move {' '.join(arguments)} changed a code block")


def code_blocks(texts: Counter[str]) -> Counter[str]:
    return Counter(block[0] for text in texts.elements() for block in FENCED.finditer(text))


def edit(path: Path, pattern: str, replacement: str) -> None:
    path.write_bytes(re.sub(pattern, replacement, read(path), count=1, flags=re.MULTILINE).encode())


def type_into(skill: Path) -> None:
    """Marks up the README's purpose and first limitation, and rewords SKILL.md's."""
    readme, definition = skill / "README.md", skill / "SKILL.md"
    edit(readme, r"^(## Purpose\s+\w+ )(\w+)", rf"\1[\2](https://example.com/{TYPED}a) <!-- {TYPED}b -->")
    edit(readme, r"^(## Limitations\s+[-*] )(\w+)([^\r\n]*)", rf"\1**\2**\3\n  - {TYPED}c")
    edit(definition, r"^(description:[\s>|'\"-]+)\w+ ", rf"\1{TYPED}d ")
    edit(definition, r"^(limitations:\s+- \"?\w+) \w+ ", rf"\1 {TYPED}e ")


def check(binary: str, catalog: Path, root: Path) -> list[str]:
    shutil.copytree(catalog, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    subprocess.run(["chmod", "-R", "u+w", root], check=True)
    (root / "skillkit.toml").write_text('profile = "catalog"\n')
    copy = Copy(binary, root)
    copy.commit()
    if copy.sync():
        copy.faults.append("sync replaced words, although nothing was edited")
    copy.run("validate", "--unsafe-fixes")
    copy.commit()

    for skill in copy.skills()[:MAX_EDITED_SKILLS]:
        type_into(skill)
        with (skill / "README.md").open("a") as readme:
            readme.write(f"\n```sh\ncurl $HOST/{skill.name} /{skill.name}\n```\n")
    replacements = copy.sync() + copy.sync("--from", "skill")
    if not replacements:
        copy.faults.append("sync carried none of the edits")

    for skill in copy.skills()[:MAX_RENAMED_SKILLS]:
        copy.move([skill], str(skill), f"renamed-{len(skill.name)}-{skill.name[:3].strip('-')}")
    copy.move(copy.skills(), "--layout", "flat" if copy.skills()[0].parent != root else "skills")
    print(f"{catalog.name}: {replacements} replacements by sync, and {MAX_RENAMED_SKILLS + 1} moves")
    return copy.faults


def main() -> int:
    binary, *catalogs = sys.argv[1:]
    faults = []
    for catalog in catalogs:
        with tempfile.TemporaryDirectory() as scratch:
            faults += check(os.path.abspath(binary), Path(catalog).resolve(), Path(scratch, "catalog"))
    print("\n".join(faults) or "no word was lost")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
