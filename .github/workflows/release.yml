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
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # Only skillkit reads these, to train the compiler. The benchmark is run on other catalogs.
      - name: Fetch catalogs
        run: |
          while read -r repository commit; do
            folder=$RUNNER_TEMP/catalogs/${repository%%/*}
            git init --quiet "$folder"
            git -C "$folder" fetch --quiet --depth 1 "https://github.com/$repository" "$commit"
            git -C "$folder" -c core.longpaths=true checkout --quiet FETCH_HEAD
          done <<END
          wshobson/agents 367cb6a4a182cf7e9b0a17c9429f7411ddd9cf35
          dotnet/skills 1b8f2aa1e4e691c8176312829f67e367cdfc1862
          anthropics/skills 9d2f1ae187231d8199c64b5b762e1bdf2244733d
          END

      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --component llvm-tools --no-self-update
          rustup default stable
          pipx install 'maturin>=1.9,<2'
          bash packaging/build.sh "$RUNNER_TEMP"/catalogs/*

      - name: Try the wheel
        run: |
          pipx install dist/*.whl
          [[ $GITHUB_EVENT_NAME != push ]] || test "$(skillkit --version)" = "skillkit ${GITHUB_REF_NAME#v}"
          skillkit validate --strict
          cd "$(mktemp -d)"
          skillkit new release-check
          skillkit validate --strict

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: npm ci && npm run check && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v7
        with:
          name: extension
          path: editors/vscode/dist/skillkit.vsix
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [build, extension]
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
          sha256sum skillkit* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes skillkit* SHA256SUMS
