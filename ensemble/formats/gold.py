"""Read a labelled corpus in any supported format."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ensemble.adapters import reconcile
from ensemble.errors import InputError
from ensemble.formats.conllu import read_conllu
from ensemble.formats.files import STDIN, list_files, read_lines, suffix_of
from ensemble.formats.labelled import LabelledSentence
from ensemble.formats.morphorueval import read_morphorueval
from ensemble.formats.xml_corpora import read_xml
from ensemble.tagsets import TagError, morphorueval, ud

_XML = (".xml", ".xhtml", ".html")


def read_labelled(path: Path, encoding: str = "utf-8") -> list[LabelledSentence]:
    """CoNLL-U and MorphoRuEval keep their own tags; `in_shared_tags` converts the latter."""
    if suffix_of(path) in _XML:
        return _not_empty(path, list(read_xml(path)))
    lines = () if path == STDIN else read_lines(path, encoding)
    first = next((line for line in lines if line[0] != "#" and line.strip()), "")
    if first.rstrip().count("\t") in (4, 5) and suffix_of(path) != ".conllu":
        return _not_empty(path, list(read_morphorueval(path, encoding)))
    sentences = _not_empty(path, list(read_conllu(path, encoding)))
    tags = {analysis.tag for each in sentences for analysis in each.analyses if analysis}
    convention = (
        "taiga" if {"NameType", "PronType"} <= {n for tag in tags for n in tag.feats} else "ud"
    )
    if any(tag.feats.get("Tense") == "Notpast" for tag in tags):
        convention = "morphorueval"
    for sentence in sentences:
        sentence.convention = convention
    return sentences


def _not_empty(path: Path, sentences: list[LabelledSentence]) -> list[LabelledSentence]:
    if not sentences:
        raise InputError(
            f"{path} has no sentences in CoNLL-U, MorphoRuEval's columns, OpenCorpora XML or "
            "National Corpus XHTML"
        )
    return sentences


def read_gold(paths: Iterable[Path], encoding: str = "utf-8") -> list[list[LabelledSentence]]:
    """The sentences of each file, and of each file in a folder."""
    return [read_labelled(path, encoding) for path in list_files(paths)]


def in_shared_tags(sentence: LabelledSentence) -> LabelledSentence:
    if sentence.convention != "morphorueval":
        return sentence
    readings = []
    for word, given in zip(sentence.words, sentence.analyses, strict=True):
        try:
            labelled = given and given.upos != "X"
            tags = morphorueval.decode(ud.encode(given.tag)) if given and labelled else []
        except TagError as error:
            raise InputError(f"{sentence.place}: {error}") from None
        if len(tags) > 1:  # without aspect, non-past is either tense
            tags = [tags[0].but(Tense=None)]
        lemma = given.lemma.lower() if given else ""
        readings.append(
            next((each.analysis for each in reconcile.readings(word, lemma, tags)), None)
        )
    return replace(sentence, analyses=readings, convention="ud")
