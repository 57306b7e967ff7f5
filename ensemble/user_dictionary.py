"""A user's dictionary: a TSV of form, lemma and optional tag, which wins over the members."""

import csv
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ensemble.document import Option
from ensemble.errors import InputError
from ensemble.formats.files import read_lines
from ensemble.tagsets import Analysis, Tag, fold, mystem, ud
from ensemble.text.spelling import clean

SOURCE = "dictionary"


class _Rule(NamedTuple):
    lemma: str
    tag: Tag | None
    only: str  # a form written with capitals applies to that spelling alone


class UserDictionary:
    def __init__(self, path: Path) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        lines = list(read_lines(path))
        self.fingerprint = hashlib.sha256("".join(lines).encode()).hexdigest()
        for number, line in enumerate(lines, 1):
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter="\t"), [])]
            is_comment = not any(cells) or cells[0] == "#" or cells[0].startswith("# ")
            if not is_comment and [cell.lower() for cell in cells[:2]] != ["form", "lemma"]:
                self._add(cells, f"{path}, line {number}")

    def _add(self, cells: list[str], place: str) -> None:
        if len(cells) < 2 or not all(cells[:2]):
            raise InputError(
                f"{place}: expected a form, a tab, a lemma, and perhaps a tab and a tag"
            )
        form, lemma = clean(cells[0]), cells[1]
        if len(form.split()) > 1:
            raise InputError(f"{place}: {form!r} is several words; give each its own line")
        try:
            tags = _tags(" ".join(cells[2:]).strip())
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        only = "" if form == form.lower() else fold(form)
        self._rules.setdefault(fold(form), []).extend(_Rule(lemma, tag, only) for tag in tags)

    def covers(self, text: str) -> bool:
        return bool(self._applicable(text))

    def _applicable(self, text: str) -> list[_Rule]:
        rules = self._rules.get(fold(text), [])
        for_capitals = [] if text == text.lower() else [rule for rule in rules if rule.only]
        return for_capitals or [rule for rule in rules if not rule.only]

    def overrule(self, text: str, options: Sequence[Option]) -> list[Option]:
        """Put the user's analyses first. Context orders them, and fills in what they omit."""
        ranked = []
        for lemma, tag, _ in self._applicable(text):
            distances = [_distance(lemma, tag, option.analysis) for option in options]
            nearest = distances.index(min(distances))
            found = options[nearest].analysis.tag
            if tag:
                same_class = ud.core(found)[0] == ud.core(tag)[0]
                found = found.but(tag.upos, **tag.feats) if same_class else tag
            ranked.append(((distances[nearest][0], nearest), Analysis(lemma, found)))
        ours = list(dict.fromkeys(analysis for _, analysis in sorted(ranked, key=lambda r: r[0])))
        won = [Option(each, float(not rank), (SOURCE,)) for rank, each in enumerate(ours)]
        return won + [each._replace(share=0.0) for each in options if each.analysis not in ours]


def _tags(text: str) -> Sequence[Tag | None]:
    if not text:
        return [None]
    text = text.upper() if text.upper() in ud.UPOS else text
    is_mystem = "," in text or (" " not in text and text.partition("=")[0] not in ud.UPOS)
    try:
        return mystem.decode(text) if is_mystem else ud.decode(text)
    except ValueError as error:
        raise ValueError(f"{error}. Write a tag as NOUN, NOUN Case=Gen or S,жен=род,ед") from None


def _distance(lemma: str, tag: Tag | None, analysis: Analysis) -> tuple[int, bool]:
    clashes = 0
    if tag:
        clashes = 10 * (ud.core(tag)[0] != ud.core(analysis.tag)[0])
        clashes += sum(
            analysis.feats.get(name, value) != value for name, value in tag.feats.items()
        )
    return clashes, fold(lemma) != fold(analysis.lemma)
