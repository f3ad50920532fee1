#!/usr/bin/env bash
# Small catalogs that reproduce public bug reports get the verdicts that they should.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

for cases in reports skill-folders; do
    python3 "$SHARED/cases/run" "$SKILLKIT" "$(copy_shared "cases/$cases")"
done
