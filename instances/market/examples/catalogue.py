"""The example markets that ship with the package. The first line of each file sums it up."""

from pathlib import Path

from algorithms.market.names import look_up, positions

_FOLDER = Path(__file__).parent


def example_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def example_path(name: str) -> Path:
    names = example_names()
    return (
        _FOLDER / f"{names[look_up(positions(names), name.removesuffix('.toml'), 'example')]}.toml"
    )


def example_summary(name: str) -> str:
    return example_path(name).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
