#!/usr/bin/env bash
# What `pack` and `install` write passes the Agent Skills reference validator, and our own.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
needs_python skills-ref

# packs CATALOG NAME [OPTION...]
packs() {
    (cd "$1" && "$SKILLKIT" pack --output "$SCRATCH/$2.zips" "${@:3}" >/dev/null)
    python3 .ci/reference_validator.py archives "$SCRATCH/$2.zips" "$SCRATCH/$2.unpacked"
}

packs . bundled
skills=("$SCRATCH"/bundled.unpacked/*)
agentskills validate "${skills[0]}"

project=$SCRATCH/project
"$SKILLKIT" install --bundled --host vscode,copilot,claude,codex,gemini,opencode,cursor --into "$project" | grep Installed
for folder in .github .claude .agents; do
    python3 .ci/reference_validator.py installed "$folder" "$project/$folder/skills"
done
(cd "$project" && "$SKILLKIT" validate --strict)

needs_shared
# Public skills, in their authors' many styles of YAML. Those with errors cannot be packed.
public=$(copy_shared corpus/awesome-copilot)
{ "$SKILLKIT" validate "$public" --profile standard --format json || true; } |
    python3 -c 'import json, sys; print(*{f["skill"] for f in json.load(sys.stdin)["findings"] if f["severity"] == "error" and f["skill"]}, sep="\n")' |
    while read -r name; do [[ -z $name ]] || echo "/skills/**/$name/"; done >"$public/.gitignore"
packs "$public" public --profile standard
