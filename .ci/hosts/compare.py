"""Compare skillkit's verdicts with those of real hosts.

compare.py SKILLKIT probes [TABLE]     each probe gets the recorded verdict, from the host and from us
compare.py SKILLKIT bundled            each host lists what `install --bundled` wrote, descriptions intact
compare.py SKILLKIT public FOLDER...   the skills below these folders get the same verdict from both
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from probes import FOLDERS, TABLE, ask, letters, read_table

# No host cuts a description shorter than this.
SHORTEST_CUT = 1000


def our_verdicts(skillkit: str, host: str, project: Path) -> dict[str, str]:
    """By the path of each skill in the host's folder."""
    (project / "skillkit.toml").write_text('profile = "standard"\n[rules]\ntrigger-overlap = "off"\n')
    command = [skillkit, "audit", "--host", host, "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=project, check=True, stdout=subprocess.PIPE).stdout)
    return {skill["path"].removeprefix(f"{FOLDERS[host]}/"): skill["hosts"][host] for skill in report["skills"]}


def listed_by(host: str, project: Path) -> dict[str, str]:
    return {letters(name): description for name, description in ask(host, project).items()}


def keys_of(file: Path) -> dict[str, Any]:
    """The frontmatter, by a parser that is neither ours nor a host's. Empty where that fails."""
    try:
        keys = yaml.safe_load(file.read_text("utf-8-sig", "replace").split("\n---")[0])
    except yaml.YAMLError:
        return {}
    return keys if isinstance(keys, dict) else {}


def comparable(description: str) -> str:
    """Hosts fold white space, and Claude Code writes angle brackets as entities."""
    return "".join(description.split()).replace("&lt;", "<").replace("&gt;", ">")


def their_verdict(host: str, file: Path, listed: dict[str, str]) -> str | None:
    """None where the host's list cannot tell."""
    keys = keys_of(file)
    if host == "claude" and (keys.get("disable-model-invocation") or keys.get("paths")):
        return None
    names = [letters(str(name)) for name in (file.parent.name, keys.get("name", file.parent.name))]
    description = listed.get(names[0] if host == "claude" else names[1])
    if description is None:
        return "dropped"
    if not keys:
        return None
    meant = comparable(str(keys.get("description") or "").strip()[:SHORTEST_CUT])
    return "loads" if meant and comparable(description).startswith(meant) else "misread"


def probes(skillkit: str, host: str, project: Path, arguments: list[str]) -> Iterator[tuple[str, list[str]]]:
    table = read_table(Path(arguments[0]) if arguments else TABLE)
    for probe in table:
        probe.write(project, FOLDERS[host])
    listed, ours = listed_by(host, project), our_verdicts(skillkit, host, project)
    for probe in table:
        if probe.verdicts[host] != "-":
            yield probe.folder, [probe.verdict_in(listed), ours[probe.folder], probe.verdicts[host]]


def bundled(skillkit: str, host: str, project: Path, _: list[str]) -> Iterator[tuple[str, list[str]]]:
    command = [skillkit, "install", "--bundled", "--host", host, "--into", str(project)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    listed = listed_by(host, project)
    for source in sorted((Path(__file__).parents[2] / "skills").rglob("SKILL.md")):
        if theirs := their_verdict(host, source, listed):
            yield source.parent.name, [theirs, "loads"]


def public(skillkit: str, host: str, project: Path, folders: list[str]) -> Iterator[tuple[str, list[str]]]:
    home, taken = project / FOLDERS[host], set[str]()
    for source in sorted(file for folder in folders for file in Path(folder).rglob("SKILL.md")):
        # Hosts keep one skill of a name.
        names = {letters(source.parent.name), letters(str(keys_of(source).get("name", source.parent.name)))}
        if not names & taken:
            taken |= names
            (home / source.parent.name).mkdir(parents=True)
            shutil.copyfile(source, home / source.parent.name / "SKILL.md")
    listed = listed_by(host, project)
    for name, ours in our_verdicts(skillkit, host, project).items():
        if theirs := their_verdict(host, home / name / "SKILL.md", listed):
            yield name, [theirs, ours]


def main() -> int:
    comparisons = {comparison.__name__: comparison for comparison in (probes, bundled, public)}
    if len(sys.argv) < 3 or sys.argv[2] not in comparisons:
        sys.exit(__doc__)
    skillkit, kind, *arguments = sys.argv[1:]
    has_passed = True
    for host in FOLDERS:
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch, "project")
            project.mkdir()
            results = list(comparisons[kind](str(Path(skillkit).resolve()), host, project, arguments))
        different = [(name, verdicts) for name, verdicts in results if len(set(verdicts)) > 1]
        counts = Counter(verdicts[0] for _, verdicts in results)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        print(f"{kind}: {host} agrees on {len(results) - len(different)} of {len(results)} ({tally})")
        for name, (theirs, *expected) in different:
            print(f"    {name}: the host's verdict is {theirs}; expected {' and '.join(expected)}")
        has_passed &= bool(results) and not different
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
