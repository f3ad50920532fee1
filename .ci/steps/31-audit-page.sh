#!/usr/bin/env bash
# The audit's HTML page works in a real browser: search, sort, filters, links and Back, on a desktop, a tablet and a phone.
# Each command that the page prints is run.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_command chromium chromium
needs_python playwright

cp -R fixtures/valid "$SCRATCH/catalog"
skill=$SCRATCH/catalog/skills/testing/flaky-tests/SKILL.md
sed -i 's#^description: #&a|b <script>window.ran=1</script><img src=x onerror="window.ran=1"> #' "$skill"
sed -i 's#^1\. Compare#1. Take a deep breath. Compare#' "$skill"
# An error in one skill, a catalog-wide finding about the other, and an error about neither.
sed -i 's#^tier: .*#tier: 9#' "$skill"
sed -i '/^description: /s# Use when.*##' "$SCRATCH/catalog/skills/review/diff-summary/SKILL.md"
mkdir "$SCRATCH/catalog/.github/agents"
printf -- '---\ndescription: [Reviews code\n---\nReview it.\n' >"$SCRATCH/catalog/.github/agents/broken.agent.md"
# Gemini CLI has no known budget.
echo 'hosts = ["vscode", "copilot", "gemini"]' >"$SCRATCH/catalog/skillkit.toml"
# Something for `--fix` to do.
sed -i 's#^agent:#mode:#' "$SCRATCH/catalog/.github/prompts/flaky-tests.prompt.md"

# plain_skill FOLDER DESCRIPTION [KEY]: one of 2,000 that share a key which no host reads.
plain_skill() {
    printf -- '---\nname: %s\ndescription: %s\n%s\nrisk: low\n---\nDo it.\n' "${1##*/}" "$2" "${3:-license: MIT}" >"$1/SKILL.md"
}

cd "$SCRATCH"
mkdir -p "my skills"/{s{1..1994},go,go-modules,google-maps,tagged,outer/inner}
for number in {1..1994}; do
    plain_skill "my skills/s$number" "Sorts cargo$number by port$number and ship$number."
done
for name in go go-modules google-maps outer outer/inner; do
    plain_skill "my skills/$name" "Explains the history of ${name##*/} and its manual."
done
plain_skill "my skills/tagged" "Greets --- politely. Use when a guest arrives." "argument-hint: [a, b]"
plain_skill "my skills/s1" "Sorts cargo. Use when: a ship is due."
printf 'Read [the notes](notes.md) and [the other skill](../s3/SKILL.md).\n' >>"my skills/s2/SKILL.md"

mkdir bin
ln -s "$SKILLKIT" bin/skillkit
PATH=$SCRATCH/bin:$PATH
skillkit audit catalog --output small.html
skillkit audit "my skills" --profile standard --host vscode,copilot,claude,codex,gemini,cursor,opencode --output large.html
python3 "$REPO/.ci/steps/31-audit-page.py" "$(command -v chromium)" "$SCRATCH"
