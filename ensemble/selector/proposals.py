"""Propose analyses for a word: the dictionary's, the lexicon's, and lemmas for a guessed tag."""

from collections.abc import Iterable
from functools import lru_cache

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import CACHED_WORDS, UNCHANGED, Entry, feminine_surname
from ensemble.members import codes
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.selector import rows
from ensemble.selector.form_table import FormTable
from ensemble.selector.lexicon import Lexicon, headword_key, lemma_key
from ensemble.selector.rows import Proposals
from ensemble.tagsets import Tag, conventions, fold, ud

# Origins beyond the dictionary's own.
LEXICON, HEADWORD, EDIT, BORROWED, MEMBER = range(UNCHANGED + 1, UNCHANGED + 6)

_NOMINAL = frozenset(["NOUN", "PROPN", "ADJ", "DET", "PRON", "NUM"])
_INSTRUMENTALS = {
    "а": ("ой", "ей"),
    "я": ("ей",),
    "ь": ("ем", "ью"),
    "й": ("ем", "м"),
    "о": ("ом",),
    "е": ("ем",),
}
_UNSEEN = bytes(4)


class Proposer:
    def __init__(
        self, lexicon: Lexicon, table: FormTable | None = None, *, use_dictionary: bool = True
    ) -> None:
        self._table = table
        self._navec = load_navec()
        self._lexicon = lexicon
        self._use_dictionary = use_dictionary
        self._vocabulary = load_vocabulary()
        self._tag = lru_cache(None)(lambda index: Tag.parse(lexicon.tags[index]))
        self._lemma_columns = lru_cache(CACHED_WORDS)(self._describe_lemma)
        self._lexeme_forms = lru_cache(2_000)(self._vocabulary.dictionary.lexeme_forms)
        self.for_word = lru_cache(CACHED_WORDS)(self._for_word)
        self.for_tag = lru_cache(CACHED_WORDS)(self._for_tag)

    def _for_word(self, text: str) -> Proposals:
        word = self._vocabulary.word(text)
        if self._table and (row := self._table.row(word)) >= 0:
            return self._table.proposals(row)
        entries = word.entries
        if not self._use_dictionary and word.shape.is_russian:
            entries = (Entry(word.spelling, Tag("X"), 0.0, UNCHANGED),)
        attested = self._attested(word, entries)
        if attested:
            entries += _missing(entries, attested)
        return self._described(word, entries + self._other_headwords(entries), attested)

    def _attested(self, word: Word, entries: tuple[Entry, ...]) -> list[tuple[str, Tag, int, int]]:
        listed = self._lexicon.forms.get(word.spelling)
        if not listed or (word.shape == Shape.HASHTAG):
            return []
        spelled = {fold(entry.lemma): entry.lemma for entry in reversed(entries)}
        return [
            (spelled.get(fold(lemma), lemma), self._tag(tag), count, exact)
            for lemma, tag, count, exact in listed
        ]

    def _other_headwords(self, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        """Gold that turned деньга into деньги for some forms speaks for the other forms too."""
        found: tuple[Entry, ...] = ()
        for lemma, tag, score, origin in entries:
            lemmas = self._lexicon.headwords.get(headword_key(lemma, tag))
            if lemmas and origin < LEXICON:
                for other in lemmas:
                    if other != fold(lemma) and not any(
                        fold(entry.lemma) == other and entry.tag == tag for entry in entries
                    ):
                        found += (Entry(other, tag, score, HEADWORD),)
        return found

    def _for_tag(self, text: str, tag: Tag, lemma: str = "") -> Proposals:
        """The analyses with a tag that a member proposes, and its lemma if that is admissible."""
        word = self._vocabulary.word(text)
        known = self.for_word(text).entries
        entries: dict[str, Entry] = {}
        if not word.shape.is_russian:
            entries[""] = Entry(word.entries[0].lemma, tag, 0.0, BORROWED)
        elif lemma and self.admits(word, lemma, tag):
            entries[""] = Entry(lemma, tag, 0.0, MEMBER)
        elif word.known and (adjective := _feminine_adjective(known, tag)):
            entries[""] = Entry(feminine_surname(word.spelling, adjective), tag, 1.0, EDIT)
        else:
            for edited, share in self._lexicon.edited(word.spelling, tag) or [(word.spelling, 0)]:
                if self.admits(word, edited, tag):
                    entries[fold(edited)] = Entry(edited, tag, share / 100, EDIT)
            for entry in _lenders(known, tag, strictly=bool(entries)):
                entries.setdefault(fold(entry.lemma), Entry(entry.lemma, tag, 0.0, BORROWED))
        conformed = (
            Entry(*conventions.nearest(each.lemma, tag), each.score, each.origin)
            for each in entries.values()
            if not (word.known and _contradicts(word, known, each.lemma, tag))
        )
        return self._described(word, tuple(conformed), self._attested(word, known))

    def admits(self, word: Word, lemma: str, tag: Tag) -> bool:
        """A known word gets only a form of its own lexemes or a lemma that gold gave it."""
        if not word.known or lemma == word.spelling:
            return True
        if tag.upos == "PROPN" and word.shape != Shape.LOWER:
            return True
        folded = fold(lemma)
        if any(fold(entry.lemma) == folded for entry in self.for_word(word.text).entries):
            return True
        dictionary = self._vocabulary.dictionary
        return dictionary.knows(lemma) and folded in self._lexeme_forms(word.spelling)

    def _described(
        self, word: Word, entries: tuple[Entry, ...], attested: list[tuple[str, Tag, int, int]]
    ) -> Proposals:
        parts: list[bytes] = []
        for lemma, tag, score, origin in entries:
            parts += (
                rows.tag_columns(tag),
                bytes((int(255 * min(score, 1) ** 0.5), origin, lemma == word.spelling)),
                _form_columns(lemma, tag, attested) if attested else _UNSEEN,
                self._lemma_columns(lemma, rows.lemma_class(tag)),
            )
        return Proposals(entries, b"".join(parts))

    def _describe_lemma(self, lemma: str, tag: Tag) -> bytes:
        lexicon, folded = self._lexicon, fold(lemma)
        outcomes = lexicon.headwords.get(headword_key(lemma, tag), {})
        kept = outcomes.get(folded, 0)
        counts = (
            lexicon.gold_counts.get(lemma_key(lemma, tag), 0),
            lexicon.raw_counts.get(folded, 0),
            kept,
            sum(outcomes.values()) - kept,
            self._navec.count(folded),
            max(map(self._navec.count, telltale_forms(folded)), default=0),
        )
        government = lexicon.government.get(folded) or rows.NO_GOVERNMENT
        digest = rows.lemma_hash(lemma).to_bytes(4, "little")
        return bytes((*map(rows.scaled, counts), *government)) + digest


def telltale_forms(lemma: str) -> list[str]:
    """Instrumentals that would occur in the news if this were the lemma: Клеггом, for Клегг."""
    stem, last = lemma[:-1], lemma[-1:]
    if last in _INSTRUMENTALS:
        return [stem + ending for ending in _INSTRUMENTALS[last]]
    return [lemma + ending for ending in ("ом", "ем", "ым")]


def is_impossible(entries: Iterable[Entry], lemma: str, tag: Tag) -> bool:
    """Whether the dictionary has the form under this lemma, but never in this case and number."""
    pos, case, _, number, *_ = ud.core(tag)
    listed = [
        ud.core(entry.tag)
        for entry in entries
        if entry.origin < LEXICON
        and ud.core(entry.tag)[0] == pos
        and fold(entry.lemma) == fold(lemma)
    ]
    return (
        bool(listed)
        and not any(its[1] in (case, "") and its[3] in (number, "") for its in listed)
        and bool(case and number)
    )


def _contradicts(word: Word, entries: tuple[Entry, ...], lemma: str, tag: Tag) -> bool:
    """Any word may be a name, but Карпат is never an undeclined one."""
    if tag.upos != "PROPN":
        return is_impossible(entries, lemma, tag) or _changes_animacy(entries, lemma, tag)
    kinds = ((each.tag.feats.get("NameType"), each.tag.feats.get("Number")) for each in entries)
    is_undeclined = lemma == word.spelling and tag.feats.get("Case") != "Nom"
    return is_undeclined and ("Geo", "Plur") in kinds


def _changes_animacy(entries: tuple[Entry, ...], lemma: str, tag: Tag) -> bool:
    """Whether a noun differs from a listed reading in animacy, which the dictionary knows best."""
    listed = {
        entry.tag.feats.get("Animacy")
        for entry in entries
        if entry.tag.upos == tag.upos == "NOUN"
        and ud.core(entry.tag) == ud.core(tag)
        and fold(entry.lemma) == fold(lemma)
    }
    return bool(listed) and tag.feats.get("Animacy") not in listed


def _feminine_adjective(entries: tuple[Entry, ...], tag: Tag) -> str:
    """The adjective of which a feminine noun with this tag would be a form, if there is one."""
    wanted = ud.core(tag)
    if tag.upos not in ("NOUN", "PROPN") or tag.feats.get("Gender") != "Fem":
        return ""
    adjectives = (each for each in entries if each.tag.upos == "ADJ" and each.lemma[-1] == "й")
    return next((each.lemma for each in adjectives if ud.core(each.tag)[1:] == wanted[1:]), "")


def _missing(
    entries: tuple[Entry, ...], attested: list[tuple[str, Tag, int, int]]
) -> tuple[Entry, ...]:
    """Another convention's tag is new only if it differs in more than detail."""
    exact = {(entry.lemma, codes.encode(entry.tag)) for entry in entries}
    rough = {(entry.lemma, entry.tag.upos, ud.core(entry.tag)) for entry in entries}
    marks = {(entry.lemma, entry.tag.upos): entry.tag.marks for entry in reversed(entries)}
    missing = (
        Entry(lemma, tag._replace(marks=marks.get((lemma, tag.upos), tag.marks)), 0.0, LEXICON)
        for lemma, tag, _, shared in attested
        if (lemma, codes.encode(tag)) not in exact
        and (shared or (lemma, tag.upos, ud.core(tag)) not in rough)
    )
    return tuple(dict.fromkeys(missing))


def _form_columns(lemma: str, tag: Tag, attested: list[tuple[str, Tag, int, int]]) -> bytes:
    total = with_lemma = with_tag = exactly = 0
    for other_lemma, other_tag, count, exact in attested:
        total += count
        if other_lemma == lemma:
            with_lemma += count
            if other_tag.upos == tag.upos and ud.core(other_tag) == ud.core(tag):
                with_tag += count
                exactly += exact * (other_tag.feats == tag.feats)
    shares = (int(255 * with_lemma / total), int(255 * with_tag / total))
    return bytes((rows.scaled(total), *shares, rows.scaled(exactly)))


def _lenders(entries: Iterable[Entry], tag: Tag, *, strictly: bool) -> list[Entry]:
    """The readings whose lemma suits another tag: a verb's never goes with a noun's tag."""
    core = ud.core(tag)
    kind = _NOMINAL if tag.upos in _NOMINAL else {"VERB", "AUX"} & {tag.upos}
    related = [(entry, ud.core(entry.tag)) for entry in entries if entry.tag.upos in kind]
    alike = [entry for entry, its in related if its[1:4] == core[1:4]]
    return (alike if alike or strictly else [e for e, its in related if its[0] == core[0]])[:3]
