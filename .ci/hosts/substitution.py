"""Check what real hosts do to the text of a skill that is called with arguments.

substitution.py             each probe of fixtures/hosts/substitution.tsv gets the recorded answer
substitution.py --record    write the hosts' answers into that table
"""

import re
import sys
import tempfile
from pathlib import Path

from listen import hear
from probes import FOLDERS

TABLE = Path(__file__).parents[2] / "fixtures/hosts/substitution.tsv"
ARGUMENTS = "aa bb cc dd ee ff gg hh ii jj"
# How each host gets to read a skill. Without a terminal, Copilot CLI and Gemini CLI take no typed call.
CALLS = {"claude": "/", "codex": "/", "copilot": "@", "gemini": "@", "opencode": "/"}


def effect(written: str, sent: str) -> str:
    def is_rarer(pattern: str) -> bool:
        return len(re.findall(pattern, sent)) < len(re.findall(pattern, written))

    if is_rarer("!`|```!"):
        return "run"
    return "replaced" if is_rarer(r"\$\d") else "kept"


def effects_in(host: str, probes: list[str]) -> list[str]:
    # Claude Code takes two commands that are spelt alike for one.
    texts = [probe.replace(r"%newline%", "\n").replace("echo ran", f"echo ran{at}") for at, probe in enumerate(probes)]
    body = "".join(f"Probe: {text}\n\n" for text in [*texts, "end"])
    with tempfile.TemporaryDirectory(prefix="project-") as project:
        file = Path(project, FOLDERS[host], "probe/SKILL.md")
        file.parent.mkdir(parents=True)
        file.write_text(f"---\nname: probe\ndescription: Holds probes.\nallowed-tools: Bash\n---\n{body}")
        heard = hear(host, Path(project), f"{CALLS[host]}probe {ARGUMENTS}")
    sent = heard.split("Probe: ")[1:]
    if len(sent) <= len(texts):
        sys.exit(f"{host} sent {len(sent)} of {len(texts)} probes")
    return [effect(written, text) for written, text in zip(texts, sent)]


def check_numbering() -> None:
    """`$1` is Claude Code's second argument, and OpenCode's first."""
    for host, expected in (("claude", "bb"), ("opencode", "aa")):
        with tempfile.TemporaryDirectory(prefix="project-") as project:
            file = Path(project, f".{host}/commands/probe.md")
            file.parent.mkdir(parents=True)
            file.write_text("---\ndescription: Holds a probe.\n---\nProbe: $1 and $2\n")
            if f"Probe: {expected}" not in hear(host, Path(project), "/probe aa bb cc"):
                sys.exit(f"{host} does not put `{expected}` in place of `$1`")


def main() -> int:
    check_numbering()
    lines = TABLE.read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    probes = [row[-1] for row in rows]
    answers = {host: effects_in(host, probes) for host in CALLS}
    if sys.argv[1:] == ["--record"]:
        table = ["\t".join(row) for row in zip(*answers.values(), probes)]
        TABLE.write_text("\n".join([line for line in lines if line.startswith("#")] + table) + "\n")
        return 0
    has_passed = True
    for column, (host, effects) in enumerate(answers.items()):
        different = [(row, found) for row, found in zip(rows, effects) if row[column] != found]
        print(f"substitution: {host} agrees on {len(rows) - len(different)} of {len(rows)}")
        for row, found in different:
            print(f"    {row[-1]}: {found}, not {row[column]}")
        has_passed &= not different
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
