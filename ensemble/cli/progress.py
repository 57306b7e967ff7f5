"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self


class TokenCounter:
    """Call it with each batch's size. A terminal gets one changing line; a log, a few."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._tokens = 0
        self._is_terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._due = float("inf") if quiet else self._started + 3
        self._shown = False

    def __call__(self, tokens: int, note: str = "") -> None:
        self._tokens += tokens
        if time.monotonic() >= self._due:
            self._show(note)

    def _show(self, note: str) -> None:
        now = time.monotonic()
        line = (
            f"{note}{self._tokens:,} tokens, {self._tokens / (now - self._started):,.0f} a second"
        )
        print(line, end="\r" if self._is_terminal else "\n", file=sys.stderr, flush=True)
        self._due, self._shown = now + (0.5 if self._is_terminal else 30), True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown and self._is_terminal:
            print(file=sys.stderr)


@contextmanager
def step_bar() -> Iterator[Callable[[str, float], object]]:
    """Call what it gives with a step's name and the share of all the work that is done."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task("starting", total=1)
        yield lambda name, done: progress.update(bar, description=name, completed=done)
