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

# Left alone, hosts call their makers' servers, so a step starts them only under `unshare --net`.
needs_no_network() {
    unshare --map-root-user --net true 2>/dev/null || skip "a host cannot be cut off from the network here"
}

# Installs the hosts and puts them on PATH.
needs_hosts() {
    local prefix=${SKILLKIT_CI_HOSTS:-$TOOLS/hosts}
    needs_no_network
    needs_command npm npm
    if ! npm ls --prefix "$prefix" --parseable --long 2>/dev/null | grep -cF "${HOST_PACKAGES[@]/#/-e}" |
        grep -qx "${#HOST_PACKAGES[@]}"; then
        npm install --silent --no-audit --no-fund --prefix "$prefix" "${HOST_PACKAGES[@]}"
    fi
    PATH=$prefix/node_modules/.bin:$PATH
}

# Installs VS Code, as code-server, and a browser for its window. Puts them on PATH.
needs_vscode() {
    local prefix=${SKILLKIT_CI_VSCODE:-$TOOLS/vscode}
    needs_no_network
    needs_command chromium chromium
    needs_command ip iproute2
    if [[ ! -x $prefix/bin/code-server ]]; then
        command -v micromamba >/dev/null || skip "VS Code is installed with micromamba, which is not here"
        rm -rf "$prefix"
        bash "$REPO/.ci/hosts/install-vscode.sh" "$prefix"
    fi
    PATH=$prefix/bin:$PATH
}
