# For each tag: builds, tests and packages on Linux, Windows and macOS. The packages are kept as the run's artifacts.
name: Release

on:
  push:
    tags: ["*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  release:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, test: .ci/run, package: "deb ''" }
          - { system: windows, runner: windows-2022, test: cargo test --locked --no-fail-fast, package: windows }
          - { system: macos, runner: macos-15, test: cargo test --locked --no-fail-fast, package: macos }
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install NSIS
        if: matrix.system == 'windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
      - name: Test
        run: ${{ matrix.test }}
      - name: Package
        run: packaging/${{ matrix.package }} packages
      - uses: actions/upload-artifact@v4
        with:
          name: lifelens-${{ matrix.system }}
          # An artifact loses the modes of its files, so the Mac's app goes only inside its disk image.
          path: |
            packages/*.deb
            packages/*.zip
            packages/*.exe
            packages/*.dmg
          if-no-files-found: error
