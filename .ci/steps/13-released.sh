#!/usr/bin/env bash
# What was stored with version 0.1, or written against it, still works.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"

python3 .ci/steps/13-released.py check "$SKILLKIT"
