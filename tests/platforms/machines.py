"""The platforms that `make packages` builds for, and how this machine runs some of them."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
# Outside the checkout, since it links to the root folder, and Cargo would follow that link.
WINE_HOME = Path.home() / ".cache/sqlite-sts/wine"

# Each platform's name in an archive and in the npm package, and its wheel's tag.
WHEELS = {
    "linux-x64": "manylinux_2_17_x86_64",
    "linux-arm64": "manylinux_2_17_aarch64",
    "linux-x64-musl": "musllinux_1_2_x86_64",
    "darwin-x64": "macosx_13_0_x86_64",
    "darwin-arm64": "macosx_13_0_arm64",
    "win32-x64": "win_amd64",
}


def wheel(platform):
    return ROOT / f"dist/sqlite_sts-{VERSION}-py3-none-{WHEELS[platform]}.whl"


@cache
def library(platform):
    """The library of a platform's archive, unpacked."""
    name = f"sqlite-sts-{VERSION}-{platform}"
    suffix = ".zip" if platform.startswith("win32") else ".tar.gz"
    shutil.unpack_archive(ROOT / "dist" / (name + suffix), BUILD / "unpacked")
    (path,) = (BUILD / "unpacked" / name).glob("sts.*")
    return path


def run(*command, **variables):
    """The output of a command that must succeed."""
    options = {"cwd": ROOT, "env": os.environ | variables, "stdin": subprocess.DEVNULL}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert result.returncode == 0, result.stdout[-9000:] + result.stderr[-9000:]
    return result.stdout


@dataclass
class Machine:
    """A platform's `sqlite3` shell, and the emulator, if any, that starts its programs."""

    target: str
    sqlite3: str
    emulator: str = ""
    variables: dict[str, str] = field(default_factory=dict)

    def command(self, program, *arguments):
        return [*self.emulator.split(), str(program), *map(str, arguments)]

    def run(self, program, *arguments, **variables):
        return run(*self.command(program, *arguments), **self.variables, **variables)


WINDOWS = Machine(
    "x86_64-pc-windows-gnullvm",
    f"{BUILD}/windows/Library/bin/sqlite3.exe",
    "wine",
    {
        "WINEPREFIX": str(WINE_HOME),
        "WINEPATH": f"{BUILD}/windows;{BUILD}/windows/Library/bin",
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",
    },
)
NATIVE = Machine("x86_64-unknown-linux-gnu.2.17", os.environ.get("SQLITE3", "sqlite3"))
OTHERS = {
    # The tests link Debian's SQLite, which needs Debian's glibc.
    "linux-arm64": Machine(
        "aarch64-unknown-linux-gnu.2.36",
        f"{BUILD}/arm64/usr/bin/sqlite3",
        "qemu-aarch64",
        {"QEMU_LD_PREFIX": f"{BUILD}/arm64"},
    ),
    "linux-x64-musl": Machine("x86_64-unknown-linux-musl", f"{BUILD}/musl/sqlite3"),
    "win32-x64": WINDOWS,
}
