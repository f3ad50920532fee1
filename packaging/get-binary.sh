#!/usr/bin/env bash
# get-binary.sh REPOSITORY REVISION FOLDER: puts skillkit in FOLDER/bin, for the GitHub action and the Azure template.
# At a release's tag it fetches that release's binary from REPOSITORY. Otherwise it builds the source around this script.
set -euo pipefail
repository=${1%.git} revision=${2#refs/tags/} folder=$3
# Also away from the user's checkout, whose rust-toolchain.toml may name an older compiler.
cd "$(dirname "$0")/.."
download=$(mktemp -d)
trap 'rm -rf "$download"' EXIT

case $(uname -sm) in
"Linux x86_64") archive=skillkit-x86_64-unknown-linux-gnu.tar.gz ;;
"Linux aarch64") archive=skillkit-aarch64-unknown-linux-gnu.tar.gz ;;
"Darwin x86_64") archive=skillkit-x86_64-apple-darwin.tar.gz ;;
"Darwin arm64") archive=skillkit-aarch64-apple-darwin.tar.gz ;;
*_NT-*x86_64) archive=skillkit-x86_64-pc-windows-msvc.zip ;;
*) archive= ;;
esac

fetch() {
    curl --fail --silent --show-error --location --retry 3 --output "$download/$1" "$repository/releases/download/$revision/$1"
}

check_sum() {
    local expected actual
    expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$download/SHA256SUMS")
    # macOS has only `shasum`.
    actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$download/$archive")
    if [[ ${actual%% *} != "$expected" ]]; then
        echo "error: $archive does not have the sum that the release's SHA256SUMS gives" >&2
        exit 1
    fi
}

unpack() {
    case $archive in
    *.zip) unzip -q "$download/$archive" -d "$download" ;;
    *) tar -xzf - -C "$download" <"$download/$archive" ;;
    esac
    mkdir -p "$folder/bin"
    cp "$download"/skillkit-*/skillkit* "$folder/bin"
}

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
if [[ $revision == "v$version" && -n $archive ]] && fetch SHA256SUMS && fetch "$archive"; then
    check_sum
    unpack
    echo "Fetched skillkit $version."
else
    echo "There is no released binary of '$revision' for this machine, so it is built."
    cargo install --locked --path . --root "$folder"
fi
