#!/usr/bin/env bash
# The binary works away from the checkout, installed from a wheel, from the packaged crate and from a Git URL.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_python 'maturin>=1.9,<2' pre-commit

bundled=$(find skills -name SKILL.md | wc -l)
# Debug builds in one folder, so that the dependencies are compiled once.
build=$TOOLS/install-target

# installs NAME SOURCE_OPTION...
installs() {
    # Every install must build skillkit from its own source, not reuse the one before.
    cargo clean --quiet --package skillkit --target-dir "$build"
    cargo install --quiet --locked --debug --target-dir "$build" --root "$SCRATCH/$1" "${@:2}"
}

# works NAME
works() (
    skillkit=$SCRATCH/$1/bin/skillkit
    mkdir "$SCRATCH/$1/project"
    cd "$SCRATCH/$1/project"
    "$skillkit" new first-skill
    "$skillkit" validate --strict
    "$skillkit" audit >/dev/null
    "$skillkit" install --bundled | tail -n 1
    "$skillkit" validate --strict
    skills=$(find .github/skills -name SKILL.md | wc -l)
    prompts=$(find .github/prompts -name '*.prompt.md' | wc -l)
    ((skills == bundled && prompts == bundled + 1)) || fail "$1: $skills skills and $prompts prompt files for $bundled"
)

# The wheel, with nothing on PATH but the tools that `works` calls.
maturin build --quiet --release --out "$SCRATCH/wheels"
python3 -m venv "$SCRATCH/wheel"
mkdir "$SCRATCH/no-rust"
for tool in find git mkdir tail wc; do ln -s "$(command -v $tool)" "$SCRATCH/no-rust"; done
PATH=$SCRATCH/no-rust "$SCRATCH/wheel/bin/pip" install --quiet --disable-pip-version-check --no-index "$SCRATCH"/wheels/*.whl
PATH=$SCRATCH/no-rust works wheel

# The pre-commit hook of docs/ci.md that needs no Rust.
(
    cd "$SCRATCH/wheel/project"
    sed -n '/^  - repo: local/,/^```/p' "$REPO/docs/ci.md" | sed "1i repos:
\$d; s|WHEEL|$(echo "$SCRATCH"/wheels/*.whl)|" >.pre-commit-config.yaml
    git init --quiet && git add --all
    hook=(env PATH="$SCRATCH/no-rust" PRE_COMMIT_HOME="$SCRATCH/pre-commit" "$TOOLS/venv/bin/pre-commit" run)
    "${hook[@]}"
    git rm --quiet --force skills/first-skill/README.md
    ("${hook[@]}" || true) | grep -F "error[V-02]"
)

cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$SCRATCH/target"
mkdir "$SCRATCH/crate"
tar -xzf "$SCRATCH"/target/package/skillkit-*.crate -C "$SCRATCH/crate" --strip-components 1
installs packaged --path "$SCRATCH/crate"
rm -rf "$SCRATCH/crate"
works packaged

# A repository of the files as they are now, which also serves where the checkout is shallow or has changes.
repository=$SCRATCH/repository
git init --quiet "$repository"
git --git-dir "$repository/.git" --work-tree "$REPO" add --all
git -C "$repository" -c user.name=ci -c user.email=ci@example.com commit --quiet --message snapshot
installs cloned --git "file://$repository" skillkit
works cloned
