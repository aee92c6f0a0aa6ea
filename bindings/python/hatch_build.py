"""Hatch's build hook: compiles the library and puts it in the wheel, with its notices and manual."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = runpy.run_path(str(Path(self.root, "bindings", "package.py")))
        library = package["build_library"]()
        self.scratch = tempfile.TemporaryDirectory()
        notice = Path(self.scratch.name, "NOTICE")
        notice.write_text(package["full_notice"](), encoding="utf-8")
        manual = Path(self.scratch.name, "manual")
        package["add_manual"](manual)

        build_data["force_include"][str(manual)] = "sqlite_sts/manual"
        build_data["force_include"][str(library)] = f"sqlite_sts/sts{library.suffix}"
        build_data["extra_metadata"][str(notice)] = "NOTICE"
        # The library links against no Python, so one wheel serves every version.
        build_data["tag"] = f"py3-none-{package['wheel_platform']()}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
