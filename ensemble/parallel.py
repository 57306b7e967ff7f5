"""Group work into batches and run them in order, here or in worker processes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ensemble.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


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

    # joblib.Parallel would run ahead of the caller without bound; its executor does not.
    workers = effective_n_jobs(jobs)
    executor = get_reusable_executor(workers, timeout=60)
    submitted = (executor.submit(function, item) for item in chain(first, items))
    running = list(islice(submitted, 2 * workers))
    try:
        while running:
            result = running.pop(0).result()
            running += islice(submitted, 1)
            yield result
    finally:
        for future in running:
            future.cancel()
