"""The real flow on a real cluster: every game's conformance, then faults."""

from pathlib import Path

import pytest

import edgebook
from flows import launch as launching
from flows.runtime import Runtime
from pipeline.config.cluster import Flags
from pipeline.config.model import load_config
from pipeline.errors import InputError, RunError
from pipeline.forecast import forecast
from pipeline.games import GAMES
from pipeline.progress import Observer
from pipeline.run import Run
from pipeline.store.folder import Store
from tests.helpers import contents, toy_config, wait_until

# Every registered game needs a quick config here.
SAMPLES = {
    "dice": lambda: load_config(
        "dice-simultaneous",
        {"rules.dice": "d3 d4 d6 d8", "rules.limit": 12, "rules.passing": False},
    ),
    "holdem": lambda: load_config(
        "holdem-bonus", {"output.strategy": "flop", "output.hands": "AA"}
    ),
    "pig": lambda: load_config("pig-lost-bank", {"rules.target": 40, "policies.a": "turn > 9"}),
    "toy": lambda: toy_config(side=4, halve_below=4),
}


@pytest.fixture(scope="module")
def runtime():
    with Runtime() as shared:
        yield shared


@pytest.fixture(scope="module")
def one_worker(runtime):
    """Kept beside the other, so that neither cluster restarts for each game."""
    with Runtime() as shared:
        yield shared


class Interrupter(Observer):
    def advance(self, progress):
        if progress.shards_done >= 2:
            raise KeyboardInterrupt


def launch(planned, runtime, observer):
    (run,) = planned if isinstance(planned, list) else [planned]
    launching.launch([run], runtime, observer)
    return run.checked_result()


def run_toy(runtime, store, **keys):
    return launch(Run(toy_config(**keys).on(Flags(2)), store), runtime, Observer())


@pytest.mark.parametrize("game", GAMES)
def test_a_game_gives_one_answer_however_it_is_run(game, runtime, one_worker, tmp_path):
    config, clean, broken = SAMPLES[game](), Store(tmp_path / "clean"), Store(tmp_path / "broken")
    planned = forecast(config, clean).shards
    assert planned["to_solve"] == planned["total"] > 0
    assert not clean.root.path.exists()

    with pytest.raises(KeyboardInterrupt):
        launch(Run(config.on(Flags(2)), broken), runtime, Interrupter())
    (state,) = edgebook.status(results=broken.root)
    assert (state.status, state.current) == ("interrupted", False)

    resumed = launch(Run.resuming(config.name, broken, Flags(2)), runtime, Observer())
    assert resumed.run_id == state.run_id
    assert resumed.shards["reused"] >= 2

    alone = launch(Run(config.on(Flags(1)), clean), one_worker, Observer())
    assert contents(alone) == contents(resumed)
    assert (
        edgebook.query("SELECT count(DISTINCT worker) FROM shards", results=clean.root).item() == 1
    )
    assert forecast(config, clean).shards["to_solve"] == 0


def test_prefect_records_a_task_for_each_stage(runtime, store):
    run = run_toy(runtime, store, name="{braces}", side=2)
    from prefect import get_client
    from prefect.client.schemas.filters import FlowRunFilter

    with get_client(sync_client=True) as prefect:
        ours = FlowRunFilter(name={"any_": [f"{{braces}} {run.run_id}"]})
        (flow_run,) = prefect.read_flow_runs(flow_run_filter=ours)
        assert flow_run.state.is_completed()
        stages = {"diagonal 0", "diagonal 1", "diagonal 2", "publish"}
        wait_until(
            lambda: {t.name for t in prefect.read_task_runs(flow_run_filter=ours)} == stages, 30
        )


def test_a_passing_fault_is_retried(runtime, store, faults):
    (faults / "flake 1,1").touch()
    assert run_toy(runtime, store, faults=str(faults)).status == "complete"
    assert edgebook.query("SELECT shard, attempts FROM shards WHERE attempts > 1").rows() == [
        ("1,1", 2)
    ]


@pytest.mark.parametrize(("fault", "cause"), [("raise", "a lasting fault"), ("die", "worker died")])
def test_a_lasting_fault_stops_only_what_needs_that_shard(runtime, store, faults, fault, cause):
    good = run_toy(runtime, store)
    (faults / f"{fault} 0,1").touch()
    with pytest.raises(RunError, match=f"1 of 9 shards failed; 0,1: .*{cause}"):
        run_toy(runtime, store, faults=str(faults))
    failed, current = edgebook.status()
    assert failed.shards == {"total": 9, "solved": 3, "reused": 0, "failed": 1, "pending": 5}
    assert (failed.failures[0].shard, failed.failures[0].attempts) == ("0,1", 3)
    assert (current.run_id, current.current) == (good.run_id, True)

    (faults / f"{fault} 0,1").unlink()
    resumed = launch(Run.resuming("toy", store, Flags(2)), runtime, Observer())
    assert resumed.shards == {"total": 9, "solved": 6, "reused": 3, "failed": 0}
    assert contents(resumed) == contents(good)


@pytest.mark.slow
def test_a_dying_worker_fails_only_the_shard_to_blame(runtime, store, faults, monkeypatch):
    monkeypatch.setattr("flows.dispatch._FUTURES_A_WORKER", 1)
    (faults / "die 1,2").touch()
    with pytest.raises(RunError, match="1 of 16 shards failed; 1,2"):
        run_toy(runtime, store, side=4, faults=str(faults))
    assert edgebook.status()[0].shards["solved"] == 10


def test_resuming_a_fresh_run_stays_fresh(runtime, store, faults):
    run_toy(runtime, store, faults=str(faults))
    Path(faults / "raise 2,2").touch()
    with pytest.raises(RunError):
        launch(
            Run(toy_config(faults=str(faults)).on(Flags(2)), store, fresh=True), runtime, Observer()
        )
    Path(faults / "raise 2,2").unlink()
    assert launch(Run.resuming("toy", store, Flags(2)), runtime, Observer()).shards["solved"] == 1


def test_rules_that_a_solver_refuses_are_bad_input_and_not_retried(runtime, store, faults):
    (faults / "refuse 1,0").touch()
    with pytest.raises(InputError, match="make no sense"):
        run_toy(runtime, store, faults=str(faults))
    assert edgebook.status()[0].failures[0].attempts == 1
