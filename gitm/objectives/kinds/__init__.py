"""The kinds of objective. To add one, write its class in a file here and list it in `_NAMES`."""

import pkgutil

from gitm.objectives.kinds.kind import ObjectiveKind
from gitm.records.errors import InputError
from gitm.records.plans import Goal, Objective

_NAMES = (
    "craft:CraftKind",
    "mine:MineKind",
    "kill:KillKind",
    "portal:PortalKind",
    "enter:EnterKind",
    "find:FindKind",
    "use:UseKind",
    "build:BuildKind",
    "construct:ConstructKind",
    "blueprint:BlueprintKind",
    "enchant:EnchantKind",
    "sleep:SleepKind",
    "survive:SurviveKind",
    "equip:EquipKind",
    "eat:EatKind",
    "go:GoKind",
    "chests:StoreKind",
    "chests:TakeKind",
    "chests:TakeAllKind",
    "give:GiveKind",
    "company:ComeKind",
    "company:FollowKind",
    "company:GuardKind",
    "gain:GainKind",
    "hold:HoldKind",  # after the others, which read some of its verbs more exactly
    "either:EitherKind",
    "free:FreeKind",
)
_ALL: list[ObjectiveKind] = [pkgutil.resolve_name(f"{__name__}.{name}")() for name in _NAMES]
KINDS = {kind.name: kind for kind in _ALL}


def kind_of(objective: Objective | Goal) -> ObjectiveKind:
    if objective.deed not in KINDS:
        raise InputError(f"gitm knows no kind of objective called {str(objective.deed)[:40]!r}.")
    return KINDS[objective.deed]
