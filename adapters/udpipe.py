"""UDPipe 1, with a model file of the user's choice."""

from importlib.metadata import version
from pathlib import Path

from ensemble.adapters.conllu_members import ConlluMember, Rows, trees_of
from ensemble.adapters.programs import file_version
from ensemble.adapters.protocol import MemberError, Sentences, Tree


class UDPipe(ConlluMember):
    name = "udpipe"

    def __init__(self, path: str = "") -> None:
        try:
            from ufal import udpipe
        except ImportError:
            raise MemberError(
                "udpipe: not installed. Run: pip install ufal.udpipe, and name a Russian model "
                "file, as in udpipe:russian.udpipe"
            ) from None
        self._udpipe = udpipe
        self._model = udpipe.Model.load(path) if path else None
        if not self._model:
            problem = f"cannot load {path}" if path else "needs a model"
            raise MemberError(f"udpipe: {problem}. Name a model file, as in udpipe:russian.udpipe")
        self.version = f"{version('ufal.udpipe')}, {file_version(Path(path))}"

    def rows(self, sentences: Sentences, *, parse: bool = False) -> list[Rows]:
        pipeline, error = self._udpipe.Pipeline, self._udpipe.ProcessingError()
        parser = pipeline.DEFAULT if parse else pipeline.NONE
        steps = pipeline(self._model, "conllu", pipeline.DEFAULT, parser, "conllu")
        output = steps.process(self.request(sentences), error)
        if error.occurred():
            raise MemberError(f"{self.name}: {error.message}")
        return self.reply(output, sentences)

    def parse(self, sentences: Sentences) -> list[Tree] | None:
        try:
            return trees_of(self.rows(sentences, parse=True))
        except MemberError as error:
            if "No parser" in str(error):
                return None
            raise
