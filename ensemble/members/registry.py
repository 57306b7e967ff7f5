"""Which members exist, and how to start one from a name such as `spacy` or `udpipe:ru.udpipe`."""

import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from ensemble.adapters import Member, MemberError
from ensemble.errors import InputError
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.network import Network
from ensemble.members.vocabulary import cleaned, load_vocabulary

ENTRY_POINTS = "ru_ensemble.members"

NETWORKS = ("network-small", "network-medium", "network", "parser")
TRAINABLE = {
    "hmm": "ensemble.members.hmm:Hmm",
    "window": "ensemble.members.window:Window",
    "window-plain": "ensemble.members.window:PlainWindow",
}
ADAPTERS = {
    "natasha": "ensemble.adapters.natasha:Natasha",
    "mystem": "ensemble.adapters.mystem:MyStem",
    "treetagger": "ensemble.adapters.treetagger:TreeTagger",
    "freeling": "ensemble.adapters.freeling:FreeLing",
    "spacy": "ensemble.adapters.spacy:Spacy",
    "udpipe": "ensemble.adapters.udpipe:UDPipe",
    "stanza": "ensemble.adapters.stanza:Stanza",
    "pymorphy2": "ensemble.adapters.pymorphy2:Pymorphy2",
    "command": "ensemble.adapters.command:Command",
    "file": "ensemble.adapters.stored:StoredPredictions",
}

_SPEC = re.compile(r"(?:(\w[\w.-]*)=)?(\w[\w.-]*)(?::(.+))?", re.DOTALL)


class Spec(NamedTuple):
    """[NAME=]KIND[:ARGUMENT]"""

    name: str
    kind: str
    argument: str

    @classmethod
    def parse(cls, text: str) -> "Spec":
        match = _SPEC.fullmatch(text.strip())
        if not match:
            raise InputError(f"{text!r} is not a member; write it as [NAME=]KIND[:ARGUMENT]")
        name, kind, argument = match.groups("")
        if name and name != kind and {name, kind} & {"pymorphy", *NETWORKS, *TRAINABLE}:
            raise InputError(f"{text!r}: our own members keep their names, and no other takes one")
        return cls(name or kind, kind, argument)

    def __str__(self) -> str:
        name = "" if self.name == self.kind else f"{self.name}="
        return name + self.kind + (f":{self.argument}" if self.argument else "")


def parse_specs(lists: Iterable[str]) -> list[Spec]:
    """Comma-separated members. A command takes the rest of its list, commas and all."""
    specs = []
    for text in lists:
        head, *command = re.split(r"(?:^|,)\s*((?:[\w.-]+=)?command:.*)", text, flags=re.DOTALL)
        specs += [Spec.parse(each) for each in (*head.split(","), *command) if each.strip()]
    names = [spec.name for spec in specs]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two members are called {name}; name one, as in second={name}")
    return specs


def kinds() -> list[str]:
    plugins = sorted(point.name for point in entry_points(group=ENTRY_POINTS))
    return ["pymorphy", *NETWORKS, *TRAINABLE, *ADAPTERS, *plugins]


def _imported(path: str) -> Any:
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def fit_member(name: str, sentences: Iterable[LabelledSentence]) -> dict[str, bytes]:
    """Train one of TRAINABLE, giving the files that `start_member` takes."""
    return dict(_imported(TRAINABLE[name]).fit(sentences))


def start_member(spec: Spec, files: Mapping[str, bytes] | None = None) -> Member:
    """`files` are what a model folder keeps for a member that we trained."""
    member: Member
    if spec.kind == "pymorphy":
        return load_vocabulary().dictionary
    if spec.kind in NETWORKS or spec.kind in TRAINABLE:
        if not files:
            raise MemberError(
                f"{spec.name}: this model has not trained it. Run: ensemble train GOLD --members "
                f"pymorphy,network,{spec.name} -o DIR, then pass --model DIR"
            )
        if spec.kind in NETWORKS:
            return Network(spec.name, files)
        trained: Member = _imported(TRAINABLE[spec.kind])(files)
        return trained
    arguments = [spec.argument] if spec.argument else []
    if spec.kind == "file":
        member = _imported(ADAPTERS[spec.kind])(spec.argument, cleaned)
    elif spec.kind in ADAPTERS:
        try:
            member = _imported(ADAPTERS[spec.kind])(*arguments)
        except TypeError as error:
            raise MemberError(f"{spec}: wrong argument: {error}") from error
    else:
        member = _start_plugin(spec, arguments)
    member.name = spec.name
    return member


def _start_plugin(spec: Spec, arguments: list[str]) -> Member:
    for point in entry_points(group=ENTRY_POINTS, name=spec.kind):
        try:
            member: Member = point.load()(*arguments)
        except Exception as error:
            raise MemberError(f"{spec.name}: its plug-in failed to start: {error!r}") from error
        return member
    raise MemberError(
        f"{spec.name}: no such member. Install the package that provides it, or use one of "
        f"{', '.join(kinds())}."
    )
