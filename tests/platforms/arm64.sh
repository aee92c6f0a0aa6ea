#!/usr/bin/env bash
# `make test-arm64`: runs the tests under QEMU against Debian's SQLite for arm64, then requires the
# same scores as dist/sts gives here. Arguments go to the test runner.
set -euo pipefail
cd "$(dirname "$0")/../.."
command -v qemu-aarch64 >/dev/null || { echo "QEMU is missing: install the package qemu-user"; exit 1; }

target=aarch64-unknown-linux-gnu
export QEMU_LD_PREFIX=$PWD/build/arm64
native=${SQLITE3:-sqlite3}
export SQLITE3=$QEMU_LD_PREFIX/sqlite3
printf '#!/bin/sh\nexec qemu-aarch64 "$QEMU_LD_PREFIX/usr/bin/sqlite3" "$@"\n' >"$SQLITE3"
chmod +x "$SQLITE3"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 STS_RUNNER=qemu-aarch64
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-L $QEMU_LD_PREFIX/usr/lib/aarch64-linux-gnu"
# The tests of limits cap memory and time, which would measure the emulator.
cargo-zigbuild test --locked --no-fail-fast --target $target.2.36 --lib --test sql -- --skip limits:: "$@"

scores() { "$1" -batch -bail -init /dev/null :memory: ".load $2" ".read tests/platforms/scores.sql"; }
scores "$native" dist/sts >build/arm64/expected.txt
scores "$SQLITE3" "$CARGO_TARGET_DIR/$target/debug/deps/libsts" | diff build/arm64/expected.txt -
echo "All $(wc -l <build/arm64/expected.txt) rows of scores are the same on both processors."
