"""What the members that speak CoNLL-U have in common."""

from abc import ABC, abstractmethod

from ensemble.adapters import reconcile
from ensemble.adapters.programs import check_tokens, sendable
from ensemble.adapters.protocol import MemberError, Readings, Sentences, Tree
from ensemble.tagsets import Feats, Tag, TagError

Rows = list[list[str]]


def trees_of(parsed: list[Rows]) -> list[Tree] | None:
    if not all(row[6].isdigit() for rows in parsed for row in rows):
        return None
    return [Tree([int(row[6]) for row in rows], [row[7] for row in rows]) for rows in parsed]


class ConlluMember(ABC):
    """A subclass gives each sentence's token rows."""

    name: str

    @abstractmethod
    def rows(self, sentences: Sentences) -> list[Rows]: ...

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        pairs = zip(sentences, self.rows(sentences), strict=True)
        return [list(map(self._readings, words, rows)) for words, rows in pairs]

    def parse(self, sentences: Sentences) -> list[Tree] | None:
        return trees_of(self.rows(sentences))

    def _readings(self, word: str, row: list[str]) -> Readings:
        if row[3] == "_":
            return []
        try:
            tag = Tag(row[3], Feats.parse(row[5]))
        except TagError as error:
            raise MemberError(f"{self.name}: {error}") from None
        return reconcile.readings(word, "" if row[2] == "_" else row[2], [tag])

    def request(self, sentences: Sentences) -> str:
        blocks = (
            "".join(f"{n}\t{sendable(word)}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1))
            for words in sentences
            if words
        )
        return "".join(block + "\n" for block in blocks)

    def reply(self, text: str, sentences: Sentences) -> list[Rows]:
        """The rows of a reply to `request`, which must have the same sentences and tokens."""
        blocks = self.blocks(text)
        sent = [token for words in sentences if words for token in (*map(sendable, words), "\n")]
        check_tokens(self.name, sent, [row[1] for rows in blocks for row in (*rows, "\n\n")])
        remaining = iter(blocks)
        return [next(remaining) if words else [] for words in sentences]

    def blocks(self, text: str) -> list[Rows]:
        blocks: list[Rows] = [[]]
        for number, line in enumerate(text.split("\n"), 1):
            row = line.rstrip().split("\t")
            if not line.strip():
                blocks.append([])
            elif not line.startswith("#") and len(row) != 10:
                raise MemberError(f"{self.name}: line {number} is not CoNLL-U: {line[:60]!r}")
            elif row[0].isdigit():
                blocks[-1].append(row)
        return [rows for rows in blocks if rows]
