"""Direct speech and its speakers, so that я and вы in dialogue can be resolved."""

from typing import NamedTuple

from ensemble.coreference.mentions import Forest
from ensemble.text.tokens import CLOSING_QUOTE, DASHES

_STOPS = frozenset(".,!?…")
_LONGEST_QUOTATION = 300
_SPEAKER_WITHIN = 25


class Speech(NamedTuple):
    paragraphs: list[int]  # by token
    turns: list[int]  # by token: 0 for narration, else the number of the turn
    speakers: list[int]  # by turn: the token of the subject who speaks, or -1


def find_speech(forest: Forest) -> Speech:
    tokens, text = forest.tokens, forest.document.text
    paragraphs, turns = [0] * len(tokens), [0] * len(tokens)
    turn = paragraph = 0
    speaking = in_dialogue = False
    quoted_until = -1
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        new_line = before is None or "\n" in text[before.stop : token.start]
        if new_line and (before is None or not before.text[-1].isalnum() or token.text in DASHES):
            paragraph += 1
            speaking = in_dialogue = token.text in DASHES
            turn += speaking
        elif in_dialogue and token.text in DASHES and before and before.text[-1] in _STOPS:
            remark = index + 1 < len(tokens) and tokens[index + 1].text[0].islower()
            speaking = not (speaking and remark)
        elif not in_dialogue and token.text in DASHES and before and before.text == ":":
            speaking = in_dialogue = True
            turn += 1
        if not speaking and index > quoted_until and (end := _quoted_speech(forest, index)):
            quoted_until, turn = end, turn + 1
        paragraphs[index], turns[index] = paragraph, turn * (speaking or index <= quoted_until)
    return Speech(paragraphs, turns, _speakers(forest, paragraphs, turns, turn))


def _quoted_speech(forest: Forest, index: int) -> int:
    """Where the quotation that opens here ends, if it has a verb and so is not a title."""
    closing = CLOSING_QUOTE.get(forest.tokens[index].text)
    following = forest.tokens[index + 1 : index + _LONGEST_QUOTATION] if closing else []
    if not following or following[0].start > forest.tokens[index].stop + (closing != '"'):
        return 0
    size = next((n for n, token in enumerate(following) if token.text == closing), 0)
    spoken = any("Mood" in token.feats or "Person" in token.feats for token in following[:size])
    return index + 1 + size if spoken else 0


def _speakers(forest: Forest, paragraphs: list[int], turns: list[int], count: int) -> list[int]:
    """The subject of the remark after a turn's opening words, else of the words before them."""
    speakers = [-1] * (count + 1)

    def subject(indices: range) -> int:
        inside = (i for i in indices if 0 <= i < len(turns) and not turns[i])
        return next((i for i in inside if forest.relations[i] == "nsubj"), -1)

    for index, turn in enumerate(turns):
        if turn and speakers[turn] < 0:
            if index and turns[index - 1] != turn and forest.tokens[index - 1].text == ":":
                speakers[turn] = subject(range(index - 1, index - _SPEAKER_WITHIN, -1))
            after = index + 1
            if after < len(turns) and not turns[after] and paragraphs[after] == paragraphs[index]:
                is_remark = any(token.text in DASHES for token in forest.tokens[after : after + 2])
                speakers[turn] = subject(range(after, after + 10)) if is_remark else speakers[turn]
    return speakers
