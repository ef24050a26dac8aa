# The README's two commands on each system, and what a release is made of. `.ci/run` has the further checks.
name: Systems

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: "1.95"
  RACE_STOCK_CACHE: ${{ github.workspace }}/target/stock-cache

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo run --locked --release -- track.trk 9 12 fast
      - run: cargo test --locked --workspace --no-fail-fast

  package:
    if: github.event_name != 'pull_request'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # A program for Linux runs on the C library that it was built with, or a later one.
        include:
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-2025, target: x86_64-pc-windows-msvc }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: The archive
        run: packaging/archive --target "$TARGET" dist
      - name: The wheel
        run: |
          python -m pip install maturin
          maturin build --locked --release --manifest-path host/python/Cargo.toml --target-dir target --out dist
          python -m pip install dist/*.whl
          python -c 'import gymnasium, race_sim; gymnasium.make("Race-v0").reset(seed=1)'
      - uses: actions/upload-artifact@v4
        with:
          name: race-${{ matrix.target }}
          path: dist/
          if-no-files-found: error
