"""A model folder: data files beside a manifest that lists and checks them."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.errors import ModelError
from ensemble.formats.files import atomically, check_holds_only
from ensemble.selector.form_table import FormTable
from ensemble.selector.lexicon import Lexicon
from ensemble.selector.senses import Senses

FORMAT = 3
MODELS = Path(__file__).parent / "models"
SHIPPED = MODELS / "tagging"
MANIFEST = "manifest.json"
LEXICON = "lexicon.json.gz"
SENSES = "senses.npz"
FORM_TABLE = "forms.npz"
SENTENCES = "sentences.npy"
TUNED_PARSER = "tuned-parser"  # a network for trees alone, which `ensemble train-parser` adds


@dataclass(frozen=True, kw_only=True)
class Preset:
    members: list[str]
    margin: float
    consult_below: float
    features: list[str]
    calibration: list[float]
    guess_margin: float = 2.5  # format 1 had no other


@dataclass(frozen=True)
class MemberRecord:
    spec: str  # what `--members` said
    version: str


@dataclass(frozen=True)
class Manifest:
    licence: str
    corpora: list[str]
    members: dict[str, MemberRecord]
    presets: dict[str, Preset]
    kind: str = "tagging"  # or "coref"
    settings: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # path → SHA-256
    format: int = FORMAT


def selector_file(preset: str) -> str:
    return f"selectors/{preset}.onnx"


def member_folder(name: str) -> str:
    return f"members/{name}/"


class Model:
    def __init__(self, folder: Path, kind: str | None = "tagging") -> None:
        self.folder = folder
        path = folder / MANIFEST
        if not path.is_file():
            raise ModelError(
                f"{folder} is not a model folder: it has no {MANIFEST}. Make one with "
                "`ensemble train`."
            )
        try:
            content = path.read_bytes()
            stored = json.loads(content)
            if stored["format"] > FORMAT:
                raise ModelError(
                    f"{folder} has model format {stored['format']}, and this release reads up to "
                    f"{FORMAT}. Upgrade ru-ensemble."
                )
            stored["members"] = {k: MemberRecord(**v) for k, v in stored["members"].items()}
            stored["presets"] = {k: Preset(**v) for k, v in stored["presets"].items()}
            self.manifest = Manifest(**stored)
        except ModelError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise self.damaged(MANIFEST, repr(error)) from None
        if kind not in (None, self.manifest.kind):
            raise ModelError(
                f"{folder} is a {self.manifest.kind} model, and a {kind} model is needed"
            )
        self.fingerprint = hashlib.sha256(content).hexdigest()

    def damaged(self, name: str, reason: str) -> ModelError:
        remedy = (
            "Reinstall ru-ensemble" if self.folder.parent == MODELS else "Restore it or train again"
        )
        return ModelError(f"{self.folder / name} is damaged: {reason}. {remedy}.")

    def read(self, name: str) -> bytes:
        try:
            content = (self.folder / name).read_bytes()
        except OSError as error:
            raise self.damaged(name, error.strerror or "it cannot be read") from None
        if hashlib.sha256(content).hexdigest() != self.manifest.files.get(name):
            raise self.damaged(name, "its checksum is not the manifest's")
        return content

    def member_files(self, name: str) -> dict[str, bytes]:
        """What a member that we trained keeps in the folder; nothing for an outside tagger."""
        prefix = member_folder(name)
        listed = (path for path in self.manifest.files if path.startswith(prefix))
        return {path.removeprefix(prefix): self.read(path) for path in listed}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.loads(self.read(LEXICON))

    @cached_property
    def senses(self) -> Senses:
        return Senses(self.read(SENSES))

    @cached_property
    def form_table(self) -> FormTable:
        return FormTable(self.read(FORM_TABLE))

    def training_sentences(self) -> NDArray[np.uint64]:
        """Hashes of every sentence that any part of the model learned from."""
        hashes: NDArray[np.uint64] = np.load(io.BytesIO(self.read(SENTENCES)))
        return hashes


def pack_hashes(hashes: NDArray[np.uint64]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.unique(hashes))
    return buffer.getvalue()


def check_replaceable(folder: Path) -> None:
    """Writing a model replaces its folder whole, so the folder must hold nothing else."""
    ours = (
        {MANIFEST, *Model(folder, None).manifest.files} if (folder / MANIFEST).is_file() else set()
    )
    check_holds_only(folder, ours, "a model")


def write_model(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    check_replaceable(folder)
    checksums = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    text = json.dumps(asdict(manifest) | {"files": checksums}, ensure_ascii=False, indent=1)
    with atomically(folder) as scratch:
        for name, content in {**files, MANIFEST: f"{text}\n".encode()}.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
