"""Check that Claude Code runs, or stops at, each command of fixtures/hosts/commands.tsv as is recorded,
in a skill and in a slash command.

Also check that a skill takes the place of the built-in command that it is named after, that the project's
settings can allow a command, and what lets a plugin's skill read its own files.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

TABLE = Path(__file__).parents[2] / "fixtures/hosts/commands.tsv"
LISTEN = Path(__file__).with_name("listen.py")
SKILL = "skills/{}/SKILL.md"
SLASH_COMMAND = "commands/{}.md"


def answer(
    project: Path, commands: list[str], name: str = "probe", allowed: str = "", plugin: Path | None = None, form: str = SKILL
) -> str:
    """`runs` if a page that holds all of `commands`, and has `allowed` as its `allowed-tools`, reaches the model."""
    file = (plugin or project / ".claude") / form.format(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    body = "".join(f"Probe: !`{command}`\n" for command in commands)
    key = f"allowed-tools: {allowed}\n" if allowed else ""
    file.write_text(f"---\nname: {name}\ndescription: Holds probes.\narguments: [issue]\n{key}---\n{body}")
    call = [sys.executable, str(LISTEN), "claude", str(project), f"/kit:{name}" if plugin else f"/{name}"]
    heard = subprocess.run(call, capture_output=True, text=True, env=os.environ | {"LISTEN_PLUGIN": str(plugin or "")})
    file.unlink()
    if "permission check failed" in heard.stderr:
        return "stops"
    if "Probe:" not in heard.stdout:
        sys.exit(heard.stderr)
    return "runs"


def check_plugin(project: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="plugin-") as folder:
        plugin = Path(folder)
        (plugin / ".claude-plugin").mkdir()
        (plugin / ".claude-plugin/plugin.json").write_text('{"name": "kit"}')
        for allowed, recorded in (("Bash(wc *)", "stops"), ("Read(/${CLAUDE_PLUGIN_ROOT}/**)", "runs")):
            if answer(project, ["wc -l ${CLAUDE_SKILL_DIR}/SKILL.md"], allowed=allowed, plugin=plugin) != recorded:
                sys.exit(f"Claude Code answers otherwise than `{recorded}` for a plugin with `{allowed}`")


def main() -> None:
    rows = [f"{line}\t".split("\t")[:3] for line in TABLE.read_text().splitlines() if not line.startswith("#")]
    # One refusal stops a skill, so the commands that run can share one.
    probes = [
        ("runs", [command for recorded, command, own in rows if (recorded, own) == ("runs", allowed)], allowed)
        for allowed in sorted({allowed for recorded, _, allowed in rows if recorded == "runs"})
    ]
    probes += [(recorded, [command], allowed) for recorded, command, allowed in rows if recorded != "runs"]
    with tempfile.TemporaryDirectory(prefix="project-") as folder:
        project = Path(folder)
        (project / "a.json").write_text("{}\n")
        git = ["git", "-C", folder, "-c", "user.name=Probe", "-c", "user.email=probe@example.com"]
        subprocess.run([*git, "init", "-q"], check=True)
        subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
        for recorded, commands, allowed in probes:
            for form in (SKILL, SLASH_COMMAND):
                # Only a skill has a folder of its own.
                asked = [command for command in commands if form == SKILL or "CLAUDE_SKILL_DIR" not in command]
                if asked and answer(project, asked, allowed=allowed, form=form) != recorded:
                    sys.exit(f"Claude Code answers otherwise than `{recorded}` for {asked} in {form}, with `{allowed}` allowed")
        if answer(project, ["echo ${CLAUDE_SKILL_DIR}"], allowed="Bash(echo *)", form=SLASH_COMMAND) != "stops":
            sys.exit("Claude Code gives a slash command a folder")
        check_plugin(project)
        for built_in in ("review", "compact"):
            if answer(project, ["pwd"], built_in) != "runs":
                sys.exit(f"Claude Code does not run a skill called `{built_in}`")
        (project / ".claude/settings.json").write_text('{"permissions": {"allow": ["Bash(touch *)"]}}')
        if (answer(project, ["touch made"]), answer(project, ["mkdir other"])) != ("runs", "stops"):
            sys.exit("Claude Code does not run just the command that the project's settings allow")
    print(f"commands: claude agrees on {len(rows)} of {len(rows)}")


if __name__ == "__main__":
    main()
