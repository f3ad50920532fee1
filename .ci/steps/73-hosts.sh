#!/usr/bin/env bash
# Five real hosts, each cut off from the network, do with a skill what we say that they do.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_hosts
needs_python pyyaml
export PYTHONDONTWRITEBYTECODE=1

python3 .ci/hosts/compare.py "$SKILLKIT" probes
python3 .ci/hosts/compare.py "$SKILLKIT" bundled

needs_shared
python3 .ci/hosts/compare.py "$SKILLKIT" public "$SHARED/corpus/awesome-copilot"
