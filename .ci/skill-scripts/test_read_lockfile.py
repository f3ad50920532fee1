import json
import subprocess

import pytest

SCRIPT = "read_lockfile.py"


def npm(**packages):
    entries = {f"node_modules/{name}".replace("__", "/node_modules/"): entry for name, entry in packages.items()}
    return json.dumps({"lockfileVersion": 3, "packages": {"": {"dependencies": {"web": "^1"}}, **entries}})


def toml(*packages):
    return "".join(f'[[package]]\nname = "{name}"\nversion = "{version}"\n{rest}\n' for name, version, rest in packages)


WEB = {"version": "1.0", "dependencies": {"leaf": "^2"}}
REGISTRY = 'source = "registry+https://packages.example"\n'
LOCKFILES = {
    "npm": npm(web=WEB, leaf={"version": "9.0"}, web__leaf={"version": "2.0"}),
    "npm 6": json.dumps(
        {
            "lockfileVersion": 1,
            "dependencies": {"web": {"version": "1.0", "requires": {"leaf": "^2"}}, "leaf": {"version": "2.0"}},
        }
    ),
    "pnpm 8": (
        "lockfileVersion: '6.0'\ndependencies:\n  web:\n    version: 1.0\npackages:\n  /web@1.0:\n"
        "    dependencies:\n      leaf: 2.0\n  /leaf@2.0:\n    dev: false\n"
    ),
    "pnpm 9": (
        "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      web:\n        version: 1.0(x@1)\n"
        "snapshots:\n  web@1.0(x@1):\n    dependencies:\n      alias: leaf@2.0\n  leaf@2.0: {}\n"
    ),
    "yarn 1": 'web@^1:\n  version "1.0"\n  dependencies:\n    leaf "^2"\n\n"leaf@>= 1", leaf@^2:\n  version "2.0"\n',
    "yarn 4": (
        '__metadata:\n  version: 8\n"web@npm:^1":\n  version: 1.0\n  dependencies:\n    leaf: "npm:^2"\n'
        '"leaf@npm:^2, leaf@npm:~2":\n  version: 2.0\n'
    ),
    "cargo": toml(("web", "1.0", 'dependencies = ["leaf 2.0"]'), ("leaf", "2.0", REGISTRY), ("leaf", "9.0", REGISTRY)),
    "uv": toml(("web", "1.0", '[package.dev-dependencies]\ndev = [{ name = "leaf" }]'), ("leaf", "2.0", "")),
    "poetry": toml(("web", "1.0", '[package.dependencies]\nLeaf = ">=2"'), ("leaf", "2.0", "")),
    "nuget": json.dumps(
        {
            "version": 1,
            "dependencies": {
                "net8.0": {
                    "web": {"type": "Direct", "resolved": "1.0", "dependencies": {"Leaf": "2.0"}},
                    "leaf": {"type": "Transitive", "resolved": "2.0"},
                }
            },
        }
    ),
    "composer": json.dumps(
        {"packages": [{"name": "web", "version": "1.0", "require": {"leaf": "^2"}}, {"name": "leaf", "version": "2.0"}]}
    ),
}


@pytest.mark.parametrize("manager", LOCKFILES)
def test_why_finds_the_chain_to_the_right_version(run, manager):
    output = run("why leaf lock", {"lock": LOCKFILES[manager]})
    assert "web 1.0 > leaf 2.0\n" in output
    assert "> leaf 9.0" not in output


def test_any_encoding_is_read(run, saved):
    assert "web 1.0 > leaf 2.0\n" in run("why leaf lock", {"lock": saved("# café\n" + LOCKFILES["cargo"])})


def test_diff_flags_what_a_version_number_hides(run):
    leaf = {"version": "2.0", "resolved": "https://packages.example/leaf", "integrity": "sha512-a"}
    moved = {**leaf, "resolved": "https://me:pw@other.example/leaf", "integrity": "sha512-b", "hasInstallScript": True}
    files = {"old": npm(web=WEB, leaf=leaf, gone={"version": "3"}), "new": npm(web={"version": "1.1"}, leaf=moved)}
    assert run("diff old new", files).splitlines()[2:] == [
        "gone\tremoved\t3\t-\ttransitive",
        "leaf\tchanged\t2.0\t2.0\ttransitive\t"
        "now from https://other.example; new checksum for the same version; new install script",
        "web\tchanged\t1.0\t1.1\tdirect",
    ]


def test_a_lockfile_is_read_from_git(run, tmp_path):
    (tmp_path / "lock").write_text(npm(web=WEB))
    for command in ("init -q", "add lock"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    tree = subprocess.check_output(["git", "write-tree"], cwd=tmp_path, text=True).strip()
    assert "web\tchanged\t1.0\t1.1" in run(f"diff {tree}:lock lock", {"lock": npm(web={"version": "1.1"})})


def test_an_absent_package_is_status_one(run):
    assert run("why other lock", {"lock": LOCKFILES["npm"]}, status=1) == "other is not in lock\n"


@pytest.mark.parametrize("text", ["", "{", '{"name": "a manifest"}', "[[package]]\n", "<<<<<<< HEAD\n"])
def test_an_unreadable_lockfile_is_named(run, text):
    assert run("why leaf lock", {"lock": text}, status=2).startswith("error: lock: ")


NODE_MANAGERS = ["npm", "npm-6", "pnpm-8", "pnpm-10", "yarn-1", "yarn-4"]


@pytest.mark.parametrize("manager", [*NODE_MANAGERS, "cargo", "uv", "poetry", "composer"])
def test_a_git_dependency_that_moves_is_the_one_difference(run, recorded, manager):
    files = {side: recorded(f"lockfiles/{manager}.{side}") for side in ("old", "new")}
    (row,) = run("diff old new", files).splitlines()[2:]
    name, change, before, after, _kind = row.split("\t")
    assert (name.removeprefix("acme/"), change) == ("library", "changed")
    assert before.partition("#")[2].encode() in files["old"]
    assert after.partition("#")[2].encode() not in files["old"]
    assert run("diff new new", files).startswith("0 of ")


@pytest.mark.parametrize(
    ("manager", "package", "chain"),
    [
        *((manager, "ms", "debug 4.3.4 > ms 2.1.") for manager in NODE_MANAGERS),
        *((manager, name, "is-number 7.0.0\n") for manager in NODE_MANAGERS for name in ("short", "is-number")),
        ("cargo", "byteorder", "app 0.1.0 > fxhash 0.2.1 > byteorder"),
        ("uv", "six", "app 1.0.0 > python-dateutil 2.9.0.post0 > six"),
        ("poetry", "six", "python-dateutil 2.9.0.post0 > six"),
        ("composer", "acme/leaf", "acme/web 1.0.0 > acme/leaf 2.0.0"),
        ("nuget", "leaf", "(project) > Web 2.0.0 > Leaf 2.0.0"),
    ],
)
def test_why_reads_what_each_manager_really_writes(run, recorded, manager, package, chain):
    assert chain in run(f"why {package} lock", {"lock": recorded(f"lockfiles/{manager}.new")})


@pytest.mark.parametrize("manager", ["uv", "poetry"])
def test_a_changed_wheel_is_a_difference(run, recorded, manager):
    old = recorded(f"lockfiles/{manager}.new")
    output = run("diff old new", {"old": old, "new": old.replace(b"sha256:a8b2", b"sha256:0000")})
    assert "new checksum for the same version" in output


def test_an_address_in_place_of_a_version_is_not_printed(run, recorded):
    lock = recorded("lockfiles/npm-6.new").replace(b"://127", b"://me:s3cret@127")
    assert "s3cret" not in run("why library lock", {"lock": lock})
