"""Builds the release archive and the npm package into dist/. The wheel's hook uses it too."""

import argparse
import json
import os
import shutil
import subprocess
import sys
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
# A Linux target and the oldest glibc to run on, such as x86_64-unknown-linux-gnu.2.17. Without it,
# the library is built for this machine, and may need this machine's glibc.
PORTABLE = os.environ.get("STS_TARGET", "")


def output(program: str, *arguments: str) -> str:
    """Run a program in the project's folder, and return what it prints."""
    path = shutil.which(program)
    if path is None:
        sys.exit(f"{program} is missing: building from source needs it; see docs/install.md")
    return subprocess.check_output([path, *arguments], cwd=ROOT, encoding="utf-8")


def target() -> str:
    """Rust's name for the platform that the library is built for."""
    return PORTABLE.partition(".")[0] or output("rustc", "--print=host-tuple").strip()


def manylinux_tag() -> str | None:
    """The wheel's platform, if the library is built for a stated glibc."""
    glibc = PORTABLE.partition(".")[2].replace(".", "_")
    return f"manylinux_{glibc}_{target().partition('-')[0]}" if glibc else None


def build_library() -> Path:
    """Compile the release library, unless it is up to date, and return its path."""
    flags = ["--release", "--locked", "--lib", "--message-format=json-render-diagnostics"]
    command = ["zigbuild", f"--target={PORTABLE}"] if PORTABLE else ["build"]
    # Where SQLite's development files are installed, rusqlite would ask the linker for that
    # library. An extension does not use it, and Zig refuses to look for it.
    os.environ["SQLITE3_NO_PKG_CONFIG"] = "1"
    messages = map(json.loads, output("cargo", *command, *flags).splitlines())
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


def archive(scratch: Path) -> Path:
    """Pack the library with the licences and the manual."""
    library = build_library()
    processor = target().partition("-")[0]
    folder = scratch / f"{release_name()}-{sys.platform}-{PROCESSORS.get(processor, processor)}"
    shutil.copytree(ROOT / "docs", folder / "docs")
    for page in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / page, folder)
    shutil.copy(library, folder / f"sts{library.suffix}")
    add_licences(folder)
    kind = "zip" if sys.platform == "win32" else "gztar"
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
