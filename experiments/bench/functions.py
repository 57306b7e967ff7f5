"""Time the Python API beside the peers."""

import json
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import pandas as pd

from experiments.bench.measuring import measure
from experiments.bench.texts import NEWS, SENTENCE, count_tokens, long_text, short_texts
from experiments.running import show

_PATIENCE = 4  # seconds

# Each of our calls, under the peer that does the same job.
_RIVALS = {
    "Natasha tag": [
        *(f"{preset} tag" for preset in ("fast", "default", "accurate")),
        "default tag_many",
        "default tag_many, 2 jobs",
        "default tag_tokens",
        "default lemmatize",
        "default tag_series",
        "default lemmatize_series",
        "default Lemmatizer",
        "default to_conllu",
        "default to_pandas",
    ],
    "spaCy pipe": ["default spaCy component"],
    "spaCy call, parse": ["default tag, parse", "accurate tag, parse", "default coref"],
    "spaCy pipe, parse": ["default tag_many, parse"],
    "pymorphy3 parse": ["default analyze"],
}


def race(texts: list[str], systems: list[str], scratch: Path, repeats: int = 1) -> pd.DataFrame:
    """Each system's best speed. Those that need an absent spaCy are left blank."""
    path = scratch / "texts.json"
    path.write_text(json.dumps(texts), encoding="utf-8")
    tokens = list(accumulate(map(count_tokens, texts), initial=0))
    rows = []
    for system in systems * repeats:
        if "spaCy" not in system or find_spec("ru_core_news_lg"):
            taken = measure("-m", "experiments.bench.timed", system, path, str(_PATIENCE))
            seconds, done = taken.output.split()
            rows.append((system, tokens[int(done)] / float(seconds), taken.megabytes))
    table = pd.DataFrame(rows, columns=["system", "tokens/s", "MB"])
    return table.groupby("system").max().reindex(systems).rename_axis(index=None)


def _show_ratios(title: str, table: pd.DataFrame) -> None:
    ratios = table["tokens/s"] / table["tokens/s"].iloc[0]
    show(title, table.assign(**{f"times {table.index[0]}": ratios}), 2)


def presets(data: Path, scratch: Path) -> None:
    taggers = ["Natasha", "fast", "default", "accurate", "spaCy", "pymorphy3"]
    for tokens in (200_000, 20_000):
        table = race([long_text(data, NEWS, tokens)], [f"{t} tag" for t in taggers], scratch, 3)
        _show_ratios(f"One news text of {tokens:,} tokens", table)


def trees(data: Path, scratch: Path) -> None:
    parsers = ["spaCy pipe, parse", "default tag, parse", "accurate tag, parse"]
    table = race([long_text(data, NEWS, 100_000)], parsers, scratch, 2)
    _show_ratios("Tags and trees for 100,000 tokens of news", table)


def every_function(data: Path, scratch: Path) -> None:
    workloads = {
        "one sentence in a loop": [SENTENCE] * 3000,
        "100,000 short texts": short_texts(data, 100_000),
        "one long text": [long_text(data, ["speeches"], 100_000)],
    }
    peer_of = {each: peer for peer, ours in _RIVALS.items() for each in (peer, *ours)}
    columns = {}
    for name, texts in workloads.items():
        speeds = race(texts, list(peer_of), scratch)["tokens/s"]
        columns[name, "tokens/s"] = speeds
        columns[name, "times the peer"] = speeds / speeds[list(peer_of.values())].to_numpy()
    show(f"Each call under its peer; loops stop after {_PATIENCE} s", pd.DataFrame(columns))
