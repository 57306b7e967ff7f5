"""`make models`: train the shipped models. Each stage keeps its result, so a rerun resumes."""

from collections import Counter
from itertools import chain
from pathlib import Path

from joblib import Parallel, delayed

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import load_pymorphy
from ensemble.api import load_splitter
from ensemble.formats.files import read_lines
from ensemble.model import (
    FORM_TABLE,
    LEXICON,
    SENSES,
    SENTENCES,
    SHIPPED,
    Manifest,
    MemberRecord,
    Preset,
    member_folder,
    pack_hashes,
    selector_file,
    write_model,
)
from ensemble.selector.proposals import Proposer
from ensemble.training.folds import FOLDS
from ensemble.training.overlap import sentence_hashes
from ensemble.training.selector_training import fit_selector
from ensemble.training.tabulation import tabulate
from experiments import distilling, networks, selectors, teachers, xlmr
from experiments.corpora import GOLD, OPENCORPORA, files_of
from experiments.gold import RELEASE, outside
from experiments.running import run
from experiments.spacy_labels import label_raw_text, usage


def train_networks(data: Path, work: Path, seed: int, jobs: int) -> None:
    if not (work / "pretraining.npz").exists():
        label_raw_text(data, work, seed, jobs)
    networks.pretraining_examples(data, work)
    usage(work)
    with Parallel(jobs) as parallel:
        parallel(delayed(networks.pretrained)(name, data, work, seed) for name in networks.RECIPES)
        teachers.prepare(data, work, seed, parallel)
        parallel(delayed(distilling.train_fold)(fold, data, work, seed) for fold in range(FOLDS))


def fit_preset(name: str, data: Path, work: Path, seed: int) -> tuple[Preset, bytes]:
    design = selectors.DESIGNS[name]
    taught = selectors.out_of_fold_lessons(design, data, work, seed)
    fitted = fit_selector(taught, design.boosting._replace(seed=seed))
    print(f"{name}, cross-validated:\n{selectors.cross_validated_scores(taught, fitted)}")
    return fitted.preset(design.members, design.effort), fitted.trees


def tabulated_forms(data: Path) -> list[str]:
    """Navec's forms, which are those of news, and the forms of fiction and drama.

    The raw news is left out: `make bench` times it.
    """
    paths = [path for name in ("classics", "drama") for path in data.glob(f"raw/{name}.txt*")]
    lines = chain.from_iterable(map(read_lines, paths))
    fiction = Counter(word.lower() for line in lines for word in load_splitter().split(line).words)
    forms = [*load_navec().ids, *(form for form, count in fiction.items() if count > 1)]
    with_yo = (load_pymorphy().spellings(form) for form in forms if "е" in form)
    latin = (form.capitalize() for form in forms if form.isascii())
    return [*forms, *chain.from_iterable(with_yo), *latin]


def main(data: Path, work: Path, output: Path = SHIPPED, seed: int = 0, jobs: int = 2) -> None:
    work = work / f"seed-{seed}"
    train_networks(data, work, seed, jobs)
    selectors.senses(data, work)
    designs = selectors.DESIGNS
    fitted = Parallel(jobs)(delayed(fit_preset)(name, data, work, seed) for name in designs)
    presets = {name: preset for name, (preset, _) in zip(designs, fitted, strict=True)}
    files = {selector_file(name): trees for name, (_, trees) in zip(designs, fitted, strict=True)}
    lexicon = selectors.lexicon_without(RELEASE, data, work)
    files |= {LEXICON: lexicon.dumps(), SENSES: selectors.senses(data, work)}
    files[FORM_TABLE] = tabulate(Proposer(lexicon), tabulated_forms(data))
    seen = chain(outside(data, RELEASE), networks.pretraining_sentences(data, work))
    files[SENTENCES] = pack_hashes(sentence_hashes(sentence.words for sentence, _ in seen))
    records = {}
    for name in dict.fromkeys(name for preset in presets.values() for name in preset.members):
        member = selectors.member_without(RELEASE, name, data, work, seed)
        records[name] = MemberRecord(name, member.version)
        own_files = getattr(member, "files", {})
        files |= {member_folder(name) + file: content for file, content in own_files.items()}
    corpora = [
        f"{corpus.credit}: {path.name}" for corpus, path in files_of(data, [*GOLD, OPENCORPORA])
    ]
    corpora += [
        f"raw text labelled by spaCy: {path.name}" for path in sorted(data.glob("raw/*.txt*"))
    ]
    corpora.append(f"raw text labelled by a teacher that fine-tuned {xlmr.MODEL}")
    write_model(output, Manifest("CC-BY-SA-4.0", corpora, records, presets), files)


if __name__ == "__main__":
    run(main)
