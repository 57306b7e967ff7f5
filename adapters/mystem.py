"""MyStem 3, run as a program. Tested on its recorded output; never run against the program."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from ensemble.adapters import reconcile
from ensemble.adapters.programs import decoded, file_version, find_program, run_program, sendable
from ensemble.adapters.protocol import MemberError, Reading, Readings, Sentences
from ensemble.tagsets import mystem

LICENCE = "https://yandex.ru/legal/mystem/"

_REMEDY = (
    "To download it under Yandex's licence, run: ensemble members --install mystem. "
    "Or set MYSTEM_BIN to the program."
)
_OPTIONS = ("--format", "json", "-gi", "-d", "-c", "--weight")


class MyStem:
    name = "mystem"

    def __init__(self, program: str | None = None) -> None:
        places = [program, os.environ.get("MYSTEM_BIN"), _pymystem3_program(), "mystem"]
        self._program = find_program(self.name, places, _REMEDY)
        self.version = file_version(self._program)

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        sent = [list(map(sendable, sentence)) for sentence in sentences if sentence]
        text = "".join(" ".join(words) + "\n" for words in sent)
        lines = run_program(self.name, [self._program, *_OPTIONS], text).split("\n") if sent else []
        try:
            items = [json.loads(line) for line in lines if line.strip()]
            if len(items) != len(sent):
                raise MemberError(f"{self.name}: answered {len(items)} of {len(sent)} sentences")
            answers = iter([self._align(*pair) for pair in zip(sent, items)])
        except (ValueError, KeyError, TypeError) as error:
            raise MemberError(f"{self.name}: its output is not MyStem's JSON: {error!r}") from None
        return [next(answers) if sentence else [] for sentence in sentences]

    def _align(self, words: list[str], items: list[dict[str, Any]]) -> list[Readings]:
        """Count offsets in letters and digits alone, since MyStem loses some other characters."""
        if _letters("".join(words)) != _letters("".join(item["text"] for item in items)):
            raise MemberError(f"{self.name}: returned other words for {' '.join(words)[:60]!r}")
        analysed, offset = {}, 0
        for item in items:
            size = len(_letters(item["text"]))
            if item.get("analysis"):
                analysed[offset, size] = item["analysis"]
            offset += size
        answers: list[Readings] = []
        offset = 0
        for word in words:
            size = len(_letters(word))
            answers.append(self._readings(word, analysed.get((offset, size), [])))
            offset += size
        return answers

    def _readings(self, word: str, analyses: list[dict[str, str]]) -> Readings:
        """`wt` is ignored: it knows nothing of context. The readings' order is no ranking."""
        found = dict.fromkeys(
            reading.analysis
            for each in analyses
            for tags in [decoded(self.name, mystem.decode, each["gr"])]
            for reading in reconcile.readings(
                word, each["lex"], tags, pairs_aspects="сов" in each["gr"].partition("=")[2]
            )
        )
        return [Reading(*analysis, 1 / len(found)) for analysis in found]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _pymystem3_program() -> str | None:
    """Importing pymystem3 is safe; constructing its Mystem would download."""
    try:
        from pymystem3.constants import MYSTEM_BIN
    except ImportError:
        return shutil.which("mystem", path=Path.home() / ".local" / "bin")
    return str(MYSTEM_BIN) if Path(MYSTEM_BIN).is_file() else None


def install() -> None:
    """Download MyStem from Yandex. Only `ensemble members --install mystem` calls this."""
    try:
        from pymystem3.mystem import install as download
    except ImportError:
        raise MemberError("mystem: its installer is missing. Run: pip install pymystem3") from None
    try:
        download()
    except Exception as error:
        raise MemberError(f"mystem: the download failed: {error}") from None
