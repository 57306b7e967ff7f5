"""How Taiga 2.16 tags pronouns and function words. Lemmas are spelled with е for ё."""


def _by_lemma(table: dict[str, str]) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for feats, lemmas in table.items():
        for lemma in lemmas.split():
            listed.setdefault(lemma, []).append(feats)
    return listed


PRONOUNS = _by_lemma(
    {
        "Person=1|PronType=Prs": "я мы",
        "Person=2|PronType=Prs": "ты вы",
        "Person=3|PronType=Prs": "он она оно они",
        "PronType=Prs|Reflex=Yes": "себя",
        "Animacy=Anim|Gender=Masc|Number=Sing|PronType=Rel": "кто",
        "Animacy=Anim|Gender=Masc|Number=Sing|PronType=Int": "кто",
        "Animacy=Anim|Gender=Masc|Number=Sing|PronType=Ind": "кто некто",
        "Animacy=Anim|Gender=Masc|Number=Sing|PronType=Neg": "никто некого",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Rel": "что",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Int": "что",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Exc": "что",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Ind": "нечто",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Neg": "ничто нечего ничего",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Dem": "это то сие",
        "Animacy=Inan|Gender=Neut|Number=Sing|PronType=Tot": "прочее многое",
        "Animacy=Anim|Number=Plur|PronType=Tot": "многие немногие",
    }
)

DETERMINERS = _by_lemma(
    {
        "Poss=Yes|PronType=Prs": "мой твой наш ваш его ее их ихний",
        "Poss=Yes|PronType=Prs|Reflex=Yes": "свой",
        "PronType=Dem": "этот тот такой таков таковой сей оный иной экий этакий эдакий",
        "PronType=Emp": "сам самый",
        "PronType=Tot": "весь всякий всяк каждый любой другой прочий многий немногий остальной "
        "всяческий",
        "PronType=Rel": "который какой каков каковой кой",
        "PronType=Int": "какой каков",
        "PronType=Exc": "какой",
        "Poss=Yes|PronType=Rel": "чей",
        "Poss=Yes|PronType=Int": "чей",
        "PronType=Ind": "один некий некоторый",
        "PronType=Neg": "никакой",
        "Poss=Yes|PronType=Neg": "ничей",
    }
)

ADVERBS = _by_lemma(
    {
        "PronType=Dem": "так там тут здесь тогда потом теперь сейчас поэтому потому туда оттуда "
        "сюда отсюда затем настолько столь ныне отныне оттого доселе также вон",
        "PronType=Rel": "где как куда почему когда зачем откуда отчего что сколько насколько",
        "PronType=Int": "где как куда почему когда зачем откуда отчего что доколе",
        "PronType=Exc": "как сколь",
        "PronType=Tot": "всегда все везде навсегда всего всюду повсюду отовсюду всячески",
        "Degree=Cmp|PronType=Tot": "более менее больше меньше",
        "Degree=Sup|PronType=Tot": "наиболее наименее",
        "Degree=Cmp": "далее ранее",
        "PronType=Ind": "несколько некогда",
        "PronType=Neg": "никогда нигде никуда никак ниоткуда ничего нисколько ничуть",
    }
)

# A pronoun that is written like a form of a determiner: (determiner, gender or number) → lemma.
NOMINALISED = {
    ("этот", "Neut"): "это",
    ("тот", "Neut"): "то",
    ("весь", "Neut"): "всё",
    ("весь", "Plur"): "все",
}

UNINFLECTED_POSSESSIVES = frozenset(["его", "ее", "их"])
COORDINATORS = frozenset("и а но или иль да либо ни зато однако причем притом аль али".split())
EITHER_CONJUNCTION = frozenset("то только так как также хоть".split())
CONDITIONAL = frozenset("бы б чтобы чтоб".split())
NEGATIVE = frozenset("не ни нет нету нельзя некогда негде некуда незачем".split())
PREDICATIVE_VERBS = frozenset("надо можно нельзя нет нету пора жаль".split())
COLLECTIVE = frozenset("оба двое трое четверо пятеро шестеро семеро восьмеро десятеро".split())
INDEFINITE_ENDINGS = ("-то", "-либо", "-нибудь")
