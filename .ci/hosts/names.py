"""Check that Claude Code answers each call by name as the table records: names.py [--record].

The host loads a small project and two plugins. A stand-in for its model makes one call, of an agent, a skill
or a tool, and reads the answer. The host runs in a network namespace of its own.
"""

import json
import os
import sys
from pathlib import Path

from listen import Json, bring_up_loopback, converse, run_cut_off, strings, tool_call

FIXTURE = Path(__file__).resolve().parents[2] / "fixtures/names"
TABLE = FIXTURE / "calls.jsonl"
PLUGINS = ["--plugin-dir", "bakery", "--plugin-dir", "dairy"]
REFUSALS = ("not found", "Unknown skill", "No such tool", "cannot be used")


def tool_use(probe: Json) -> tuple[str, Json]:
    if probe["kind"] == "agent":
        return "Agent", {"subagent_type": probe["name"], "description": "probe", "prompt": "hi"}
    if probe["kind"] == "skill":
        return "Skill", {"skill": probe["name"]}
    return probe["name"], {}


def outcome(probe: Json) -> str:
    """`refused`, `command` where a command's text came back, or `found`."""
    requests = converse("claude", "hi", [tool_call(*tool_use(probe))], PLUGINS)[1:]
    blocks = [
        block
        for request in requests
        for message in request["messages"]
        for block in message["content"]
        if isinstance(block, dict) and block["type"] == "tool_result"
    ]
    if not blocks:
        sys.exit(f"Claude Code gave no answer to the call of {probe['name']}")
    if any(refusal in text for text in strings(blocks) for refusal in REFUSALS):
        return "refused"
    return "command" if any("This is the command." in text for text in strings(requests)) else "found"


def main() -> None:
    if sys.argv[1:2] != ["--inside"]:
        run_cut_off(__file__, sys.argv[1:])
    bring_up_loopback()
    os.chdir(FIXTURE / "project")
    recorded = [json.loads(line) for line in TABLE.read_text().splitlines()]
    observed = [probe | {"outcome": outcome(probe)} for probe in recorded]
    if "--record" in sys.argv:
        TABLE.write_text("".join(json.dumps(probe) + "\n" for probe in observed))
    elif changed := [probe for probe in observed if probe not in recorded]:
        sys.exit(f"Claude Code answers otherwise than the table records: {changed}")
    print(f"{len(observed)} calls by name")


if __name__ == "__main__":
    main()
