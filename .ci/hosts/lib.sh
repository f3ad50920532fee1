# shellcheck shell=bash
# Sourced after .ci/lib.sh by the steps that start real hosts.

# The versions of `tested_version` in src/config/hosts.rs.
HOST_PACKAGES=(
    @anthropic-ai/claude-code@2.1.358
    @openai/codex@0.177.3
    @github/copilot@1.0.102
    @google/gemini-cli@0.72.0
    opencode-ai@1.19.5
)

# Puts the hosts on PATH. Ends the step, successfully, where they cannot be installed or cut off from the network.
# Left alone they call their makers' servers, so start them only under `unshare --net`.
needs_hosts() {
    local prefix=${SKILLKIT_CI_HOSTS:-$TOOLS/hosts} reason=
    if ! unshare --map-root-user --net true 2>/dev/null; then
        reason="cut off from the network"
    elif ! npm ls --prefix "$prefix" --parseable --long 2>/dev/null | grep -cF "${HOST_PACKAGES[@]/#/-e}" |
        grep -qx "${#HOST_PACKAGES[@]}"; then
        npm install --silent --no-audit --no-fund --prefix "$prefix" "${HOST_PACKAGES[@]}" || reason=installed
    fi
    if [[ -n $reason ]]; then
        echo "skipped: the hosts cannot be $reason here"
        exit 0
    fi
    PATH=$prefix/node_modules/.bin:$PATH
}
