"""Builds the release archive and the npm package into dist/. The wheel's hook uses it too."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
LICENCE_FILES = ("LICENSE*", "LICENCE*", "COPYING*", "COPYRIGHT*", "NOTICE*", "UNLICENSE*")
# As Node names them, since the npm package finds its library by these words.
PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}
# A target for Zig to link, such as aarch64-apple-darwin; for glibc, with the oldest version to run
# on, as in x86_64-unknown-linux-gnu.2.17. Without it, the library is built for this machine, and
# may need this machine's glibc.
PORTABLE = os.environ.get("STS_TARGET", "")
OLDEST_MACOS = "13.0"


def output(program: str, *arguments: str) -> str:
    """Run a program in the project's folder, and return what it prints."""
    path = shutil.which(program)
    if path is None:
        sys.exit(f"{program} is missing: building from source needs it; see docs/install.md")
    return subprocess.check_output([path, *arguments], cwd=ROOT, encoding="utf-8")


def target() -> str:
    """Rust's name for the platform that the library is built for."""
    return PORTABLE.partition(".")[0] or output("rustc", "--print=host-tuple").strip()


def system() -> str:
    """The operating system that the library is built for, as Node and Python name it."""
    return "win32" if "-windows-" in target() else target().split("-")[2]


def platform_name() -> str:
    """The platform in the name of an archive, and of a folder in the npm package."""
    processor = target().partition("-")[0]
    libc = "-musl" if target().endswith("-musl") else ""
    return f"{system()}-{PROCESSORS.get(processor, processor)}{libc}"


def wheel_platform() -> str:
    """The platform in the name of a wheel."""
    processor = target().partition("-")[0]
    if system() == "win32":
        return {"x86_64": "win_amd64", "aarch64": "win_arm64"}.get(processor, "win32")
    if system() == "darwin":
        return f"macosx_{OLDEST_MACOS.replace('.', '_')}_{processor.replace('aarch64', 'arm64')}"
    if not PORTABLE:
        return sysconfig.get_platform().replace("-", "_").replace(".", "_")
    if target().endswith("-musl"):
        return f"musllinux_1_2_{processor}"
    return f"manylinux_{PORTABLE.partition('.')[2].replace('.', '_')}_{processor}"


def build_library() -> Path:
    """Compile the release library, unless it is up to date, and return its path."""
    flags = ["--release", "--locked", "--lib", "--message-format=json-render-diagnostics"]
    program = "cargo-zigbuild" if PORTABLE else "cargo"
    if os.environ.get("STS_NO_ENCODER"):
        flags += ["--no-default-features", "--features=extension"]
    if PORTABLE:
        flags.append(f"--target={PORTABLE}")
    if system() == "darwin":
        os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
        # Or the library would name itself by its path on the machine that built it.
        flags += ["--", "-Clink-arg=-Wl,-install_name,@rpath/sts.dylib"]
    if system() == "win32" and PORTABLE:
        # Zig would export every symbol, and a DLL has room for only 65,535.
        flags += ["--", f"-Clink-arg={ROOT / 'bindings' / 'sts.def'}"]
    # Where SQLite's development files are installed, rusqlite would ask the linker for that
    # library. An extension does not use it, and Zig refuses to look for it.
    os.environ["SQLITE3_NO_PKG_CONFIG"] = "1"
    messages = map(json.loads, output(program, "rustc", *flags).splitlines())
    built = [m for m in messages if m.get("target", {}).get("name") == "sts"]
    paths = map(Path, built[-1]["filenames"])
    return next(path for path in paths if path.suffix in (".so", ".dylib", ".dll"))


@cache
def linked_crates() -> list[dict[str, Any]]:
    """Cargo's metadata for this crate, then for each crate that is linked into it."""
    metadata = output(
        "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target()
    )
    crates = {(c["name"], "v" + c["version"]): c for c in json.loads(metadata)["packages"]}
    flags = ["--locked", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target()}"]
    tree = output("cargo", "tree", *flags)
    ours, *others = [(name, version) for name, version, *_ in map(str.split, tree.splitlines())]
    return [crates[key] for key in [ours, *sorted(set(others))]]


def release_name() -> str:
    return "{name}-{version}".format_map(linked_crates()[0])


def full_notice() -> str:
    """NOTICE, followed by every text that it refers to. Equal texts stand once."""
    owners = defaultdict(list)
    for path in sorted(ROOT.glob("resources/*/NOTICE")):
        owners[path.read_text(encoding="utf-8").strip()].append(f"resources/{path.parent.name}")
    for crate in linked_crates()[1:]:
        folder = Path(crate["manifest_path"]).parent
        paths = sorted(p for pattern in LICENCE_FILES for p in folder.rglob(pattern) if p.is_file())
        texts = [path.read_text(encoding="utf-8").strip() for path in paths]
        for text in texts or [f"No licence file is shipped. Authors: {crate['authors']}"]:
            owners[text].append("{name} {version} ({license})".format_map(crate))
    rule = "=" * 79
    sections = ["\n".join([rule, *names, rule, "", text, ""]) for text, names in owners.items()]
    return "\n".join([(ROOT / "NOTICE").read_text(encoding="utf-8"), *sections])


def add_licences(folder: Path) -> None:
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, folder)
    (folder / "NOTICE").write_text(full_notice(), encoding="utf-8")


def add_manual(folder: Path) -> None:
    """Copy the manual, with the examples that it reads and links to."""
    built = shutil.ignore_patterns("target", "Cargo.lock", "node_modules", "__pycache__")
    for name in ("docs", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=built)
    for page in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / page, folder)


def archive(scratch: Path) -> Path:
    """Pack the library with the licences and the manual."""
    library = build_library()
    folder = scratch / f"{release_name()}-{platform_name()}"
    add_manual(folder)
    shutil.copy(library, folder / f"sts{library.suffix}")
    add_licences(folder)
    kind = "zip" if system() == "win32" else "gztar"
    return Path(shutil.make_archive(str(DIST / folder.name), kind, scratch, folder.name))


def npm(scratch: Path) -> Path:
    """Pack the Node binding with the library of each archive that is in dist/."""
    folder = shutil.copytree(ROOT / "bindings" / "node", scratch / "package")
    prefix = f"{release_name()}-"
    for path in [*DIST.glob(f"{prefix}*.tar.gz"), *DIST.glob(f"{prefix}*.zip")]:
        shutil.unpack_archive(path, scratch)
    libraries = list(scratch.glob(f"{prefix}*/sts.*"))
    if not libraries:
        sys.exit("dist/ holds no archive: run `make archive` first")
    for library in libraries:
        place = folder / "lib" / library.parent.name.removeprefix(prefix)
        place.mkdir(parents=True)
        shutil.copy(library, place)
    add_manual(folder / "manual")
    add_licences(folder)
    return (
        DIST / output("npm", "pack", "--silent", f"--pack-destination={DIST}", str(folder)).strip()
    )


def main() -> None:
    builders = {"archive": archive, "npm": npm}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", choices=builders)
    build = builders[parser.parse_args().package]
    with tempfile.TemporaryDirectory() as scratch:
        print(build(Path(scratch)))


if __name__ == "__main__":
    main()
