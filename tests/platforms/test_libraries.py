"""What can be told of each platform's packages without running them."""

import tarfile
import zipfile

import lief
import pytest
from machines import ROOT, VERSION, WHEELS, library, wheel

# How the names start of the libraries that every such system has.
SYSTEM_LIBRARIES = {
    "linux": ("libc.so", "libm.so", "libdl.so", "libpthread.so", "ld-linux-"),
    "darwin": tuple(f"/usr/lib/lib{name}." for name in ("System", "iconv", "charset")),
    "win32": ("api-ms-win-", "kernel32.", "ntdll.", "bcryptprimitives.", "userenv.", "ws2_32."),
}


@pytest.mark.parametrize("platform", WHEELS)
def test_the_three_packages_hold_the_same_library(platform):
    path = library(platform)
    assert zipfile.ZipFile(wheel(platform)).read(f"sqlite_sts/{path.name}") == path.read_bytes()
    with tarfile.open(ROOT / f"dist/sqlite-sts-{VERSION}.tgz") as npm:
        assert npm.extractfile(f"package/lib/{platform}/{path.name}").read() == path.read_bytes()


@pytest.mark.parametrize("platform", WHEELS)
def test_it_exports_the_entry_point_and_needs_only_the_system(platform):
    system, processor, *_ = platform.split("-")
    binary = lief.parse(library(platform))
    generic = binary.abstract
    assert generic.header.architecture.name == {"x64": "X86_64", "arm64": "ARM64"}[processor]
    exported = {function.name.lstrip("_") for function in generic.exported_functions}
    assert "sqlite3_sts_init" in exported
    # For macOS, Zig takes no list of exports. Symbols there are bound by library, and cannot clash.
    assert len(exported) == 1 or system == "darwin"
    needed = [name for name in generic.libraries if name != "@rpath/sts.dylib"]
    allowed = tuple(name.lower() for name in SYSTEM_LIBRARIES[system])
    assert needed and [name for name in needed if not name.lower().startswith(allowed)] == []


@pytest.mark.parametrize("platform", ["darwin-x64", "darwin-arm64"])
def test_a_mac_library_has_its_install_name_and_the_wheels_oldest_system(platform):
    binary = lief.parse(library(platform))
    assert binary.get(lief.MachO.LoadCommand.TYPE.ID_DYLIB).name == "@rpath/sts.dylib"
    major, minor, _ = binary.build_version.minos
    assert WHEELS[platform].startswith(f"macosx_{major}_{minor}_")
    # Apple's own processors run no unsigned code.
    assert binary.has_code_signature or platform == "darwin-x64"
