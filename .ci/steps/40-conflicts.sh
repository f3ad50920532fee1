#!/usr/bin/env bash
# `conflicts` keeps the figures that docs/conflicts.md gives for it.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

python3 .ci/steps/40-conflicts.py "$SKILLKIT" "$SHARED" "$SCRATCH"
