"""The probes of fixtures/hosts/probes.tsv, whose header explains the notation, and what a host makes of them."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).parents[2] / "fixtures/hosts/probes.tsv"
FOLDERS = {
    "claude": ".claude/skills",
    "codex": ".agents/skills",
    "copilot": ".github/skills",
    "gemini": ".agents/skills",
    "opencode": ".agents/skills",
}
SHORTHANDS = {
    "%head%": r"---\nname: %name%\n",
    "%description%": r"description: %text%\n",
    "%text%": "Sorts seed packets by sowing month.",
    "%end%": r"---\n\n# Steps\n\nList the packets.\n",
}
# The word may be in Markdown, but not in what is left of YAML.
MEANT = re.compile(r"([`*@#“]*|\[Beta\] |\"(?=Sorts\"))Sorts.*month", re.S)
ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"\\": b"\\"}


def ask(host: str, project: Path) -> dict[str, str]:
    command = [sys.executable, str(Path(__file__).with_name("ask.py")), host, str(project)]
    listed: dict[str, str] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return listed


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


@dataclass
class Probe:
    folder: str
    form: str
    verdicts: dict[str, str]
    notation: str

    def contents(self) -> bytes:
        text = self.notation
        for shorthand, meaning in {**SHORTHANDS, "%name%": Path(self.folder).name}.items():
            text = text.replace(shorthand, meaning)
        text = re.sub(r"%([^%*]+)\*(\d+)%", lambda found: found[1] * int(found[2]), text)
        return re.sub(
            rb"\\(x..|.)", lambda found: ESCAPES.get(found[1]) or bytes([int(found[1][1:], 16)]), text.encode()
        )

    def write(self, project: Path, home: str) -> None:
        folder, elsewhere = project / home / self.folder, project.parent / "elsewhere" / self.folder
        contents = self.contents().decode().encode(self.form) if self.form.startswith("utf-") else self.contents()
        real = elsewhere if self.form.startswith("linked-") else folder
        real.mkdir(parents=True, exist_ok=True)
        (real / (self.form if self.form.lower() == "skill.md" else "SKILL.md")).write_bytes(contents)
        if self.form == "linked-file":
            folder.mkdir(parents=True)
            (folder / "SKILL.md").symlink_to(real / "SKILL.md")
        elif self.form == "linked-folder":
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.symlink_to(real)

    def description_in(self, listed: dict[str, str]) -> str | None:
        """`listed` is keyed by the letters of each name. A host goes by the folder's name or the frontmatter's."""
        declared = re.findall(r"^name:\s(.*)", self.contents().decode(errors="ignore"), re.M)
        names = [letters(name) for name in [Path(self.folder).name, *declared]]
        return next((listed[name] for name in names if name and name in listed), None)

    def verdict_in(self, listed: dict[str, str]) -> str:
        description = self.description_in(listed)
        if description is None:
            return "dropped"
        return "loads" if MEANT.match(description.lstrip()) else "misread"


def read_table(table: Path = TABLE) -> list[Probe]:
    rows = [line.split("\t") for line in table.read_text().split("\n") if line and not line.startswith("#")]
    return [Probe(folder, form, dict(zip(FOLDERS, verdicts)), notation) for folder, form, *verdicts, notation in rows]
