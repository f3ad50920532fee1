"""Holds a binary to what version 0.1 stored and printed.

    13-released.py check SKILLKIT    fails if anything in fixtures/released-0.1/recorded/ is lost
    13-released.py record SKILLKIT   writes that folder, given a build of commit c881b96 (version 0.1.0)

The rest of fixtures/released-0.1/ is the input: a valid `project`, a `workspace`, and two lists of variations on the
project's one skill. A variation is a list of [file, old, new]. With a null `old`, `new` is the whole file, and a null
`new` deletes it. The findings of faults.json go into the baseline. In silenced.json, 0.1 finds nothing.
tests/cli/released.rs checks both.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIXTURE = Path(__file__).resolve().parents[2] / "fixtures/released-0.1"
RECORDED = FIXTURE / "recorded"
SKILL = "flaky-tests"
# Too long to keep in the fixture, or likely to alarm a scanner of secrets.
FILLED_IN = {"PADDING": "More words. " * 90, "TOKEN": "ghp_" + "k3Xq9ZpL2mV7bN4cR8tY1wE6uJ5hG0dSfA2o"}

# Each runs in a fresh copy of the folder that comes first.
RUNS = [
    *(f"faults validate --format {name}" for name in ("json", "sarif", "gitlab", "github", "azure", "junit")),
    "faults validate --baseline baseline.json --format json",
    "faults validate --fix --format json",
    "faults validate --profile standard --host claude,codex --format json",
    "faults validate --write-baseline new.json",
    "faults audit --format json",
    "faults pack --output out --format json",
    "faults curate --format json",
    "faults pack flaky-tests --output out --format json",
    "project validate --strict --format json",
    "project validate missing",
    "project validate --no-such-flag",
    "project audit --format json",
    "project audit -o report.html",
    "project new tidy --category gardening --tier gold",
    "project scaffold tidy --category review --tier 1 --diff",
    "project new flaky-tests --category testing --tier 1",
    "project move flaky-tests shaky-tests",
    "project move --layout flat --diff",
    "project route this test fails at random --format json",
    "faults route --check routes.tsv --format json",
    "project route --check routes.tsv --min 50 --format json",
    "project install --host claude --format json",
    "project install --diff",
    "project install nothing",
    "project pack --output out --format json",
    "project rules --format json",
    "project rules V-06 --format json",
    "project completions bash",
    "workspace init",
    "workspace conflicts --format json",
    "workspace conflicts --feature 001,002 --type Direct,Priority,DataModel,RBAC,Flow,Tenant,Retention,Versioning",
    "workspace conflicts --type Terminology,Duplicate --diff",
    "workspace conflicts --decisions decisions.md --format json",
    "workspace intake --check package.json --format json",
    "workspace intake --format json",
    "workspace intake --check --format json",
    "furnished intake --check --format json",
    "furnished curate --format json",
]


@dataclass
class Skillkit:
    binary: Path
    scratch: Path

    def run(self, folder: Path, arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "HOME": str(self.scratch / "home"), "NO_COLOR": "1"}
        command = [str(self.binary), *arguments.split()]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)

    def must(self, folder: Path, arguments: str) -> str:
        result = self.run(folder, arguments)
        if result.returncode:
            sys.exit(f"FAILED: `{arguments}` exits {result.returncode}\n{result.stdout}{result.stderr}")
        return result.stdout

    def findings(self, folder: Path) -> Any:
        result = self.run(folder, "validate --format json")
        if not result.stdout:
            sys.exit(f"FAILED: `validate` gives no report\n{result.stderr}")
        return json.loads(result.stdout)["findings"]

    def fresh(self, name: str) -> Path:
        """A folder of its own, with what 0.1 stored there."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch)) / "shop"
        is_catalog = name not in ("workspace", "furnished")
        shutil.copytree(FIXTURE / ("project" if is_catalog else "workspace"), folder)
        if name != "workspace":
            shutil.copytree(RECORDED / ("project" if is_catalog else "workspace"), folder, dirs_exist_ok=True)
        if name == "faults":
            for skill, edits in json.loads((FIXTURE / f"{name}.json").read_text()).items():
                add_variation(folder, skill, edits)
        return folder


def add_variation(catalog: Path, place: str, edits: list[list[Any]]) -> None:
    def files(skill: str) -> dict[str, Path]:
        own = {name: catalog / "skills/testing" / skill / name for name in ("SKILL.md", "README.md")}
        return {**own, "prompt": catalog / f".github/prompts/{Path(skill).name}.prompt.md"}

    texts = {key: path.read_text().replace(SKILL, "NAME") for key, path in files(SKILL).items()}
    for key, old, new in edits:
        assert old is None or old in texts[key], f"{place}: {key} lacks {old!r}"
        texts[key] = new if old is None else texts[key].replace(old, new)
    for key, path in files(place).items():
        if (text := texts[key]) is not None:
            for mark, value in {"/NAME/": f"/{place}/", "NAME": Path(place).name, **FILLED_IN}.items():
                text = text.replace(mark, value)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


def fields(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    yield path or ".", {int: "integer", float: "number", type(None): "null"}.get(type(value), type(value).__name__)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")


def flags(skillkit: Skillkit, command: str) -> Iterator[str]:
    options = skillkit.must(skillkit.scratch, f"{command} -h")
    for entry in re.split(r"\n {2,6}(?=-\w, |--\w|[<\[][A-Z_]+[>\]])", options)[1:]:
        entry = " ".join(entry.split())
        head = re.match(r"(?:(-\w), )?(--[\w-]+)( <)?", entry)
        names = [name for name in head.group(1, 2) if name] if head else ["ARGUMENT"]
        values = re.search(r"\[possible values: ([^]]+)]", entry)
        for name in names:
            yield f"{name} VALUE" if head and head[3] else name
            yield from (f"{name} {value}" for value in (values[1].split(", ") if values else []))


def interface(skillkit: Skillkit, commands: list[str]) -> dict[str, list[str]]:
    """Facts that a program may rely on, by where they show."""
    facts = {f"{command} -h": set(flags(skillkit, command)) for command in commands}
    rules = json.loads(skillkit.must(skillkit.scratch, "rules --format json"))["rules"]
    facts["rules"] = {f"{rule['rule']} {rule['name']} {rule['severity']}" for rule in rules}
    facts["settings"] = set(json.loads(skillkit.must(skillkit.scratch, "schema"))["properties"])
    for run in RUNS:
        folder, arguments = run.split(" ", 1)
        result = skillkit.run(skillkit.fresh(folder), arguments)
        facts[run] = {f"exit {result.returncode}"}
        if re.search("--format (json|sarif|gitlab)", run) and result.stdout.startswith(("{", "[")):
            facts[run] |= {f"{path}: {kind}" for path, kind in fields(json.loads(result.stdout))}
    return {where: sorted(found) for where, found in facts.items()}


def lost_from_interface(skillkit: Skillkit) -> Iterator[str]:
    recorded = json.loads((RECORDED / "interface.json").read_text())
    today = interface(skillkit, [where.split()[0] for where in recorded if where.endswith(" -h")])
    for where, facts in recorded.items():
        paths = {fact.split(": ")[0] for fact in today[where]}
        for fact in set(facts) - set(today[where]):
            # A field that had no value may have gained one.
            if not (fact.endswith(": null") and fact.split(": ")[0] in paths):
                yield f"`{where}` has lost `{fact}`"


def lost_from_stored(skillkit: Skillkit) -> Iterator[str]:
    def shown(finding: Any) -> str:
        return f"{finding['path']}: [{finding['rule']}] {finding['message']}"

    yield from (f"the project now has {shown(finding)}" for finding in skillkit.findings(skillkit.fresh("project")))

    # Without --force, a file is replaced only if the manifest or the record is understood to own it.
    project = skillkit.fresh("project")
    source = project / f"skills/testing/{SKILL}/SKILL.md"
    source.write_text(source.read_text().replace("clocks", "timers"))
    shutil.copytree(RECORDED / "workspace", project.parent / "app")
    for arguments, written in [
        ("pack --output packed", f"packed/{SKILL}.zip"),
        ("install --into ../app", f"../app/.github/skills/{SKILL}/SKILL.md"),
        ("new tidy --category review --tier 1", "README.md"),
    ]:
        before = (project / written).read_bytes()
        skillkit.must(project, arguments)
        if (project / written).read_bytes() == before:
            yield f"`{arguments}` does not update {written}"


def record(skillkit: Skillkit) -> None:
    if skillkit.must(skillkit.scratch, "--version").split()[-1] != "0.1.0":
        sys.exit("FAILED: only version 0.1.0 may record")
    shutil.rmtree(RECORDED, ignore_errors=True)
    for name in ("project", "workspace"):
        (RECORDED / name).mkdir(parents=True)

    project = skillkit.fresh("project")
    workspace = skillkit.fresh("workspace").rename(project.parent / "app")
    skillkit.must(project, "validate --fix")
    skillkit.must(project, "pack --output packed")
    skillkit.must(project, "install --into ../app")
    skillkit.must(workspace, "intake")
    shutil.copy(project / "README.md", RECORDED / "project")
    shutil.copytree(project / "packed", RECORDED / "project/packed")
    for name in (".github", ".azure"):
        shutil.copytree(workspace / name, RECORDED / "workspace" / name)

    faults = skillkit.fresh("faults")
    skillkit.must(faults, "validate --write-baseline baseline.json")
    shutil.copy(faults / "baseline.json", RECORDED / "project")

    commands = re.findall(r"^  ([a-z]+)  ", skillkit.must(skillkit.scratch, "--help"), re.MULTILINE)
    facts = interface(skillkit, [command for command in commands if command != "help"])
    lines = ",\n".join(f"  {json.dumps(where)}: {json.dumps(found)}" for where, found in facts.items())
    (RECORDED / "interface.json").write_text(f"{{\n{lines}\n}}\n")


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("check", "record"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        skillkit = Skillkit(Path(sys.argv[2]).resolve(), Path(scratch))
        if sys.argv[1] == "record":
            record(skillkit)
        lost = sorted([*lost_from_interface(skillkit), *lost_from_stored(skillkit)])
    if lost:
        sys.exit("\n".join(f"FAILED: {fault}" for fault in lost))
    print("The stored formats, flags, rule names, exit codes and JSON fields of 0.1 all hold")


if __name__ == "__main__":
    main()
