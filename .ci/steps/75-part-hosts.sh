#!/usr/bin/env bash
# Real hosts, each cut off from the network, load or refuse the probes of agents, hooks and servers as `cargo test` assumes.
# shellcheck source=.ci/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=.ci/hosts/lib.sh
source .ci/hosts/lib.sh
needs_hosts

python3 .ci/hosts/parts.py
python3 .ci/hosts/effects.py
