"""Read the columns of MorphoRuEval-2017: number, form, lemma, part of speech, features."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ensemble.errors import InputError
from ensemble.formats.files import name_of, read_lines
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, Feats, Tag


def read_morphorueval(path: Path, encoding: str = "utf-8") -> Iterator[LabelledSentence]:
    """The sentences with their tags as written."""
    lines = enumerate(read_lines(path, encoding), 1)
    for is_blank, group in groupby(lines, key=lambda item: not item[1].strip()):
        if not is_blank:
            numbered = list(group)
            tokens = [_token(line, f"{name_of(path)}, line {n}") for n, line in numbered]
            yield LabelledSentence(
                [word for word, _ in tokens],
                [analysis for _, analysis in tokens],
                place=f"{name_of(path)}, line {numbered[0][0]}",
                genre=path.name.partition(".")[0].removesuffix("_gold"),
                convention="morphorueval",
            )


def _token(line: str, place: str) -> tuple[str, Analysis]:
    try:
        _, word, lemma, pos, feats, *_ = line.strip().split("\t")
        return word, Analysis(lemma, Tag(pos, Feats.parse(feats)))
    except ValueError:
        raise InputError(
            f"{place}: expected a number, form, lemma, part of speech and features, separated "
            f"by tabs; found {line.strip()[:40]!r}"
        ) from None
