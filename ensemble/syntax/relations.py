"""The relations of the Russian UD treebanks. Trained parsers depend on their order."""

RELATIONS = tuple(
    """
    root acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp compound conj cop csubj
    dep det discourse dislocated expl fixed flat flat:foreign flat:name goeswith iobj list mark
    nmod nsubj nsubj:pass nummod nummod:gov obj obl obl:agent orphan parataxis parataxis:discourse
    punct reparandum vocative xcomp
    """.split()
)


def relation_index(deprel: str) -> int:
    """An unlisted subtype counts as its main relation, and an unknown relation as `dep`."""
    listed = (name for name in (deprel, deprel.partition(":")[0]) if name in RELATIONS)
    return RELATIONS.index(next(listed, "dep"))
