"""Which pairs of mentions are considered, and their features."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.coreference.attributes import DESCRIPTIVE, Attributes, Kind
from ensemble.members.batch import Indices
from ensemble.selector.candidates import Groups
from ensemble.selector.context import Columns

_NEAREST = 18
_NEAREST_ALIKE = 4
_NEAREST_ANIMATE = 8
_FOLLOWING = 4
_WITHHELD = -1


class Pairs(NamedTuple):
    """In the order of anaphors, and for each from the nearest antecedent outwards."""

    anaphors: Indices
    antecedents: Indices

    def subset(self, chosen: Indices | slice) -> "Pairs":
        return Pairs(self.anaphors[chosen], self.antecedents[chosen])


def candidate_pairs(mentions: Attributes) -> Pairs:
    """A bounded number for each mention, which keeps the time linear in the text's length."""
    count = len(mentions.spans)
    order, kind = np.arange(count), mentions["kind"]
    is_full = kind <= Kind.OTHER
    found = []

    def latest(wanted: NDArray[Any], offered: NDArray[Any], limit: int) -> None:
        """Pair each mention with the last few that offer the key it wants; 0 is no key."""
        keys = np.sort(offered * count + order)
        places = keys.searchsorted(wanted * count + order)[:, None] - np.arange(1, limit + 1)
        others = keys[places.clip(0)]
        matches = (places >= 0) & (others // count == wanted[:, None]) & (wanted > 0)[:, None]
        found.append(matches.nonzero()[0] * count + others[matches] % count)

    everyone = np.ones(count, np.intp)
    latest(everyone, everyone, _NEAREST)
    lemma = mentions["lemma"] * is_full
    for wanted, offered in (
        (lemma, lemma),
        (mentions["phrase"], mentions["phrase"]),
        (mentions["last_name"], mentions["last_name"]),
        (mentions["first_name"], mentions["first_name"]),
        (lemma, mentions["acronym"]),
        (mentions["acronym"], lemma),
        (kind * (kind >= Kind.I), kind),
    ):
        latest(wanted, offered, _NEAREST_ALIKE)
    animate = (mentions["animacy"] == 1) & is_full
    latest(
        1 * (animate | np.isin(kind, (Kind.THIRD, Kind.I, Kind.YOU))), 1 * animate, _NEAREST_ANIMATE
    )
    latest(1 * is_full, 1 * (mentions["last_name"] > 0), _NEAREST_ALIKE)
    # A reflexive may come before its antecedent, and я before the remark that names the speaker.
    for step in range(1, _FOLLOWING + 1):
        early = order[: max(0, count - step)]
        early = early[kind[early] == Kind.REFLEXIVE]
        early = early[mentions["sentence"][early] == mentions["sentence"][early + step]]
        found.append(early * count + early + step)
    by_head = np.argsort(mentions["head"], kind="stable")
    speakers = by_head[
        mentions["head"][by_head].searchsorted(mentions["speaker"]).clip(max=count - 1)
    ]
    spoken = (
        (kind == Kind.I) & (mentions["head"][speakers] == mentions["speaker"]) & (speakers != order)
    )
    found.append(order[spoken] * count + speakers[spoken])
    anaphors, antecedents = np.divmod(np.unique(np.concatenate(found)), count)
    return Pairs(anaphors, antecedents).subset(np.lexsort((abs(anaphors - antecedents), anaphors)))


def mention_columns(mentions: Attributes) -> Columns:
    return {name: mentions[name] for name in DESCRIPTIVE}


def pair_columns(mentions: Attributes, pairs: Pairs) -> Columns:
    own = {
        name: column[pairs.anaphors]
        for name, column in mentions.columns.items()
        if name != "vector"
    }
    other = {name: mentions[name][pairs.antecedents] for name in own}
    groups = Groups(pairs.anaphors)
    both_full = (own["kind"] <= Kind.OTHER) & (other["kind"] <= Kind.OTHER)

    def same(name: str, theirs: str | None = None) -> NDArray[np.intp]:
        known = (own[name] > 0) & (other[theirs or name] > 0)
        return np.where(known, own[name] == other[theirs or name], _WITHHELD)

    def nearer(flags: NDArray[Any]) -> NDArray[np.intp]:
        """How many candidates with this merit stand between the two."""
        before = np.cumsum(flags) - flags
        return np.asarray(before - before[groups.starts][groups.owner])

    def bits(values: NDArray[Any]) -> NDArray[np.intp]:
        return np.asarray(np.bitwise_count(values), np.intp)

    agrees = (own["agreement"] | own["head_agreement"]) & (
        other["agreement"] | other["head_agreement"]
    ) > 0
    same_lemma = own["lemma"] == other["lemma"]
    same_name = np.max(
        [same(a, b) for a in ("first_name", "last_name") for b in ("first_name", "last_name")],
        axis=0,
    )
    similarity = np.zeros(len(both_full), np.float32)
    vectors = [mentions["vector"][side[both_full]] for side in pairs]
    similarity[both_full] = np.einsum("ij,ij->i", *vectors)
    shared = bits(own["content"] & other["content"])
    strings = {
        "same_lemma": same_lemma,
        "same_stem": own["stem"] == other["stem"],
        "same_phrase": same("phrase"),
        "same_name": same_name,
        "same_first_name": same("first_name"),
        "same_last_name": same("last_name"),
        "acronym": (own["lemma"] == other["acronym"]) | (own["acronym"] == other["lemma"]),
        "shared_words": shared,
        "new_words": bits(own["content"]) - shared,
        "dropped_words": bits(other["content"]) - shared,
        "shared_modifiers": bits(own["modifiers"] & other["modifiers"]),
        "new_modifiers": bits(own["modifiers"] & ~other["content"]),
        "nearer_same_lemma": nearer(same_lemma),
    }
    columns = {f"string:{name}": np.where(both_full, v, _WITHHELD) for name, v in strings.items()}
    similarity = np.where(both_full, similarity, _WITHHELD)
    columns |= {
        "vectors:similarity": similarity,
        "vectors:behind_the_best": groups.max(similarity)[groups.owner] - similarity,
        "agreement:agrees": agrees,
        "agreement:number": (own["agreement"] == 8) == (other["agreement"] == 8),
        "agreement:animacy": same("animacy"),
        "agreement:name_type": same("name_type"),
        "agreement:kind": own["kind"] == other["kind"],
        "agreement:pronoun": np.where(both_full, _WITHHELD, same_lemma),
        "distance:mentions": pairs.anaphors - pairs.antecedents,
        "distance:words": own["first"] - other["last"],
        "distance:sentences": own["sentence"] - other["sentence"],
        "distance:paragraphs": own["paragraph"] - other["paragraph"],
        "between:agreeing": nearer(agrees),
        "between:agreeing_subjects": nearer(agrees & other["is_subject"]),
        "between:agreeing_animates": nearer(agrees & (other["animacy"] == 1)),
        "between:agreeing_names": nearer(agrees & (other["last_name"] > 0)),
        "between:same_kind": nearer(own["kind"] == other["kind"]),
        "syntax:nested": (other["first"] <= own["head"]) & (own["head"] <= other["last"]),
        "syntax:its_dependant": own["parent"] == other["head"],
        "syntax:same_parent": own["parent"] == other["parent"],
        "syntax:same_parent_lemma": same("parent_lemma"),
        "syntax:same_clause": own["clause"] == other["clause"],
        "syntax:subject_of_clause": own["clause_subject"] == other["head"],
        "syntax:host_of_clause": own["clause_host"] == other["head"],
        "syntax:clause_above": own["clause_host"] == other["clause"],
        "syntax:same_role": own["relation"] == other["relation"],
        "speech:turns": np.where(
            own["in_speech"] & other["in_speech"], own["turn"] - other["turn"], _WITHHELD
        ),
        "speech:its_speaker": (own["speaker"] == other["head"]) | (other["speaker"] == own["head"]),
        "speech:named_as_speaker": same("speaker_lemma", "lemma"),
        "speech:same_speaker": same("speaker_lemma"),
        "speech:previous_speaker": own["previous_speaker"] == other["head"],
    }
    for name in (*DESCRIPTIVE, "referring"):
        columns |= {f"anaphor:{name}": own[name], f"antecedent:{name}": other[name]}
    return columns
