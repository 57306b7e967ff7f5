"""From files to a file: read, tag and render in batches, in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from ensemble.api import Ensemble
from ensemble.document import Document
from ensemble.formats import outputs
from ensemble.formats.files import check_not_input
from ensemble.formats.inputs import Passage, read_passages
from ensemble.formats.kinds import ReadOptions
from ensemble.formats.writers import WRITERS
from ensemble.parallel import check_jobs, mapped
from ensemble.tagsets import gicr

Result = TypeVar("Result")
OnTokens = Callable[[int], object]


@dataclass(frozen=True)
class Pipeline:
    ensemble: Ensemble
    reading: ReadOptions
    parse: bool = False
    profile: str = "ud"

    def each(
        self,
        function: Callable[[Passage, Document], Result],
        paths: Sequence[Path],
        jobs: int = 1,
        on_tokens: OnTokens = lambda _: None,
    ) -> Iterator[list[tuple[Passage, Result]]]:
        """Apply `function` to every tagged passage, in the worker that tagged it."""
        check_jobs(jobs)
        sent: deque[list[Passage]] = deque()

        def batches() -> Iterator[list[Passage]]:
            for batch in read_passages(paths, self.reading):
                sent.append(batch)
                yield batch

        for results in mapped(partial(self._apply, function), batches(), jobs):
            batch = sent.popleft()
            on_tokens(sum(len(passage.split.words) for passage in batch))
            yield list(zip(batch, results, strict=True))

    def _apply(
        self, function: Callable[[Passage, Document], Result], batch: list[Passage]
    ) -> list[Result]:
        documents = self.ensemble.tag_splits([each.split for each in batch], parse=self.parse)
        if self.profile == "gicr":
            for token in (token for document in documents for token in document):
                token.lemma, token.tag = gicr.convert(token.analysis)
        return list(map(function, batch, documents))

    def write(
        self,
        paths: Sequence[Path],
        writer: str,
        output: Path | None,
        jobs: int = 1,
        on_tokens: OnTokens = lambda _: None,
    ) -> None:
        check_not_input(output, paths)
        batches = self.each(partial(_render, writer), paths, jobs, on_tokens)
        outputs.write(batches, writer, output, paths[0], self.reading.column)


def _render(writer: str, passage: Passage, document: Document) -> str:
    return WRITERS[writer].render(passage, document)
