#!/usr/bin/env bash
# On real catalogs, `--unsafe-fixes`, `sync` and `move` lose no word that they do not quote.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

for profile in catalog standard; do
    python3 .ci/kept_words.py "$SKILLKIT" "$profile" "$SHARED/corpus/origin" "$SHARED/corpus/awesome-copilot"
done
python3 -B .ci/kept_words_merge.py "$SKILLKIT" "$SHARED/corpus/origin" "$SHARED/corpus/awesome-copilot"
