#!/usr/bin/env python3
"""Says why a package is in a lockfile, or what differs between two. Nothing is installed or downloaded.

Reads the lockfiles of npm, pnpm 8 and later, Yarn, Cargo, uv, Poetry, NuGet and Composer.
Exits with 1 if the package is not there, and with 2 if a lockfile cannot be read.
"""

from __future__ import annotations

import argparse
import json
import re
import signal
import subprocess
import sys
from collections import defaultdict, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# In a Git address, or in that of a commit's archive. What follows `.tgz#` is a checksum of the same length.
COMMIT = re.compile(r"(?:(?<!\.tgz)#|commit=|/tar\.gz/|/archive/)([\da-f]{40})")
NPM_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "optionalDependencies")
OUTLINE_ENTRY = re.compile(r"""(.+?):(?: +(.*))?|("[^"]*"|\S+) +(.*)""")
PNPM_8_FORMAT = 6
PROJECT = "(project)"

Table = dict[str, Any]


class LockfileError(Exception):
    """A lockfile that cannot be read."""


@dataclass
class Package:
    """One locked package. `needs` holds keys of the graph."""

    name: str
    version: str = ""
    needs: list[str] = field(default_factory=list)
    source: str = ""
    checksums: dict[str, str] = field(default_factory=dict)
    is_own: bool = False
    has_install_script: bool = False
    aliases: set[str] = field(default_factory=set)
    has_uncertain_users: bool = False

    def __post_init__(self) -> None:
        # An address, which may hold credentials, stands in some lockfiles where the version would.
        if "/" in self.version and ":" in self.version:
            self.source, self.version = self.source or self.version, ""

    def release(self) -> str:
        """The version, and for a package from Git its commit, which moves while the version stays."""
        commit = COMMIT.search(self.source)
        return f"{self.version} #{commit[1][:10]}".strip() if commit else self.version

    def __str__(self) -> str:
        return f"{self.name} {self.release()}".strip()


Graph = dict[str, Package]


def canonical(name: str) -> str:
    """Python and NuGet take several spellings of one name."""
    return re.sub(r"[-_.]+", "-", name).lower()


def one_checksum(checksum: str | None) -> dict[str, str]:
    """Sums of two algorithms cannot be compared, and differ in length."""
    return {str(len(checksum)): checksum} if checksum else {}


def npm_needs(entry: Table) -> list[tuple[str, Any]]:
    return [need for group in NPM_DEPENDENCY_FIELDS for need in (entry.get(group) or {}).items()]


def flatten_npm_v1(entry: Table, folder: str, into: Table) -> Table:
    for name, child in entry.get("dependencies", {}).items():
        path = f"{folder}/node_modules/{name}".lstrip("/")
        into[path] = {**child, "dependencies": child.get("requires")}
        if child.get("version", "").startswith("npm:"):
            into[path]["name"], into[path]["version"] = split_at_version(child["version"].removeprefix("npm:"))
        flatten_npm_v1(child, path, into)
    return into


def npm_graph(lock: Table) -> Graph:
    entries = lock.get("packages") or flatten_npm_v1(lock, "", {})

    def resolve(folder: str, name: str) -> str:
        """Looks in each enclosing `node_modules`, as Node does."""
        while (path := f"{folder}/node_modules/{name}".lstrip("/")) not in entries and folder:
            folder = folder.rpartition("/")[0]
        return str(entries[path].get("resolved")) if entries.get(path, {}).get("link") else path

    return {
        path: Package(
            entry.get("name") or path.rpartition("node_modules/")[2] or PROJECT,
            entry.get("version", ""),
            [resolve(path, name) for name in {**dict(npm_needs(entry)), **entry.get("peerDependencies", {})}],
            str(entry.get("resolved") or ""),
            one_checksum(entry.get("integrity")),
            is_own="node_modules/" not in path,
            has_install_script=entry.get("hasInstallScript", False),
            aliases={path.rpartition("node_modules/")[2]},
        )
        for path, entry in entries.items()
        if not entry.get("link")
    }


def read_outline(text: str) -> Table:
    """Reads the nested `key: value` or `key value` lines that pnpm and Yarn write."""
    root: Table = {}
    tables = [(-1, root)]
    for line in text.splitlines():
        entry = OUTLINE_ENTRY.fullmatch(line.strip())
        if not entry or entry[0].startswith(("#", "- ")):
            continue
        indent = len(line) - len(line.lstrip())
        while tables[-1][0] >= indent:
            tables.pop()
        key, value = (entry[1] or entry[3]).strip("\"'"), entry[2] or entry[4]
        if value and value != "{}":
            tables[-1][1][key] = value.strip("\"'")
        else:
            tables.append((indent, tables[-1][1].setdefault(key, {})))
    return root


def split_at_version(spec: str) -> tuple[str, str]:
    name, _, version = spec[1:].partition("@")
    return spec[:1] + name, version


def pnpm_graph(lock: Table) -> Graph:
    if float(lock["lockfileVersion"]) < PNPM_8_FORMAT:
        raise LockfileError("written by pnpm 7 or earlier, which is not supported")
    details = {key.lstrip("/"): entry for key, entry in lock.get("packages", {}).items()}
    entries = lock.get("snapshots") or details

    aliases: dict[str, set[str]] = defaultdict(set)

    def needs(entry: Table) -> list[str]:
        keys = []
        for name, need in npm_needs(entry):
            version = (need["version"] if isinstance(need, dict) else need).lstrip("/")
            # An alias has the real package's whole key in place of a version.
            keys.append(version if version in entries else f"{name}@{version}")
            aliases[keys[-1]].add(name)
        return keys

    graph = {
        path: Package(PROJECT if path == "." else path, needs=needs(entry), is_own=True)
        for path, entry in lock.get("importers", {".": lock}).items()
    }
    for key, entry in entries.items():
        without_peers = key.partition("(")[0]
        detail = details.get(without_peers, entry)
        resolution = dict(re.findall(r"(\w+): '?([^,}']+)", str(detail.get("resolution"))))
        name, version = split_at_version(without_peers)
        graph[key] = Package(
            detail.get("name", name),
            detail.get("version", version),
            needs(entry),
            f"{resolution['repo']}#{resolution['commit']}" if "repo" in resolution else resolution.get("tarball", ""),
            one_checksum(resolution.get("integrity")),
            aliases=aliases[key],
        )
    return graph


def yarn_package(specs: list[str], entry: Table) -> Package:
    name, wanted = split_at_version(entry.get("resolution", specs[0]))
    # Yarn 1 shows an alias only in the range: `short@npm:real@1`.
    if re.match(r"npm:.[^@]*@", wanted):
        name = split_at_version(wanted.removeprefix("npm:"))[0]
    return Package(
        name,
        entry["version"],
        source=entry.get("resolved") or entry.get("resolution", ""),
        checksums=one_checksum(entry.get("integrity") or entry.get("checksum")),
        is_own="@workspace:" in entry.get("resolution", ""),
        aliases={split_at_version(spec)[0] for spec in specs},
    )


def yarn_graph(lock: Table) -> Graph:
    lock.pop("__metadata", None)
    specs = {key: [spec.strip('" ') for spec in key.split(",")] for key in lock}
    graph = {key: yarn_package(specs[key], entry) for key, entry in lock.items()}
    keys = {spec: key for key in lock for spec in specs[key]}
    replaced = []
    for key, entry in lock.items():
        for name, wanted in npm_needs(entry):
            if need := keys.get(f"{name}@{wanted}") or keys.get(f"{name}@npm:{wanted}"):
                graph[key].needs.append(need)
            else:
                replaced.append((key, name))
    # Under `resolutions`, the range that was asked for is not in the lockfile, and nobody asks for the one that is.
    asked_for = {need for package in graph.values() for need in package.needs}
    for key, name in replaced:
        same_name = [each for each, package in graph.items() if name in package.aliases]
        candidates = [each for each in same_name if each not in asked_for] or same_name
        graph[key].needs += candidates
        if len({graph[each].version for each in candidates}) > 1:
            for each in candidates:
                graph[each].has_uncertain_users = True
    return graph


def toml_needs(entry: Table) -> list[tuple[str, str]]:
    """Names, each with its version where the name alone is ambiguous."""
    groups = [entry.get("dependencies", [])]
    for kind in ("optional-dependencies", "dev-dependencies"):
        groups += entry.get(kind, {}).values()
    return [
        (need["name"], need.get("version", ""))
        if isinstance(need, dict)
        else (need.split()[0], "".join(need.split()[1:2]))
        for group in groups
        for need in group
    ]


def toml_source(source: Table | str) -> str:
    if isinstance(source, str):
        return source
    address = str(source.get("url") or next(iter(source.values())))
    return f"{address}#{source['resolved_reference']}" if "resolved_reference" in source else address


def toml_checksums(entry: Table) -> dict[str, str]:
    """Cargo has one sum. uv and Poetry have one for each file, and a release may gain files."""
    files = [*entry.get("files", []), *entry.get("wheels", []), entry.get("sdist", {})]
    by_file = {each.get("file") or each.get("url", "").rpartition("/")[2]: each.get("hash") for each in files}
    return one_checksum(entry.get("checksum")) or {name: value for name, value in by_file.items() if value}


def toml_graph(text: str) -> Graph:
    """Cargo, uv and Poetry all write a list of `[[package]]` tables."""
    if sys.version_info < (3, 11):
        raise LockfileError("reading this format needs Python 3.11 or later")
    import tomllib

    lock = tomllib.loads(text)
    is_poetry = "content-hash" in lock.get("metadata", {})
    entries = {str(number): entry for number, entry in enumerate(lock["package"])}
    keys = defaultdict(list)
    for key, entry in entries.items():
        for version in {"", entry.get("version", "")}:
            keys[canonical(entry["name"]), version].append(key)
    graph = {}
    for key, entry in entries.items():
        source = entry.get("source", "")
        is_own = bool({"editable", "virtual"} & set(source)) if isinstance(source, dict) else not (source or is_poetry)
        graph[key] = Package(
            entry["name"],
            entry.get("version", ""),
            [each for name, version in toml_needs(entry) for each in keys[canonical(name), version]],
            toml_source(source),
            toml_checksums(entry),
            is_own,
        )
    return graph


def nuget_graph(lock: Table) -> Graph:
    graph = {PROJECT: Package(PROJECT, is_own=True)}
    for target, entries in lock["dependencies"].items():
        framework = target.partition("/")[0]
        for name, entry in entries.items():
            key = f"{framework} {name.lower()}"
            needs = [f"{framework} {need.lower()}" for need in entry.get("dependencies", {})]
            graph[key] = Package(
                name, entry.get("resolved", ""), needs, checksums=one_checksum(entry.get("contentHash"))
            )
            if entry["type"] in ("Direct", "Project"):
                graph[PROJECT].needs.append(key)
    return graph


def composer_graph(lock: Table) -> Graph:
    graph = {}
    for entry in lock["packages"] + (lock.get("packages-dev") or []):
        origin = entry.get("dist") or entry.get("source") or {}
        needs = list(entry.get("require", {}))
        package = Package(entry["name"], entry["version"], needs)
        address, commit = origin.get("url", ""), origin.get("reference")
        # Every release has a commit. A branch is meant to move, and a tag is not.
        if re.search(r"^dev-|-dev$", package.version):
            package.source = f"{address}#{commit}"
        else:
            package.source, package.checksums = address, one_checksum(commit)
        graph[package.name] = package
    return graph


def parse(text: str) -> Graph:
    """Goes by content, since the older of two lockfiles is often saved under another name."""
    if re.search(r"^<{7} ", text, re.MULTILINE):
        raise LockfileError("has an unresolved merge conflict")
    if text.lstrip().startswith("{"):
        lock = json.loads(text)
        if "lockfileVersion" in lock:
            return npm_graph(lock)
        if isinstance(lock.get("packages"), list):
            return composer_graph(lock)
        if isinstance(lock.get("version"), int):
            return nuget_graph(lock)
    elif re.search(r"^\[\[package\]\]", text, re.MULTILINE):
        return toml_graph(text)
    elif re.search(r"^lockfileVersion:", text, re.MULTILINE):
        return pnpm_graph(read_outline(text))
    elif re.search(r'^(?:# yarn lockfile|__metadata:|  version ")', text, re.MULTILINE):
        return yarn_graph(read_outline(text))
    raise LockfileError("not a lockfile of npm, pnpm, Yarn, Cargo, uv, Poetry, NuGet or Composer")


def read_bytes(place: str) -> bytes:
    if Path(place).exists() or not re.match(r"[^-:][^:]+:", place):
        return Path(place).read_bytes()
    shown = subprocess.run(["git", "show", place], capture_output=True, check=False)
    if shown.returncode:
        raise LockfileError(shown.stderr.decode(errors="replace").strip())
    return shown.stdout


def load(place: str) -> Graph:
    try:
        data = read_bytes(place)
        # Only descriptions and authors go beyond ASCII, so a legacy code page loses nothing that is used.
        return parse(re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), "replace")))
    except (LockfileError, OSError, ValueError) as error:
        raise LockfileError(f"{place}: {getattr(error, 'strerror', None) or error}") from error
    except (AttributeError, LookupError, TypeError) as error:
        raise LockfileError(f"{place}: not laid out as its package manager writes it ({error!r})") from error


def print_why(graph: Graph, name: str) -> bool:
    """Prints a shortest chain through each package that needs `name`."""
    needed_by: dict[str, list[str]] = defaultdict(list)
    for key, package in graph.items():
        for need in dict.fromkeys(package.needs):
            needed_by[need].append(key)
    starts = [key for key, package in graph.items() if package.is_own or not needed_by[key]]
    chains = {key: str(graph[key]) for key in starts}
    queue = deque(starts)
    while queue:
        key = queue.popleft()
        for need in graph[key].needs:
            if need in graph and need not in chains:
                chains[need] = f"{chains[key]} > {graph[need]}"
                queue.append(need)
    found: dict[str, set[str]] = defaultdict(set)
    for key, package in graph.items():
        if canonical(name) in map(canonical, {package.name, *package.aliases}):
            title = (
                str(package) + " (pinned by `resolutions`, which says for which of these)" * package.has_uncertain_users
            )
            found[title].update(f"{chains.get(user, graph[user])} > {package}" for user in needed_by[key])
    for title, lines in sorted(found.items()):
        print("\n  ".join([title, *(sorted(lines) or ["no locked package needs it"])]))
    if found and not any(package.is_own for package in graph.values()):
        print("This lockfile does not say which dependencies are direct; see the manifest.")
    return bool(found)


def host_of(package: Package) -> str:
    """Where a package comes from, without the credentials that an address may hold."""
    address = re.search(r"([a-z+]+://)(?:[^/@]*@)?([^/]+)", package.source)
    return address[1] + address[2] if address else ""


def versions_of(packages: list[Package]) -> str:
    versions = {package.release() for package in packages}
    return ", ".join(sorted(versions, key=lambda version: ([int(n) for n in re.findall(r"\d+", version)], version)))


def warnings_for(old: list[Package], new: list[Package]) -> list[str]:
    warnings = []
    old_hosts, new_hosts = ({host_of(package) for package in side} - {""} for side in (old, new))
    if old and new_hosts - old_hosts:
        warnings.append("now from " + ", ".join(sorted(new_hosts - old_hosts)))
    if any(
        a.release() == b.release() and a.checksums[part] != b.checksums[part]
        for a in old
        for b in new
        for part in a.checksums.keys() & b.checksums.keys()
    ):
        warnings.append("new checksum for the same version")
    if any(each.has_install_script for each in new) and not any(each.has_install_script for each in old):
        warnings.append("new install script")
    return warnings


def print_diff(old_graph: Graph, new_graph: Graph) -> None:
    sides: dict[str, tuple[list[Package], list[Package]]] = defaultdict(lambda: ([], []))
    direct = set()
    for side, graph in enumerate((old_graph, new_graph)):
        for package in graph.values():
            if package.is_own:
                direct |= {graph[need].name for need in package.needs if need in graph}
            else:
                sides[package.name][side].append(package)
    rows = []
    for name, (old, new) in sorted(sides.items()):
        before, after, warnings = versions_of(old), versions_of(new), warnings_for(old, new)
        if before != after or bool(old) != bool(new) or warnings:
            change = "changed" if old and new else "added" if new else "removed"
            kind = "direct" if name in direct else "transitive" if direct else "unknown"
            rows.append("\t".join([name, change, before or "-", after or "-", kind, "; ".join(warnings)]).rstrip())
    print(f"{len(rows)} of {len(sides)} packages differ")
    if rows:
        print("package\tchange\tfrom\tto\tkind\twarnings", *rows, sep="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="A lockfile is a path, or REVISION:PATH in Git.")
    commands = parser.add_subparsers(dest="command", required=True)
    why = commands.add_parser("why", help="show the locked versions of a package, and what pulls each in")
    why.add_argument("package")
    why.add_argument("lockfile")
    diff = commands.add_parser("diff", help="list the packages that were added, removed or changed")
    diff.add_argument("old")
    diff.add_argument("new")
    args = parser.parse_args()
    try:
        if args.command == "diff":
            print_diff(load(args.old), load(args.new))
        elif not print_why(load(args.lockfile), args.package):
            print(f"{args.package} is not in {args.lockfile}")
            return 1
    except LockfileError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    # Ends quietly when piped into `head`.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
