"""A batch's outcome. Who proposed what is worked out only for the tokens that are asked about."""

import numpy as np

from ensemble.document import Option
from ensemble.members.vocabulary import load_vocabulary
from ensemble.selector.evidence import DICTIONARY, Evidence
from ensemble.selector.proposals import BORROWED, EDIT, HEADWORD, LEXICON
from ensemble.selector.rows import FACT
from ensemble.selector.selector import Verdict
from ensemble.tagsets import Analysis, Tag, ud

_ORIGINS = {LEXICON: "lexicon", HEADWORD: "lexicon", EDIT: "edits"}


def spell(lemma: str, keep_yo: bool) -> str:
    return lemma if keep_yo else lemma.replace("ё", "е").replace("Ё", "Е")


class Ballot:
    def __init__(self, evidence: Evidence, verdict: Verdict, keep_yo: bool) -> None:
        self._keep_yo = keep_yo
        candidates = evidence.candidates
        self._texts, self._word_of = evidence.batch.texts, evidence.batch.word_of
        self._tokens = candidates.tokens.astype(np.int32)
        self._items = candidates.items.astype(np.int32)
        self._lemmas, self._tags = candidates.lemmas, candidates.tags
        self._origins = candidates.table["facts"][:, FACT["origin"]].copy()
        self._priors, self._shares, self._winners = evidence.priors, verdict.shares, verdict.winners
        self._choices = evidence.choices
        self._voted = {name: votes[:, 0] > 0 for name, votes in evidence.votes.items()}

    def __getitem__(self, token: int, /) -> list[Option]:
        """The winner, then the analyses that lost, the strongest first."""
        word = load_vocabulary().word(self._texts[self._word_of[token]])
        start, stop = self._tokens.searchsorted([token, token + 1]).tolist()
        winner = self._winners[token]
        ranked = sorted(
            range(start, stop), key=lambda c: (c != winner, -self._shares[c], -self._priors[c])
        )
        found: dict[tuple[str, Tag], Option] = {}
        for candidate in ranked:
            item = self._items[candidate]
            lemma, tag, origin = self._lemmas[item], self._tags[item], self._origins[item]
            sources = [name for name, voted in self._voted.items() if voted[candidate]]
            sources += [
                name
                for name, choices in self._choices.items()
                if origin == BORROWED
                or ud.core(self._tags[self._items[choices[token]]]) == ud.core(tag)
            ]
            if origin < LEXICON:
                sources.append(DICTIONARY if word.shape.is_russian else "shape")
            elif origin in _ORIGINS:
                sources.append(_ORIGINS[origin])
            analysis = Analysis(spell(word.recase(lemma, tag), self._keep_yo), tag)
            key = analysis.lemma, Tag(tag.upos, tag.feats)
            earlier = found.get(key, Option(analysis, 0.0, ()))
            share = earlier.share + float(self._shares[candidate])
            names = tuple(sorted({*earlier.sources, *sources}))
            found[key] = Option(earlier.analysis, share, names)
        return list(found.values())
