# Builds and tries the packages for six platforms. A version tag also drafts a release of them.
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
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu.2.17 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu.2.17 }
          - { os: macos-15-intel }
          - { os: macos-15 }
          - { os: windows-2025 }
          - { os: windows-11-arm }
    runs-on: ${{ matrix.os }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      STS_TARGET: ${{ matrix.target }}
    steps:
      # The built-in data must reach the compiler byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: python -m pip install -r bindings/requirements.txt
      - name: Build the archive and the wheel
        run: |
          python bindings/package.py archive
          python -m pip wheel --no-deps --wheel-dir dist .
      - if: runner.os == 'Linux'
        run: |
          auditwheel show dist/*.whl | tr '\n' ' ' | grep -F 'platform tag: "manylinux_2_17_'
      - name: Score and deduplicate through the wheel
        # With APSW, since not every runner's Python can load extensions.
        run: |
          python -m pip install apsw dist/*.whl
          sed 's/import sqlite3/import apsw/; s/sqlite3.connect/apsw.Connection/' \
            examples/python/quickstart.py | python - | grep -F '[(3, 1)]'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Pack all six libraries for npm
        run: python3 bindings/package.py npm
      - run: sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
        working-directory: dist
      - if: github.ref_type == 'tag'
        run: |
          test -f "dist/sqlite-sts-${GITHUB_REF_NAME#v}.tgz" || { echo "The tag is not the version"; exit 1; }
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
