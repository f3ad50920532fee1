#!/usr/bin/env bash
# `curate` ranks a real catalog by the project, under the planning kit's unfilled template.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_shared

project=$SCRATCH/project
mkdir -p "$project/_00-Project-Management/90-Standards"
cp "$SHARED/corpus/curate/PROJECT-CONTEXT.md" "$project/_00-Project-Management/90-Standards/"
mv "$(copy_shared corpus/awesome-copilot/skills)" "$project/skills"

# expect PATTERN...: each matches a line of the summary, which is in sections by rank.
expect() {
    "$SKILLKIT" curate "$project" | awk '/^(HIGH|MED|LOW|Gaps)/ { rank = $1 } { print rank, $0 }' >"$SCRATCH/summary"
    for pattern in "$@" 'is unfilled' '^Gaps +technical-writer '; do
        grep -Eq "$pattern" "$SCRATCH/summary" || fail "curate's summary has no line like: $pattern"
    done
}

echo '{"dependencies": {"react": "19"}}' >"$project/package.json"
expect 'Project: web-app' '^HIGH: +react19-test-patterns ' '^LOW: +pytest-coverage ' '^MED: +git-commit '

echo '{"dependencies": {"react": "^18.3.1", "@qdrant/js-client-rest": "1"}}' >"$project/package.json"
expect '^MED: +react19-test-patterns ' '^MED: +anti-ui-slop ' '^MED: +shopify-review-triage ' '^MED: +qdrant-scaling .*resembles @qdrant/'

rm "$project/package.json"
printf 'apache-airflow\npytest\n' >"$project/requirements.txt"
expect 'Project: data-pipeline' '^LOW: +react19-test-patterns ' '^HIGH: +pytest-coverage ' '^MED: +qdrant-scaling .*could not tell' '^MED: +git-commit '
