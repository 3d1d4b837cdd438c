"""Where things that are built once per installation are kept."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    folder = os.environ.get("EDGEBOOK_CACHE") or platformdirs.user_cache_dir("edgebook")
    return Path(folder).absolute()
