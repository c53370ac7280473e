"""Filling a recipe from what is held."""

from collections import Counter
from collections.abc import Collection, Mapping

from gitm.game.facts import Recipe


def fill(recipe: Recipe, held: Mapping[str, int], prefer: Collection[str] = ()) -> Counter[str] | None:
    """The items that one crafting of the recipe would use, or None if too few are held."""
    used: Counter[str] = Counter()
    for ingredient in sorted(recipe.ingredients, key=lambda ingredient: len(ingredient.options)):
        missing = ingredient.count
        for item in sorted(ingredient.options, key=lambda item: item not in prefer):
            if taken := min(missing, held.get(item, 0) - used[item]):
                used[item] += taken
                missing -= taken
        if missing:
            return None
    return used


def shortfall(recipe: Recipe, held: Mapping[str, int], times: int = 1) -> dict[str, int]:
    """How many more of each ingredient it takes to craft the recipe so many times."""
    missing = {
        ingredient.name: ingredient.count * times - sum(held.get(item, 0) for item in ingredient.options)
        for ingredient in recipe.ingredients
    }
    return {name: count for name, count in missing.items() if count > 0}
