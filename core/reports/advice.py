"""What to do next, drawn from a model's own numbers."""

from dataclasses import dataclass

import numpy as np

from .. import words
from ..models import library
from ..models.card import Training, best_epoch
from ..training.recipes import RECIPES, STANDARD, Recipe
from .results import Results

GOOD_ENOUGH = 0.95
WEAK_BY = 0.1  # below the overall score
CLIMB = 0.03  # in validation accuracy, that shows that it was still gaining
GAP = 0.15  # between training and validation accuracy, that shows learning by heart
WIDE = 0.2  # an interval that says little


@dataclass(frozen=True)
class Advice:
    action: str
    reason: str


def advice(results: Results) -> list[Advice]:
    """The most pressing first. It is measured against the other saved models too."""
    run = results.card.training
    if not run or not len(results.photos):
        return []
    found = [_unfinished(run), _few_tests(results), _recipe(results, run)]
    if guessing := _guessing(results):  # then which classes came out worst is luck
        found.insert(0, guessing)
    else:
        found += [_weak_classes(results), _pair(results), _more_photos(results, run), _overconfident(results)]
    fallback = Advice("Try it on photos from somewhere else.", "These test photos show no weak spot, but others may.")
    return [one for one in found if one] or [fallback]


def _unfinished(run: Training) -> Advice | None:
    if not run.stopped_early:
        return None
    return Advice("Let it finish.", "This run was cut short. Train again with no time limit, and it should do better.")


def _guessing(results: Results) -> Advice | None:
    blind = max(score.photos for score in results.by_class.values()) / len(results.photos)
    if results.score.share >= min(blind + WEAK_BY, GOOD_ENOUGH):
        return None
    return Advice(
        "Don't rely on this model.",
        f"Always naming the commonest class would score {blind:.0%}. It needs many more photos, or another recipe.",
    )


def _few_tests(results: Results) -> Advice | None:
    low, high = results.score.interval
    if high - low < WIDE:
        return None
    return Advice("Take the score lightly.", f"It rests on only {words.count(len(results.photos), 'test photo')}.")


def _recipe(results: Results, run: Training) -> Advice | None:
    dataset = _dataset(run)
    rivals = [
        (c.name, c.training) for c in library.cards() if dataset and c.training and _dataset(c.training) == dataset
    ]
    for name, rival in sorted(rivals, key=lambda rival: -(rival[1].accuracy or 0)):
        if rival.tested >= run.tested and (rival.accuracy or 0) > results.score.interval[1]:
            return Advice(f"Use the model “{name}” instead.", f"It scored {rival.accuracy:.1%} on the same dataset.")
    used, tried = RECIPES.get(run.settings.recipe), {rival.settings.recipe for _, rival in rivals}
    if not used or results.score.share >= GOOD_ENOUGH:
        return None
    larger = [r for r in RECIPES.values() if _knowledge(r) > _knowledge(used) and _knowledge(r) >= _knowledge(STANDARD)]
    if not (untried := [recipe for recipe in larger if recipe.key not in tried]):
        return None
    return Advice(
        f"Try the {min(untried, key=_knowledge).title} recipe.",
        f"It builds on larger ready-trained networks than {used.title} does, which usually means fewer mistakes.",
    )


def _dataset(run: Training) -> str:
    """The same for runs from before and after a move."""
    return str(run.dataset_root or run.dataset)


def _knowledge(recipe: Recipe) -> int:
    return sum(network.size for network in recipe.frozen)


def _weak_classes(results: Results) -> Advice | None:
    """Those that miss at least twice, so that one odd photo names no class."""
    bar = results.score.share - WEAK_BY
    weak = [i for i, score in results.by_class.items() if score.share < bar and score.photos - score.right > 1][:4]
    names, usual = results.card.classes, int(np.median(results.taught))
    if not weak:
        index, score = next(iter(results.by_class.items()))
        if results.score.share >= GOOD_ENOUGH or score.share < bar:
            return None
        return Advice("No class lags far behind.", f"The weakest is {names[index]}, where it was right on {score}.")
    reason = f"It was right on {words.listed(f'{results.by_class[i]} for {names[i]}' for i in weak)}."
    if scarce := [i for i in weak if results.taught[i] < usual / 2]:
        had = words.listed(f"{results.taught[i]:,} of {names[i]}" for i in scarce)
        reason += f" Most classes had {words.count(usual, 'photo')} to learn from, but there were only {had}."
    return Advice(f"Add photos of {words.listed(names[i] for i in weak)}.", reason)


def _pair(results: Results) -> Advice | None:
    if not results.pairs or (count := results.pairs[0].forth + results.pairs[0].back) < 3:
        return None
    first, second = (results.card.classes[i] for i in (results.pairs[0].first, results.pairs[0].second))
    return Advice(
        f"Look at {first} and {second}.",
        f"It mixed them up {count:,} times. Check how those photos are filed, then add views where they differ.",
    )


def _more_photos(results: Results, run: Training) -> Advice | None:
    best = best_epoch(run.history)
    if not best or best.validation_accuracy is None or run.stopped_early or results.score.share >= GOOD_ENOUGH:
        return None
    now = best.validation_accuracy
    # A recipe that reads in rounds has measured what photos are worth; for the others we go by the gap.
    if before := best_epoch([epoch for epoch in run.history if epoch.photos <= best.photos / 2]):
        then = before.validation_accuracy or 0
        change = (
            f"From {before.photos:,} to {best.photos:,} photos, validation accuracy went from {then:.0%} to {now:.0%}."
        )
        if now - then >= CLIMB:
            return Advice("More photos would probably help.", change)
        return Advice(
            "More photos of the same kind may add little.", f"{change} Try other angles, light and distances."
        )
    if best.accuracy - now >= GAP:
        return Advice(
            "More photos would probably help.",
            f"It is right on {best.accuracy:.0%} of the photos that it studied but {now:.0%} of new ones, so it is "
            "learning them by heart (overfitting).",
        )
    if best.number == run.history[-1].number:
        return Advice("Train for more epochs.", "Its last pass over the photos was its best, so it was still learning.")
    return None


def _overconfident(results: Results) -> Advice | None:
    top = results.bands[0]
    if top.score.interval[1] >= top.confidence - CLIMB:
        return None
    return Advice(
        "Don't take its confidence at its word.",
        f"Where it claimed about {top.confidence:.0%}, it was right on {top.score} ({top.score.share:.0%}).",
    )
