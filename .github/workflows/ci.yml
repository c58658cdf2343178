name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --locked --workspace
      - name: The pinned checksum in a release build
        run: cargo test --locked --release -p terrain_core --test suite -- pinned

  wasm-and-features:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy && rustup target add wasm32-unknown-unknown
      - run: .ci/wasm-checksum
      - run: .ci/features
      - run: cargo clippy --locked --example worms --target wasm32-unknown-unknown -- -D warnings
      - run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: cargo clippy --locked --example worms --features audio -- -D warnings
