#!/usr/bin/env bash
# Runs real tools on tiny projects, and keeps what they write in recorded/, for the tests of the skills' scripts.
# Usage: record.sh RECORDER...    Each recorder is a function below, named after the tool that must be on PATH.
set -euo pipefail
RECORDED=$(cd "$(dirname "$0")" && pwd)/recorded
WORK=$(mktemp -d)
# Some package managers take a Git dependency only from a server.
LIBRARY=git://127.0.0.1:19418/library.git
git daemon --listen=127.0.0.1 --port=19418 --reuseaddr --export-all --base-path="$WORK" --pid-file="$WORK/pid" --detach
trap 'kill "$(cat "$WORK/pid")"; rm -rf "$WORK"' EXIT
export GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.com

# keep FILE NAME: stores a file without this machine's name, its paths or its registries' addresses.
keep() {
    mkdir -p "$RECORDED/${2%/*}"
    sed -E "s#$WORK#/work#g; s#${HOME}[^ :]*/#/lib/#g; s#https?://[^/\" ]+#https://packages.example#g" "$1" |
        sed -E "s#(registry\+https://[^/]*)[^\"]*#\1#; s#(host(name)?\"?[:=]\")[^\"]*#\1host#g" >"$RECORDED/$2"
}

# A library in Git, with a manifest for each package manager. Each call moves its branch on by a commit.
advance_library() (
    mkdir -p "$WORK/library.git/src" && cd "$WORK/library.git"
    [[ -d .git ]] || git init --quiet --initial-branch main
    echo '{"name": "library", "version": "1.0.0"}' >package.json
    echo '{"name": "acme/library"}' >composer.json
    printf '[package]\nname = "library"\nversion = "1.0.0"\nedition = "2021"\n' >Cargo.toml
    printf '[project]\nname = "library"\nversion = "1.0.0"\n' >pyproject.toml
    echo "// a change" >>src/lib.rs
    git add --all && git commit --quiet --message change
)

# lock NAME LOCKFILE COMMAND...: locks the project before and after the library's branch moves.
lock() {
    for side in old new; do
        advance_library
        rm -rf "$2" node_modules "$WORK/cache"
        "${@:3}" >&2
        keep "$2" "lockfiles/$1.$side"
    done
}

# `debug` needs `ms`, which is forced to another version than it asks for. `short` is an alias.
node_project() {
    cat >package.json <<END
{"name": "app", "version": "1.0.0", "resolutions": {"debug/ms": "2.1.3"}, "dependencies":
 {"debug": "4.3.4", "short": "npm:is-number@7.0.0", "library": "$LIBRARY#main"}}
END
}

record_npm() {
    node_project
    lock npm package-lock.json npm install --package-lock-only --no-audit
    lock npm-6 package-lock.json npx --yes npm@6 install --no-audit
}

record_pnpm() {
    node_project
    sed -i 's|debug/ms|debug>ms|' package.json
    for major in 8 10; do
        lock "pnpm-$major" pnpm-lock.yaml npx --yes "pnpm@$major" install --lockfile-only --store-dir "$WORK/cache"
    done
}

record_yarn() {
    node_project
    lock yarn-1 yarn.lock npx --yes yarn@1 install --cache-folder "$WORK/cache" --registry "$(npm config get registry)"
    sed -i 's|#main|#head=main|' package.json
    echo "approvedGitRepositories: ['$LIBRARY']" >.yarnrc.yml
    YARN_NPM_REGISTRY_SERVER=$(npm config get registry) YARN_GLOBAL_FOLDER=$WORK/cache \
        lock yarn-4 yarn.lock bash -c 'touch yarn.lock && npx --yes --package @yarnpkg/cli-dist@4 yarn install'
}

record_cargo() {
    cargo init --quiet --name app --vcs none
    printf 'fxhash = "=0.2.1"\nlibrary = { git = "%s", branch = "main" }\n' "$LIBRARY" >>Cargo.toml
    lock cargo Cargo.lock cargo generate-lockfile
}

python_project() {
    cat >pyproject.toml <<END
[project]
name = "app"
version = "1.0.0"
requires-python = ">=3.9"
dependencies = ["python-dateutil==2.9.0.post0", "library @ git+file://$WORK/library.git@main"]
END
}

record_uv() {
    python_project
    lock uv uv.lock uv lock --cache-dir "$WORK/cache"
}

record_poetry() {
    python_project
    POETRY_CACHE_DIR=$WORK/cache POETRY_VIRTUALENVS_IN_PROJECT=true lock poetry poetry.lock poetry lock
}

record_composer() {
    cat >composer.json <<END
{"require": {"acme/web": "1.0.0", "acme/library": "dev-main"}, "repositories": [{"packagist.org": false},
 {"type": "vcs", "url": "$WORK/library.git"}, {"type": "package", "package": [
  {"name": "acme/web", "version": "1.0.0", "type": "metapackage", "require": {"acme/leaf": "^2"}},
  {"name": "acme/leaf", "version": "2.0.0", "type": "metapackage"}]}]}
END
    COMPOSER_CACHE_DIR=$WORK/cache lock composer composer.lock composer update --no-install --no-audit -n
}

record_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 NUGET_PACKAGES=$WORK/cache
    mkdir feed
    for package in 'Leaf:' 'Web:<dependency id="Leaf" version="2.0.0"/>'; do
        echo "<package><metadata><id>${package%%:*}</id><version>2.0.0</version><authors>test</authors>
            <description>A test.</description><dependencies>${package#*:}</dependencies></metadata></package>" >a.nuspec
        python3 -m zipfile -c "feed/${package%%:*}.2.0.0.nupkg" a.nuspec
    done
    echo "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><NuGetAudit>false</NuGetAudit>
        <TargetFramework>net$(dotnet --version | cut -d. -f1).0</TargetFramework></PropertyGroup>
        <ItemGroup><PackageReference Include=\"Web\" Version=\"2.0.0\"/></ItemGroup></Project>" >app.csproj
    dotnet restore --use-lock-file --source "$PWD/feed" >&2
    keep packages.lock.json lockfiles/nuget.new
}

record_pytest() {
    cat >test_cart.py <<'END'
import pytest
@pytest.fixture
def leaky():
    yield
    raise OSError("still open")
def test_passes(): pass
def test_fails(): assert 1 == 2
def test_fails_twice(leaky): assert 1 == 3
def test_is_skipped(): pytest.skip("later")
END
    printf 'def test_passes(): pass\ndef test_is_stopped(): raise KeyboardInterrupt\n' >test_interrupted.py
    printf 'import nowhere\n' >test_uncollected.py
    for name in cart interrupted uncollected; do
        pytest --quiet --tb=line --junitxml report.xml "test_$name.py" >&2 || true
        keep report.xml "reports/pytest-$name.xml"
    done
}

# One test passes in `cart` and fails under the same name in `search`. A third is skipped.
record_node() {
    npm install --silent --no-audit jest jest-junit vitest@3 pino
    suites='describe("cart", () => { it("is empty", () => {}); it.skip("is paid", () => {}) })
describe("search", () => { describe("by name", () => { it("is empty", () => { throw new Error("no") }) }) })'
    printf 'const { describe, it } = require("node:test"); Error.stackTraceLimit = 0\n%s\n' "$suites" >node.js
    echo "Error.stackTraceLimit = 0; $suites" >a.test.js
    node --test --test-reporter junit node.js >node.xml || true
    JEST_JUNIT_OUTPUT_NAME=jest.xml npx jest --noStackTrace --reporters jest-junit || true
    npx vitest run --globals --reporter junit --outputFile vitest.xml || true
    for runner in node jest vitest; do keep "$runner.xml" "reports/$runner.xml"; done
    node -e 'Error.stackTraceLimit = 0; const log = require("pino")(); log.info("listening")
        for (const error of [new TypeError("a"), new RangeError("b")]) log.error({ err: error, path: "/checkout" }, "request failed")' >pino.log
    keep pino.log logs/pino.log
}

record_nextest() {
    cargo init --quiet --lib --name app --vcs none
    printf '#[test]\nfn passes() {}\n#[test]\nfn fails() { panic!("no") }\n' >src/lib.rs
    mkdir .config && printf '[profile.default.junit]\npath = "report.xml"\n' >.config/nextest.toml
    RUST_BACKTRACE=0 cargo nextest run >&2 || true
    keep target/nextest/default/report.xml reports/nextest.xml
}

# Each log has one routine event, and two errors with one message and different exceptions.
record_python() {
    python3 -m venv venv && venv/bin/pip install --quiet structlog python-json-logger
    cat >app.py <<'END'
import logging, sys, structlog
from pythonjsonlogger.json import JsonFormatter
logging.basicConfig(level="INFO", stream=sys.stdout, format="%(asctime)s %(levelname)s %(message)s")
log, where = logging.getLogger(), {"extra": {"path": "/checkout"}}
if sys.argv[1] == "python-json-logger":
    log.handlers[0].setFormatter(JsonFormatter("%(asctime)s %(levelname)s %(message)s"))
if sys.argv[1] == "structlog":
    steps = structlog.processors
    structlog.configure([steps.add_log_level, steps.TimeStamper("iso"), steps.format_exc_info, steps.JSONRenderer()])
    log, where = structlog.get_logger(), {"path": "/checkout"}
log.info("listening")
for error in (KeyError(1), ConnectionRefusedError("db")):
    try:
        raise error
    except Exception:
        log.exception("request failed", **where)
END
    for logger in logging python-json-logger structlog; do
        venv/bin/python app.py "$logger" >app.log
        keep app.log "logs/$logger.log"
    done
}

record_java() {
    cat >App.java <<'END'
public class App {
    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT %4$s %5$s%6$s%n");
        var log = java.util.logging.Logger.getGlobal();
        log.info("listening");
        for (var cause : new Exception[] {new java.io.IOException("a"), new IllegalStateException("b")})
            log.log(java.util.logging.Level.SEVERE, "request failed", new RuntimeException("wrapped", cause));
    }
}
END
    javac App.java && java App 2>app.log
    keep app.log logs/java.log
}

# The data folder is missing, so the server stops at once with an error.
record_mongod() {
    mongod --dbpath "$WORK/missing" --bind_ip 127.0.0.1 --nounixsocket | grep -E '"s":"[EF]"|Shutting down"' >app.log || true
    keep app.log logs/mongod.log
}

for recorder in "$@"; do
    mkdir "$WORK/$recorder"
    (cd "$WORK/$recorder" && "record_$recorder")
done
