"""Check that real hosts load or refuse the probes of agents, hooks and MCP servers as recorded: parts.py [--record] [PREFIX].

PREFIX, such as `codex-hooks`, keeps to the probes of one host or kind. To try out new probes, name another table in
PROBES, and add `--verbose` to see what the hosts say.

A probe is a few files that define one part, which has the probe's name. Probes of one kind share a project, unless one
is marked `alone` because it can spoil the whole file or configuration. The script runs in a network namespace of its
own, and each host gets a scratch home.
"""

import http.server
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from listen import bring_up_loopback, run_cut_off

TABLE = Path(os.environ.get("PROBES") or Path(__file__).parents[2] / "fixtures/plugins/parts.jsonl")
SETTINGS = {
    "TERM": "dumb",
    "ANTHROPIC_API_KEY": "stand-in",
    # Without this, each start waits for the makers' servers.
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "COPILOT_ALLOW_ALL": "true",
    "COPILOT_OFFLINE": "true",
    "COPILOT_MODEL": "stand-in",
    "COPILOT_PROVIDER_BASE_URL": "http://127.0.0.1:8765",
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "npm_config_offline": "true",
}

Probe = dict[str, Any]
# Whether the host refuses the part of this name.
Refuses = Callable[[str], bool]


class Project:
    def __init__(self, folder: Path, home: Path, cache: Path) -> None:
        self.folder = folder
        self.environment = SETTINGS | {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_CACHE_HOME": str(cache)}
        (home / ".codex").mkdir(parents=True)
        (home / ".codex/config.toml").write_text(f'[projects."{folder}"]\ntrust_level = "trusted"\n')

    def run(self, *command: str) -> tuple[int, str]:
        # A file, because some hosts exit before they have flushed a pipe.
        with tempfile.TemporaryFile("w+") as out:
            done = subprocess.run(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                timeout=120,
            )
            out.seek(0)
            said = out.read()
        if "--verbose" in sys.argv:
            print(f"=== {self.folder.parent.name}: {' '.join(command)}\n{said}")
        return done.returncode, said

    def names(self, pattern: str, *command: str) -> list[str]:
        return re.findall(pattern, self.run(*command)[1], re.M)

    def install(self, host: str, verb: str) -> None:
        for command in (["marketplace", "add", str(self.folder)], [verb, "g@m"]):
            status, said = self.run(host, "plugin", *command)
            if status:
                sys.exit(f"{host} did not install {self.folder.name}: {said}")

    def ask_codex(self) -> list[Any]:
        """What `codex app-server` says up to its list of hooks."""
        calls = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "ask", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.folder)]}},
        ]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            ["codex", "app-server"], cwd=self.folder, env=self.environment, text=True, **pipes
        ) as server:
            assert server.stdin and server.stdout
            print(*map(json.dumps, calls), sep="\n", file=server.stdin, flush=True)
            messages = []
            for line in server.stdout:
                messages.append(json.loads(line))
                if messages[-1].get("id") == 2:
                    break
            server.terminate()
        return messages


class StandIn(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(400)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def stand_in() -> Iterator[str]:
    """The address of a model that refuses every request."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def absent_from(names: list[str]) -> Refuses:
    return lambda name: name not in names


def never_ran(project: Project) -> Refuses:
    """Each of its probes has one sound hook, which makes a file of the probe's name."""
    return lambda name: not (project.folder / name).exists()


def claude_agent(project: Project) -> Refuses:
    return absent_from(project.names("Available agents: (.*)", "claude", "-p", "--agent", "none", "hi")[0].split(", "))


def claude_hooks(project: Project) -> Refuses:
    with stand_in() as url:
        project.environment["ANTHROPIC_BASE_URL"] = url
        project.run("claude", "-p", "hi")
    return never_ran(project)


def claude_server(project: Project) -> Refuses:
    return absent_from(project.names(r"^(\S+): .* - ", "claude", "mcp", "list"))


def claude_plugin(project: Project) -> Refuses:
    report = json.loads(project.run("claude", "plugin", "validate", "--json", ".")[1])
    paths = [error["path"] or "" for file in [report["manifest"], *report["contents"]] for error in file["errors"]]
    return lambda name: any(not path.startswith("mcpServers.") or path.split(".")[1] == name for path in paths)


def copilot_agent(project: Project) -> Refuses:
    return absent_from(project.names("available: (.*)", "copilot", "--agent", "none", "-p", "hi")[0].split(", "))


def copilot_hooks(project: Project) -> Refuses:
    """It runs hooks only on its way to the model, and gives up when the stand-in refuses the request."""
    with stand_in() as url:
        project.environment["COPILOT_PROVIDER_BASE_URL"] = url
        project.run("copilot", "-p", "hi")
    return never_ran(project)


def copilot_server(project: Project) -> Refuses:
    return absent_from(project.names(r"^  (\S+) \(\w+\)$", "copilot", "mcp", "list"))


def copilot_plugin(project: Project) -> Refuses:
    project.install("copilot", "install")
    return copilot_server(project)


def codex_agent(project: Project) -> Refuses:
    warnings = json.dumps([message for message in project.ask_codex() if message.get("method") == "configWarning"])
    return lambda name: f"/{name}.toml" in warnings or f"role `{name}`" in warnings


def codex_hooks(project: Project) -> Refuses:
    listed = json.dumps(project.ask_codex()[-1]["result"]["data"][0]["hooks"])
    return lambda name: f"touch {name}" not in listed


def codex_server(project: Project) -> Refuses:
    return absent_from(project.names(r'^    "name": "(.*)"', "codex", "mcp", "list", "--json"))


def codex_plugin(project: Project) -> Refuses:
    project.install("codex", "add")
    return codex_server(project)


def gemini_any(project: Project) -> Refuses:
    status, said = project.run("gemini", "skills", "list")
    return lambda name: status != 0 or f"/{name}.md:" in said


def opencode_any(project: Project) -> Refuses:
    status, _ = project.run("opencode", "debug", "config")
    return lambda _: status != 0


QUESTIONS: dict[str, Callable[[Project], Refuses]] = {
    question.__name__: question
    for question in (
        *(claude_agent, claude_hooks, claude_server, claude_plugin),
        *(copilot_agent, copilot_hooks, copilot_server, copilot_plugin),
        *(codex_agent, codex_hooks, codex_server, codex_plugin),
        *(gemini_any, opencode_any),
    )
}


def merged(first: Any, second: Any) -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: merged(first.get(key), value) for key, value in second.items()}
    return second


def answer(probes: list[Probe], scratch: Path) -> None:
    """Writes `probes` into one project, and notes in each what its host says."""
    host, kind = probes[0]["host"], probes[0]["kind"]
    top = scratch / f"{host}-{kind}-{probes[0]['name']}"
    files: dict[str, Any] = {}
    for probe in probes:
        files = merged(files, probe["files"])
    for path, text in files.items():
        (top / "project" / path).parent.mkdir(parents=True, exist_ok=True)
        (top / "project" / path).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
    subprocess.run(["git", "init", "--quiet", top / "project"], check=True)
    question = QUESTIONS.get(f"{host}_{kind}") or QUESTIONS[f"{host}_any"]
    refuses = question(Project(top / "project", top / "home", scratch / "cache"))
    for probe in probes:
        probe["answer"] = refuses(probe["name"])


def main() -> int:
    probes: list[Probe] = [json.loads(line) for line in TABLE.read_text(encoding="utf-8").splitlines()]
    prefix = next((argument for argument in sys.argv[1:] if not argument.startswith("--")), "")
    asked = [probe for probe in probes if f"{probe['host']}-{probe['kind']}".startswith(prefix)]
    projects = defaultdict(list)
    for probe in asked:
        projects[probe["host"], probe["kind"], probe["name"] if probe["alone"] else None].append(probe)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda group: answer(group, Path(scratch).resolve()), projects.values()))

    changed = [probe for probe in asked if probe["fails"] != probe["answer"]]
    for probe in asked:
        probe["fails"] = probe.pop("answer")
    if "--record" in sys.argv:
        TABLE.write_text("".join(json.dumps(probe) + "\n" for probe in probes), encoding="utf-8")
        return 0
    for probe in changed:
        print(
            f"{probe['host']} {probe['kind']} {probe['name']}: the host {'refuses' if probe['fails'] else 'loads'} it"
        )
    print(f"parts: {len(asked) - len(changed)} of {len(asked)} probes are as recorded")
    return 1 if changed else 0


if __name__ == "__main__":
    if "--inside" not in sys.argv:
        run_cut_off(__file__, sys.argv[1:])
    bring_up_loopback()
    sys.exit(main())
