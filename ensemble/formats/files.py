"""Open input, plain or compressed, and write output all at once or not at all."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ensemble.errors import InputError

STDIN = Path("-")
BLOCK_BYTES = 1 << 17

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: .conllu for corpus.conllu.xz."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    if path == STDIN:
        yield sys.stdin.buffer  # type: ignore[misc]
        return
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None


def read_blocks(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text as it arrives, so that a pipe is answered before it closes."""
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)  # refuses codecs such as hex
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8 or windows-1251") from None
    decoder = codecs.getincrementaldecoder("utf-8-sig" if codec == "utf-8" else codec)()
    line = 1
    with open_bytes(path) as file:
        while True:
            data = file.read1(BLOCK_BYTES)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                line += data.count(b"\n", 0, getattr(error, "start", 0))
                raise _undecodable(path, line, encoding) from None
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise _undecodable(path, line, encoding, " (it has a NUL byte)")
            if not data:
                return
            line += text.count("\n")
            yield text


def _undecodable(path: Path, line: int, encoding: str, why: str = "") -> InputError:
    return InputError(
        f"{name_of(path)}, line {line}: not {encoding} text{why}. Save it as UTF-8, or name its "
        "encoding: --encoding windows-1251, or --encoding utf-16."
    )


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    return chain.from_iterable(whole_lines(read_blocks(path, encoding)))


def whole_lines(blocks: Iterable[str]) -> Iterator[list[str]]:
    """The lines that each block completes, with their ends, which may be LF, CRLF or CR."""
    pending: list[str] = []
    for block in blocks:
        pending.append(block)
        if "\n" in block or "\r" in block:
            lines = io.StringIO("".join(pending), newline="").readlines()
            pending = [] if lines[-1].endswith("\n") else [lines.pop()]
            yield lines
    yield io.StringIO("".join(pending), newline="").readlines()


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A scratch path for a file or a folder, which replaces `path` only if no error comes."""
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        new = scratch / path.name
        yield new
        if path.is_dir() and new.is_dir():
            path.rename(scratch / f"{path.name}.old")
        elif path.is_file() and new.is_file():
            shutil.copymode(path, new)
        new.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that is compressed if its name says so."""
    if path is None or path == STDIN:
        yield sys.stdout
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    is_device = path.exists() and not path.is_file()  # /dev/null must not be replaced
    opener = _OPENERS.get(path.suffix.lower(), open)
    # Excel reads a CSV as UTF-8 only after a byte-order mark.
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    with (
        nullcontext(path) if is_device else atomically(path) as target,
        opener(target, "wt", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        yield file


def list_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the visible files of folders in the order of their names."""
    files = []
    for path in paths:
        if path.is_dir():
            inside = (each for each in sorted(path.rglob("*")) if each.is_file())
            found = [each for each in inside if not _is_hidden(each.relative_to(path))]
            if not found:
                raise InputError(f"{path} holds no files")
            files += found
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file. Check the path.")
    return files


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "~$")) for part in path.parts)


def check_not_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None or not output.is_file():
        return
    for path in filter(None, inputs):
        with suppress(OSError):  # standard input may be no file at all
            read = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
            if os.path.samestat(read, output.stat()):
                raise InputError(f"{output} is also an input; write to another file")


def check_holds_only(folder: Path, names: set[str], what: str) -> None:
    """Refuse to replace a folder that has anything but these files."""
    found = [folder] if folder.is_file() else (p for p in folder.rglob("*") if not p.is_dir())
    for path in found:
        if path.relative_to(folder).as_posix() not in names and path.name != ".DS_Store":
            raise InputError(
                f"{folder} would be replaced, but {path} is no part of {what}. "
                "Choose a new or empty folder."
            )
