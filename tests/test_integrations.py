import pickle
from xml.etree import ElementTree

import pandas as pd
import pytest

import ensemble


def test_a_series_keeps_its_index_and_missing_values():
    texts = pd.Series(["Коты спят", None, "", 7], index=[3, 3, 1, 0], name="review")
    lemmas = ensemble.lemmatize_series(texts)
    assert lemmas.tolist() == [["кот", "спать"], None, [], ["7"]]
    assert lemmas.index.equals(texts.index) and lemmas.name == "review"
    assert ensemble.tag_series(texts).iloc[0] == ensemble.tag("Коты спят")


def test_to_pandas():
    frame = ensemble.tag("Кот спит. Пёс лает.").to_pandas()
    assert frame.loc[3, ["sentence", "id", "lemma", "start"]].tolist() == [2, 1, "пёс", 10]


def test_the_transformer_works_in_a_pipeline():
    from sklearn.base import clone
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline

    from ensemble.integrations.sklearn import Lemmatizer

    pipeline = clone(make_pipeline(Lemmatizer(upos=["NOUN"]), CountVectorizer()))
    pipeline.fit(pd.DataFrame({"text": ["Коты едят рыбу", None]}))
    assert pipeline[-1].get_feature_names_out().tolist() == ["кот", "рыба"]
    assert pickle.loads(pickle.dumps(pipeline)).transform(["о котах"]).toarray().tolist() == [
        [1, 0]
    ]


@pytest.mark.parametrize("parse", [False, True])
def test_the_spacy_component(parse):
    spacy = pytest.importorskip("spacy")
    import ensemble.integrations.spacy  # noqa: F401  (an installed package registers it by itself)

    nlp = spacy.blank("ru")
    nlp.add_pipe("ru_ensemble", config={"parse": parse})
    doc, empty = nlp.pipe(["Нож из  стали. Коты спят.", ""])
    assert (doc[3].lemma_, doc[3].pos_, doc[3].morph.get("Case")) == ("сталь", "NOUN", ["Gen"])
    assert len(list(doc.sents)) == 2 and not empty
    assert doc[5].head.text == ("спят" if parse else "Коты")


def test_a_notebook_shows_text_as_text():
    page = ensemble.tag_tokens([["<script>", "кот", "спит"]], parse=True)._repr_html_()
    assert "<script>" not in page
    drawing = ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6])
    assert {"<script>", "nsubj", "root"} <= set(drawing.itertext())
