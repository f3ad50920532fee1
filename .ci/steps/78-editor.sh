#!/usr/bin/env bash
# A real VS Code, cut off from the network, says of prompt and instructions files what is recorded.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_vscode
export PYTHONDONTWRITEBYTECODE=1

python3 .ci/hosts/editor.py
