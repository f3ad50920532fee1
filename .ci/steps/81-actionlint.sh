#!/usr/bin/env bash
# actionlint passes our workflows, their scripts, and a workflow that uses our action.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"

if ! command -v actionlint >/dev/null; then
    if [[ ! -x $TOOLS/actionlint/bin/actionlint ]]; then
        command -v micromamba >/dev/null || skip "this step needs actionlint, or micromamba to install it"
        micromamba create --quiet --yes --prefix "$TOOLS/actionlint" --channel conda-forge actionlint shellcheck
    fi
    PATH=$TOOLS/actionlint/bin:$PATH
fi

actionlint .github/workflows/*.yml

# actionlint reads an action only through a workflow that uses it.
git init --quiet "$SCRATCH"
mkdir -p "$SCRATCH/.github/workflows"
cp action.yml "$SCRATCH"
cat >"$SCRATCH/.github/workflows/uses.yml" <<'END'
on: push
jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: ./
        with: { paths: skills, profile: standard, strict: true, baseline: a.json, sarif-file: a.sarif }
END
(cd "$SCRATCH" && actionlint)
echo "actionlint found nothing"
