"""Render a tagged passage in each output format."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import count, pairwise
from typing import Any, NamedTuple

from ensemble.document import Document, Sentence, Token
from ensemble.formats.cells import one_line, safe_delimited, xml_text
from ensemble.formats.conllu import ID, MISC, Block
from ensemble.formats.inputs import Passage
from ensemble.formats.kinds import OutputKind
from ensemble.tagsets import Tag, mystem
from ensemble.views.terminal import sentence_table

TOKEN_COLUMNS = "sentence id text start stop lemma upos feats mystem confidence head deprel".split()
TABLE_COLUMNS = ["document", *TOKEN_COLUMNS]

_SPACE = re.compile(r"\s")


def _spaced(sentence: Sentence) -> list[bool]:
    """For each token, whether white space follows it; the last always has some."""
    tokens, text, start = sentence.tokens, sentence.text, sentence.start
    gaps = (text[a.stop - start : b.start - start] for a, b in pairwise(tokens))
    return [gap == " " or bool(gap and _SPACE.search(gap)) for gap in gaps] + [True]


@lru_cache(20_000)
def _tag_columns(tag: Tag) -> str:
    return f"{tag.upos}\t{mystem.encode(tag)}\t{tag.feats}"


def _analysis_columns(token: Token) -> str:
    tree = "_\t_" if token.head is None else f"{token.head}\t{token.deprel}"
    return f"{token.lemma}\t{_tag_columns(token.tag)}\t{tree}\t_"


def _sentence_conllu(sentence: Sentence, number: int, notes: Iterator[str | None]) -> str:
    spaced = _spaced(sentence)
    text = "".join([token.text + " " * space for token, space in zip(sentence, spaced)])
    lines = [f"# sent_id = {number}", f"# text = {one_line(text)}"]
    for index, (token, space) in enumerate(zip(sentence, spaced), 1):
        form, columns = token.text, _analysis_columns(token)
        if not form.isalpha() and _SPACE.search(form):  # only a caller's own token can hold any
            form = one_line(form) or "_"
            columns = (one_line(token.lemma) or "_") + columns[len(token.lemma) :]
        misc = "_" if space else "SpaceAfter=No"
        if note := next(notes):
            misc = note if space else f"{note}|{misc}"
        lines.append(f"{index}\t{form}\t{columns}\t{misc}")
    return unicodedata.normalize("NFC", "\n".join(lines)) + "\n\n"  # as CoNLL-U demands


def document_conllu(
    document: Document, first_sentence: int = 1, misc: Mapping[int, str] | None = None
) -> str:
    """`misc` has additions to the last column, by the token's index in the document."""
    notes = map((misc or {}).get, count())
    numbered = enumerate(document.sentences, first_sentence)
    return "".join(
        _sentence_conllu(sentence, number, notes) for number, sentence in numbered if sentence
    )


def _retagged_block(block: Block, sentence: Sentence) -> str:
    """Empty nodes belong to the old enhanced tree, and go with it."""
    tokens = iter(sentence)
    lines = list(block.comments)
    for row in block.rows:
        if row[ID].isdigit():
            lines.append(f"{row[ID]}\t{row[1]}\t{_analysis_columns(next(tokens))}\t{row[MISC]}")
        elif "-" in row[ID]:
            lines.append("\t".join(row))
    return "\n".join(lines) + "\n\n"


def _conllu(passage: Passage, document: Document) -> str:
    if passage.blocks:
        return "".join(map(_retagged_block, passage.blocks, document.sentences))
    opening = ""
    if passage.opens and document:
        opening = f"# newdoc id = {'_'.join(passage.document.split()) or '_'}\n"
        for name, value in passage.metadata.items():
            if value not in (None, "") and name.lower() != "id":
                opening += f"# meta::{_attribute_name(name)} = {one_line(str(value))}\n"
    return unicodedata.normalize("NFC", opening) + document_conllu(document, passage.first_sentence)


def _token_record(token: Token, offset: int) -> dict[str, Any]:
    record = {
        "text": token.text,
        "start": token.start - offset,
        "stop": token.stop - offset,
        "lemma": token.lemma,
        "upos": token.upos,
        "feats": token.feats.as_dict(),
        "mystem": token.mystem,
        "confidence": round(token.confidence, 3),
    }
    return record if token.head is None else record | {"head": token.head, "deprel": token.deprel}


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) + "\n"


def _jsonl(passage: Passage, document: Document) -> str:
    """A line for each row of a table, or for each sentence of running text."""

    def line(name: str, metadata: object, text: str, sentences: list[Sentence], offset: int) -> str:
        tokens = [[_token_record(token, offset) for token in each] for each in sentences]
        return json_line({"id": name, "metadata": metadata, "text": text, "sentences": tokens})

    if passage.row:
        whole = (passage.document, passage.metadata, document.text, document.sentences, 0)
        return line(*whole) if passage.row.role == "data" else ""
    lines = []
    for number, each in enumerate(document.sentences, passage.first_sentence):
        place = {"document": passage.document, "offset": passage.offset + each.start}
        lines.append(line(str(number), place, each.text, [each], each.start))
    return "".join(lines)


def _attribute_name(name: str) -> str:
    name = re.sub(r"[^A-Za-zА-ЯЁа-яё0-9]", "_", name)
    return name if name[:1].isalpha() else f"_{name}"


def _wrapped(element: str, passage: Passage, body: str) -> str:
    if passage.row and passage.row.role != "data":
        return ""
    named = {_attribute_name(name): value for name, value in passage.metadata.items()}
    attributes = {"id": "", **named} | {"id": passage.document}
    listed = "".join(
        f' {name}="{xml_text(one_line(str(value)))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{element}{listed}>\n" * passage.opens + body + f"</{element}>\n" * passage.closes


def _vertical(passage: Passage, document: Document) -> str:
    lines = []
    for sentence in document.sentences:
        lines.append("<s>\n")
        for token, space in zip(sentence, _spaced(sentence)):
            tree = "" if token.head is None else f"\t{token.head}\t{token.deprel}"
            words = xml_text(f"{token.text}\t{token.lemma}")
            lines.append(f"{words}\t{token.upos}\t{token.feats}\t{token.mystem}{tree}\n")
            lines.append("" if space else "<g/>\n")
        lines.append("</s>\n")
    return _wrapped("doc", passage, "".join(lines))


def _national_corpus(passage: Passage, document: Document) -> str:
    lines = []
    for sentence in document.sentences:
        pieces = []
        for token, space in zip(sentence, _spaced(sentence)):
            text = xml_text(token.text)
            if token.is_word:
                tag = mystem.encode_latin(token.tag).removesuffix("=")
                text = f'<w><ana lex="{xml_text(token.lemma)}" gr="{tag}"/>{text}</w>'
            pieces.append(text + " " * space)
        lines.append(f"<se>{''.join(pieces).rstrip()}</se>\n")
    return _wrapped("p", passage, "".join(lines))


def token_rows(document: Document, first_sentence: int = 1, offset: int = 0) -> Iterator[list[Any]]:
    for number, sentence in enumerate(document.sentences, first_sentence):
        for index, token in enumerate(sentence, 1):
            place = [number, index, token.text, token.start + offset, token.stop + offset]
            analysis = [token.lemma, token.upos, str(token.feats), token.mystem]
            yield [*place, *analysis, round(token.confidence, 3), token.head, token.deprel]


def _table_rows(passage: Passage, document: Document) -> list[list[Any]]:
    rows = token_rows(document, passage.first_sentence, passage.offset)
    return [[passage.document, *row] for row in rows]


def _lemmas(passage: Passage, document: Document) -> str:
    """A row's cell, or a line for each sentence of running text."""
    if passage.row:
        return " ".join(document.lemmas())
    lines = ([token.lemma for token in each if token.is_word] for each in document.sentences)
    return "".join(" ".join(line) + "\n" for line in lines)


class Writer(NamedTuple):
    render: Callable[[Passage, Document], str]
    header: str = ""
    footer: str = ""


def _token_table(delimiter: str) -> Writer:
    return Writer(
        lambda passage, document: safe_delimited(_table_rows(passage, document), delimiter),
        safe_delimited([TABLE_COLUMNS], delimiter),
    )


# The token table's rows, for a sink that writes cells itself.
ROWS = "rows"

WRITERS: dict[str, Writer] = {
    OutputKind.CONLLU: Writer(_conllu),
    OutputKind.JSONL: Writer(_jsonl),
    OutputKind.VERTICAL: Writer(_vertical),
    OutputKind.XML: Writer(
        _national_corpus,
        '<?xml version="1.0" encoding="utf-8"?>\n<html>\n<head/>\n<body>\n',
        "</body>\n</html>\n",
    ),
    OutputKind.TSV: _token_table("\t"),
    OutputKind.CSV: _token_table(","),
    OutputKind.LEMMAS: Writer(_lemmas),
    OutputKind.TABLE: Writer(lambda _, document: "".join(map(sentence_table, document.sentences))),
    ROWS: Writer(lambda passage, document: json_line(_table_rows(passage, document))),
}
