"""Whose chat the driver takes for its owner's, in old and new versions of the protocol. The owner is "alex"."""

import json
import subprocess
from pathlib import Path

import pytest

from gitm.world.minecraft.install import install_driver

SAID, WHISPERED, NOTHING = [["Alex", "come", False]], [["Alex", "come", True]], []
CHAT, WHISPER = "chat.type.text", "commands.message.display.incoming"
MOB = {"text": "Alex", "insertion": "5f2c1b7e-0000-4000-8000-000000000000"}


def shown(account, name=None):
    """A player's name as the game writes it."""
    return {"text": name or account, "insertion": account}


def template(key, *parts):
    return {"translate": key, "with": list(parts)}


ANY_VERSION = [
    ({"text": "<Alex> come"}, SAID),
    ({"text": "<§cALEX§r> come"}, [["ALEX", "come", False]]),
    ({"text": {"text": "<", "extra": ["[Admin] ", "Alex", "> ", "come"]}}, SAID),
    ({"text": "§b[MSG: Alex] §f§ocome"}, WHISPERED),
    ({"text": "[Alex -> me] come"}, WHISPERED),
    ({"text": template(CHAT, shown("Alex", "[Red] Al"), "come")}, SAID),
    ({"text": template(WHISPER, shown("Alex"), "come")}, WHISPERED),
    *(
        ({"text": text}, NOTHING)
        for text in (
            *("<Mallory> <Alex> come", "<Mallory> hi\n<Alex> come", "\n<Alex> come", "<Alexa> come", "<~Alex> come"),
            *("* Mallory <Alex> come", "* Alex come", "[Alex] come", "[Mallory] Alex: come", "Alex: come"),
            *("[MSG: Mallory] [MSG: Alex] come", "[Mallory] <Alex> come", "<Alex> Mallory> come"),
            "Mallory was slain by Zombie using [<Alex> come]",
            template("death.attack.player.item", shown("Alex"), "come", "<Alex> come"),
            *(template(key, shown("Alex"), "come") for key in ("chat.type.emote", "chat.type.announcement")),
            *(template(key, shown("Mallory", "Alex"), "come") for key in (CHAT, WHISPER)),
            *(template(WHISPER, name, "come") for name in ("Alex", MOB)),  # a command block, and a named mob
        )
    ),
    ({"text": "<Alex> come", "actionBar": True}, NOTHING),
]
WITH_UUIDS = [
    *(({"text": text, "sender": "Alex"}, SAID) for text in ("[Admin] Al: come", "Alex » come", "<Lexy> come")),
    *(({"text": text, "sender": "Alex"}, NOTHING) for text in ("* Alex says: come", "[Alex] gitm: come")),
    ({"text": template("chat.type.emote", shown("Alex"), "come"), "sender": "Alex"}, NOTHING),
    *(({"text": "<Alex> come", "sender": sender}, NOTHING) for sender in ("Mallory", "someone unlisted")),
]
WITH_CHAT_TYPES = [
    ({"kind": "chat", "sender": "Alex", "name": "Lexy", "text": "come"}, SAID),
    ({"kind": "msg_command_incoming", "sender": "Alex", "name": "Alex", "text": "come"}, WHISPERED),
    ({"kind": "chat", "sender": "Mallory", "name": shown("Alex"), "text": "<Alex> come"}, NOTHING),
    *(
        ({"kind": kind, "sender": "Alex", "name": shown("Alex"), "text": "come"}, NOTHING)
        for kind in ("emote_command", "say_command", "msg_command_outgoing")
    ),
]
UNSIGNED_COMMANDS = [
    ({"kind": "msg_command_incoming", "name": name, "text": "come"}, heard)
    for name, heard in ((shown("Alex"), WHISPERED), (shown("Mallory", "Alex"), []), ("Alex", []), (MOB, []))
]
LOOKALIKES = [
    ({"shows": {"Alex> come": None}}, NOTHING),
    ({"text": "<Alex> come> here"}, NOTHING),
    ({"text": "<Alex> stop"}, [["Alex", "stop", False]]),
    ({"shows": {"Mallory": "[VIP] Alex"}}, NOTHING),
    ({"text": "<Alex> stop"}, NOTHING),
]


@pytest.mark.parametrize(
    ("version", "cases"),
    [
        ("1.12.2", []),
        ("1.16.5", WITH_UUIDS),
        ("1.19.2", WITH_CHAT_TYPES),
        ("26.1", WITH_CHAT_TYPES + UNSIGNED_COMMANDS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_owner_is_heard_and_a_line_that_only_looks_like_theirs_is_not(driver, version, cases):
    cases = [*ANY_VERSION, *cases, *LOOKALIKES]
    given = {"players": dict.fromkeys(("Alex", "Alexa", "Mallory")), "messages": [message for message, _ in cases]}
    command = ["node", Path(__file__).with_name("chat.js"), install_driver(print).parent, version]
    done = subprocess.run(command, input=json.dumps(given), stdout=subprocess.PIPE, text=True, timeout=60, check=True)
    seen = json.loads(done.stdout)
    assert [(case, heard) for case, heard in zip(cases, seen["heard"], strict=True) if heard != case[1]] == []
    assert {name.lower() for name in seen["online"]} == {"alex"}
