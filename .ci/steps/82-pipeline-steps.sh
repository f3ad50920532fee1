#!/usr/bin/env bash
# The GitHub action and the Azure template fit their schemas, and their scripts give the right verdicts.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_command curl curl
needs_python check-jsonschema pyyaml

check-jsonschema --builtin-schema vendor.github-actions action.yml
check-jsonschema --builtin-schema vendor.azure-pipelines templates/azure-pipelines.yml

# script_of FILE STEP
script_of() {
    python3 - "$@" <<'END'
import sys, yaml
file = yaml.safe_load(open(sys.argv[1]))
(step,) = (s for s in file.get("runs", file)["steps"] if sys.argv[2] in (s.get("name"), s.get("displayName")))
print(step.get("run") or step["bash"])
END
}
script_of action.yml "Validate skills" >"$SCRATCH/github.sh"
script_of templates/azure-pipelines.yml "Validate skills" >"$SCRATCH/azure.sh"
get_github=$(script_of action.yml "Get skillkit")
get_azure=$(script_of templates/azure-pipelines.yml "Fetch skillkit's source" && script_of templates/azure-pipelines.yml "Get skillkit")

# A repository with a release, on disk. Its `cargo` only says that it was called, since another step tests the build.
tag=v$("$SKILLKIT" --version | cut -d' ' -f2) name=skillkit-$(uname -m)-unknown-linux-gnu
origin=$SCRATCH/origin release=$SCRATCH/origin/releases/download/$tag
mkdir -p "$release" "$SCRATCH/$name" "$SCRATCH/bin"
cp -R --parents Cargo.* build.rs packaging src skills .github/prompts "$origin"
git -C "$origin" init --quiet --initial-branch main
git -C "$origin" add --all
git -C "$origin" -c user.name=test -c user.email=test@example.com commit --quiet --message release
git -C "$origin" tag "$tag"
cp "$SKILLKIT" "$SCRATCH/$name/skillkit"
tar -czf "$release/$name.tar.gz" -C "$SCRATCH" "$name"
printf '#!/bin/sh\necho "cargo $*"\n' >"$SCRATCH/bin/cargo"
chmod +x "$SCRATCH/bin/cargo"
export RUNNER_TEMP=$SCRATCH AGENT_TEMPDIRECTORY=$SCRATCH GITHUB_PATH=$SCRATCH/path SARIF_FILE=$SCRATCH/out.sarif
export GITHUB_ACTION_PATH=$origin REPOSITORY=file://$origin

# gets REVISION TEXT: both systems print TEXT as they get that revision.
gets() {
    for script in "$get_github" "$get_azure"; do
        rm -rf "$SCRATCH/skillkit"
        REVISION=$1 PATH=$SCRATCH/bin:$PATH bash -eo pipefail -c "$script" >"$SCRATCH/get.log" 2>&1 || true
        grep -qF "$2" "$SCRATCH/get.log" || fail "getting $1 did not print '$2': $(cat "$SCRATCH/get.log")"
    done
}
gets main "cargo install --locked"
echo "0000  $name.tar.gz" >"$release/SHA256SUMS"
gets "$tag" "does not have the sum"
[[ ! -e $SCRATCH/skillkit ]] || fail "a binary with the wrong sum was installed"
(cd "$release" && sha256sum skillkit* >SHA256SUMS)
gets "$tag" "Fetched skillkit"

echo "// a change" >>"$origin/build.rs"
[[ $(bash "$origin/packaging/source-key.sh") != "$(cat "$SCRATCH/skillkit-source.key")" ]] || fail "the cache key misses build.rs"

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
