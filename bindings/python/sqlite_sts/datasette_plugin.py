"""Loads the extension into every connection that Datasette opens."""

import sqlite3

from datasette import hookimpl

from ._plugin import load_or_warn

# Visitors run any SELECT, and Datasette's `_memory` database is writable. With these table
# functions they could read the server's files or fill its memory.
_WRITERS = frozenset({"sts_import", "sts_init", "sts_count_ngrams", "sts_drop", "sts_fit"})


def _refuse_writers(action: int, table: str | None, *_: str | None) -> int:
    is_refused = action == sqlite3.SQLITE_READ and (table or "").lower() in _WRITERS
    return sqlite3.SQLITE_DENY if is_refused else sqlite3.SQLITE_OK


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    conn.set_authorizer(_refuse_writers)
    load_or_warn(conn)
    # `--load-extension` leaves loading on, with which visitors could load code by SQL.
    if hasattr(conn, "enable_load_extension"):
        conn.enable_load_extension(False)
