"""FreeLing 4, run as a program. Tested on its recorded tags; never run against the program."""

import os
from itertools import islice

from ensemble.adapters import programs, reconcile
from ensemble.adapters.protocol import MemberError, Readings, Sentences
from ensemble.tagsets import freeling

_REMEDY = (
    "Install FreeLing 4 with its Russian data, and put its `analyze` on PATH or set FREELING_BIN."
)
# The modules that are switched off would merge tokens.
_OPTIONS = """
    --input freeling --inplv splitted --outlv tagged --output freeling
    --noner --nodate --noquant --noloc --nonumb --nortk --nortkcon
""".split()
_WITHOUT_YO = str.maketrans("ёЁ", "еЕ")  # its dictionary lacks most words with ё


class FreeLing:
    name = "freeling"

    def __init__(self, configuration: str = "ru.cfg") -> None:
        program = programs.find_program(
            self.name, [os.environ.get("FREELING_BIN"), "analyze"], _REMEDY
        )
        self._command = [str(program), "-f", configuration, *_OPTIONS]
        self.version = programs.file_version(program)

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        sent = [
            [programs.sendable(word).translate(_WITHOUT_YO) for word in each] for each in sentences
        ]
        text = "".join("\n".join(words) + "\n\n" for words in sent if words)
        output = programs.run_program(self.name, self._command, text) if text else ""
        rows = [line.split() for line in output.split("\n") if line.strip()]
        programs.check_tokens(
            self.name, [w for words in sent for w in words], [row[0] for row in rows]
        )
        remaining = iter(rows)
        return [list(map(self._readings, each, islice(remaining, len(each)))) for each in sentences]

    def _readings(self, word: str, row: list[str]) -> Readings:
        if len(row) < 3:
            raise MemberError(f"{self.name}: gave no lemma and tag for {word!r}")
        if any(map(str.isdigit, word)) or (word.isascii() and word.isalpha()):
            return []  # it guesses these, and badly
        tags = programs.decoded(self.name, freeling.decode, row[2])
        return reconcile.readings(word, row[1], tags, pairs_aspects=True)
