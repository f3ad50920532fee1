#!/usr/bin/env bash
# Prints a hash of all that the binary is built from, for a pipeline's cache. A branch's name can stand for any source.
set -euo pipefail
cd "$(dirname "$0")/.."
find Cargo.* build.rs src skills .github/prompts -type f | LC_ALL=C sort |
    git hash-object --stdin-paths | git hash-object --stdin
