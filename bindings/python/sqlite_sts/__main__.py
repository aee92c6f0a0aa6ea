"""`python -m sqlite_sts` tells where the library and the manual are."""

from pathlib import Path

from . import __version__, loadable_path

if __name__ == "__main__":
    library = Path(loadable_path())
    print(f"sqlite-sts {__version__}")
    print(f"Library, for `.load` in the sqlite3 shell: {library}")
    print(f"Manual: {library.parent / 'manual' / 'README.md'}")
