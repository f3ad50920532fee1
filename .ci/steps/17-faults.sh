#!/usr/bin/env bash
# Each script reproduces a fault that once cost a user something, and fails if that is back.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

failed=()
for script in "$SHARED"/cases/faults/*.sh; do
    name=$(basename "$script" .sh)
    [[ $name != lib ]] || continue
    if SKILLKIT=$SKILLKIT bash "$script" >"$SCRATCH/output" 2>&1; then
        echo "ok: $name"
    else
        tail -n 20 "$SCRATCH/output"
        failed+=("$name")
    fi
done
((${#failed[@]} == 0)) || fail "${failed[*]}"
