"""The owner's orders. Each gives one, and returns whether the owner then finds it done."""

import math
import re

from tests import bases

LAWN, BY_THE_CHEST = (0, 0, 0), (2, 0, 0)
ASK_EVERY = 60  # seconds, in case a last reply was lost in a restart
NEWS = "^(?!On it|I am working)"


class Orders:
    """An order counts as done by what the owner sees. Only a note, a question or "get" is judged by its reply."""

    def __init__(self, owner, stage, patience):
        self.owner, self.stage, self.patience = owner, stage, patience

    def tell(self, text, expects="^Done", *, meanwhile=None, after=15, whispers=False):
        """Give an order and wait for that reply, until the bot says that it has no orders or patience runs out."""
        owner, since = self.owner, len(self.owner.replies)
        owner.say(text, whispers=whispers)
        if meanwhile:
            owner.wait(after)
            meanwhile()
        deadline = owner.seconds + self.patience
        while not (owner.reply(expects, since) or owner.reply("no orders", since)):
            if owner.seconds > deadline:
                owner.say("stop")
                break
            heard = len(owner.replies)
            owner.wait_for(lambda heard=heard: owner.reply(f"{expects}|{NEWS}", heard), ASK_EVERY)
            if not owner.reply(expects, since) and not owner.reply("no orders", since):
                owner.say("what are you doing?", whispers=True)
        reply = owner.reply(expects, since)
        return bool(reply) and reply.is_whisper == whispers

    def bring(self, text, name, count, **how):
        self.owner.walk_to(LAWN)
        before = self.owner.holds(name)
        self.tell(text, **how)
        return self.owner.wait_for(lambda: self.owner.holds(name) >= before + count, 3)

    def with_chest(self, text, name, change, **how):
        owner = self.owner
        owner.walk_to(BY_THE_CHEST)
        before = owner.count(name, owner.chest(bases.GIVEN_CHEST))
        self.tell(text, **how)
        owner.walk_to(BY_THE_CHEST)
        return owner.count(name, owner.chest(bases.GIVEN_CHEST)) == before + change

    def last_got(self):
        """The count in the bot's last report of gathering. It fells whole trees, so that may be more than was asked."""
        counts = (re.match(r"Done: I got (\d+)", line.text) for line in reversed(self.owner.replies))
        return next((int(count[1]) for count in counts if count), 0)

    def use_chest(self):
        self.owner.walk_to(BY_THE_CHEST)
        return self.tell("use this chest", "chest at {} {} {}".format(*self.owner.at(bases.GIVEN_CHEST)))

    def go(self, text, offset, expects="^Done|^I am at"):
        self.tell(text, expects)
        return self.owner.wait_for(lambda: self.owner.distance_of_bot(offset) < 4.5, 3)

    def come_into_the_cabin(self):
        self.owner.walk_to(bases.IN_THE_CABIN)
        return self.go("come here", bases.IN_THE_CABIN)

    def follow_to_the_house(self):
        self.tell("follow me", "^Following")
        self.owner.walk_to(bases.IN_THE_HOUSE)
        return self.owner.wait_for(lambda: self.owner.distance_of_bot(bases.IN_THE_HOUSE) < 4.5, 40)

    def stop(self):
        owner = self.owner
        self.tell("get 200 cobblestone", "^On it")
        owner.wait(8)
        since = len(owner.replies)
        owner.say("stop")
        return bool(owner.wait_for(lambda: owner.reply("^Stopped", since), 2)) and self.tell("status", "no orders")

    def guard(self):
        owner = self.owner
        owner.walk_to(LAWN)
        self.tell("guard me", "^Guarding")
        owner.wait_for(lambda: owner.distance_of_bot(LAWN) < 5, 60)

        def foes():
            return [
                mob for mob in owner.body.creatures() if mob.name == "zombie" and math.dist(mob.at, owner.home) < 12
            ]

        self.stage.summon("zombie", owner.at((6, 0, 3)))
        return bool(owner.wait_for(foes, 5)) and owner.wait_for(lambda: not foes(), 15)  # sooner than the sun kills

    def full(self):
        stage = self.stage
        return {
            "this is home": lambda: self.tell("this is home", "^Home is now"),
            "use this chest": self.use_chest,
            "take bread": lambda: self.with_chest("take 3 bread from the chest", "bread", -3),
            "give it to me": lambda: self.bring("give it to me", "bread", 3),
            "get 12 logs": lambda: self.tell("gitm, get 12 logs please"),
            "put them away": lambda: self.with_chest("put them in the chest", "log", max(12, self.last_got())),
            "a stone sword": lambda: self.tell("make a stone sword"),
            "what do you have": lambda: self.tell("what do you have?", "stone sword", whispers=True),
            "bring a pickaxe": lambda: self.bring("bring me a stone pickaxe", "stone_pickaxe", 1),
            "come into the cabin": self.come_into_the_cabin,
            "name the cabin": lambda: self.tell("remember this place as cabin", "^I will remember cabin"),
            "follow": self.follow_to_the_house,
            "go to the cabin": lambda: self.go("go to the cabin", bases.IN_THE_CABIN),
            "bring meat": lambda: self.bring("bring me 2 meat", "meat", 2),
            "guard": self.guard,
            "cobblestone, with a death": lambda: self.with_chest(
                "put 16 cobblestone in the chest", "cobblestone", 16, meanwhile=stage.kill_bot, after=3
            ),
            "stop": self.stop,
            "torches, with a restart": lambda: self.bring("bring me 8 torches", "torch", 8, meanwhile=stage.restart),
            "an iron pickaxe": lambda: self.bring("bring me an iron pickaxe", "iron_pickaxe", 1),
            "go home": lambda: self.go("go home", LAWN),
        }

    def short(self):
        """For a flat world with a tree outside the land that home protects."""
        full, stage = self.full(), self.stage
        return {name: full[name] for name in ("use this chest", "take bread", "give it to me")} | {
            "logs, with a death": lambda: self.with_chest(
                "put 2 logs in the chest", "log", 2, meanwhile=stage.kill_bot, after=2
            ),
            "where are you": lambda: self.tell("where are you?", "^I am at", whispers=True),
            "planks, with a restart": lambda: self.bring(
                "bring me 4 planks", "planks", 4, meanwhile=stage.restart, after=1
            ),
            "come into the cabin": self.come_into_the_cabin,
            "stop": self.stop,
        }
