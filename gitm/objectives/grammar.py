"""The grammar of goals. Its verbs, and what each does to its object, come from the kinds of objective.

    sentence = clause {("and" | "then" | "or" | "to" | ",") clause}
    clause   = {courtesy} {verb ("and" | ",")} [verb] objects [modifiers] [complement]
    objects  = object {("and" | "then" | "or" | ",") object}
    object   = [amount] noun [count] | "it" | "them"

A complement, such as "to me" or "in the chest", is read only in what someone typed, and never in a task file.

"or" binds more tightly than "and". Every word must be accounted for, so that no demand is ever dropped.
"""

import difflib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitm.game import names
from gitm.game.facts import GameFacts
from gitm.objectives.amounts import Amount, leading_amount, trailing_amount
from gitm.objectives.inventory import checked_count
from gitm.objectives.kinds import KINDS, kind_of
from gitm.objectives.kinds.either import either
from gitm.objectives.kinds.find import SEARCHING
from gitm.objectives.kinds.kind import Complement
from gitm.objectives.modifiers import adds_nothing, origins, word_classes
from gitm.objectives.nouns import Context, VerbPhrase, look_up, parts_of
from gitm.records.errors import InputError
from gitm.records.plans import Objective

LONGEST_NOUN = 11  # words
VERBS = sorted({verb for kind in KINDS.values() for verb in kind.verbs if verb}, key=lambda verb: (-len(verb), verb))
_VERB = re.compile(rf"({'|'.join(VERBS)})(?: (?:me|us|yourself)\b)?(?: |$)")
_COURTESY = re.compile(
    r"(?:(?:please|pls|plz|kindly|hey|hi|hello|ok|okay|yo|bot|gitm|now|just|also|first|next|finally|and|then|me|,"
    r"|(?:your|the) (?:task|goal|objective|mission|job) is(?: to)?|make sure (?:to|you)|successfully"
    r"|after that|afterwards|let'?s|try (?:to|and)|(?:can|could|will|would) (?:you|u)|(?:can|could|may) i(?: have)?"
    r"|(?:i|we)(?: want| need|'?d like| would like)(?: (?:you )?to)?|you (?:should|must|(?:need|have) to)"
    rf"|(?:go to|go and|go|to)(?= (?:{'|'.join(VERBS)})\b))(?: |$))*"
)
_THANKS = re.compile(r"(?:(?:^| )(?:,|please|pls|plz|thanks|thank you|thx|for (?:me|us)|now|too|as well|first))+$")
_GERUND = re.compile(r"(?:go|mind|start|try) (\w+?)(\w?)ing\b")
_JOINT = re.compile(r"(?:^| )(?:(?:, )?(and then|and|then|or|to)|,) ")
# Other orders of words, and the one that the grammar reads.
_REORDERINGS = (
    (r"\b(?:in order|so as) to\b", "to"),
    (r"^((?:in|on|at|using|with) [^,]+) , ([^,]+)$", r"\2 \1"),
    (r"^(put|set|lay|place|chop|cut|hunt) (?!down )([^,]+?) down\b", r"\1 down \2"),
    (r"^(?:turn|convert) (.+?) into (.+)", r"use \1 to make \2"),
)
_PRONOUN = re.compile(r"(?:it|them)(?: |$)")
_NO_JOINT = re.compile(r" to (?:me|us)\b|(?:(?<=bring me something)|(?<=give me something)) to eat\b")
_SHARED_NOUN = re.compile(r"^(\w+)(?: , \w+)* (?:, )?(and|or) ((?:an? )?\w+ (\w+))")
# These clauses only lead up to the next one.
_PRELUDE = re.compile(
    rf"(?:{'|'.join(SEARCHING)})(?: an? (?:(?:safe|good|suitable) )?(?:place|spot|location))?"
    r"|(?:open|access|check) (?:your |the )?inventory"
    r"|(?:open|access|interact with) (?:your |the |a )?(?:furnace|crafting (?:table|menu|grid|interface))"
    r"|(?:explore|search|look around|walk around)(?: (?:the|your) (?:world|area|surroundings|environment))?"
)


class FreeRequestError(InputError):
    """The goal is nothing that the world can check. A model may still make sense of it."""


class _Part(NamedTuple):
    """What a clause or an object asks for, and the word that joins it to the one before."""

    joint: str
    objectives: list[Objective]


def without_courtesy(text: str) -> str:
    """The text without words such as "could you" and "please", with "start mining" turned into "mine"."""
    lead = _COURTESY.match(text)
    assert lead
    text = _THANKS.sub("", text[lead.end() :])
    if (gerund := _GERUND.match(text)) and gerund[0] not in VERBS:
        stems = gerund[1] + gerund[2], gerund[1] + gerund[2] + "e", gerund[1]
        return next((stem + text[gerund.end() :] for stem in stems if stem in VERBS), text)
    return text


class Grammar:
    """Reads the sentences of one text, in lower case and with a space on each side of a comma."""

    def __init__(self, context: Context) -> None:
        self._context, self._facts = context, context.facts
        self._last: list[Objective] = []  # what "it" stands for

    def sentence(self, text: str) -> list[Objective]:
        """The objectives of a sentence. Raises FreeRequestError unless the world can check all of it."""
        text = without_courtesy(text)
        for pattern, replacement in _REORDERINGS:
            text = re.sub(pattern, replacement, text)
        if idiom := next(filter(None, (kind.read_idiom(text) for kind in KINDS.values())), None):
            return [idiom]
        parts, clauses = list[_Part](), self._with_objects(list(self._clauses(text)))
        for (joint, clause), (next_joint, following) in itertools.pairwise([*clauses, ("", "")]):
            if joint == "to" and self._asks_no_more(_joined(parts), f"to {clause}"):
                continue
            if next_joint == "to" and self._is_means(clause, following):
                continue
            objectives = self._clause(clause)
            if joint == "to" and _names_the_result(objectives, self._last):
                continue
            if self._context.is_task and joint != "or" and _uses_up(self._facts, objectives, self._last):
                raise _unchecked(clause)
            if parts and parts[-1].objectives is self._last and _PRONOUN.match(self._complement(clause).rest):
                if objectives == self._last and joint != "then":
                    continue  # "fight and kill them" is one deed
                if self._context.is_task and not _can_follow(self._facts, objectives, self._last):
                    raise _unchecked(clause)
                # In "get bread and eat it", the bread is not to be held at the end.
                gone = (None, "gain") if any(kind_of(one).gathers_first for one in objectives) else (None,)
                parts[-1] = _Part(parts[-1].joint, [one for one in self._last if one.deed not in gone])
            parts.append(_Part("or" if joint == "or" else "and", objectives))
            self._last = objectives
        if text and not parts:
            raise _unchecked(text)
        return _joined(parts)

    def _is_means(self, clause: str, following: str) -> bool:
        """Whether a clause before "to" only says how the next is done, as in "use shears to collect wool"."""
        verb, _, rest = clause.partition(" ")
        if not (manner := word_classes()["manners"].get(verb)):
            return False
        if self._asks_no_more(self._attempt(following), f"{manner} {rest}"):
            return True
        if not self._attempt(clause):
            self._clause(following)  # its own fault, if it has one, makes the better message
            raise _unchecked(f"{manner} {rest}")
        return False

    def _clauses(self, text: str) -> Iterator[tuple[str, str]]:
        """Each clause, after its joint. A joint that no verb follows lies within a clause."""
        joint = "and"
        while text:
            for match in _JOINT.finditer(text):
                if not self._context.is_task and _NO_JOINT.match(text, match.start()):
                    continue
                rest = without_courtesy(text[match.end() :])
                if self._verb(rest)[0] or text.startswith("i ", match.end()):
                    yield joint, without_courtesy(text[: match.start()])
                    joint, text = match[1] or "and", rest
                    break
            else:
                yield joint, text
                return

    def _with_objects(self, clauses: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """The clauses less those that only lead up to the next, and with an object for each verb that shares one.

        "Craft and place a torch" becomes "craft a torch and place it", and "find sand and mine it" becomes "mine sand".
        """
        done = clauses[-1:]
        for joint, clause in reversed(clauses[:-1]):
            (next_joint, following), (verb, rest) = done[0], self._verb(clause)
            next_verb, shared = self._verb(following)
            if next_joint == "or" or not next_verb:
                done.insert(0, (joint, clause))
            elif _PRELUDE.fullmatch(clause):
                done[0] = joint, following
            elif verb in SEARCHING and _PRONOUN.match(shared) and not self._attempt(clause):
                done[0] = joint, f"{next_verb} {rest} {shared.partition(' ')[2]}".strip()
            elif verb and shared and not rest and next_joint != "to" and not self._attempt(clause):
                done[:1] = (joint, f"{verb} {shared}"), ("and", f"{next_verb} it")
            else:
                done.insert(0, (joint, clause))
        return done

    def _attempt(self, clause: str) -> list[Objective]:
        """The objectives of a clause, or none if it cannot be read."""
        try:
            return self._clause(clause)
        except FreeRequestError:
            return []

    def _verb(self, text: str) -> tuple[str, str]:
        """The verb that the text starts with, if any, and the rest. "light blue wool" and "fish" start with none."""
        if not (match := _VERB.match(text)):
            return "", text
        rest, words = text[match.end() :], text.split()
        is_alone = not (after := trailing_amount(Amount(), rest)[1]) or _JOINT.match(after)
        lengths = range(len(match[1].split()) + (not is_alone), min(len(words), 5) + 1)
        if any(look_up(self._facts, " ".join(words[:n]), self._facts.items, self._facts.groups) for n in lengths):
            return "", text
        return match[1], rest

    def _complement(self, text: str) -> Complement:
        """The verb of a clause, its objects, and whom it is for."""
        verb, rest = self._verb(text)
        kinds = () if self._context.is_task else KINDS.values()
        readings = (kind.complement(self._context, verb, rest) for kind in kinds)
        return next(filter(None, readings), Complement(verb, rest))

    def _clause(self, text: str) -> list[Objective]:
        verb, rest, player = self._complement(text)
        parts, joint, amount = list[_Part](), "and", Amount()
        while True:
            before, last_object = parts[-1].objectives[-1] if parts else None, rest
            shared = amount if joint == "or" else Amount(is_own=amount.is_own)
            objectives, amount, rest = self._object(verb, rest, before, shared)
            objectives = [one.model_copy(update={"player": player}) for one in objectives] if player else objectives
            parts.append(_Part(joint, objectives))
            if not (match := _JOINT.match(rest)) or match[1] == "to":
                break
            joint, rest = match[1] or ",", without_courtesy(rest[match.end() :])
        if not self._asks_no_more(objectives, rest):
            if misspelt := self._unknown_name(leading_amount(last_object)[1]):
                last_words = [name.rpartition("_")[2] for name in misspelt.suggestions]
                if difflib.get_close_matches(rest, last_words, cutoff=0.65):  # "iron pikaxe", but not "iron quickly"
                    raise FreeRequestError(str(misspelt))
            raise _unchecked(rest)
        return _joined(parts)

    def _object(
        self, verb: str, text: str, before: Objective | None, shared: Amount
    ) -> tuple[list[Objective], Amount, str]:
        """The objectives and the amount of the object that the text starts with, and the text after it."""
        if self._last and (pronoun := _PRONOUN.match(text)):
            each = [self._read(verb, Amount(one.count), one.name.replace("_", " ")) for one in self._last]
            if all(each):
                return list(itertools.chain(*each)), shared, text[pronoun.end() :]
        said, rest = leading_amount(text)
        if self._context.is_task and not (verb or before) and said == Amount(in_stacks=True):
            raise _unchecked(text)  # "stack fences" is a deed, and no amount
        said, rest = shared if said == Amount() else said, self._with_shared_noun(rest)
        if before and rest == text and (material := self._shared_material(before, rest)):
            text = rest = f"{material} {rest}"
        for amount, after in dict.fromkeys(((said, rest), (shared, text))):
            words = after.split()
            for length in range(min(LONGEST_NOUN, len(words)), 0 if rest else -1, -1):
                counted, tail = trailing_amount(amount, " ".join(words[length:]))
                if (length or not text) and (objectives := self._read(verb, counted, " ".join(words[:length]))):
                    return objectives, counted, tail
        is_pronoun = self._last and _PRONOUN.match(text)
        raise self._failure(verb, text, self._last[-1].name.replace("_", " ") if is_pronoun else rest)

    def _read(self, verb: str, amount: Amount, noun: str) -> list[Objective]:
        """Ask the kinds that have this verb, in turn, what it means with this noun."""
        objectives, kinds = [], [kind for kind in KINDS.values() if verb in kind.verbs]
        for part in parts_of(noun):
            phrase = VerbPhrase(self._context, verb, amount, part)
            if not (objective := next(filter(None, (kind.read(phrase) for kind in kinds)), None)):
                return []
            checked_count(objective.name, objective.count)
            objectives.append(objective)
        return objectives

    def _with_shared_noun(self, text: str) -> str:
        """Turn "stone and iron swords" into "stone swords and iron swords"."""
        if (match := _SHARED_NOUN.match(text)) and self._item(f"{match[1]} {match[4]}"):
            is_plural = match[4].endswith("s") and not match[3].startswith(("a ", "an "))
            if is_plural or match[2] == "or" or not self._item(match[1]):
                return f"{match[1]} {match[4]}{text[match.end(1) :]}"
        return text

    def _shared_material(self, before: Objective, text: str) -> str | None:
        """The "golden" that also belongs to the boots in "golden helmet and boots"."""
        material = before.name.partition("_")[0]
        both = map(self._facts.items.get, (before.name, self._item(f"{material} {text.partition(' ')[0]}")))
        return material if all(item and item.durability for item in both) else None

    def _item(self, noun: str) -> str:
        return look_up(self._facts, parts_of(noun)[0], self._facts.items) or ""

    def _asks_no_more(self, objectives: Sequence[Objective], modifiers: str) -> bool:
        """Whether there are objectives, and these words add no demand to them."""
        return bool(objectives) and all(adds_nothing(self._context, one, modifiers) for one in objectives)

    def _failure(self, verb: str, text: str, noun: str) -> FreeRequestError:
        """The error for an object that no kind can read."""
        asked, noun = f"{verb} {text}".replace(" ,", ",").strip(), _JOINT.split(noun)[0]
        if limit := next(filter(None, (kind.limit(verb, noun) for kind in KINDS.values())), None):
            return FreeRequestError(f"gitm cannot {asked if verb else f'make {asked}'} yet. {limit}")
        is_a_lone_word = " " not in noun and " to " not in text
        if (misspelt := self._unknown_name(noun)) and (misspelt.suggestions or is_a_lone_word):
            return FreeRequestError(str(misspelt))
        return FreeRequestError(f'gitm does not understand {asked!r}. Try a goal such as "mine 3 iron ore".')

    def _unknown_name(self, noun: str) -> names.UnknownNameError | None:
        """The error for a few typed words that may be a misspelt name."""
        if 0 < len(noun.split()) <= 3 and not (self._context.is_task or look_up(self._facts, noun, self._facts.mobs)):
            try:
                names.resolve(self._facts, noun)
            except names.UnknownNameError as error:
                return error
        return None


def _names_the_result(objectives: Sequence[Objective], before: Sequence[Objective]) -> bool:
    """Whether they only name what was to be got already, as in "smelt 3 raw iron to get iron ingots"."""
    got = {one.name: one.count for one in before if kind_of(one).ends_in_items}
    return bool(objectives) and all(
        one.deed in (None, "gain") and one.count <= got.get(one.name, 0) for one in objectives
    )


def _uses_up(facts: GameFacts, objectives: Sequence[Objective], before: Sequence[Objective]) -> bool:
    """Whether they are made of what was to be gained, which is then no longer held when the task is scored."""
    gained = {item for one in before if one.deed == "gain" for item in facts.members(one.name)}
    made = {item for one in objectives if one.deed in ("craft", "gain") for item in facts.members(one.name)}
    return bool(gained) and any(gained & origins(facts, item) - made for item in made)


def _can_follow(facts: GameFacts, objectives: Sequence[Objective], before: Sequence[Objective]) -> bool:
    """Whether what is done to "it" can be scored. What was gained may be used up, and mined stone drops no stone."""
    mined = {one.name for one in before if one.deed == "mine"}
    collected = [facts.members(one.name)[0] for one in objectives if one.deed == "gain" and one.name in mined]
    return all(one.deed != "gain" for one in before) and all(
        item in facts.dropped_by.get(item, ()) for item in collected
    )


def _unchecked(words: str) -> FreeRequestError:
    return FreeRequestError(f"gitm cannot check {words.replace(' ,', ',')!r}. Leave that out, or name just the result.")


def _joined(parts: Sequence[_Part]) -> list[Objective]:
    """The objectives in order, with those of "a or b" and of "a, b or c" made into one."""
    groups, is_alternative = list[list[list[Objective]]](), False
    for part in reversed(parts):
        if is_alternative:
            groups[0].insert(0, part.objectives)
        else:
            groups.insert(0, [part.objectives])
        is_alternative = part.joint == "or" or (part.joint == "," and is_alternative)
    options = ([option for option in group if option] for group in groups)
    return [one for group in options if group for one in (group[0] if len(group) == 1 else [either(group)])]
