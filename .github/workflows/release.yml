name: Release

on:
  push:
    tags: ["v*"]
  # Builds and tries the binaries, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/skillkit${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          # A static glibc runs on any Linux, as musl does, and its allocator is not slow under threads.
          if [[ $RUNNER_OS == Linux ]]; then flags=(-- -C target-feature=+crt-static); else flags=(--quiet); fi
          cargo +stable rustc --locked --release --target "$TARGET" --bin skillkit "${flags[@]}"

      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: test "$("$BINARY" --version)" = "skillkit ${GITHUB_REF_NAME#v}"

      - name: Try the binary
        run: |
          skillkit=$PWD/$BINARY
          "$skillkit" validate --strict
          cd "$(mktemp -d)"
          "$skillkit" new release-check
          "$skillkit" validate --strict

      - name: Archive
        run: |
          name=skillkit-$TARGET
          mkdir "$name" dist
          cp "$BINARY" LICENSE README.md "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true

      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum skillkit-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes skillkit-* SHA256SUMS
