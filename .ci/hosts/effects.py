"""Check that what a hook, a rule or an agent's skill says reaches Claude Code's model as is recorded: effects.py [--record].

Each probe of fixtures/hosts/effects.jsonl is a small project with a word in it. A stand-in for the model makes one call,
and the probe is `heard` if the word is in a request. The host runs in a network namespace of its own.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from listen import Json, bring_up_loopback, converse, run_cut_off, strings, tool_call

TABLE = Path(__file__).resolve().parents[2] / "fixtures/hosts/effects.jsonl"
WORD = "SHIBBOLETH"
CALLS = {
    "Bash": {"command": "pwd"},
    "Agent": {"subagent_type": "scout", "description": "probe", "prompt": "hi"},
}


def is_heard(probe: Json) -> bool:
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        os.chdir(project)
        for path, text in probe["files"].items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text if isinstance(text, str) else json.dumps(text))
        tool = probe.get("call", "Bash")
        # The host keeps the conversation there, so that a second start can go on with it.
        kept = {"CLAUDE_CONFIG_DIR": state} if "then" in probe else {}
        requests = converse("claude", "hi", [tool_call(tool, CALLS[tool])], [], **kept)
        if kept:
            requests = converse("claude", probe["then"], [], ["--continue"], **kept)
        return any(WORD in text for text in strings(requests))


def main() -> None:
    if sys.argv[1:2] != ["--inside"]:
        run_cut_off(__file__, sys.argv[1:])
    bring_up_loopback()
    recorded = [json.loads(line) for line in TABLE.read_text().splitlines()]
    observed = [probe | {"heard": is_heard(probe)} for probe in recorded]
    if "--record" in sys.argv:
        TABLE.write_text("".join(json.dumps(probe) + "\n" for probe in observed))
    elif changed := [probe["name"] for probe in observed if probe not in recorded]:
        sys.exit(f"Claude Code answers otherwise than the table records: {changed}")
    print(f"{len(observed)} hooks, rules and agents")


if __name__ == "__main__":
    main()
