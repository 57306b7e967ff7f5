"""Name the kind of a disagreement between gold and a guess."""

from ensemble.evaluation import neutral
from ensemble.members import codes
from ensemble.tagsets import Analysis, fold

TRUE_ERROR = "true error"


def _class(analysis: Analysis) -> str:
    return codes.word_class(analysis.tag).replace("PROPN", "NOUN").replace("AUX", "VERB")


def _is_participle_or_adjective(gold: Analysis, guess: Analysis) -> bool:
    return {_class(gold), _class(guess)} in ({"VERB Part", "ADJ"}, {"VERB Short", "ADJ Short"})


def homonymy(gold: Analysis, guess: Analysis) -> str | None:
    cases = {gold.feats.get("Case"), guess.feats.get("Case")}
    if _is_participle_or_adjective(gold, guess):
        return "participle or adjective"
    if {_class(gold), _class(guess)} == {"NOUN", "ADJ"}:
        return "noun or adjective"
    if cases == {"Nom", "Acc"}:
        return "nominative or accusative"
    if cases == {"Acc", "Gen"}:
        return "accusative or genitive"
    both_verbs = "VerbForm" in gold.feats and "VerbForm" in guess.feats
    if both_verbs and guess.lemma and convention(gold, guess) == TRUE_ERROR:
        return "verbs of the same form"
    return None


def convention(gold: Analysis, guess: Analysis) -> str:
    """For a `full` error: the convention under which the guess would be right, if any."""
    ours, theirs = sorted(map(fold, (gold.lemma, guess.lemma)), key=len)
    classes = {_class(gold), _class(guess)}
    inflection = ("Case", "Gender", "Number")
    if guess.upos == "_" or (not guess.lemma and neutral.same_tag(gold.tag, guess.tag)):
        return "no answer"
    if _is_participle_or_adjective(gold, guess):
        same = all(gold.feats.get(name) == guess.feats.get(name) for name in inflection)
        return "participle as adjective" if same else TRUE_ERROR
    if classes == {"ADJ Cmp", "ADV Cmp"} or classes == {"ADJ Short", "ADV"}:
        return "predicative or comparative as adverb"
    if not neutral.same_tag(gold.tag, guess.tag):
        return TRUE_ERROR
    if theirs in (ours + "ся", ours + "сь"):
        return "lemma with or without -ся"
    if ours.replace("ь", "и") == theirs.replace("ь", "и"):
        return "spelling variant of the lemma"
    if "Sup" in (gold.feats.get("Degree"), guess.feats.get("Degree")):
        return "lemma of a superlative"
    plural = gold.upos == "NOUN" and gold.feats.get("Number") == "Plur"
    if plural and theirs[:-1] == ours and theirs.endswith(("ы", "и")):
        return "lemma in the plural"
    return TRUE_ERROR
