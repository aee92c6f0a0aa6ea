"""What the plugins share."""

import warnings
from contextlib import suppress

from . import Connection, _load_library, load


def load_or_warn(connection: Connection) -> None:
    """Load the extension if possible. A plugin that raised would break every command."""
    # If the connection's owner has switched loading on, it must stay on.
    with suppress(Exception):
        return _load_library(connection)
    try:
        load(connection)
    except Exception as error:  # noqa: BLE001 (each driver has its own classes)
        warnings.warn(f"sqlite-sts is not loaded: {error}", RuntimeWarning, stacklevel=1)
