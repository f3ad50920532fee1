name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # `audit` compares the history of each README with its SKILL.md's.
          fetch-depth: 0
          persist-credentials: false
      - run: rustup update stable
      - run: bash .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: cargo test --locked
