"""English sentence similarity inside SQLite. Call `load` on a connection, then use SQL."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from .encoders import download_encoder

__all__ = ["Connection", "ExtensionsUnavailableError", "download_encoder", "load", "loadable_path"]
__version__ = version("sqlite-sts")

_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
# One loaded library serves one copy of SQLite, and `sqlite3`, APSW and pysqlite3 each bring their
# own. So every driver after the first gets a copy of the file, in one of these folders.
_copies: list[TemporaryDirectory[str]] = []


class Connection(Protocol):
    """What `load` needs: a connection of `sqlite3`, `apsw` or `pysqlite3`."""

    def enable_load_extension(self, enable: bool, /) -> None: ...

    def load_extension(self, path: str, /) -> None: ...


class ExtensionsUnavailableError(RuntimeError):
    """This Python's `sqlite3` module was built without extension loading."""


def loadable_path() -> str:
    """Return the library's absolute path, for any program that loads SQLite extensions."""
    return str(Path(__file__).resolve().with_name(f"sts{_SUFFIX}"))


def load(connection: Connection) -> None:
    """Add the `sts_` functions to an open connection.

    Extension loading is switched on for this call and left off, so that SQL cannot load other
    code. Raises `ExtensionsUnavailableError` where Python cannot load extensions at all.
    """
    if not hasattr(connection, "enable_load_extension"):
        raise _why_not(connection)
    connection.enable_load_extension(True)
    try:
        _load_library(connection)
    finally:
        connection.enable_load_extension(False)


def _load_library(connection: Connection) -> None:
    """Load the library that serves this connection's SQLite. Loading must be switched on."""
    original = Path(loadable_path())
    for path in [original, *(Path(folder.name, original.name) for folder in _copies)]:
        try:
            return connection.load_extension(str(path))
        except Exception as error:  # Each driver has its own classes, and none gives a code.
            if "another copy of SQLite" not in str(error):
                raise
    folder = TemporaryDirectory(prefix="sqlite-sts-", ignore_cleanup_errors=True)
    connection.load_extension(shutil.copy(original, folder.name))
    _copies.append(folder)


def _why_not(connection: object) -> Exception:
    # Every SQLite driver's connection has this method, and no wrapper around one does.
    if not hasattr(connection, "set_authorizer"):
        kind = type(connection)
        return TypeError(
            f"sqlite_sts.load needs an open sqlite3 or APSW connection, "
            f"not {kind.__module__}.{kind.__qualname__}"
        )
    return ExtensionsUnavailableError(
        f"{sys.executable} was built without SQLite extension loading. Any of these works:\n"
        "- `pip install pysqlite3`, then `import pysqlite3 as sqlite3`."
        " Datasette and sqlite-utils use it once it is installed.\n"
        "- `pip install apsw`, then `sqlite_sts.load(apsw.Connection(path))`.\n"
        "- Another Python: on a Mac, Homebrew's (`brew install python`); anywhere, conda-forge's.\n"
        "- With pyenv, install it again with"
        " PYTHON_CONFIGURE_OPTS=--enable-loadable-sqlite-extensions. On a Mac, first"
        " `brew install sqlite` and build against that, since Apple's SQLite cannot load any."
    )
