"""Time the command, start-up included. Its gold is our own output: only the time is of use."""

import json
import os
import re
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

import pandas as pd

from ensemble.formats.conllu import read_conllu
from ensemble.formats.kinds import OutputKind
from experiments.bench.measuring import Measure, command, measure
from experiments.bench.texts import NEWS, SENTENCE, long_text, short_texts
from experiments.running import show

_STORIES = 8


def _show(title: str, rows: dict[str, Measure]) -> None:
    show(
        title, pd.DataFrame([each[:2] for each in rows.values()], list(rows), ["seconds", "MB"]), 2
    )


def _written(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def start_up(_data: Path, _scratch: Path) -> None:
    calls = {"import ensemble": ["-c", "import ensemble"]}
    for preset in ("fast", "default", "accurate"):
        program = f"import ensemble; ensemble.tag({SENTENCE!r}, {preset!r})"
        calls[f"first answer, {preset}"] = ["-c", program]
    for arguments in (["--help"], ["explain", SENTENCE], ["members"]):
        calls[f"ensemble {arguments[0]}"] = ["-m", "ensemble", *arguments]
    _show("Start-up", {name: min(measure(*call) for _ in range(3)) for name, call in calls.items()})


def on_text(data: Path, scratch: Path) -> None:
    rows = (json.dumps({"text": text}) + "\n" for text in short_texts(data, 100_000))
    inputs = {
        "one sentence": _written(scratch / "one" / "a.txt", SENTENCE),
        "100,000 short texts": _written(scratch / "short" / "a.jsonl", "".join(rows)),
        "200,000 tokens": _written(scratch / "long" / "a.txt", long_text(data, NEWS, 200_000)),
    }
    seconds = {}
    for name, path in inputs.items():
        calls = ["tag", "tag --parse", "freq", "doubts"]
        if path.suffix == ".txt":
            calls += ["coref", *(f"tag --to {kind}" for kind in OutputKind if kind != "conllu")]
        taken = {call: command(*call.split(), path, "-o", os.devnull) for call in calls}
        taken["corpus"] = command("corpus", path.parent, f"{path.parent}-tagged", "--jobs", "1")
        seconds[name] = {call: each.seconds for call, each in taken.items()}
    show("Seconds for each command", pd.DataFrame(seconds))


def _gold(data: Path, scratch: Path, tokens: int) -> Path:
    """Each sentence gets a word more, or `train` would leave it out as one that we have seen."""
    text = long_text(data, ["*"], tokens)
    numbers = cycle(["один", "два", "три", "пять", "семь", "сто", "сорок"])
    marked = re.sub(r"(?<=[а-яё])(?=[.!?…])", lambda _: f" {next(numbers)}", text)
    gold = scratch / f"gold-{tokens}.conllu"
    command("tag", _written(scratch / "gold.txt", marked), "--parse", "--jobs", "2", "-o", gold)
    return gold


def on_gold(data: Path, scratch: Path) -> None:
    gold = _gold(data, scratch, 40_000)
    analyses = (each for sentence in read_conllu(gold) for each in sentence.analyses if each)
    tags = _written(scratch / "tags.txt", "".join(f"{each.tag}\n" for each in analyses))
    lines = (scratch / "gold.txt").read_text("utf-8").splitlines()
    (scratch / "chains").mkdir()
    for number in range(_STORIES):
        story = _written(scratch / "story.txt", "\n".join(lines[number::_STORIES]))
        command("coref", story, "-o", scratch / "chains" / f"{number}.json")
    rows = {
        "evaluate": command("evaluate", gold, gold),
        "compare": command("compare", gold, "-o", scratch / "report"),
        "convert": command("convert", "--from", "ud", "--to", "mystem", stdin=tags),
        "train": command("train", gold, "-o", scratch / "model"),
        "coref-evaluate": command("coref-evaluate", scratch / "chains"),
        "coref-train": command("coref-train", scratch / "chains", "-o", scratch / "resolver"),
    }
    if find_spec("torch"):
        rows["train-parser"] = command("train-parser", gold, "-o", scratch / "parser")
    _show("Commands on 40,000 tokens of gold", rows)


def at_scale(data: Path, scratch: Path) -> None:
    rows = {}
    for tokens in (1_000_000, 10_000_000):
        path = _written(scratch / "large.txt", long_text(data, ["*"], tokens))
        for jobs in "12":
            name = f"tag, {tokens:,} tokens, --jobs {jobs}"
            rows[name] = command("tag", path, "--jobs", jobs, "-o", os.devnull)
    line = " ".join(re.findall(r"\w+", path.read_text("utf-8")[:8_000_000])).encode()[:10_000_000]
    path.write_bytes(line.rpartition(b" ")[0])
    rows["tag, a 10 MB line with no punctuation"] = command("tag", path, "-o", os.devnull)
    gold = _gold(data, scratch, 2_000_000)
    rows["train, 2,000,000 tokens"] = command("train", gold, "-o", scratch / "model")
    _show("At scale", rows)
