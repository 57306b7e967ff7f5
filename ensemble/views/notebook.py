"""Sentences as HTML, and trees as SVG, for notebooks and reports."""

from collections.abc import Sequence

from ensemble.document import Sentence, Token
from ensemble.formats.cells import xml_text

_SHOWN_SENTENCES = 30
_DOUBTFUL = 0.8
_LETTER_WIDTH = 8.5
_LEVEL_HEIGHT = 22


def sentences_html(sentences: Sequence[Sentence]) -> str:
    parts = []
    for sentence in filter(None, sentences[:_SHOWN_SENTENCES]):
        if sentence[0].head is not None:
            columns = zip(*((t.text, t.head or 0, t.deprel or "") for t in sentence))
            parts.append(f'<div style="overflow-x:auto">{tree_svg(*columns)}</div>')
        cards = "".join(map(_card, sentence))
        parts.append(
            f'<div style="display:flex;flex-wrap:wrap;gap:.4em 1em;margin:.8em 0">{cards}</div>'
        )
    if len(sentences) > _SHOWN_SENTENCES:
        parts.append(f"<p>… and {len(sentences) - _SHOWN_SENTENCES} more sentences</p>")
    # The classes stop MathJax from reading dollar signs as formulas.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _card(token: Token) -> str:
    doubt = "text-decoration:underline wavy orange" if token.confidence < _DOUBTFUL else ""
    details = " ".join(token.feats[name] for name in ("Case", "Number") if name in token.feats)
    return (
        f'<span title="{xml_text(f"{token.feats} ({token.confidence:.2f})")}">'
        f'<b style="{doubt}">{xml_text(token.text)}</b><br>{xml_text(token.lemma)}<br>'
        f'<small style="opacity:.7">{token.upos} {details}</small></span>'
    )


def tree_svg(words: Sequence[str], heads: Sequence[int], deprels: Sequence[str]) -> str:
    """Arcs above the words, each one level higher than any that it spans."""
    centres, width = [], 0.0
    for word, deprel in zip(words, deprels, strict=True):
        slot = max(len(word) * _LETTER_WIDTH, len(deprel) * 6.5) + 16
        centres.append(width + slot / 2)
        width += slot
    heights = [0] * len(words)  # over the gap after each word
    levels = {}
    for index in sorted(range(len(words)), key=lambda index: abs(heads[index] - 1 - index)):
        if heads[index]:
            low, high = sorted((index, heads[index] - 1))
            levels[index] = max(heights[low:high], default=0) + 1
            heights[low:high] = [levels[index]] * (high - low)
    base = (max(heights, default=0) + 1) * _LEVEL_HEIGHT + 14
    shapes = []
    for index, (word, x) in enumerate(zip(words, centres, strict=True)):
        top = base - levels[index] * _LEVEL_HEIGHT if heads[index] else 14
        origin = centres[heads[index] - 1] if heads[index] else x
        origin += 5 * ((x > origin) - (x < origin))
        start = f"M{origin:.0f} {base}V{top}H{x:.0f}" if heads[index] else f"M{x:.0f} {top}"
        label = xml_text(deprels[index])
        shapes.append(
            f'<path d="{start}V{base}m-3-6l3 6l3-6" fill="none" stroke="gray"/>'
            f'<text x="{(origin + x) / 2:.0f}" y="{top - 4}" font-size="11">{label}</text>'
            f'<text x="{x:.0f}" y="{base + 17}">{xml_text(word)}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{base + 24}" '
        'font-family="sans-serif" font-size="14" text-anchor="middle" fill="currentColor">'
        f"{''.join(shapes)}</svg>"
    )
