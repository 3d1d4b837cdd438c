"""Reading solved shards by name, and Parquet files by path."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa


@dataclass(frozen=True)
class ShardReader:
    folder: Path
    files: Mapping[str, str]  # by shard name, in the plan's order

    @property
    def names(self) -> list[str]:
        return list(self.files)

    def columns(self, name: str) -> list[str]:
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.folder / self.files[name]) as file:
            return list(file.schema_arrow.names)

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.folder / self.files[name]) as file:
            return file.read(columns, use_threads=False)

    def scan(self, names: Iterable[str]) -> pl.LazyFrame:
        return scan_files([self.folder / self.files[name] for name in names])


def scan_files(paths: list[Path]) -> pl.LazyFrame:
    import polars as pl

    # A `*` or a `=` in a folder's name is only part of its name.
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
