"""Which runs a name stands for: its own, or the points of a sweep."""

from pipeline.config.sweep import Point, Sweep
from pipeline.store.folder import Store
from pipeline.store.manifest import Manifest
from pipeline.store.names import same_name, sql_name

Columns = dict[str, bool | int | float | str]


def latest_point(store: Store, name: str) -> Manifest | None:
    """The newest run of the sweep with this name, unless a plain run has taken the name since."""
    prefix = sql_name(name).lower() + "_"
    related = (n for n in store.names() if (sql_name(n).lower() + "_").startswith(prefix))
    for run_id, stored in sorted(((r, n) for n in related for r in store.run_ids(n)), reverse=True):
        run = store.read(stored, run_id)
        if run and run.sweep and same_name(run.sweep.name, name):
            return run
        if run and same_name(stored, name):
            break
    return None


def sweep_named(store: Store, name: str) -> Sweep | None:
    run = latest_point(store, name)
    return run.sweep if run else None


def point_of(run: Manifest) -> Point | None:
    return run.sweep.points().get(run.name) if run.sweep else None


def published_points(store: Store, sweep: Sweep) -> list[tuple[Columns, Manifest]]:
    """A point whose current run belongs to an earlier version of the sweep is left out."""
    runs = ((point, store.current(name)) for name, point in sweep.points().items())
    return [(sweep.columns(point), run) for point, run in runs if run and run.sweep == sweep]
