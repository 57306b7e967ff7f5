"""Label raw text with spaCy, in shards, so that the network has more to learn from."""

import random
from functools import cache
from pathlib import Path

from joblib import Parallel, delayed

from ensemble.adapters.spacy import Spacy, tag_of, tree_of
from ensemble.api import load_splitter
from ensemble.formats.conllu import read_conllu
from ensemble.formats.files import atomically, read_lines
from ensemble.selector.lexicon import Lexicon
from ensemble.text.spelling import clean
from ensemble.training.lexicon_counts import count_usage
from experiments.corpora import held_out

SHARD_SENTENCES = 10_000
MAX_TOKENS = 60


def raw_sentences(data: Path, seed: int) -> list[list[str]]:
    splitter = load_splitter()
    sentences = {
        tuple(map(clean, words)): None
        for path in sorted(data.glob("raw/*.txt*"))
        for line in read_lines(path)
        for words in splitter.split(line).sentences()
        if len(words) <= MAX_TOKENS and not held_out(data).matches(words)
    }
    shuffled = [list(words) for words in sentences]
    random.Random(seed).shuffle(shuffled)
    return shuffled


def label_shard(sentences: list[list[str]], path: Path) -> None:
    with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for doc in Spacy().docs(sentences, without=["lemmatizer"]):
            for number, (token, head, deprel) in enumerate(zip(doc, *tree_of(doc)), 1):
                upos, feats, _ = tag_of(token)
                file.write(
                    f"{number}\t{token.text}\t_\t{upos}\t_\t{feats}\t{head}\t{deprel}\t_\t_\n"
                )
            file.write("\n")


def label_raw_text(data: Path, work: Path, seed: int, jobs: int) -> None:
    sentences = raw_sentences(data, seed)
    shards = {
        work / "teacher" / f"{start // SHARD_SENTENCES:03}.conllu": start
        for start in range(0, len(sentences), SHARD_SENTENCES)
    }
    Parallel(jobs, verbose=10)(
        delayed(label_shard)(sentences[start : start + SHARD_SENTENCES], path)
        for path, start in shards.items()
        if not path.exists()
    )


@cache
def usage(work: Path) -> Lexicon:
    path = work / "usage.json.gz"
    if not path.exists():
        shards = sorted(work.glob("teacher/*.conllu"))
        counted = count_usage(sentence for shard in shards for sentence in read_conllu(shard))
        with atomically(path) as scratch:
            scratch.write_bytes(counted.dumps())
    return Lexicon.loads(path.read_bytes())
