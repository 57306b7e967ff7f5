"""Write chains as RuCoCo JSON, CorefUD, HTML or a plain list."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from ensemble.coreference.chains import Coreference
from ensemble.errors import InputError
from ensemble.formats.cells import one_line, printable, xml_text
from ensemble.formats.writers import document_conllu, json_line

HTML_HEADER = '<!doctype html>\n<meta charset="utf-8">\n<title>Coreference</title>\n'

_GOLDEN_ANGLE = 137.5  # keeps neighbouring chains' hues apart


def rucoco_json(result: Coreference) -> str:
    entities = [[[each.start, each.stop] for each in chain] for chain in result.chains]
    return json_line({"text": result.text, "entities": entities, "includes": [[]] * len(entities)})


def corefud(result: Coreference, first_sentence: int = 1, first_entity: int = 1) -> str:
    document = result.document
    if document is None:
        raise InputError("CorefUD needs tokens and trees, which only `coref` results have")
    starts = [token.start for token in document]
    spans = sorted(
        (bisect_right(starts, each.start) - 1, -bisect_left(starts, each.stop), entity)
        for entity, chain in enumerate(result.chains, first_entity)
        for each in chain
    )
    firsts = [bisect_left(starts, sentence.start) for sentence in document.sentences]
    opening: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for first, negated_stop, entity in spans:
        last, base = -negated_stop - 1, firsts[bisect_right(firsts, first) - 1]
        heads = (base + (document[index].head or 0) - 1 for index in range(first, last + 1))
        head = next(n for n, its in enumerate(heads, 1) if not first <= its <= last)
        opening[first] += f"(e{entity}--{head}" + ")" * (first == last)
        if first != last:
            closing[last] = f"e{entity})" + closing[last]
    misc = {i: f"Entity={opening[i]}{closing[i]}" for i in {*opening, *closing}}
    name = "_".join(result.name.split()) or "text"
    header = f"# newdoc id = {name}\n# global.Entity = eid-etype-head\n" if document else ""
    return header + document_conllu(document, first_sentence, misc)


def chains_html(result: Coreference) -> str:
    """Mentions that overlap nest, so that each keeps its chain's colour."""
    marks = []
    for number, chain in enumerate(result.chains, 1):
        colour = f"hsl({number * _GOLDEN_ANGLE % 360:.0f} 80% 60% / .4)"
        style = f"background:{colour};color:inherit;border-radius:3px;padding:1px 2px"
        opening = f'<mark style="{style}" title="{number}: {xml_text(chain[0].text)}">'
        for _, start, stop in chain:
            marks += [(start, 1, -stop, opening), (stop, 0, -start, f"<sub>{number}</sub></mark>")]
    pieces, offset = [], 0
    for place, _, _, markup in sorted(marks):
        pieces += [xml_text(result.text[offset:place]), markup]
        offset = place
    style = "white-space:pre-wrap;font:16px/1.9 sans-serif;max-width:48em;margin:1em auto"
    body = "".join(pieces) + xml_text(result.text[offset:])
    return f'<div lang="ru" class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>\n'


def chains_text(result: Coreference) -> str:
    lines = (" = ".join(one_line(each.text) for each in chain) for chain in result.chains)
    return "".join(f"{number}. {printable(line)}\n" for number, line in enumerate(lines, 1))
