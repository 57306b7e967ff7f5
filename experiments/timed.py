"""One timing, in a process of its own: load a system, then time a job with its caches empty."""

import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Job = Callable[[list[str]], object]

WARM_UP = ["Мама мыла раму, а Гжегож читал."]


def ours(name: str) -> Job:
    import ensemble

    preset, _, task = name.partition(" ")
    tagger = ensemble.Ensemble(preset)
    parse = task == "parse"

    def read(documents: Iterable[ensemble.Document]) -> object:
        return sum(len([(t.lemma, t.upos, t.feats, t.head) for t in each]) for each in documents)

    jobs: dict[str, Job] = {
        "many": lambda texts: read(tagger.tag_many(texts)),
        "many, 2 jobs": lambda texts: read(tagger.tag_many(texts, jobs=2)),
        "lemmatize": lambda texts: [tagger.lemmatize(text) for text in texts],
        "tokens": lambda texts: read([tagger.tag_tokens([text.split() for text in texts])]),
        "analyze": lambda texts: [tagger.analyze(word) for text in texts for word in text.split()],
        "coref": lambda texts: [tagger.coref(text).chains for text in texts],
    }
    return jobs.get(task, lambda texts: read(tagger.tag(text, parse=parse) for text in texts))


def natasha(name: str) -> Job:
    import pymorphy3

    # Natasha's lemmatiser imports pymorphy2, which no longer starts.
    sys.modules["pymorphy2"], sys.modules["pymorphy2.analyzer"] = pymorphy3, pymorphy3.analyzer
    import natasha

    segmenter, vocabulary = natasha.Segmenter(), natasha.MorphVocab()
    tagger = natasha.NewsMorphTagger(natasha.NewsEmbedding())

    def tag(text: str) -> list[Any]:
        document = natasha.Doc(text)
        document.segment(segmenter)
        document.tag_morph(tagger)
        for token in document.tokens:
            token.lemmatize(vocabulary)
        return [(token.lemma, token.pos, token.feats) for token in document.tokens]

    return lambda texts: sum(len(tag(text)) for text in texts)


def spacy(name: str) -> Job:
    from ensemble.adapters.spacy import Spacy

    nlp, without = Spacy().nlp, [] if name.endswith("parse") else ["parser"]

    def tag(texts: list[str]) -> object:
        lines = (line for text in texts for line in text.split("\n") if line)  # it suits spaCy
        return sum(
            len([(t.lemma_, t.pos_, t.morph) for t in doc])
            for doc in nlp.pipe(lines, disable=without)
        )

    return tag


def pymorphy(name: str) -> Job:
    import pymorphy3
    import razdel

    parse = pymorphy3.MorphAnalyzer().parse
    if name.endswith("analyze"):
        return lambda texts: [parse(word) for text in texts for word in text.split()]
    return lambda texts: [
        parse(t.text)[0].normal_form for text in texts for t in razdel.tokenize(text)
    ]


if __name__ == "__main__":
    system, texts = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())
    peers = {"natasha": natasha, "spacy": spacy, "pymorphy": pymorphy}
    job = peers.get(system.split()[0], ours)(system)
    job(WARM_UP)
    started = time.perf_counter()
    job(texts)
    print(time.perf_counter() - started)
