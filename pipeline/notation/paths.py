"""A path as a user types it."""

import os
from pathlib import Path


def typed_path(typed: str | Path) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise for an unknown `~user`."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111
