"""Reads an owner's line into steps. What is no question and no command of `gitm play` goes to the parser of goals."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from gitm.game.dimensions.portals import NETHER_PORTAL
from gitm.game.facts import GameFacts
from gitm.game.palette import HEIGHT, MIN_Y, Position
from gitm.interface.building.library import blueprint_files
from gitm.interface.home_base import LONGEST_NAME
from gitm.objectives.amounts import leading_amount
from gitm.objectives.grammar import VERBS, FreeRequestError, without_courtesy
from gitm.objectives.nouns import look_up
from gitm.objectives.parser import LONGEST_GOAL, read_objectives, sentences
from gitm.objectives.scoring import is_endless
from gitm.records.errors import InputError
from gitm.world.commands import BORDER

Verb = Literal[
    "status", "inventory", "position", "places", "recipe", "help", "greeting", "thanks", "chests", "hunger", "time",
    "stop", "dismiss",
    "set_home", "name_place", "forget", "use_chest", "locate",
    "go", "come", "follow", "guard", "stay", "give", "store", "empty_chest", "goal", "free",
]  # fmt: skip
QUESTIONS: tuple[Verb, ...] = (
    "status", "inventory", "position", "places", "recipe", "help", "greeting", "thanks", "chests", "hunger", "time",
)  # fmt: skip
NOTES: tuple[Verb, ...] = ("set_home", "name_place", "forget", "use_chest", "locate")  # these take no game time
LASTING: tuple[Verb, ...] = ("follow", "guard", "stay")
_ERRANDS: tuple[Verb, ...] = ("goal", "go", "give", "store", "empty_chest")
HOME, IT, EVERYTHING, CHEST, VILLAGE = "home", "it", "everything", "chest", "village"

_YOU, _WHAT_IS, _HERE = r"(?:you|u|ya)", r"(?:what is|what'?s)", r"(?:(?:this|that)(?: place| spot)?|here)"
_OUR = r"(?:(?:the|my|our|your|a) )?"
_HOME = rf"{_OUR}(?:new )?(?:home|base|home base)"
_NAME = rf"{_OUR}(?P<what>\w[\w' -]*)"
_CHEST = r"(?:chest|barrel)"
_IT = r"it|them(?: all)?|that|those|these|all of (?:it|them)"
_ALL = (
    r"everything|all|it all|(?:all|what|everything) you (?:have|got)|(?:all (?:of )?)?your (?:stuff|things|items|loot)"
)
_THINGS = rf"(?P<what>{_IT}|{_ALL})"
_POSITION = re.compile(r"(?P<rest>.+?)(?: is)? at (-?\d{1,9}) (-?\d{1,9}) (-?\d{1,9})")
_PATTERNS: dict[Verb, str] = {
    "status": rf"wh?at(?: are| r|'?re)? {_YOU} (?:doing|up to|working on)(?: right)?|status|progress|queue|wyd"
    rf"|how(?: is|'?s) it going|(?:are|r) {_YOU} (?:done|busy|ok|okay|stuck|there)(?: yet)?|how are {_YOU}(?: doing)?"
    rf"|where(?: are| r|'?re)? {_YOU} going",
    "inventory": rf"what (?:(?:do|have|are) )?{_YOU} (?:have|got|carrying|holding)(?: on {_YOU})?"
    rf"|(?:(?:show|list|check)(?: me)? |{_WHAT_IS} in )?(?:your )?inv(?:entory)?"
    rf"|how (?:many|much) (?P<what>.+?) (?:do|have) {_YOU} (?:have|got)|do {_YOU} have (?P<other>.+)",
    "position": rf"where(?: are| r|'?re)? {_YOU}(?: at)?|(?:{_WHAT_IS} |what are )?(?:your )?"
    r"(?:position|location|coords|coordinates)",
    "places": rf"(?:list |show )?(?:your |the )?places|(?:what|which) places do {_YOU} know"
    rf"|where(?: is| are|'?s) {_OUR}(?:nearest |closest )?(?P<what>\w[\w' -]*)",
    "chests": rf"(?:{_WHAT_IS}|what do (?:we|{_YOU}) have) in(?:side)? (?:{_OUR}|this |that ){_CHEST}s?",
    "hunger": rf"(?:are|r) {_YOU} (?:hungry|starving|hurt)|how (?:hungry|healthy) are {_YOU}|do {_YOU} need food"
    rf"|(?:{_WHAT_IS}|how(?: is|'?s)) your (?:health|hunger)",
    "time": rf"what time(?: of day)? is it|{_WHAT_IS} the time|is it (?:day|night|dark)(?: ?time)?(?: yet)?",
    "recipe": rf"how (?:(?:do|can|would|does) (?:i|we|one|{_YOU})|to) (?:make|craft|get|obtain|smelt|find) (?P<what>.+)"
    rf"|(?:{_WHAT_IS} the recipe|recipe|what do (?:i|we|{_YOU}) need) (?:for |of |to (?:make|craft) )?(?P<other>.+)",
    "help": rf"help|commands|what (?:else )?can {_YOU} do",
    "dismiss": r"(?:stop|quit|don'?t|do not) (?P<what>follow|guard|protect|defend)(?:ing)?(?: \w+){0,2}",
    "stop": r"(?:stop|halt|cancel|abort)(?: (?:it|that|this|all|everything|there|right there|the orders?|all orders"
    r"|what you(?: are|'?re) doing|\w+ing(?: \w+){0,2}))?(?: stop)*|never ?mind|nvm|forget (?:it|that|about it)"
    r"|(?:that'?s )?enough",
    "set_home": rf"{_HERE}(?: is|'s) {_HOME}|set ?{_HOME}(?: here)?|{_HOME} is here|we live here"
    rf"|(?:remember|mark|save|call|make|set) {_HERE} (?:as )?{_HOME}",
    "use_chest": rf"(?:you (?:can|may) )?use (?:this|that|the|my) {_CHEST}(?: here)?|remember (?:this|that) {_CHEST}"
    rf"|(?:this|that|here) is (?:your|our|the) {_CHEST}|(?:this|that) {_CHEST} is (?:yours|for you)",
    "name_place": rf"(?:(?:remember|mark|save) {_HERE} as|(?:call|name) {_HERE}(?: as)?"
    rf"|this place is(?: called)?) {_NAME}",
    "forget": rf"forget (?:about )?(?:the place )?(?:this |that )?{_NAME}",
    "locate": r"(?:i'?m|i am|we'?re|we are)(?: here)?",
    "come": r"come(?: (?:over|back|on|up|down))?(?: here| to me)?|c'?mere|(?:get )?over here|get here"
    r"|(?:go|get|walk|return) to me",
    "follow": r"(?:follow|keep following)(?: me| us)?(?: around)?|(?:come|stay|stick) with (?:me|us)|come along"
    r"|stay close(?: to me)?",
    "guard": r"(?:guard|protect|defend|cover)(?: me| us)?|watch my back|keep me safe",
    "stay": r"(?:stay|wait|stand|remain)(?: right)?(?: here| there| put| still| where you are)?|don'?t move"
    r"|hold (?:your )?position",
    "go": rf"(?:(?:go|come|head|walk|run|get|return|travel)(?: back)? (?:to )?|goto |back to ){_NAME}",
    "give": rf"(?:give|bring|hand|toss|throw|pass) (?:me|us) (?:back )?{_THINGS}"
    rf"|(?:give|bring|hand|toss|throw|pass|deliver) {_THINGS.replace('<what>', '<other>')}(?: back)?"
    r"(?: to me| to us| here| over| back)",
    "store": rf"(?:put|store|stash|deposit|dump|drop|place|leave) {_THINGS}(?: back)? (?:away|in(?:to)? {_OUR}{_CHEST})"
    r"|(?:store|stash|deposit) (?P<other>it|them|everything|all)|empty your (?:inventory|pockets)|unload",
    "empty_chest": r"(?:(?:take|get|grab|fetch|collect|withdraw) (?:everything|it all|all(?: the items)?)"
    rf"(?: out)? (?:from|out of|in)|empty(?: out)?) (?:{_OUR}|this |that )(?P<what>{_CHEST}s?)",
}
# "come with me" is to follow, so the lasting orders are tried first.
_COMMANDS = {verb: re.compile(_PATTERNS[verb]) for verb in sorted(_PATTERNS, key=lambda verb: verb not in LASTING)}
_SMALL_TALK: dict[Verb, re.Pattern[str]] = {
    "greeting": re.compile(r"(?:hi|hello|hey|yo|good morning|good evening)(?: there)?"),
    "thanks": re.compile(r"(?:thanks|thank you|thx|ty|good job|well done|nice|great|ok|okay)(?: a lot| so much)?"),
}
_COORDINATES = re.compile(
    r"(?i)(at|to) +" + r"(?: *[,/] *| +)".join([r"(-?[0-9]{1,9}(?:\.[0-9]+)?)"] * 3) + r"(?![0-9])"
)
_STOP = re.compile(r"(?:stop|halt)(?: it| that| there| right there| stop)*")
_LAST_STOP = re.compile(r"(?:(?:and|then) )+stop(?: there)?")  # "get 3 logs and then stop" cancels nothing
_COMPANY = re.compile(r"\b(?:follow|guard|protect|defend|with|near|close)\b")
_TO_A_PLACE = re.compile(r"\w+?(?: back)? ?to [a-z]")
_JOINT = re.compile(r"( (?:, )?(?:and then|and|then) | , )")
_REQUEST = re.compile(
    r"(?:please|pls|plz|(?:can|could|will|would) (?:you|u)|(?:can|could|may) i|(?:i|we)(?: want| need|'?d like))\b"
    rf"|(?:{'|'.join(VERBS)}|remember|forget|how do i)\b"
)
_ABOUT_ONESELF = re.compile(r"(?:i|we) (?:need|want|have|got) to\b|let'?s\b")


class Step(NamedTuple):
    """One part of an order: a question, a command, or a goal in words."""

    verb: Verb
    what: str = ""  # a place's name, an item, IT, EVERYTHING, or the goal
    at: Position | None = None  # coordinates that were given with a note


class Known(NamedTuple):
    """What the words of a line may refer to."""

    facts: GameFacts
    places: frozenset[str] = frozenset()
    owners: tuple[str, ...] = ()


def read_order(known: Known, text: str) -> tuple[Step, ...]:
    """Read a line whole. Raises InputError, which is a FreeRequestError for what a model might make sense of."""
    if len(text) > LONGEST_GOAL:
        raise InputError(f"That is longer than {LONGEST_GOAL} characters.")
    steps, parts = list[Step](), sentences(known.facts, _with_whole_coordinates(unicodedata.normalize("NFC", text)))
    for joint, clause in (pair for sentence in parts for pair in _clauses(sentence)):
        if steps and steps[-1].verb in _ERRANDS and _is_last_stop(joint, clause):
            continue
        if step := _command(known, _plain(clause)):
            steps.append(step)
            known = known._replace(places=known.places | {step.what}) if step.verb == "name_place" else known
        elif steps and steps[-1].verb == "goal":
            steps[-1] = Step("goal", steps[-1].what + joint + clause)
        else:
            steps.append(Step("goal", clause))
    for step in steps:
        _check(known, step)
    if steps:
        return tuple(steps)
    words = " ".join(parts).replace(" ,", "")
    return (Step("thanks" if _SMALL_TALK["thanks"].fullmatch(words) else "greeting"),)


def says_stop(facts: GameFacts, text: str) -> bool:
    """Whether a clause of the line is a bare "stop", whatever the others say: "stop, that's my wall"."""
    with suppress(InputError):
        clauses = (pair for sentence in sentences(facts, text) for pair in _clauses(sentence))
        return any(_STOP.fullmatch(_plain(clause)) and not _is_last_stop(joint, clause) for joint, clause in clauses)
    return False


def without_address(text: str, name: str) -> tuple[str, bool]:
    """Return the line less the bot's name at its start or end, and whether the name was there."""
    called = rf"@?(?:{re.escape(name)}|gitm|bot)\b"
    rest = re.sub(rf"^\W*(?:(?:hey|ok|okay|yo)\W+)?{called}[\s,:]*|[\s,]+{called}\W*$", "", text, flags=re.IGNORECASE)
    return rest, rest != text


def sounds_like_a_request(text: str) -> bool:
    """Whether a line starts as an order or a wish does, be it understood or not."""
    text = text.lower().strip()
    return bool(_REQUEST.match(text) or _REQUEST.match(without_courtesy(text))) and not _ABOUT_ONESELF.match(text)


def may_be_chatter(text: str, steps: tuple[Step, ...]) -> bool:
    """Whether a line that reads as an order is as likely said to a person: "diamonds!", "hi", "I need to sleep"."""
    if steps[0].verb != "goal":
        return steps[0].verb in _SMALL_TALK or bool(_ABOUT_ONESELF.match(text.lower().strip()))
    return not (sounds_like_a_request(text) or re.search(r"\d|\bstacks? of\b", text))


def is_called_off(known: Known, step: Step, dismissal: Step) -> bool:
    """Whether "stop following" or "stop guarding" means this step. To guard is also to follow."""
    deeds = {"guard", dismissal.what}
    if step.verb == "goal" and _COMPANY.search(step.what):
        return any(one.deed in deeds for one in read_objectives(known.facts, step.what, owners=known.owners))
    return step.verb in deeds


def _with_whole_coordinates(text: str) -> str:
    """Write each position as three whole numbers, also one that was copied from the game's debug screen."""
    return _COORDINATES.sub(lambda at: " ".join([at[1], *(str(math.floor(float(n))) for n in at.groups()[1:])]), text)


def _clauses(sentence: str) -> Iterator[tuple[str, str]]:
    """Each clause that is more than courtesy, after its joint. A question for recipes is one clause."""
    pieces = [sentence] if _COMMANDS["recipe"].fullmatch(without_courtesy(sentence)) else _JOINT.split(sentence)
    for joint, clause in zip([". ", *pieces[1::2]], pieces[::2], strict=True):
        if without_courtesy(clause) and not any(one.fullmatch(clause) for one in _SMALL_TALK.values()):
            yield joint, clause


def _is_last_stop(joint: str, clause: str) -> bool:
    return bool(_LAST_STOP.fullmatch((joint + clause).lstrip("., ")))


def _plain(clause: str) -> str:
    """The clause without courtesy, in which "go to" is kept before a place that is called as a verb is: "mine"."""
    return without_courtesy(re.sub(r"\bgo to (?=[\w']+(?: please| now)?$)", "goto ", clause))


def _command(known: Known, clause: str) -> Step | None:
    at = None
    if placed := _POSITION.fullmatch(clause):
        clause, at = placed["rest"], (int(placed[2]), int(placed[3]), int(placed[4]))
        if re.fullmatch(_HOME, clause):
            return Step("set_home", at=at)
    for verb, pattern in _COMMANDS.items():
        if (verb in NOTES if at else verb != "locate") and (match := pattern.fullmatch(clause)):
            what = next(filter(None, match.groupdict().values()), "")
            if verb == "name_place" and re.fullmatch(_HOME, what):
                return Step("set_home", at=at)
            if (meant := _object(known, verb, what, clause)) is not None:
                return Step(verb, meant, at)
    with suppress(InputError):
        if _COMPANY.search(clause) and is_endless(goal := read_objectives(known.facts, clause, owners=known.owners)):
            return Step("guard" if goal[0].deed == "guard" else "follow", clause)  # another owner, by name
    return None


def _object(known: Known, verb: Verb, words: str, clause: str) -> str | None:
    """What a command's object stands for. None if the clause is not this command after all."""
    if verb in ("go", "places") and words:
        if words in known.places or re.fullmatch(_HOME, words):
            return words if words in known.places else HOME
        if verb == "places" or _TO_A_PLACE.match(clause):
            is_building = re.sub(r" \d+$", "", words).replace(" ", "_") in blueprint_files()  # it may stand by then
            return words if is_building else _landmark(known.facts, words) if verb == "places" else None
        return None
    if verb == "dismiss":
        return "follow" if words == "follow" else "guard"
    if verb == "empty_chest":
        return "chests" if words.endswith("s") else CHEST
    if verb in ("give", "store"):
        return IT if re.fullmatch(_IT, words) else EVERYTHING
    if verb == "inventory" and words:
        return look_up(known.facts, leading_amount(words)[1], known.facts.items, known.facts.groups)
    return words


def _landmark(facts: GameFacts, words: str) -> str | None:
    """The thing that the words name, if the agent may remember having seen one."""
    if re.fullmatch(rf"{_CHEST}s?", words):
        return CHEST
    if words.removesuffix("s") == VILLAGE:
        return VILLAGE
    if words == "portal":
        return NETHER_PORTAL
    return look_up(facts, words, facts.mobs, facts.biomes, facts.groups, facts.blocks, facts.items)


def _check(known: Known, step: Step) -> None:
    if step.verb == "name_place" and len(step.what) > LONGEST_NAME:
        raise InputError(f"A place's name may have {LONGEST_NAME} characters at most.")
    if step.at and not (max(abs(step.at[0]), abs(step.at[2])) <= BORDER and 0 <= step.at[1] - MIN_Y < HEIGHT):
        raise InputError(f"That is outside the world, where y is from {MIN_Y} to {MIN_Y + HEIGHT - 1}.")
    if step.verb == "recipe":
        read_objectives(known.facts, step.what, owners=known.owners)
    if step.verb == "goal":
        try:
            read_objectives(known.facts, step.what, owners=known.owners)
        except FreeRequestError:
            clause = _plain(step.what)
            if place := _COMMANDS["go" if _TO_A_PLACE.match(clause) else "places"].fullmatch(clause):
                advice = 'Stand there and say "remember this place as" and a name, or give x, y and z.'
                raise FreeRequestError(
                    f"I know no place called {(place['what'] or clause)[:LONGEST_NAME]}. {advice}"
                ) from None
            raise
