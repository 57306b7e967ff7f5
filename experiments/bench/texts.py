"""The texts that are timed."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from ensemble.api import load_splitter
from ensemble.errors import InputError
from ensemble.formats.files import read_lines

NEWS = ["news", "wikinews"]  # kept out of the shipped table of forms
SENTENCE = (
    "Вчера мост через реку наконец открыли для всех машин после долгого и очень дорогого ремонта."
)

_SHORT = 80  # characters


def count_tokens(text: str) -> int:
    return len(load_splitter().split(text).words)


def _lines(data: Path, patterns: list[str]) -> Iterator[str]:
    """Starting over when the files run out."""
    paths = [path for pattern in patterns for path in sorted(data.glob(f"raw/{pattern}.txt*"))]
    if not paths:
        raise InputError(f"{data} has no raw text. Run `make data`, or pass DATA=folder.")
    return cycle(line.strip() for path in paths for line in read_lines(path) if line.strip())


def long_text(data: Path, patterns: list[str], tokens: int) -> str:
    lines = []
    for line in _lines(data, patterns):
        lines.append(line)
        if (tokens := tokens - count_tokens(line)) <= 0:
            break
    return "\n".join(lines)


def short_texts(data: Path, count: int) -> list[str]:
    """The first words of each paragraph."""
    lines = _lines(data, [*NEWS, "speeches", "drama", "classics"])
    return [f"{line} "[:_SHORT].rsplit(" ", 1)[0] for line in islice(lines, count)]
