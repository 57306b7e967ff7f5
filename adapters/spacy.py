"""spaCy's Russian pipelines, on the caller's tokens."""

import warnings
from collections.abc import Iterator
from typing import Any

from ensemble.adapters import reconcile
from ensemble.adapters.protocol import MemberError, Readings, Sentences, Tree
from ensemble.tagsets import Feats, Tag


class Spacy:
    name = "spacy"

    def __init__(self, model: str = "ru_core_news_lg") -> None:
        try:
            import spacy

            # Older models ask for pymorphy2, which no longer starts, and warn of their age.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", r"\[W095\]")
                settings = {"components.lemmatizer.mode": "pymorphy3"}
                self.nlp = spacy.load(model, exclude=["ner", "senter"], config=settings)
        except (ImportError, OSError) as error:
            raise MemberError(
                f"{self.name}: not installed. Run: pip install spacy && "
                f"python -m spacy download {model}"
            ) from error
        meta = self.nlp.meta
        self.version = f"{spacy.__version__}, {meta['lang']}_{meta['name']} {meta['version']}"

    def docs(self, sentences: Sentences, without: list[str]) -> Iterator[Any]:
        from spacy.tokens import Doc

        docs = (
            Doc(self.nlp.vocab, list(words), sent_starts=[not index for index in range(len(words))])
            for words in sentences
        )
        yield from self.nlp.pipe(docs, batch_size=64, disable=without)

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        return [
            [reconcile.readings(token.text, token.lemma_, [tag_of(token)]) for token in doc]
            for doc in self.docs(sentences, ["parser"])
        ]

    def parse(self, sentences: Sentences) -> list[Tree]:
        return list(map(tree_of, self.docs(sentences, ["lemmatizer", "morphologizer"])))


def tag_of(token: Any) -> Tag:
    return Tag(token.pos_, Feats.parse(str(token.morph)))


def tree_of(doc: Any) -> Tree:
    heads = [0 if token.head.i == token.i else token.head.i + 1 for token in doc]
    return Tree(heads, [token.dep_.lower() for token in doc])
