# Builds the packages for every platform, and tries each on its real system. A version tag also
# drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: make packages
      - name: Record the scores on Linux
        run: |
          tar -xzf dist/*-linux-x64.tar.gz --strip-components 1 -C build --wildcards '*/sts.so'
          sqlite3 -bail :memory: '.load build/sts' '.read tests/platforms/scores.sql' >build/scores.txt
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            dist/
            build/scores.txt
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Score and deduplicate through the wheel
        # With APSW, since not every runner's Python can load extensions.
        run: |
          python -m pip install apsw
          python -m pip install --no-index --find-links dist sqlite-sts
          sed 's/import sqlite3/import apsw/; s/sqlite3.connect/apsw.Connection/' \
            examples/python/quickstart.py | python - | grep -F '[(3, 1)]'
      - if: runner.os == 'macOS'
        name: Compare the scores with Linux's, in Homebrew's shell
        run: |
          brew install sqlite
          library=$(python -c 'import sqlite_sts; print(sqlite_sts.loadable_path())')
          "$(brew --prefix sqlite)/bin/sqlite3" -bail :memory: ".load '$library'" \
            '.read tests/platforms/scores.sql' >scores.txt
          python tests/platforms/scores.py build/scores.txt scores.txt
      - if: matrix.os == 'ubuntu-24.04'
        name: Score and deduplicate on Alpine
        run: |
          docker run --rm --volume "$PWD:/source" --workdir /source python:3.12-alpine sh -c \
            'pip install --no-index --find-links dist sqlite-sts && python examples/python/quickstart.py' |
            grep -F '[(3, 1)]'

  release:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
        working-directory: dist
      - run: |
          test -f "dist/sqlite-sts-${GITHUB_REF_NAME#v}.tgz" || { echo "The tag is not the version"; exit 1; }
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
