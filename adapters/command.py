"""Any command that reads CoNLL-U on standard input and writes it on standard output."""

import os
import shlex
from pathlib import Path

from ensemble.adapters.conllu_members import ConlluMember, Rows
from ensemble.adapters.programs import file_version, find_program, run_program
from ensemble.adapters.protocol import MemberError, Sentences


class Command(ConlluMember):
    name = "command"

    def __init__(self, command: str = "") -> None:
        try:
            program, *arguments = shlex.split(command, posix=os.name == "posix")
        except ValueError:
            raise MemberError("command: give one, as in 'mine=command:python tag.py'") from None
        path = find_program(self.name, [program], "Check the command.")
        self._command = [str(path), *arguments]
        scripts = [Path(each) for each in arguments if os.path.isfile(each)]  # noqa: PTH113
        self.version = f"{command} {file_version(path, *scripts)}"

    def rows(self, sentences: Sentences) -> list[Rows]:
        return self.reply(run_program(self.name, self._command, self.request(sentences)), sentences)
