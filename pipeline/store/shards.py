"""Shard files. A name holds the key, the run that wrote it and the checksum of its bytes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pipeline.store.files import checksum, file_checksum, replacing
from pipeline.store.folder import listing
from pipeline.store.manifest import ShardFile

if TYPE_CHECKING:
    import pyarrow as pa

_FILE_NAME = re.compile(r"(\w+)-(\w+)-(\w+)\.parquet")
_WORTH_COMPRESSING_BYTES = 32 * 1024


class Candidate(NamedTuple):
    file: str
    run_id: str
    checksum: str


def files_by_key(folder: Path) -> dict[str, list[Candidate]]:
    """Every shard file in the folder, oldest first, whether whole or not."""
    found = defaultdict(list)
    for file in listing(folder):
        if parts := _FILE_NAME.fullmatch(file):
            found[parts[1]].append(Candidate(file, parts[2], parts[3]))
    return dict(found)


def is_whole(folder: Path, candidate: Candidate) -> bool:
    return file_checksum(folder / candidate.file) == candidate.checksum


def describe(folder: Path, candidate: Candidate) -> ShardFile:
    import pyarrow.parquet as pq

    with (folder / candidate.file).open("rb") as file:
        footer = pq.read_metadata(file)
    return ShardFile(
        file=candidate.file,
        checksum=candidate.checksum,
        rows=footer.num_rows,
        bytes=(folder / candidate.file).stat().st_size,
        worker=footer.metadata[b"worker"].decode(),
        cpu_s=float(footer.metadata[b"cpu_s"]),
    )


def write_shard(
    rows: pa.Table, folder: Path, key: str, run_id: str, worker: str, cpu_s: Callable[[], float]
) -> ShardFile:
    import pyarrow as pa
    import pyarrow.parquet as pq

    large = rows.nbytes > _WORTH_COMPRESSING_BYTES
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        rows.schema,
        compression="zstd" if large else "none",
        use_dictionary=False,
        write_statistics=False,
        store_schema=False,
    ) as writer:
        writer.write_table(rows)
        writer.add_key_value_metadata({"key": key, "worker": worker, "cpu_s": str(cpu_s())})
    content = memoryview(sink.getvalue())
    digest = checksum(content)
    file = f"{key}-{run_id}-{digest}.parquet"
    # Not synced: a file torn by a power cut fails its checksum and is solved again.
    with replacing(folder / file, durable=False) as temporary:
        temporary.write_bytes(content)
    return ShardFile(
        file=file, checksum=digest, rows=len(rows), bytes=len(content), worker=worker, cpu_s=cpu_s()
    )
