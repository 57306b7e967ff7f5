"""Run an outside program once per batch, so that no failure outlives its call."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ensemble.adapters.protocol import MemberError
from ensemble.tagsets import Tag, TagError

TIMEOUT_VARIABLE = "ENSEMBLE_TIMEOUT"

_SECONDS = 120
_LONGEST_TOKEN = 200
_UNSENDABLE = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


def find_program(member: str, places: Sequence[str | Path | None], remedy: str) -> Path:
    """The first of `places` that is set must be a program, as a path or on PATH."""
    wanted = next(str(place) for place in places if place)
    found = shutil.which(Path(wanted).expanduser() if "~" in wanted else wanted)
    if not found:
        raise MemberError(f"{member}: {wanted} was not found. {remedy}")
    return Path(found).absolute()


def file_version(*paths: Path) -> str:
    """Stands for a version where a program or its data does not tell one."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256-{digest.hexdigest()[:12]}"


def sendable(word: str) -> str:
    """A token that fits on one line and in one field."""
    return _UNSENDABLE.sub("_", word[:_LONGEST_TOKEN]) or "_"


def run_program(member: str, command: Sequence[str | Path], text: str) -> str:
    seconds = os.environ.get(TIMEOUT_VARIABLE) or _SECONDS + len(text) // 1000
    pipe = subprocess.PIPE
    try:
        limit = float(seconds)
        child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise MemberError(f"{member}: cannot start {command[0]}: {error}") from None
    with child:
        try:
            output, errors = child.communicate(text.encode(), limit)
        except BaseException as error:
            child.kill()
            with suppress(AttributeError, OSError):  # a wrapper script's own children, on POSIX
                os.killpg(child.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise MemberError(
                    f"{member}: no answer in {limit:g} s. To wait longer, set {TIMEOUT_VARIABLE}."
                ) from None
            raise
    if child.returncode:
        last_words = errors.decode(errors="replace").strip()[-300:]
        raise MemberError(f"{member}: ended with status {child.returncode}. {last_words}".strip())
    try:
        return output.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MemberError(f"{member}: its output is not UTF-8") from None


def check_tokens(member: str, sent: Sequence[str], returned: Sequence[str]) -> None:
    if list(sent) != list(returned):
        pairs = zip([*sent, None], [*returned, None])
        ours, theirs = next(pair for pair in pairs if pair[0] != pair[1])
        shown = ["nothing" if token is None else repr(token[:40]) for token in (theirs, ours)]
        raise MemberError(f"{member}: returned {shown[0]} where it was sent {shown[1]}")


def decoded(member: str, decode: Callable[[str], list[Tag]], text: str) -> list[Tag]:
    try:
        return decode(text)
    except TagError as error:
        raise MemberError(f"{member}: {error}. Is it running its Russian model?") from None
