from pathlib import Path

import polars as pl
import pytest

import edgebook
from pipeline.errors import InputError
from pipeline.store.folder import Store
from tests.helpers import command, snapshot, solve_here, toy_config


def test_tables_across_runs(store):
    solve_here(toy_config(), store)
    current = solve_here(toy_config(start=2), store)
    assert edgebook.query("SELECT name, run_id, metric, value, exact FROM summary").rows() == [
        ("toy", current.run_id, "answer", 12.0, "12")
    ]
    assert edgebook.query("SELECT current, solved FROM runs").rows() == [(False, 9), (True, 9)]
    paths = edgebook.query("SELECT path FROM shards WHERE name = 'toy'")["path"]
    assert pl.read_parquet(paths.to_list())["total"].max() == 12


def test_an_empty_store_has_empty_tables_and_is_not_created(store):
    assert edgebook.query("FROM summary").is_empty()
    assert not store.root.path.exists()


def test_the_catalogue_describes_every_column_as_sql_sees_it(store):
    solve_here(toy_config(name="2 toys"), store)
    for table in edgebook.tables():
        described = edgebook.query(f"DESCRIBE {table.sql}").select("column_name", "column_type")
        assert described.rows() == [(column["name"], column["type"]) for column in table.columns]


def test_users_text_stays_text(tmp_path):
    name, title = """o'x"; DROP [a]*{b}""", "'); SELECT 1; --"
    results = tmp_path / "it's\\ [1]*" / "total=7"
    run = solve_here(toy_config(name=name, title=title), Store(results))
    schema = name.replace('"', '""')
    assert edgebook.query(f'SELECT max(total) FROM "{schema}".cells', results=results).item() == 6
    assert edgebook.query("SELECT title FROM runs", results=results).item() == title
    assert len(edgebook.scan(name, "cells", results=results).collect()) == 9
    assert run.tables["cells"].is_relative_to(results)


def test_a_query_can_pivot_and_join_the_users_own_file(store):
    solve_here(toy_config(), store)
    Path("mine.csv").write_text('cell,label\n"2,2",corner\n')
    assert edgebook.query("SELECT total FROM toy.cells JOIN 'mine.csv' USING (cell)").item() == 6
    assert (
        edgebook.query(
            "PIVOT (SELECT metric, value FROM summary) ON metric USING sum(value)"
        ).item()
        == 6
    )


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELEC 1", "syntax error"),
        ("FROM toy.cels", "did you mean 'toy.cells'"),
        ("FROM cells", "toy.cells"),
        ("SELECT nothing_here FROM toy.cells", "nothing_here"),
        ("SELECT cell::INT FROM toy.cells", "Could not convert"),
        ("COPY summary TO 'results/x.csv'", "only reads"),
        ("EXPLAIN ANALYZE COPY summary TO 'results/x.csv'", "only reads"),
        ("EXPLAIN (ANALYZE) COPY summary TO 'results/x.csv'", "only reads"),
        ("", "no rows"),
    ],
)
def test_bad_sql_is_one_line_and_changes_nothing(store, sql, cause):
    solve_here(toy_config(), store)
    before = snapshot(store.root.path)
    with pytest.raises(InputError, match=cause) as error:
        edgebook.query(sql)
    assert "\n" not in str(error.value)
    assert snapshot(store.root.path) == before


def test_ctrl_c_stops_a_long_query():
    script = (
        "import edgebook, os, signal, threading\n"
        "edgebook.query('SELECT 1')\n"
        "threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
        "try: edgebook.query('SELECT sum(hash(range)) FROM range(100000000000)')\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    assert command(program=["-c", script]) == (0, "stopped\n", "")
