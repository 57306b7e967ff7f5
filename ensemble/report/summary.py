"""Say in words what a comparison found."""

from collections.abc import Iterator

from ensemble.comparison.compare import Comparison
from ensemble.comparison.grid import ENSEMBLE
from ensemble.comparison.overlap import ORACLE, VOTE


def findings(comparison: Comparison) -> Iterator[str]:
    scores = comparison.table("full", "accuracy")
    accuracy, errors = scores["accuracy"], scores["errors"]
    members = [name for name in comparison.grid.runs if name != ENSEMBLE]
    yield (
        f"The ensemble gets lemma and tag right for {accuracy[ENSEMBLE]:.1f}% of "
        f"{len(comparison.grid.counted):,} inflecting words."
    )
    if members:
        best = str(accuracy[members].idxmax())
        change = 100 * (1 - errors[ENSEMBLE] / max(errors[best], 1))
        low, high = scores["gain from"][ENSEMBLE], scores["gain to"][ENSEMBLE]
        yield (
            f"The best member is {best}, at {accuracy[best]:.1f}%. The ensemble makes "
            f"{abs(change):.0f}% {'fewer' if change >= 0 else 'more'} errors: a gain of {low:+.1f} "
            f"to {high:+.1f} points{', which may be chance' if low <= 0 <= high else ''}."
        )
    if len(members) > 1:
        yield (
            f"Of the {errors[best]:,} errors of {best}, {errors[ORACLE]:,} are made by every "
            f"member. Always picking a member that is right would give {accuracy[ORACLE]:.1f}%; "
            f"a majority vote gives {accuracy[VOTE]:.1f}%."
        )
    homonymies = comparison.table(ENSEMBLE, "homonymies")
    if len(homonymies):
        yield (
            f"Of the classic homonymies, the ensemble errs most on {homonymies.index[0]}: "
            f"{homonymies['tokens'].iloc[0]:,} of its {errors[ENSEMBLE]:,} errors."
        )
    if "las" in comparison.overlap:
        las = comparison.table("las", "accuracy")["accuracy"]
        listed = ", ".join(f"{name} {las[name]:.1f}" for name in comparison.grid.arcs)
        yield f"Labelled attachment (LAS): {listed}."
    if comparison.left_out:
        yield f"{comparison.left_out:,} sentences that the models were trained on are left out."
    for name, remedy in comparison.missing.items():
        yield f"Not installed, so not compared: {name}. {remedy}"
