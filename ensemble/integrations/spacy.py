"""A spaCy component: `nlp.add_pipe("ru_ensemble")` sets lemmas, tags and sentence starts."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ensemble.api import BATCH_TOKENS, Ensemble, load_splitter
from ensemble.parallel import batched
from ensemble.text.sentences import run_on_ends
from ensemble.text.splitter import Split


class Component:
    def __init__(self, ensemble: Ensemble, parse: bool) -> None:
        self.ensemble = ensemble
        self.parse = parse

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 0) -> Iterator[Any]:
        for batch in batched(docs, len, BATCH_TOKENS):
            sentences = list(map(_sentences, batch))
            splits = [Split.of([[t.text for t in each] for each in doc]) for doc in sentences]
            documents = self.ensemble.tag_splits(splits, parse=self.parse)
            for doc, theirs, document in zip(batch, sentences, documents, strict=True):
                for tokens, sentence in zip(theirs, document.sentences, strict=True):
                    for token, ours in zip(tokens, sentence, strict=True):
                        token.lemma_, token.pos_, token.tag_ = ours.lemma, ours.upos, ours.mystem
                        token.set_morph(str(ours.feats))
                        if ours.head is not None:
                            token.head = tokens[ours.head - 1] if ours.head else token
                            token.dep_ = ours.deprel if ours.head else "ROOT"
                for space in (token for token in doc if token.is_space):
                    space.lemma_, space.pos_ = space.text, "SPACE"
                    if self.parse and theirs:
                        space.head = doc[space.i - 1] if space.i else theirs[0][0]
                        space.dep_ = "dep"
                yield doc


def _sentences(doc: Any) -> list[list[Any]]:
    """spaCy's tokens, less white space, in its own sentences if it has any, else in ours."""
    if len(doc) and not doc.has_annotation("SENT_START"):
        split = load_splitter().split(doc.text)
        starts = {split.starts[end] for end in split.ends[:-1]}
        for token in doc:
            token.is_sent_start = token.i == 0 or token.idx in starts
    words = ([token for token in span if not token.is_space] for span in doc.sents)
    return list(chain.from_iterable(map(_within_limit, words)))


def _within_limit(tokens: list[Any]) -> list[list[Any]]:
    ends = run_on_ends(0, len(tokens))
    return [tokens[start:end] for start, end in zip([0, *ends], ends)]


def _register() -> Any:
    from spacy.language import Language

    defaults = {"preset": "default", "parse": False, "model": None, "dictionary": None}

    @Language.factory("ru_ensemble", default_config=defaults)  # type: ignore[untyped-decorator, unused-ignore]
    def make(
        nlp: Any, name: str, preset: str, parse: bool, model: str | None, dictionary: str | None
    ) -> Component:
        return Component(Ensemble(preset, model=model, dictionary=dictionary), parse)

    return make


make_component = _register()
