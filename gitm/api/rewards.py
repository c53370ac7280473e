"""Rewards for the items on the way to a goal."""

import math
from collections.abc import Collection, Mapping

from gitm.game import names
from gitm.game.facts import GameFacts
from gitm.records.errors import InputError
from gitm.runtime.referees.referee import Referee

Milestones = dict[tuple[str, ...], float]  # the reward for first holding any of those items


def read_milestones(facts: GameFacts, rewards: Mapping[str, float]) -> Milestones:
    """Check a user's rewards, which name items or groups."""
    milestones: Milestones = {}
    for text, reward in rewards.items():
        try:
            items = facts.members(names.resolve(facts, text))
        except ValueError as error:
            raise InputError(f"milestone_rewards: {error}") from None
        if not all(item in facts.items and not facts.items[item].token for item in items):
            raise InputError(f"milestone_rewards: {text!r} is not an item that can be held.")
        if items in milestones:
            raise InputError(f"milestone_rewards names {text!r} twice.")
        if not math.isfinite(reward):
            raise InputError(f"milestone_rewards: the reward for {text!r} must be a finite number.")
        milestones[items] = reward
    return milestones


def own_milestones(referee: Referee) -> Milestones:
    """Return 1 for each milestone that the task names, or else for each item on the way to its present goal."""
    return dict.fromkeys(referee.stages.on_the_way, 1.0)


def earned(milestones: Milestones, held_before: Collection[str], held_by_now: Collection[str]) -> float:
    """Sum the rewards of a step, given all that had ever been held before it and after it."""
    return sum(
        reward
        for items, reward in milestones.items()
        if any(item in held_by_now for item in items) and not any(item in held_before for item in items)
    )
