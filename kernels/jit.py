"""The one way kernels are compiled."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import numba
import platformdirs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _cache_folder() -> Path:
    # numba's cache misses a change in a function imported from another file, so any change to
    # any kernel moves the whole cache.
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    root = os.environ.get("EDGEBOOK_CACHE") or platformdirs.user_cache_dir("edgebook")
    return Path(root).absolute() / "kernels" / digest[:16]


CACHE_FOLDER = _cache_folder()


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile on first use, cache on disk, and release the GIL: Dask is the parallelism."""
    # numba reads the setting as it decorates; the host program's own functions keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        compiled = numba.njit(function, nogil=True, cache=True, error_model="numpy")
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(Callable[Arguments, Result], compiled)
