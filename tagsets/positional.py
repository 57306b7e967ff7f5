"""Tagsets that spell a tag as a category letter and then one letter per position."""

from collections.abc import Mapping, Sequence

from ensemble.tagsets.analysis import Tag
from ensemble.tagsets.errors import TagError
from ensemble.tagsets.grammemes import Grammemes

Position = Mapping[str, str]


def values(feature: str, letters: str) -> dict[str, str]:
    """values("Number", "s:Sing p:Plur"); a letter with no value is dropped."""
    pairs = (pair.partition(":") for pair in letters.split())
    return {letter: f"{feature}={value}" if value else "" for letter, _, value in pairs}


def dropped(letters: str) -> dict[str, str]:
    return dict.fromkeys(letters, "")


class Positional:
    def __init__(
        self, name: str, blank: str, categories: Mapping[str, tuple[str, Sequence[Position]]]
    ) -> None:
        self._blank = blank
        self._positions = {category: places for category, (_, places) in categories.items()}
        meanings = {category: meaning for category, (meaning, _) in categories.items()}
        for category, places in self._positions.items():
            for place, letters in enumerate(places, 1):
                meanings |= {f"{category}{place}{key}": value for key, value in letters.items()}
        self.table = Grammemes(name, meanings)

    def decode(self, text: str) -> list[Tag]:
        letters = enumerate(text[1:], 1)
        names = [f"{text[0]}{place}{letter}" for place, letter in letters if letter != self._blank]
        try:
            return self.table.decode([text[:1], *names])
        except TagError as error:
            raise TagError(f"{text!r}: {error} (category, position, letter)") from None

    def encode(self, category: str, tag: Tag, fixed: Mapping[int, str] | None = None) -> str:
        """At each position, the first letter that the tag bears out, unless `fixed` has one."""
        spelled = [category]
        for place, letters in enumerate(self._positions[category], 1):
            names = [
                f"{category}{place}{key}" for key, value in letters.items() if not _is_bare(value)
            ]
            found = self.table.spell(tag, " ".join(names))
            spelled.append((fixed or {}).get(place) or (found[0][-1] if found else self._blank))
        return "".join(spelled)


def _is_bare(meaning: str) -> bool:
    return not meaning or meaning.isupper()
