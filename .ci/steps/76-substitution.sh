#!/usr/bin/env bash
# Five real hosts, each cut off from the network, put arguments into a skill and run its commands as is recorded.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_hosts
export PYTHONDONTWRITEBYTECODE=1

python3 .ci/hosts/substitution.py
python3 .ci/hosts/commands.py
