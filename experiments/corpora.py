"""Which files of a data folder are for training and which are for testing."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ensemble.api import load_splitter
from ensemble.coreference.chains import Coreference
from ensemble.coreference.readers import read_coreference
from ensemble.errors import InputError
from ensemble.formats.conllu import read_conllu
from ensemble.formats.labelled import LabelledSentence
from ensemble.formats.morphorueval import read_morphorueval
from ensemble.training.overlap import HeldOut

TREEBANKS = ("taiga", "gsd", "poetry")
# The development set of CorefUD 1.3.
RUCOR_TEST = "9 20 53 63 73 84 94 114 134 215 266 280 310 323 345 716 726 736".split()


class Corpus(NamedTuple):
    pattern: str
    convention: str
    credit: str


# Only data that allows commercial use: SynTagRus and RuCoCo are left out even if present.
GOLD = [
    Corpus("ud/ru_taiga-ud-dev.conllu", "taiga", "UD Russian Taiga 2.16"),
    Corpus("ud/ru_taiga-ud-train-[a-e].conllu", "taiga", "UD Russian Taiga 2.16"),
    Corpus("ud/ru_poetry-ud-dev.conllu", "taiga", "UD Russian Poetry 2.16"),
    Corpus("ud/ru_poetry-ud-train.conllu", "taiga", "UD Russian Poetry 2.16"),
    Corpus("ud/ru_taiga-ud-train-r2.7.conllu", "ud", "UD Russian Taiga 2.7"),
    Corpus("ud/ru_gsd-ud-dev.conllu", "ud", "UD Russian GSD 2.16"),
    Corpus("ud/ru_gsd-ud-train*.conllu", "ud", "UD Russian GSD"),
    Corpus("extra/*.conllu", "ud", "the user's own treebank"),
]
OPENCORPORA = Corpus("opencorpora/unamb_sent_14_6.conllu*", "opencorpora", "OpenCorpora")


def test_file(data: Path, treebank: str) -> Path:
    return data / "ud" / f"ru_{treebank}-ud-test.conllu"


def morphorueval_files(data: Path) -> list[Path]:
    return sorted(data.glob("morphorueval/*_gold.txt"))


def rucor(data: Path) -> tuple[list[Coreference], list[Coreference]]:
    """The training texts and the test texts."""
    path = next(data.glob("rucor/rucor-2015*"), None)
    if path is None:
        raise InputError(f"{data} lacks RuCor. Run `make data`, or pass DATA=folder.")
    texts, problems = read_coreference(path)
    for problem in problems:
        print(f"RuCor, {problem}; they are left out", file=sys.stderr)
    test = [text for text in texts if text.name in RUCOR_TEST]
    return [text for text in texts if text.name not in RUCOR_TEST], test


@cache
def held_out(data: Path) -> HeldOut:
    if not test_file(data, "taiga").exists():
        raise InputError(f"{data} lacks the corpora. Run `make data`, or pass DATA=folder.")
    files = [test_file(data, name) for name in TREEBANKS]
    readers = [*map(read_conllu, files), *map(read_morphorueval, morphorueval_files(data))]
    sentences = [sentence.words for reader in readers for sentence in reader]
    for text in rucor(data)[1]:
        sentences += load_splitter().split(text.text).sentences()
    return HeldOut(sentences)


def training_sentences(data: Path, path: Path) -> list[LabelledSentence]:
    sentences = list(read_conllu(path))
    kept = [sentence for sentence in sentences if not held_out(data).matches(sentence.words)]
    dropped = len(sentences) - len(kept)
    print(f"{path.name}: {len(kept)} sentences; {dropped} match a test set", file=sys.stderr)
    return kept


def files_of(data: Path, corpora: list[Corpus]) -> Iterator[tuple[Corpus, Path]]:
    for corpus in corpora:
        for path in sorted(data.glob(corpus.pattern)):
            yield corpus, path
