import tempfile
from pathlib import Path

from ensemble.errors import InputError
from experiments.bench import commands, functions
from experiments.running import run

PARTS = {
    "presets": functions.presets,
    "trees": functions.trees,
    "start": commands.start_up,
    "functions": functions.every_function,
    "commands": commands.on_text,
    "gold": commands.on_gold,
    "scale": commands.at_scale,
}


def main(data: Path, parts: str = "") -> None:
    """PARTS are separated by commas; all, by default."""
    for name in parts.split(",") if parts else PARTS:
        if name not in PARTS:
            raise InputError(f"no part is called {name!r}; choose from {', '.join(PARTS)}")
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](data, Path(scratch))


run(main)
