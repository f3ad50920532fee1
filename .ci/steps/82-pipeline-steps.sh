#!/usr/bin/env bash
# The GitHub action and the Azure template fit their schemas, and their scripts give the right verdicts.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_python check-jsonschema pyyaml

check-jsonschema --builtin-schema vendor.github-actions action.yml
check-jsonschema --builtin-schema vendor.azure-pipelines templates/azure-pipelines.yml

# script_of FILE: the script of the step called "Validate skills".
script_of() {
    python3 - "$1" <<'END'
import sys, yaml
file = yaml.safe_load(open(sys.argv[1]))
(step,) = (s for s in file.get("runs", file)["steps"] if "Validate skills" in (s.get("name"), s.get("displayName")))
print(step.get("run") or step["bash"])
END
}
script_of action.yml >"$SCRATCH/github.sh"
script_of templates/azure-pipelines.yml >"$SCRATCH/azure.sh"

mkdir -p "$SCRATCH/skillkit/bin"
ln -s "$SKILLKIT" "$SCRATCH/skillkit/bin/skillkit"
export RUNNER_TEMP=$SCRATCH AGENT_TEMPDIRECTORY=$SCRATCH GITHUB_PATH=$SCRATCH/path SARIF_FILE=$SCRATCH/out.sarif
export SKILL_PATHS=. PROFILE="" STRICT=false BASELINE="" SINCE=""

# expect CODE [TEXT]: both scripts end with CODE, and print TEXT.
expect() {
    local code
    for system in github azure; do
        code=0
        bash -eo pipefail "$SCRATCH/$system.sh" >"$SCRATCH/$system.log" 2>&1 || code=$?
        ((code == $1)) || fail "$system ended with $code, not $1: $(cat "$SCRATCH/$system.log")"
        grep -qF -- "${2:-Checked}" "$SCRATCH/$system.log" || fail "$system did not print '$2'"
    done
}

cp -R fixtures/valid "$SCRATCH/catalog"
cd "$SCRATCH/catalog"
expect 0

sed -i 's/^tier: 2/&\ncolour: red/' skills/review/diff-summary/SKILL.md
expect 0 unknown-key
STRICT=True expect 1 unknown-key

rm skills/review/diff-summary/README.md
expect 1 V-02
grep -q '^::error file=' "$SCRATCH/github.log" || fail "no annotation"
grep -q '^##vso\[task.logissue type=error' "$SCRATCH/azure.log" || fail "no logged issue"
grep -q V-02 "$SARIF_FILE" || fail "no SARIF result"
grep -q '<failure' "$SCRATCH/skillkit-junit.xml" || fail "no failed test"

SKILL_PATHS=$'skills/testing\n' expect 0 "Checked 1 skill"
SKILL_PATHS=$'skills/testing\nskills/review' PROFILE=standard expect 0 "Checked 2 skills"
SKILL_PATHS="no such folder" expect 2 "no such folder"
"$SKILLKIT" validate --write-baseline "known faults.json" >/dev/null
BASELINE="known faults.json" expect 0 "in the baseline"

SINCE=HEAD expect 2 "not in a git repository"
git init --quiet
git add --all
git -c user.name=test -c user.email=test@example.com commit --quiet --message "a known fault"
SINCE=HEAD expect 0 "older finding"
rm skills/testing/flaky-tests/README.md
SINCE=HEAD expect 1 "1 error since"
echo "both scripts gave the right verdicts"
