name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      # Apple's SQLite cannot load extensions.
      - run: brew install sqlite
      - name: Run the unit and SQL tests, but not those that cap memory as only Linux can
        run: |
          sqlite=$(brew --prefix sqlite)
          RUSTFLAGS="-L $sqlite/lib" SQLITE3="$sqlite/bin/sqlite3" cargo test --locked -- --skip limits::
