"""Files that appear whole or not at all, and their checksums."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

CHECKSUM_DIGITS = 16


def temporary_name() -> str:
    return f".{secrets.token_hex(8)}.tmp"


def is_temporary(name: str) -> bool:
    return bool(re.fullmatch(r"\.[0-9a-f]{16}\.tmp", name))


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """A temporary path beside `path`, which takes its place if the block succeeds."""
    temporary = path.with_name(temporary_name())
    try:
        yield temporary
        if durable:
            with temporary.open("rb") as file:
                os.fsync(file.fileno())
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def checksum(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:CHECKSUM_DIGITS]


def file_checksum(file: BinaryIO) -> str:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()[:CHECKSUM_DIGITS]
