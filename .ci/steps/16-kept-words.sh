#!/usr/bin/env bash
# On real catalogs and under both profiles, `--unsafe-fixes` loses no word that it does not quote.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

for profile in catalog standard; do
    python3 .ci/kept_words.py "$SKILLKIT" "$profile" "$SHARED/corpus/origin" "$SHARED/corpus/awesome-copilot"
done
