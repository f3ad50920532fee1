#!/usr/bin/env bash
# The audit's HTML page works in a real browser: search, sort, filters, links and Back, on a desktop, a tablet and a phone.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_command chromium chromium
needs_python playwright

cp -R fixtures/valid "$SCRATCH/catalog"
skill=$SCRATCH/catalog/skills/testing/flaky-tests/SKILL.md
sed -i 's#^description: #&a|b <script>window.ran=1</script><img src=x onerror="window.ran=1"> #' "$skill"
sed -i 's#^1\. Compare#1. Take a deep breath. Compare#' "$skill"
# An error in one skill, a catalog-wide finding about the other, and a warning about neither.
sed -i 's#^tier: .*#tier: 9#' "$skill"
sed -i '/^description: /s# Use when.*##' "$SCRATCH/catalog/skills/review/diff-summary/SKILL.md"
mkdir "$SCRATCH/catalog/.github/agents"
printf -- '---\ndescription: [Reviews code\n---\nReview it.\n' >"$SCRATCH/catalog/.github/agents/broken.agent.md"
"$SKILLKIT" audit "$SCRATCH/catalog" --output "$SCRATCH/audit.html"
python3 .ci/steps/31-audit-page.py "$(command -v chromium)" "$SCRATCH/audit.html"
