"""Read OpenCorpora's XML and the Russian National Corpus's XHTML into the shared tagset."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ensemble.adapters import reconcile
from ensemble.adapters.pymorphy import load_pymorphy
from ensemble.errors import InputError
from ensemble.formats.files import open_bytes
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, Tag, TagError, conventions, mystem, opencorpora, ud

Tokens = Iterator[tuple[str, list[Analysis]]]

_BETWEEN_WORDS = re.compile(r"\w+|\.{2,}|--+|[!?]+|\S")


def read_xml(path: Path) -> Iterator[LabelledSentence]:
    """The encoding is the one that the file declares."""
    readers: dict[str, Callable[[Element], Tokens]] = {"se": _national, "sentence": _opencorpora}
    number = documents = 0
    try:
        with open_bytes(path) as file:
            for _, element in ElementTree.iterparse(file):
                element.tag = element.tag.rpartition("}")[2]
                documents += element.tag == "text"
                if element.tag in readers:
                    number += 1
                    tokens = list(readers[element.tag](element))
                    element.clear()
                    if tokens:
                        words, readings = zip(*tokens)
                        about = {
                            "place": f"{path}, sentence {number}",
                            "document": f"{path}#{documents}",
                        }
                        yield LabelledSentence.with_readings(list(words), readings, **about)
    except TagError as error:
        raise InputError(f"{path}, sentence {number}: {error}") from None
    except (ElementTree.ParseError, LookupError) as error:
        raise InputError(
            f"{path}: broken XML: {error}. Does its first line declare its real encoding?"
        ) from None


def _national(element: Element) -> Tokens:
    yield from _between(element.text)
    for child in element:
        if child.tag != "w":
            yield from _national(child)
        elif word := re.sub("[`\u0301]", "", "".join(child.itertext())).strip():
            pairs = [
                (ana.get("lex", "").replace("`", ""), ana.get("gr")) for ana in child.iter("ana")
            ]
            readings = (
                reading.analysis
                for lemma, tag in pairs
                for reading in reconcile.readings(word, lemma, mystem.decode(tag) if tag else [])
            )
            yield word, list(dict.fromkeys(readings))
        yield from _between(child.tail)


def _between(text: str | None) -> Tokens:
    for piece in _BETWEEN_WORDS.findall(text or ""):
        yield piece, [] if piece.isalnum() else [Analysis(piece, Tag("PUNCT"))]


def _opencorpora(element: Element) -> Tokens:
    for token in element.iter("token"):
        word = token.get("text", "")
        readings = []
        for lexeme in token.iter("l"):
            grammemes = [grammeme.get("v", "") for grammeme in lexeme]
            if grammemes and grammemes != ["UNKN"]:
                tags = opencorpora.decode(",".join(grammemes))
                readings += [_with_treebank_lemma(word, lexeme.get("t", ""), tag) for tag in tags]
        if word.strip():
            yield word, [reading for reading in dict.fromkeys(readings) if reading]


def _with_treebank_lemma(word: str, headword: str, tag: Tag) -> Analysis | None:
    """OpenCorpora's headword for учит is учу, and for a participle its masculine."""
    if "VerbForm" not in tag.feats and "Variant" not in tag.feats and "Degree" not in tag.feats:
        lemma = reconcile.with_lemma(word, tag).lemma if tag.upos == "PROPN" else headword
        return conventions.nearest(lemma, tag)
    dictionary = load_pymorphy()
    linked = {entry.lemma for entry in dictionary.readings(headword)}
    for entry in dictionary.readings(word):
        if entry.lemma in linked and ud.core(entry.tag)[::7] == ud.core(tag)[::7]:
            return conventions.nearest(entry.lemma, tag)
    return None
