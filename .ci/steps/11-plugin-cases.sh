#!/usr/bin/env bash
# Small plugins that reproduce public bug reports get the verdicts that they should.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

python3 "$SHARED/cases/run" "$SKILLKIT" "$(copy_shared cases/plugins)"
