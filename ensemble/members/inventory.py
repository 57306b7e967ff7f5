"""What `ensemble members` lists."""

from collections.abc import Iterator

from ensemble.adapters import MemberError
from ensemble.engine import shipped_model
from ensemble.members import registry

_NEED_AN_ARGUMENT = {
    "command": "any CoNLL-U filter: NAME=command:PROGRAM ARGUMENTS",
    "file": "stored predictions: NAME=file:PATH.conllu",
}


def inventory() -> Iterator[tuple[str, str, str]]:
    """Each member's name, its state, and its version or how to get it."""
    shipped = shipped_model().manifest.members
    for kind in registry.kinds():
        if kind in registry.NETWORKS:
            yield kind, "shipped", shipped[kind].version
        elif kind in registry.TRAINABLE:
            yield kind, "built in", "`ensemble train` fits it on your gold"
        elif kind in _NEED_AN_ARGUMENT:
            yield kind, "built in", _NEED_AN_ARGUMENT[kind]
        else:
            try:
                yield kind, "installed", registry.start_member(registry.Spec.parse(kind)).version
            except MemberError as error:
                yield kind, "missing", str(error).removeprefix(f"{kind}: ")
