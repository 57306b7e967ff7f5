"""`make data`: fetch the public corpora, or copy them from a folder that has them."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pooch
import requests
import typer

from ensemble.errors import InputError
from ensemble.formats.conllu import read_conllu
from ensemble.formats.files import atomically
from experiments.running import run
from experiments.sources import SOURCES, Source


def fetch(source: Source, data: Path, host: str | None = None) -> None:
    target, url = data / source.target, f"{host or source.host}/{source.address}"
    if target.exists():
        _verify(source, target)
        return
    with tempfile.TemporaryDirectory() as scratch, atomically(target) as result:
        try:
            download = pooch.HTTPDownloader(timeout=60)
            downloaded = Path(scratch, Path(source.address).name)
            download(url, str(downloaded), None)
            if source.members:
                _unpack(source, downloaded, result)
            else:
                shutil.move(downloaded, result)
        except (requests.RequestException, tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
            raise InputError(f"{source.target}: {url} is broken or missing: {error}") from None
        _verify(source, result)


def _unpack(source: Source, archive: Path, result: Path) -> None:
    folder = archive.with_name("unpacked")
    folder.mkdir()
    if archive.suffix == ".rar":
        if not shutil.which("bsdtar"):
            raise InputError(f"{source.target} comes in a RAR: install bsdtar (libarchive-tools)")
        if subprocess.run(["bsdtar", "-xf", archive, "-C", folder], check=False).returncode:
            raise EOFError("bsdtar cannot unpack it")
    elif archive.suffix == ".zip":
        shutil.unpack_archive(archive, folder)
    else:
        with tarfile.open(archive) as opened:
            opened.extractall(folder, filter="data")
    found = sorted(folder.rglob(source.members))
    if not found:
        raise EOFError(f"it has no {source.members}")
    if result.suffix == ".txt":
        with result.open("w", encoding="utf-8") as joined:
            for path in found:
                with suppress(UnicodeError):  # any sample of raw text will do
                    joined.write(path.read_text(encoding="utf-8-sig") + "\n")
    else:
        shutil.move(found[0] if result.suffix else folder, result)


def _verify(source: Source, path: Path) -> None:
    proof = next(path.rglob(source.proof), None) if source.proof else path
    if source.sha256 and (proof is None or pooch.file_hash(str(proof)) != source.sha256):
        raise InputError(f"{source.target} has the wrong checksum. Delete any copy and try again.")
    try:
        if not source.sha256 and path.suffix == ".conllu" and not sum(1 for _ in read_conllu(path)):
            raise InputError("it is empty")
    except InputError as error:
        raise InputError(f"{source.target} is broken: {error}") from None


def copy_folder(folder: Path, data: Path, sources: Sequence[Source]) -> None:
    """Check each file that a source or the folder's own SHA256SUMS has a checksum for."""
    if not (folder / "ud").is_dir():
        raise InputError(f"{folder} is not a data folder: it has no ud/")
    checksums = {source.target: source.sha256 for source in sources if not source.proof}
    if (folder / "SHA256SUMS").exists():
        lines = (folder / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
        listed = {
            name.lstrip("*").removeprefix("./"): sha
            for sha, name in (line.split(None, 1) for line in lines)
        }
        checksums = listed | {name: sha for name, sha in checksums.items() if sha}
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        name = path.relative_to(folder).as_posix()
        _verify(Source(name, "", checksums.get(name, "")), path)
        with atomically(data / name) as scratch:
            shutil.copyfile(path, scratch)


def main(
    data: Path, source: str = typer.Option("", help="A local folder, or a mirror's URL.")
) -> None:
    if source and not source.startswith(("http://", "https://")):
        copy_folder(Path(source), data, SOURCES)
        return
    for each in SOURCES:
        print(each.target, file=sys.stderr)
        fetch(each, data, source.rstrip("/"))


if __name__ == "__main__":
    run(main)
