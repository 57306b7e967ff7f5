"""Tag a folder of shards, resumably, on this machine or on a Dask cluster."""

import glob
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, as_completed
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ensemble import __version__
from ensemble.adapters import MemberError
from ensemble.errors import InputError
from ensemble.formats.files import atomically, list_files, suffix_of
from ensemble.formats.kinds import OutputKind
from ensemble.parallel import check_jobs
from ensemble.pipeline import Pipeline

RECORDS = ".ensemble"

_SUFFIXES = {OutputKind.VERTICAL: ".vert", OutputKind.TABLE: ".txt"}
_ATTEMPTS = 3


class Shard(NamedTuple):
    source: Path
    output: Path
    receipt: Path  # written after the output, with the checksum of the source


class Outcome(NamedTuple):
    shard: Shard
    tokens: int = 0
    error: str = ""


def plan(
    pipeline: Pipeline, source: Path, target: Path, kind: OutputKind
) -> tuple[list[Shard], int]:
    """The shards left to tag, and how many an earlier run finished."""
    source, target = source.resolve(), target.resolve()
    if not source.is_dir():
        raise InputError(f"{source} is not a folder; for one file, use `ensemble tag`")
    if target.is_relative_to(source) or source.is_relative_to(target):
        raise InputError(f"{target} and {source} must not hold one another; choose another OUT")
    shards = []
    for path in list_files([source]):
        name = path.relative_to(source).as_posix()
        suffix = _SUFFIXES.get(kind, f".{kind}")
        if kind == OutputKind.LEMMAS:
            suffix = f".lemmas{suffix_of(path).replace('.conllu', '.txt')}"
        shards.append(Shard(path, target / (name + suffix), target / RECORDS / "done" / name))
    _claim(target, _settings(pipeline, kind))
    receipts = {path for path in (target / RECORDS / "done").rglob("[!.]*") if path.is_file()}
    for shard in shards:
        for scratch in shard.output.parent.glob(f".{glob.escape(shard.output.name)}.*"):
            shutil.rmtree(scratch)  # left by a run that was killed
    changed = [s.source for s in shards if s.receipt in receipts and _is_changed(s)]
    gone = [path for path in receipts - {s.receipt for s in shards} if path.parent.name[0] != "."]
    if changed or gone:
        name = str(changed[0]) if changed else gone[0].name
        raise InputError(
            f"{name} has {'changed' if changed else 'gone'} since it was tagged into {target}. "
            "Restore it, or choose a new OUT."
        )
    left = [shard for shard in shards if not (shard.receipt.exists() and shard.output.exists())]
    return left, len(shards) - len(left)


def _settings(pipeline: Pipeline, kind: OutputKind) -> dict[str, Any]:
    ensemble = pipeline.ensemble
    return {
        "release": __version__,
        "model": ensemble.model.fingerprint,
        "preset": ensemble.preset,
        "members": {member.name: member.version for member in ensemble.members},
        "dictionary": ensemble.dictionary and ensemble.dictionary.fingerprint,
        "yo": ensemble.yo,
        "parse": pipeline.parse,
        "profile": pipeline.profile,
        "reading": list(pipeline.reading),
        "format": kind,
    }


def _claim(target: Path, settings: dict[str, Any]) -> None:
    record = target / RECORDS / "settings.json"
    if record.exists():
        earlier = json.loads(record.read_bytes())
        if differing := [name for name in settings if earlier.get(name) != settings[name]]:
            raise InputError(
                f"{target} holds output made with another {', '.join(differing)}. "
                "Use the same settings, or choose a new OUT."
            )
    elif target.exists() and (target.is_file() or any(target.glob("[!.]*"))):
        raise InputError(f"{target} is in use; choose a new or empty folder")
    else:
        with atomically(record) as scratch:
            scratch.write_text(json.dumps(settings, indent=1), encoding="utf-8")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_changed(shard: Shard) -> bool:
    return shard.receipt.read_text(encoding="ascii") != _checksum(shard.source)


def tag_shard(pipeline: Pipeline, kind: OutputKind, shard: Shard) -> Outcome:
    """Safe to repeat: the output appears whole or not at all, and is the same each time."""
    sizes: list[int] = []
    try:
        checksum = _checksum(shard.source)
        pipeline.write([shard.source], kind, shard.output, on_tokens=sizes.append)
        with atomically(shard.receipt) as scratch:
            scratch.write_text(checksum, encoding="ascii")
    except (InputError, MemberError, OSError) as error:
        return Outcome(shard, error=str(error))
    return Outcome(shard, sum(sizes))


def run(
    pipeline: Pipeline, kind: OutputKind, shards: list[Shard], jobs: int, scheduler: str | None
) -> Iterator[Outcome]:
    check_jobs(jobs)
    work = partial(tag_shard, pipeline, kind)
    if scheduler:
        return _on_cluster(work, shards, scheduler)
    return map(work, shards) if jobs == 1 or len(shards) < 2 else _in_workers(work, shards, jobs)


def _in_workers(
    work: Callable[[Shard], Outcome], shards: list[Shard], jobs: int
) -> Iterator[Outcome]:
    """A killed worker takes the pool with it, so start another on what is left."""
    from joblib import effective_n_jobs
    from joblib.externals.loky import get_reusable_executor

    left, failures = dict.fromkeys(shards), 0
    while left:
        # After repeated deaths, go one shard at a time to find the one to blame.
        chosen = list(left)[: 1 if failures >= _ATTEMPTS else None]
        try:
            executor = get_reusable_executor(effective_n_jobs(jobs))
            for future in as_completed([executor.submit(work, shard) for shard in chosen]):
                outcome: Outcome = future.result()
                del left[outcome.shard]
                yield outcome
        except BrokenExecutor:
            if failures >= _ATTEMPTS:
                del left[chosen[0]]
                yield Outcome(chosen[0], error=f"{chosen[0].source}: its worker keeps dying")
            failures = (failures + 1) % (_ATTEMPTS + 1)


def _on_cluster(
    work: Callable[[Shard], Outcome], shards: list[Shard], address: str
) -> Iterator[Outcome]:
    """Dask itself gives a dead worker's shard to another."""
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask. Run: pip install "dask[distributed]"') from None
    try:
        client = distributed.Client(address, timeout=20)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        futures = {client.submit(work, shard, pure=False): shard for shard in shards}
        for future in distributed.as_completed(futures):
            try:
                yield future.result()
            except Exception as error:  # whatever went wrong on a worker, the others go on
                yield Outcome(futures[future], error=f"{futures[future].source}: {error}")
