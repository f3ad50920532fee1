#!/usr/bin/env bash
# `conflicts` keeps its accuracy on labelled and on real specs.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

python3 .ci/steps/40-conflicts.py "$SKILLKIT" "$SHARED" "$SCRATCH"
