#!/usr/bin/env bash
# From an empty repository: `new`, the command that it prints, and a second `new`. Real hosts then list both skills.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_hosts

git init -q "$SCRATCH/project"
cd "$SCRATCH/project"

output=$("$SKILLKIT" new log-reader --description "Finds the first error in a log. Use when a build fails.")
read -r program arguments <<<"$(tail -n 1 <<<"$output")"
[[ $program == skillkit ]] || fail "new did not end with a command: $output"
# shellcheck disable=SC2086 # The arguments are words to be split.
"$SKILLKIT" $arguments

output=$("$SKILLKIT" new tag-release --description "Tags a release. Use when a version is ready to ship.")
[[ $output != *"skillkit install"* ]] || fail "the second skill is said to be out of reach: $output"
"$SKILLKIT" validate --strict

for host in copilot claude codex; do
    listed=$(python3 -B "$REPO/.ci/hosts/ask.py" "$host" .)
    for description in "Finds the first error in a log" "Tags a release"; do
        [[ $listed == *"$description"* ]] || fail "$host does not list \"$description\": $listed"
    done
    echo "$host lists both skills"
done
