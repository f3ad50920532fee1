#!/usr/bin/env bash
# build.sh CATALOG...: builds this machine's release into dist/, as a wheel and as an archive that hold one binary.
# The compiler first watches skillkit work on the catalogs, and then optimises what ran most.
# It needs maturin, and the llvm-profdata of rustc's own LLVM (`rustup component add llvm-tools`).
set -euo pipefail
(($# > 0)) || { echo "name at least one catalog to train on" >&2 && exit 2; }
repository=$(cd "$(dirname "$0")/.." && pwd)
target=$(rustc --print host-tuple)
work=$repository/target/packaging
binary=$work/$target/release/skillkit
[[ $target != *windows* ]] || binary+=.exe
# A Windows compiler does not read the shell's form of a path.
profiles=$(if [[ $target == *windows* ]]; then cygpath -m "$work/profiles"; else echo "$work/profiles"; fi)
PATH=$(rustc --print target-libdir)/../bin:$PATH

rust_flags=() wheel_flags=()
if [[ $target == *linux* ]]; then
    # A static glibc runs on any Linux, as musl does, and its allocator is not slow under threads.
    rust_flags=(-Ctarget-feature=+crt-static)
    wheel_flags=(--compatibility manylinux2014)
fi

# with_flag FLAG COMMAND...
with_flag() (
    cd "$repository"
    IFS=$'\x1f' flags=("$1" ${rust_flags[@]+"${rust_flags[@]}"})
    CARGO_ENCODED_RUSTFLAGS="${flags[*]}" CARGO_TARGET_DIR=$work "${@:2}" --locked --release --target "$target"
)

# Most runs are of `validate`. The commands that write get a copy of the catalog.
train_on() (
    copy=$(mktemp -d)
    trap 'rm -rf "$copy"' EXIT
    cp -R "$1/." "$copy"
    cd "$copy"
    for command in "validate --profile standard" "validate --profile standard" "validate --profile catalog" audit curate \
        "validate --profile catalog --unsafe-fixes" "validate --profile catalog" "validate --profile catalog" \
        "audit --profile catalog" "validate --since HEAD" sync "move --layout flat"; do
        # shellcheck disable=SC2086  # A command is several words.
        "$binary" $command >/dev/null 2>&1 || (($? <= 2))
    done
)

rm -rf "$profiles"
with_flag "-Cprofile-generate=$profiles" cargo build
for catalog in "$@"; do train_on "$catalog"; done
llvm-profdata merge --output "$profiles/merged.profdata" "$profiles"/*.profraw
with_flag "-Cprofile-use=$profiles/merged.profdata" maturin build --out dist ${wheel_flags[@]+"${wheel_flags[@]}"}

name=skillkit-$target
rm -rf "${work:?}/$name"
mkdir "$work/$name"
cp "$binary" "$repository/LICENSE" "$repository/README.md" "$work/$name"
cd "$work"
if [[ $target == *windows* ]]; then
    7z a "$repository/dist/$name.zip" "$name"
else
    tar -czf "$repository/dist/$name.tar.gz" "$name"
fi
