"""`make bench`: our speed beside the peers', on one core, in one run. Needs an idle machine."""

import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ensemble.api import load_splitter
from ensemble.errors import InputError
from ensemble.formats.files import read_lines
from experiments.running import run, show

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
PRESETS = ["fast", "default", "accurate"]
SENTENCE = (
    "Вчера мост через реку наконец открыли для всех машин после долгого и очень дорогого ремонта."
)


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*arguments: str | Path) -> Measure:
    """Run Python, taking the whole time and the peak memory of its main process."""
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD) as child:
        output = child.stdout.read().decode() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise InputError(f"failed: {arguments}")
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return Measure(time.perf_counter() - started, usage.ru_maxrss / unit, output)


def lines_of(data: Path, patterns: list[str], tokens: int) -> list[str]:
    """Paragraphs up to a number of tokens, starting over if the files run out."""
    paths = [path for pattern in patterns for path in sorted(data.glob(f"raw/{pattern}.txt*"))]
    if not paths:
        raise InputError(f"{data} has no raw text. Run `make data`, or pass DATA=folder.")
    lines, total = [], 0
    for line in cycle(line.strip() for path in paths for line in read_lines(path)):
        lines.append(line)
        total += len(load_splitter().split(line).words)
        if total >= tokens:
            break
    return lines


def race(title: str, texts: list[str], systems: list[str], scratch: Path, repeats: int) -> None:
    """Each system's best time, against the first's."""
    path = scratch / "texts.json"
    path.write_text(json.dumps(texts), encoding="utf-8")
    tokens = sum(len(load_splitter().split(text).words) for text in texts)
    installed = [each for each in systems if "spacy" not in each or find_spec("ru_core_news_lg")]
    rounds = [
        [measure("-m", "experiments.timed", each, path) for each in installed]
        for _ in range(repeats)
    ]
    speeds = [tokens / min(float(each.output) for each in own) for own in zip(*rounds)]
    table = pd.DataFrame(
        {"tokens/s": speeds, "MB": [each.megabytes for each in rounds[0]]}, installed
    )
    table[f"times {installed[0]}"] = table["tokens/s"] / speeds[0]
    absent = ", ".join(sorted({*systems} - {*installed}))
    show(f"{title}, {tokens:,} tokens" + f" (not installed: {absent})" * bool(absent), table, 2)


def start_up(repeats: int) -> None:
    commands = {
        "import ensemble": ["-c", "import ensemble"],
        "ensemble --help": ["-m", "ensemble", "--help"],
        "first answer": ["-c", f"import ensemble; ensemble.tag({SENTENCE!r})"],
        "ensemble explain": ["-m", "ensemble", "explain", SENTENCE],
    }
    best = {
        name: min(measure(*each) for _ in range(repeats))[:2] for name, each in commands.items()
    }
    show("Start-up", pd.DataFrame(best, ["seconds", "MB"]).T, 2)


def commands(data: Path, scratch: Path, sizes: list[int]) -> None:
    rows = {}
    for tokens in sizes:
        source = scratch / "text.txt"
        source.write_text("\n".join(lines_of(data, ["*"], tokens)), encoding="utf-8")
        for command in ("tag --jobs 1", "tag --jobs 2", "freq")[: 3 if tokens == sizes[0] else 2]:
            taken = measure("-m", "ensemble", *command.split(), source, "-o", os.devnull)
            rows[f"{command}, {tokens:,} tokens"] = [
                taken.seconds,
                tokens / taken.seconds,
                taken.megabytes,
            ]
    show("Commands, start-up included", pd.DataFrame(rows, ["seconds", "tokens/s", "MB"]).T)


def main(data: Path, parts: str = "news,start,calls,syntax,commands", repeats: int = 3) -> None:
    news = ["news", "wikinews"]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if "news" in parts:
            for tokens in (200_000, 20_000):
                text = "\n".join(lines_of(data, news, tokens))
                race("One news text", [text], ["natasha", *PRESETS, "pymorphy"], scratch, repeats)
        if "start" in parts:
            start_up(repeats)
        if "calls" in parts:
            systems = ["natasha", "default", "default lemmatize", "fast"]
            race("One sentence, called in a loop", [SENTENCE] * 1000, systems, scratch, 1)
            lines = lines_of(data, ["drama", "classics"], 1_500_000)
            short = list(islice((line[:60] for line in cycle(lines)), 100_000))
            race(
                "100,000 short texts",
                short,
                ["pymorphy", "default many", "default many, 2 jobs"],
                scratch,
                1,
            )
            systems = ["natasha", "default", "default many", "default tokens"]
            race("5,000 short texts", short[:5000], systems, scratch, 1)
            race("Words alone", short[:5000], ["pymorphy analyze", "default analyze"], scratch, 1)
        if "syntax" in parts:
            text = "\n".join(lines_of(data, news, 100_000))
            race(
                "Trees, news",
                [text],
                ["spacy parse", "default parse", "accurate parse", "spacy"],
                scratch,
                1,
            )
            for tokens in (20_000, 200_000):
                novel = "\n".join(lines_of(data, ["classics"], tokens))
                race("Coreference, fiction", [novel], ["default coref"], scratch, 1)
        if "commands" in parts:
            commands(data, scratch, [1_000_000, 10_000_000])


if __name__ == "__main__":
    run(main)
