"""Each member's vote for every word of a text, and why one analysis won."""

from collections.abc import Iterator

from ensemble.adapters import Readings
from ensemble.api import Ensemble
from ensemble.document import Token
from ensemble.evaluation.neutral import same_analysis
from ensemble.formats.cells import printable
from ensemble.members.vocabulary import cleaned
from ensemble.selector.votes import checked_answer
from ensemble.tagsets import Tag
from ensemble.user_dictionary import SOURCE
from ensemble.views.terminal import aligned

_SHOWN = 4
_FEATURES = ("VerbForm", "Variant", "Mood", "Tense", "Person", "Case", "Gender", "Number")


def explain(ensemble: Ensemble, text: str) -> str:
    document = ensemble.tag(text)
    sentences = [[cleaned(token.text) for token in each] for each in document.sentences]
    votes = {
        member.name: [readings for each in checked_answer(member, sentences) for readings in each]
        for member in ensemble.members
    }
    parts = []
    for index, token in enumerate(document):
        if token.is_word:
            heading = f"{token.text}: {_brief(token.lemma, token.tag)}"
            rows = _rows(token, {name: answers[index] for name, answers in votes.items()})
            parts.append(
                f"{printable(heading)} (confidence {token.confidence:.2f})\n{aligned(rows)}"
            )
    return "\n".join(parts)


def _brief(lemma: str, tag: Tag) -> str:
    values = [tag.feats[name] for name in _FEATURES if name in tag.feats]
    return " ".join([lemma, tag.upos, *values]).strip()


def _rows(token: Token, votes: dict[str, Readings]) -> Iterator[tuple[str, str, str]]:
    for name, readings in votes.items():
        shown = [f"{_brief(lemma, tag)} {score:.2f}" for lemma, tag, score in readings[:_SHOWN]]
        yield "", name, "; ".join(shown) or "abstains"
    scored = [option for option in token.options[:_SHOWN] if option.share >= 0.005]
    yield "", "selector", "; ".join(f"{_brief(*each.analysis)} {each.share:.2f}" for each in scored)
    yield "", "why", _reason(token, votes)


def _reason(token: Token, votes: dict[str, Readings]) -> str:
    winner, *others = token.options
    if SOURCE in winner.sources:
        return "your dictionary says so"
    rivals = [option for option in others if not same_analysis(winner.analysis, option.analysis)]
    if not rivals:
        return "nothing else was proposed"
    backers = f"proposed by {', '.join(winner.sources) or 'a member'}"
    rival = _brief(*rivals[0].analysis)
    if not rivals[0].share:
        return f"{backers}; the context rules out {rival}"
    dissent = [
        name
        for name, readings in votes.items()
        if readings
        and not same_analysis(
            readings[0].analysis._replace(lemma=readings[0].lemma or token.lemma), winner.analysis
        )
    ]
    against = f", against the first choice of {', '.join(dissent)}" if dissent else ""
    odds = winner.share / rivals[0].share
    verdict = f"make it {odds:.1f} times as likely as {rival}{against}"
    return f"{backers}; votes, agreement and corpus counts {verdict}"
