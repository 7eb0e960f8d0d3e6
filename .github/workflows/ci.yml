name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # A newer Clippy has new warnings, and any warning fails `make lint`.
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  # Both tiers of the symbolic provers, from nothing, with each of them required.
  prove:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Install Nix, which has a prebuilt ProVerif
        uses: cachix/install-nix-action@v31
      - name: Install the provers
        run: ./kemproof setup --prover tamarin --prover proverif --prover coq
      - name: Prove
        run: >-
          ./kemproof prove --slow --no-cache --require-all
          --prover tamarin --prover proverif --prover coq
          --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --json results.json --junit results.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: results.*

  # The computational proofs, in the image that EasyCrypt's makers publish. Shards would each
  # check every file, so this is one job.
  prove-easycrypt:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Fetch EasyCrypt
        run: ./kemproof setup --prover easycrypt
      - name: Prove
        run: ./kemproof prove --prover easycrypt --no-cache --json results.json --junit results.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-easycrypt
          path: results.*

  # The Rust code, and the runner with its gate against the real provers.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install Nix, which has a prebuilt ProVerif
        uses: cachix/install-nix-action@v31
      - name: Install the provers
        run: ./kemproof setup --prover tamarin --prover proverif --prover coq --prover easycrypt
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install m4, and what draws charts and typesets tables
        run: >-
          sudo apt-get update && sudo apt-get install -y --no-install-recommends
          m4 librsvg2-bin inkscape fonts-liberation texlive-latex-recommended texlive-pictures
      - run: make lint test-rust test-python

  # That the benchmarks run, and Valgrind's check of our KEMs. No time decides anything here.
  bench:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends valgrind
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make constant-time bench QUICK=1
