"""Group work into batches and run them in order, here or in worker processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from ensemble.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED_PER_HELPER = 3
_DONE_WHILE_STARTING = 12


def batched(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item) + 1
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def check_jobs(jobs: int) -> None:
    if isinstance(jobs, bool) or not isinstance(jobs, int) or not (jobs >= 1 or jobs == -1):
        raise InputError(f"jobs must be a number of processes, or -1 for every core; got {jobs!r}")


def mapped(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """A lazy `map`. It reads only a little ahead, so memory stays flat however slow the caller."""
    items = iter(items)
    first = list(islice(items, 2)) if jobs != 1 else []
    if len(first) < 2:  # workers take longer to start than one batch takes
        yield from map(function, chain(first, items))
        return
    from joblib import effective_n_jobs
    from joblib.externals.loky import get_reusable_executor

    # This process has its models loaded, so it is one of the jobs, and works while others start.
    # joblib.Parallel would run ahead of the caller without bound; its executor does not.
    helpers = effective_n_jobs(jobs) - 1
    pending: deque[Future[Result]] = deque()
    executor = get_reusable_executor(max(helpers, 1), timeout=60)
    try:
        for item in chain(first, items):
            if sum(not future.done() for future in pending) < _QUEUED_PER_HELPER * helpers:
                pending.append(executor.submit(function, item))
            else:
                pending.append(Future())
                pending[-1].set_result(function(item))
            ahead = _DONE_WHILE_STARTING + _QUEUED_PER_HELPER * helpers
            while pending and (pending[0].done() or len(pending) > ahead):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
