#!/usr/bin/env bash
# Claude Code, cut off from the network, answers each call of an agent, a skill or a tool by name as is recorded.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_hosts
export PYTHONDONTWRITEBYTECODE=1

python3 .ci/hosts/names.py
