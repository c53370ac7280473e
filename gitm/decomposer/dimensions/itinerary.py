"""Makes being in a dimension a prerequisite: finds the dimensions that a plan leads to, and what entering takes."""

from collections.abc import Sequence

from gitm.decomposer.dimensions.kits import AMMUNITION, kit_for
from gitm.decomposer.dimensions.packing import KitPacker, Visits, all_members, most_of_each
from gitm.decomposer.dimensions.step_order import StepOrder, destination
from gitm.decomposer.goal_tree import Decomposer, GoalTree, Node
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, Dimension
from gitm.objectives.kinds.enter import EnterKind
from gitm.objectives.kinds.kind import Prerequisites
from gitm.records.plans import Goal, Objective, State


class Itinerary:
    """Plans some items, and then a goal, through whichever dimensions their steps lie in."""

    def __init__(self, facts: GameFacts, decomposer: Decomposer, state: State, *, gather: bool) -> None:
        self._facts, self._decomposer, self._state, self._gather = facts, decomposer, state, gather
        self._entries: dict[Dimension, Prerequisites] = {}

    def tree(self, needs: Sequence[Objective], last: Goal | None) -> GoalTree:
        """Return the tree that leads to holding the items, and then to the last goal if there is one."""
        wanted, visits = list(needs), dict[Dimension, list[str]]()
        while not (tree := self._decompose(wanted, self._bound_for(visits))).reason:  # a journey may call for another
            known, visits = visits, self._visits([*tree.steps, *filter(None, [last])], visits)
            if visits == known:
                break
            entries = [self._entry(to) for to in visits]
            if reason := next((entry.reason for entry in entries if entry.reason), None):
                return GoalTree(reason=reason)
            names = next(iter(visits.values())) if self._packs_kits() else []
            kit = kit_for(self._facts, names, self._state, is_leaving=False)
            wanted = most_of_each([*kit, *(need for entry in entries for need in entry.needs), *needs])
        if tree.reason or not (visits or last):
            return tree
        goals = [*tree.steps, *filter(None, [last])]
        packer = KitPacker(self._facts, self._state, self._decompose)
        keeps = (*all_members(self._facts, (one.name for one in needs)), *packer.kept(goals, visits))
        end = Node(last, list(tree.roots), keeps=keeps) if last else None
        if end and not visits:
            return GoalTree([end], first_batch=tree.first_batch)
        keys = all_members(self._facts, (need.name for to in visits for need in self._entry(to).needs))
        order = StepOrder(self._facts, self._state, lambda to: self._entry(to).goal)
        roots = order.arrange(tree, end, (*keeps, *keys))
        kits = [self._facts.kits.get(name, {}) for names in visits.values() for name in names]
        roots[-1].carries = {item: count for kit in kits for item, count in kit.items() if item == AMMUNITION}
        if self._packs_kits():
            packer.add_the_rest(roots, visits)
        return GoalTree(roots)

    def _bound_for(self, visits: Visits) -> State:
        """The state without a stray mob in sight that is at home where the agent is going anyway."""
        facts, state = self._facts, self._state

        def is_stray(name: str) -> bool:
            nearest = facts.easiest_source([name], state.dimension)
            others = (source for source in facts.sources_of(name) if source.dimension in visits)
            return bool(nearest and nearest.night and any(other.search < nearest.search for other in others))

        strays = [name for name in facts.kits if name in state.nearby and is_stray(name)]
        nearby = {name: sighting for name, sighting in state.nearby.items() if name not in strays}
        return state.model_copy(update={"nearby": nearby}) if strays else state

    def _decompose(self, needs: Sequence[Objective], state: State) -> GoalTree:
        return self._decomposer.decompose(needs, state, gather=self._gather) if needs else GoalTree()

    def _packs_kits(self) -> bool:
        """Away from the Overworld the agent makes do with what it brought, and an unassisted model names its own."""
        is_by_a_model = any(entry.goal and entry.goal.unverified for entry in self._entries.values())
        return self._gather and self._state.dimension == OVERWORLD and not is_by_a_model

    def _visits(self, goals: Sequence[Goal], known: Visits) -> Visits:
        """Add the other dimensions that the goals lead to or through."""
        here, found = self._state.dimension, {to: [*names] for to, names in known.items()}
        for goal in goals:
            if (to := destination(goal) or goal.dimension or here) != here:
                names = found.setdefault(to, [to])
                names[:0] = [name for name in goal.source[:1] if name in self._facts.kits and name not in names]
                if here != OVERWORLD:
                    found.setdefault(OVERWORLD, [OVERWORLD])
        return {to: found[to] for to in self._facts.dimensions if to in found}

    def _entry(self, to: Dimension) -> Prerequisites:
        """The goal of entering a dimension, with what that takes."""
        if to not in self._entries:
            objective = Objective(name=to, deed=EnterKind.name)
            goal = Goal(object=to, count=1, deed=EnterKind.name)
            if to == self._state.dimension:  # it comes back by the portal that it left by
                self._entries[to] = Prerequisites([], goal)
            else:
                self._entries[to] = self._decomposer.prerequisites(objective, goal, self._state)
        return self._entries[to]
