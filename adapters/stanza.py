"""Stanza, on the caller's tokens. Tested against a stand-in; never run with Stanza's models."""

from ensemble.adapters import reconcile
from ensemble.adapters.programs import check_tokens
from ensemble.adapters.protocol import MemberError, Readings, Sentences
from ensemble.tagsets import Feats, Tag

_REMEDY = "Run: pip install stanza && python -c \"import stanza; stanza.download('ru')\""


class Stanza:
    name = "stanza"

    def __init__(self, package: str = "default") -> None:
        try:
            import stanza

            self._nlp = stanza.Pipeline(
                "ru",
                package=package,
                processors="tokenize,pos,lemma",
                tokenize_pretokenized=True,
                download_method=None,
                use_gpu=False,
                verbose=False,
            )
        except Exception as error:  # Stanza has many errors for a missing model
            raise MemberError(f"{self.name}: not installed. {_REMEDY}") from error
        self.version = f"{stanza.__version__}, {package}"

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        sent = [list(words) for words in sentences if words]
        words = [
            word for each in (self._nlp(sent).sentences if sent else []) for word in each.words
        ]
        check_tokens(self.name, [word for each in sent for word in each], [w.text for w in words])
        answers = (
            reconcile.readings(w.text, w.lemma or "", [Tag(w.upos, Feats.parse(w.feats or "_"))])
            for w in words
        )
        return [[next(answers) for _ in sentence] for sentence in sentences]
