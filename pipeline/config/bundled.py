"""The configs that ship with edgebook."""

from pathlib import Path

from pipeline.errors import InputError, suggest

_FOLDER = Path(__file__).parents[2] / "configs"
NIGHTLY_LIST = _FOLDER / "nightly" / "nightly.toml"


def bundled_configs() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in _FOLDER.glob("*.toml")))


def bundled_config(name: str) -> Path:
    configs = bundled_configs()
    if path := configs.get(name.lower().replace("_", "-")):
        return path
    raise InputError(
        f"no config file or bundled config is named {name!r}; {suggest(name, configs)}"
    )
