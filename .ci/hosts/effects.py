"""Check that what a hook, a rule, a command or a skill says reaches Claude Code's model as is recorded: effects.py [--record].

Each probe of fixtures/hosts/effects.jsonl is a small project with a word in it. A stand-in for the model makes one call,
and the probe is `heard` if the word is in a request. The host runs in a network namespace of its own.
To try out new probes, name another table in PROBES.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from listen import Json, bring_up_loopback, converse, run_cut_off, strings, tool_call

TABLE = Path(os.environ.get("PROBES") or Path(__file__).parents[2] / "fixtures/hosts/effects.jsonl").resolve()
WORD = "SHIBBOLETH"
CALLS = {
    "Bash": ("Bash", {"command": "pwd"}),
    "Agent": ("Agent", {"subagent_type": "scout", "description": "probe", "prompt": "hi"}),
    "Skill": ("Skill", {"skill": "probe", "args": WORD.removeprefix("SHIB")}),
}


def write(project: str, files: Json) -> None:
    os.chdir(project)
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text if isinstance(text, str) else json.dumps(text))


def check_asking() -> None:
    """The main model can ask the user, and neither an agent nor a forked skill can."""
    with tempfile.TemporaryDirectory() as project:
        keys = "description: Holds a probe.\ntools: Read, AskUserQuestion"
        write(project, {
            ".claude/agents/scout.md": f"---\nname: scout\n{keys}\n---\n{WORD}\n",
            ".claude/skills/probe/SKILL.md": f"---\nname: probe\n{keys}\ncontext: fork\n---\n{WORD}\n",
        })
        for tool in ("Agent", "Skill"):
            # Without a way to reach the user, no model has the tool.
            requests = converse("claude", "hi", [tool_call(*CALLS[tool])], ["--permission-prompt-tool", "stdio"])
            is_subagent_and_may_ask = {
                (any(WORD in text for text in strings(request)), "AskUserQuestion" in [known["name"] for known in request["tools"]])
                for request in requests
            }
            if is_subagent_and_may_ask != {(False, True), (True, False)}:
                sys.exit(f"Claude Code gives AskUserQuestion otherwise after a call of {tool}")


def check_plugin_root() -> None:
    """Neither the host nor the model's shell fills in the plugin's root where it has a default."""
    command = 'echo "shell: ${CLAUDE_PLUGIN_ROOT:-unset} $(basename "$0")"'
    with tempfile.TemporaryDirectory() as project:
        write(project, {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/commands/probe.md": f"Run {command}\n"})
        options = ["--plugin-dir", "kit", "--allowedTools", "Bash"]
        heard = "\n".join(strings(converse("claude", "/kit:probe", [tool_call("Bash", {"command": command})], options)))
    if f"Run {command}" not in heard or "shell: unset bash" not in heard:
        sys.exit("Claude Code tells a plugin's command where it lies")


def check_skill_folder() -> None:
    """The host fills in only `${CLAUDE_SKILL_DIR}`, and the model's shell has neither that nor a name like it."""
    command = 'echo "shell: [$CLAUDE_SKILL_DIR] [${CLAUDE_SKILL_ROOT}] [${CLAUDE_PLUGIN_DIR}]"'
    page = f"---\nname: probe\ndescription: Probes.\n---\nRun {command}\n"
    with tempfile.TemporaryDirectory() as project:
        write(project, {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/skills/probe/SKILL.md": page})
        options = ["--plugin-dir", "kit", "--allowedTools", "Bash"]
        heard = "\n".join(strings(converse("claude", "/kit:probe", [tool_call("Bash", {"command": command})], options)))
    if f"Run {command}" not in heard or "shell: [] [] []" not in heard:
        sys.exit("Claude Code tells a skill where it lies by another variable")


def is_heard(probe: Json) -> bool:
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        write(project, probe["files"])
        call = tool_call(*CALLS[probe.get("call", "Bash")])
        options = ["--plugin-dir", probe["plugin"]] if "plugin" in probe else []
        # The host keeps the conversation there, so that a second start can go on with it.
        kept = {"CLAUDE_CONFIG_DIR": state} if "then" in probe else {}
        requests = converse("claude", "hi", [call], options, **kept)
        if kept:
            requests = converse("claude", probe["then"], [], ["--continue"], **kept)
        return any(WORD in text for text in strings(requests))


def main() -> None:
    if sys.argv[1:2] != ["--inside"]:
        run_cut_off(__file__, sys.argv[1:])
    bring_up_loopback()
    check_asking()
    check_plugin_root()
    check_skill_folder()
    recorded = [json.loads(line) for line in TABLE.read_text().splitlines()]
    observed = [probe | {"heard": is_heard(probe)} for probe in recorded]
    if "--record" in sys.argv:
        TABLE.write_text("".join(json.dumps(probe) + "\n" for probe in observed))
    elif changed := [probe["name"] for probe in observed if probe not in recorded]:
        sys.exit(f"Claude Code answers otherwise than the table records: {changed}")
    print(f"{len(observed)} probes of what reaches the model")


if __name__ == "__main__":
    main()
