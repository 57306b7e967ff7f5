"""A CoNLL-U file of predictions that some tagger made earlier."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ensemble.adapters.conllu_members import ConlluMember, Rows
from ensemble.adapters.programs import file_version
from ensemble.adapters.protocol import MemberError, Sentences


class StoredPredictions(ConlluMember):
    name = "file"

    def __init__(self, path: str = "", clean: Callable[[str], str] = str) -> None:
        """`clean` is what the caller does to tokens before it sends them."""
        self._clean = clean
        self._path = Path(path)
        try:
            text = self._path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise MemberError(
                f"file: name a UTF-8 file, as in old=file:x.conllu: {error}"
            ) from None
        self._stored = {self._key(row[1] for row in rows): rows for rows in self.blocks(text)}
        self.version = file_version(self._path)

    def rows(self, sentences: Sentences) -> list[Rows]:
        for words in sentences:
            if words and self._key(words) not in self._stored:
                raise MemberError(
                    f"{self.name}: {self._path} has no sentence with the tokens "
                    f"{' '.join(words)[:60]!r}. Store predictions for the same tokens."
                )
        return [self._stored[self._key(words)] if words else [] for words in sentences]

    def _key(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._clean, words))
