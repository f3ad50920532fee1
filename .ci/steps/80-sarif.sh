#!/usr/bin/env bash
# SARIF reports pass the OASIS schema, and have what GitHub asks for beyond it.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared
needs_python jsonschema

mkdir "$SCRATCH/reports"
# report NAME FOLDER
report() {
    (cd "$2" && "$SKILLKIT" validate --format sarif >"$SCRATCH/reports/$1.sarif") || (($? == 1))
}

cp -R fixtures/valid "$SCRATCH/odd"
report clean "$SCRATCH/odd"
cp -R "$SCRATCH/odd/skills/review/diff-summary" "$SCRATCH/odd/skills/né #1 100% ##[error]"
printf '\xff' >"$SCRATCH/odd/skills/testing/flaky-tests/README.md"
report odd "$SCRATCH/odd"
report corpus "$(copy_shared corpus)"
cp -R fixtures/cases/reports "$SCRATCH/cases"
report cases "$SCRATCH/cases"

python3 .ci/steps/80-sarif.py "$SHARED/sarif-schema-2.1.0.json" "$SCRATCH"/reports/*.sarif
