# shellcheck shell=bash
# Sourced by .ci/run and by each step, so that a step also runs on its own.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
SHARED=${SHARED:-$REPO/../shared}
SKILLKIT=${SKILLKIT:-$REPO/target/release/skillkit}
TOOLS=${SKILLKIT_CI_TOOLS:-$REPO/target/ci-tools}
SCRATCH=$(mktemp -d)
trap 'chmod -R u+w "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
# What `new` and `sync` record stays out of the user's home.
export XDG_STATE_HOME=$SCRATCH/state
cd "$REPO"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# The exit code by which a step tells .ci/run that it did not run to its end. Automake's tests use the same one.
SKIPPED=77

# skip REASON: only for what no step can install, such as other people's data. A failed install is a failure.
skip() {
    echo "skipped: $*"
    exit "$SKIPPED"
}

needs_shared() {
    [[ -d $SHARED ]] || skip "this step needs other people's catalogs, in ../shared"
}

# needs_command COMMAND DEBIAN_PACKAGE...
needs_command() {
    command -v "$1" >/dev/null && return
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${@:2}" >/dev/null
}

# needs_python PACKAGE...: installs into a private environment and puts that on PATH.
needs_python() {
    [[ -x $TOOLS/venv/bin/pip ]] || python3 -m venv "$TOOLS/venv"
    "$TOOLS/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH=$TOOLS/venv/bin:$PATH
}

# copy_shared PATH: prints the path of a writable copy of something under ../shared.
copy_shared() {
    cp -R "$SHARED/$1" "$SCRATCH/"
    chmod -R u+w "$SCRATCH/${1##*/}"
    echo "$SCRATCH/${1##*/}"
}
