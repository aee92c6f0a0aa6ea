"""The scores and the Rust tests, on each platform that runs here."""

import pytest
from machines import BUILD, NATIVE, OTHERS, ROOT, library, run
from scores import compare

SQLITE_LIBRARIES = {
    "linux-arm64": BUILD / "arm64/usr/lib/aarch64-linux-gnu",
    "linux-x64-musl": BUILD / "musl",
}


def scores(machine, platform):
    load = f".load '{library(platform)}'"
    script = ".read tests/platforms/scores.sql"
    return machine.run(machine.sqlite3, "-batch", "-bail", ":memory:", load, script)


@pytest.mark.parametrize("platform", OTHERS)
def test_scores_are_those_of_linux_on_x86_64(platform):
    print(compare(scores(NATIVE, "linux-x64"), scores(OTHERS[platform], platform)))


@pytest.mark.parametrize("platform", OTHERS)
def test_the_rust_tests_pass(platform, tmp_path):
    machine = OTHERS[platform]
    variables = machine.variables | {"SQLITE3": machine.sqlite3}
    runner = machine.emulator
    if platform == "linux-x64-musl":
        # Through the runner, so that Cargo itself is not given musl's libraries.
        runner = f"env LD_LIBRARY_PATH={SQLITE_LIBRARIES[platform]}"
    if platform == "linux-arm64":
        # The tests start the shell, and themselves, so both need the emulator too.
        shell = tmp_path / "sqlite3"
        shell.write_text(f'#!/bin/sh\nexec {runner} "{machine.sqlite3}" "$@"\n')
        shell.chmod(0o755)
        variables |= {"STS_RUNNER": runner, "SQLITE3": str(shell)}
    triple = machine.target.partition(".")[0]
    prefix = f"CARGO_TARGET_{triple.upper().replace('-', '_')}"
    variables |= {f"{prefix}_RUNNER": runner, "SQLITE3_NO_PKG_CONFIG": "1"}
    if platform in SQLITE_LIBRARIES:
        variables[f"{prefix}_RUSTFLAGS"] = f"-L {SQLITE_LIBRARIES[platform]}"

    cargo = [ROOT / "bindings/cross.sh", machine.target, "cargo-zigbuild", "test", "--locked"]
    flags = ["--release", "--no-fail-fast", "--target", machine.target, "--test", "sql"]
    if triple.startswith("aarch64"):
        # The unit tests add something only where the vector kernels differ.
        flags.append("--lib")
    # Those tests cap memory and time, which would measure the emulator.
    skipped = ["--skip", "limits::", "--skip", "memory::"]
    printed = run(*cargo, *flags, "--", *skipped, **variables)
    print(*(line for line in printed.splitlines() if line.startswith("test result")), sep="\n")
