"""Hatch's build hook: compiles the library and puts it in the wheel, with its notices."""

import platform
import runpy
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def platform_tag() -> str:
    """The platform of a wheel that is built for this machine."""
    if sys.platform == "darwin":
        # Python's own tag may be universal2, whereas Cargo builds for one processor.
        return f"macosx_11_0_{platform.machine()}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = runpy.run_path(str(Path(self.root, "bindings", "package.py")))
        library = package["build_library"]()
        self.scratch = tempfile.TemporaryDirectory()
        notice = Path(self.scratch.name, "NOTICE")
        notice.write_text(package["full_notice"](), encoding="utf-8")

        build_data["force_include"][str(library)] = f"sqlite_sts/sts{library.suffix}"
        build_data["extra_metadata"][str(notice)] = "NOTICE"
        # The library links against no Python, so one wheel serves every version.
        build_data["tag"] = f"py3-none-{package['manylinux_tag']() or platform_tag()}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
