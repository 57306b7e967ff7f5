"""Where the public corpora come from. Every address is pinned to a commit."""

from typing import NamedTuple

FILES_HOST = "https://raw.githubusercontent.com"
ARCHIVES_HOST = "https://codeload.github.com"

_TAIGA = "UniversalDependencies/UD_Russian-Taiga"
_TAIGA_2_16 = f"{_TAIGA}/3c64a056edcd5c6e2c29b3724d973729c354e016"
_POETRY = "UniversalDependencies/UD_Russian-Poetry/72fe3ef588e571dc0e61f93e782a519e2cb9f00d"
_GSD = "UniversalDependencies/UD_Russian-GSD/5400f2fd7264b7699727bb61b09f53841899df26"
_MORPHORUEVAL = "IlyaGusev/rnnmorph/74f5cf22902e7da78fa035b7a85616f40bdc1651/rnnmorph/test/gold"


class Source(NamedTuple):
    target: str  # in the data folder
    address: str  # after the host
    # Of the target, or of its file `proof`. Empty where we have no copy to take it from;
    # then the download must at least parse, or pass its archive's own check.
    sha256: str = ""
    members: str = ""  # for an archive, a pattern for the files to take
    proof: str = ""

    @property
    def host(self) -> str:
        return ARCHIVES_HOST if "/tar.gz/" in self.address else FILES_HOST


def _file(folder: str, origin: str, name: str, sha256: str = "") -> Source:
    return Source(f"{folder}/{name}", f"{origin}/{name}", sha256)


def _repository(target: str, name: str, commit: str, members: str) -> Source:
    return Source(target, f"{name}/tar.gz/{commit}", members=members)


SOURCES = [
    _file(
        "ud",
        _TAIGA_2_16,
        "ru_taiga-ud-dev.conllu",
        "d1497731d5cb7162530eb7b278423a103412efa678096f7d456cb57088e12332",
    ),
    _file(
        "ud",
        _TAIGA_2_16,
        "ru_taiga-ud-test.conllu",
        "dec224e1e892153a8a4c83a905d7613c4a318e3e726d96551001eecea4aba3df",
    ),
    _file(
        "ud",
        _POETRY,
        "ru_poetry-ud-dev.conllu",
        "62bf2cb40c7f7541c64f556d5bf826f20b195e4c8e688eb45aa3cbd0297e1278",
    ),
    _file(
        "ud",
        _POETRY,
        "ru_poetry-ud-test.conllu",
        "5d30466d25f6f882584c32e11810d4a79297f0a2292285c253a254f272384207",
    ),
    _file(
        "ud",
        _GSD,
        "ru_gsd-ud-dev.conllu",
        "e3e3d4e8d1d7544e531b2b81ae64257efacc97f93276ce6d2ce52fd1de052fa2",
    ),
    _file(
        "ud",
        _GSD,
        "ru_gsd-ud-test.conllu",
        "f26e022329162a1c6306f76644d06f770f1572501755421165387137fe63138d",
    ),
    _file(
        "morphorueval",
        _MORPHORUEVAL,
        "JZ_gold.txt",
        "e66e4f15ba3b0d648f10323ffdd11ac448bd4c286cf179e480f443e13d1d96bb",
    ),
    _file(
        "morphorueval",
        _MORPHORUEVAL,
        "Lenta_gold.txt",
        "2c02ca0fdd66cd1ac786c4e51906420a477819a31343394a1d973bdd231c1864",
    ),
    _file(
        "morphorueval",
        _MORPHORUEVAL,
        "VK_gold.txt",
        "a4af79b9dbf3b4fc68e046f97c59e838a4d58e4266f08934284d0eea267103f5",
    ),
    Source(
        "ud/ru_taiga-ud-train-r2.7.conllu",
        f"{_TAIGA}/445b06171246417ae52da5b989d6ee619c112177/ru_taiga-ud-train.conllu",
        "414ac026e383bf95b49c7b5c31f74b2919684fa4a2052676ad51edca6510d210",
    ),
    _file("ud", _GSD, "ru_gsd-ud-train.conllu"),
    Source(
        "opencorpora/unamb_sent_14_6.conllu",
        "dialogue-evaluation/morphoRuEval-2017/f545428f32742a848dc28354e05947631d91494b/"
        "OpenCorpora_Texts.rar",
        "74d5a04d4a3e5d7dc1559d7476b6b8adf3bdb3d92f4ac965118a19e5c3fc0645",
        members="unamb_sent_14_6.conllu",
    ),
    Source(
        "rucor/rucor-2015",
        "Koziev/NLP_Datasets/85d7cbdf41d8b62bbd385aaab2920bc9c4b4f63f/"
        "Anacoref/data/rucoref_29.10.2015.zip",
        "60b3927a3186cc15acaf110a3fd79585905c71234f4c27e1e8e1c6542c69972d",
        members="*.txt",
        proof="Groups.txt",
    ),
    _repository(
        "rucoco/rucoco",
        "gleb-skobinsky/CONLL-formatted-RuCoCo",
        "e5312a0b0c39f03e0493c5bd8f2808f8b28ba7bb",
        "*.json",
    ),
    _repository(
        "raw/classics.txt", "d0rj/RusLit", "210f6c928533cc235728461bd6d5881d9a0e8b90", "*.txt"
    ),
    _repository(
        "raw/wikinews.txt", "nerel-ds/NEREL", "30c14a40e7b05f6630c56b83e8331c2692fc0849", "*.txt"
    ),
]
