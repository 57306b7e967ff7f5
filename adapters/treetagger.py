"""TreeTagger, run as a program. Tested on its recorded tags; never run against the program."""

import os
from pathlib import Path

from ensemble.adapters import programs, reconcile
from ensemble.adapters.protocol import MemberError, Readings, Sentences
from ensemble.tagsets import multext

_REMEDY = (
    "Get TreeTagger and its Russian parameter file from its author's site, under its own licence, "
    "and set TREETAGGER_HOME to the folder that has bin/tree-tagger and lib/russian.par."
)
# Its trigrams would otherwise reach from one sentence into the next.
_SEPARATOR = [".", "."]


class TreeTagger:
    name = "treetagger"

    def __init__(self, parameters: str | None = None) -> None:
        home = os.environ.get("TREETAGGER_HOME")
        places = [home and Path(home, "bin", "tree-tagger"), "tree-tagger"]
        program = programs.find_program(self.name, places, _REMEDY)
        library = program.resolve().parent.parent / "lib"
        usual = [library / "russian.par", library / "russian-utf8.par"]
        files = [Path(parameters).absolute()] if parameters else usual
        found = next((file for file in files if file.is_file()), None)
        if not found:
            raise MemberError(f"{self.name}: {files[0]} was not found. {_REMEDY}")
        self._command = [str(program), "-token", "-lemma", "-sgml", "-quiet", str(found)]
        self.version = programs.file_version(found)

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        sent: list[str] = []
        starts = []
        for sentence in sentences:
            starts.append(len(sent) + len(_SEPARATOR))
            # With -sgml, a line like <b> would pass through untagged.
            sent += _SEPARATOR + [programs.sendable(word).replace("<", "‹") for word in sentence]
        sent += _SEPARATOR
        output = programs.run_program(self.name, self._command, "\n".join(sent) + "\n")
        rows = [line.rstrip("\r").split("\t") for line in output.split("\n") if line.strip()]
        programs.check_tokens(self.name, sent, [row[0] for row in rows])
        return [
            [
                self._readings(word, row)
                for word, row in zip(sentence, rows[start : start + len(sentence)])
            ]
            for sentence, start in zip(sentences, starts, strict=True)
        ]

    def _readings(self, word: str, row: list[str]) -> Readings:
        if len(row) < 3:
            raise MemberError(f"{self.name}: gave no tag and lemma for {word!r}")
        tags = programs.decoded(self.name, multext.decode, row[1])
        if row[1] == "-" and any(map(str.isalnum, word)):  # initials and Latin words
            return []
        lemmas = {"<unknown>": [""], "@card@": [word]}.get(row[2]) or row[2].split("|")
        found = [reading for lemma in lemmas for reading in reconcile.readings(word, lemma, tags)]
        return [reading._replace(score=1 / len(found)) for reading in dict.fromkeys(found)]
