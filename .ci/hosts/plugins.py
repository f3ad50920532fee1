"""Check that real hosts do with the plugin probes what the table records: plugins.py [--record].

A probe with a marketplace is added and its first plugin installed. Any other is loaded by its path.
Each host starts with a scratch home, in a network namespace of its own.
To try out new probes, name another table in PROBES.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TABLE = Path(os.environ.get("PROBES") or Path(__file__).parents[2] / "fixtures/plugins/probes.jsonl")
PAGE = "---\nname: a\ndescription: Sorts receipts by month. Use when asked to.\n---\n\nSort them.\n"
INSTALL = {"claude": "install", "copilot": "install", "codex": "add"}

Probe = dict[str, Any]


def marketplace_of(probe: Probe) -> Any:
    return next((text for path, text in probe["files"].items() if path.endswith("marketplace.json")), None)


def write(probe: Probe, folder: Path) -> None:
    root = "plugins/g/" if marketplace_of(probe) else ""
    for path, text in ({root + "skills/a/SKILL.md": PAGE, root + "agents/a.md": PAGE} | probe["files"]).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")


def run(home: str, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["unshare", "--map-root-user", "--net", *command], cwd=home, stdin=subprocess.DEVNULL,
                          env={"PATH": os.environ["PATH"], "HOME": home, "TERM": "dumb"},
                          capture_output=True, text=True, timeout=120)


def fails_to_install(probe: Probe, folder: Path) -> bool:
    host, marketplace = probe["host"], marketplace_of(probe)
    plugin = f"{marketplace['plugins'][0]['name']}@{marketplace['name']}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        if run(home, host, "plugin", "marketplace", "add", str(folder)).returncode:
            return True
        if run(home, host, "plugin", INSTALL[host], plugin).returncode:
            return True
        listed = json.loads(run(home, host, "plugin", "list", "--json").stdout) if host == "claude" else []
        return any(entry.get("errors") for entry in listed)


def check_install_names() -> None:
    """Claude Code installs a plugin only by its entry's name and the marketplace's, as the rule for READMEs has it."""
    entry = {"name": "kit", "source": "./plugins/g"}
    files = {".claude-plugin/marketplace.json": {"name": "shop", "owner": {"name": "Team"}, "plugins": [entry]}}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        write({"files": files}, Path(home, "repository"))
        run(home, "claude", "plugin", "marketplace", "add", "./repository")
        names = ["kit@repository", "kit@team/repository", "kit@Shop", "g@shop", "Kit@shop", "kit@shop"]
        installed = [name for name in names if not run(home, "claude", "plugin", "install", name).returncode]
    if installed != ["kit@shop"]:
        sys.exit(f"Claude Code installs the plugin as {installed}")


def failing_to_load(folders: list[Path]) -> set[Path]:
    """Claude Code takes them all in one start, and numbers those that it cannot name."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        listed = run(home, "claude", *(f"--plugin-dir={folder}" for folder in folders), "plugin", "list", "--json")
    failing = set()
    for entry in json.loads(listed.stdout):
        if entry.get("errors"):
            number = re.fullmatch(r"inline\[(\d+)]", entry["id"])
            failing.add(folders[int(number[1])] if number else Path(entry["installPath"]))
    return failing


def main() -> int:
    probes: list[Probe] = [json.loads(line) for line in TABLE.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        placed = [(probe, Path(scratch, probe["host"], probe["name"]).resolve()) for probe in probes]
        for probe, folder in placed:
            write(probe, folder)
        failing = failing_to_load([folder for probe, folder in placed if not marketplace_of(probe)])
        answers = [fails_to_install(probe, folder) if marketplace_of(probe) else folder in failing
                   for probe, folder in placed]
    if sys.argv[1:] == ["--record"]:
        lines = (json.dumps(probe | {"fails": fails}) + "\n" for probe, fails in zip(probes, answers))
        TABLE.write_text("".join(lines), encoding="utf-8")
        return 0
    check_install_names()
    changed = [probe for probe, fails in zip(probes, answers) if probe["fails"] != fails]
    for probe in changed:
        print(f"{probe['host']} {probe['name']}: recorded as {'failing' if probe['fails'] else 'loading'}, and is not")
    print(f"plugins: {len(probes) - len(changed)} of {len(probes)} probes are as recorded")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
