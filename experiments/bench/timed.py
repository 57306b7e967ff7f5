"""One timing, in a process of its own: load a system, then time a job with its caches empty."""

import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

# A job gives its results lazily where it can, so that they are not all kept.
Job = Callable[[Iterable[str]], Iterable[object]]

_WARM_UP = ["Мама мыла раму, а Гжегож читал."]


def ours(preset: str, task: str) -> Job:
    import ensemble

    tagger = ensemble.Ensemble(preset)

    def read(documents: Iterable[ensemble.Document]) -> Iterator[object]:
        return ([(t.lemma, t.upos, t.feats, t.head) for t in each] for each in documents)

    def series(method: Callable[[Any], Any], texts: Iterable[str]) -> Any:
        import pandas as pd

        return method(pd.Series(list(texts)))

    def sklearn(texts: Iterable[str]) -> Any:
        from ensemble.integrations.sklearn import Lemmatizer

        return Lemmatizer().transform(list(texts))

    if task == "spaCy component":
        import spacy

        nlp = spacy.blank("ru")
        nlp.add_pipe("ru_ensemble")
        return partial(_through_spacy, nlp, [])
    jobs: dict[str, Job] = {
        "tag": lambda texts: read(map(tagger.tag, texts)),
        "tag, parse": lambda texts: read(tagger.tag(text, parse=True) for text in texts),
        "tag_many": lambda texts: read(tagger.tag_many(texts)),
        "tag_many, parse": lambda texts: read(tagger.tag_many(texts, parse=True)),
        "tag_many, 2 jobs": lambda texts: read(tagger.tag_many(texts, jobs=2)),
        "tag_tokens": lambda texts: read(
            tagger.tag_tokens([line.split() for line in text.splitlines()]) for text in texts
        ),
        "lemmatize": lambda texts: map(tagger.lemmatize, texts),
        "tag_series": partial(series, tagger.tag_series),
        "lemmatize_series": partial(series, tagger.lemmatize_series),
        "Lemmatizer": sklearn,
        "to_conllu": lambda texts: (tagger.tag(text).to_conllu() for text in texts),
        "to_pandas": lambda texts: (tagger.tag(text).to_pandas() for text in texts),
        "analyze": lambda texts: map(tagger.analyze, _words(texts)),
        "coref": lambda texts: (tagger.coref(text).chains for text in texts),
    }
    return jobs[task]


def natasha(_task: str) -> Job:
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

    return lambda texts: map(tag, texts)


def spacy(task: str) -> Job:
    from ensemble.adapters.spacy import Spacy

    nlp, without = Spacy().nlp, [] if task.endswith("parse") else ["parser"]
    if task.startswith("pipe"):
        return partial(_through_spacy, nlp, without)
    return lambda texts: (list(_through_spacy(nlp, without, [text])) for text in texts)


def _through_spacy(nlp: Any, without: list[str], texts: Iterable[str]) -> Iterator[object]:
    lines = (line for text in texts for line in text.splitlines())  # it suits spaCy
    docs = nlp.pipe(lines, disable=without)
    return ([(t.lemma_, t.pos_, t.morph) for t in doc] for doc in docs)


def pymorphy(task: str) -> Job:
    import pymorphy3
    import razdel

    parse = pymorphy3.MorphAnalyzer().parse
    if task == "parse":
        return lambda texts: map(parse, _words(texts))
    return lambda texts: (
        parse(t.text)[0].normal_form for text in texts for t in razdel.tokenize(text)
    )


def _words(texts: Iterable[str]) -> Iterator[str]:
    return (word.strip(".,:;!?«»()") for text in texts for word in text.split())


def main(system: str, path: Path, patience: float) -> None:
    """Print the seconds taken and the texts done. No text is started once patience runs out."""
    name, _, task = system.partition(" ")
    peers = {"Natasha": natasha, "spaCy": spacy, "pymorphy3": pymorphy}
    job, texts = peers.get(name, partial(ours, name))(task), json.loads(path.read_bytes())
    deque(job(_WARM_UP), 0)
    done, started = 0, time.perf_counter()

    def while_patient() -> Iterator[str]:
        nonlocal done
        while done < len(texts) and time.perf_counter() - started < patience:
            done += 1
            yield texts[done - 1]

    deque(job(while_patient()), 0)
    print(time.perf_counter() - started, done)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]))
