#!/usr/bin/env bash
# `cross.sh TARGET COMMAND...` runs a command with the tools that build for another platform, which
# `make build/cross/ready` installs. TARGET is Rust's name for it; for glibc, add the oldest version.
set -euo pipefail
build=$(cd "$(dirname "$0")/.." && pwd)/build
export STS_TARGET=$1
triple=${1%%.*}
shift

export PATH="$build/cross/bin:$build/zig/bin:$PATH" CARGO_TARGET_DIR=$build/cross/target
# Where conda-forge has no standard library, Cargo builds one, which a stable Rust does only so.
# With `test` in it, the library and its tests share their dependencies.
export RUSTC_BOOTSTRAP=1
[[ -d $build/cross/lib/rustlib/$triple ]] || export CARGO_UNSTABLE_BUILD_STD=std,panic_unwind,test
exec "$@"
