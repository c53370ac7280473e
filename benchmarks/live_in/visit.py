"""Sets the base up, starts `gitm play`, gives the orders, and looks at what became of the base."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from benchmarks.live_in.orders import BY_THE_CHEST, LAWN, Orders
from benchmarks.live_in.owner import BOT, NAME, OwnerError
from tests import bases

GIVEN = {"bread": 12, "iron_ingot": 3}
PRIVATE = {"oak_log": 16, "cobblestone": 32, "torch": 8}  # in each: just what the bot is asked for
STOCK = GIVEN | {item: count * len(bases.PRIVATE_CHESTS) for item, count in PRIVATE.items()}
DIAMOND_SECONDS = 1800
SHORT_WAIT = 30  # seconds, which are not worth going indoors for


@contextmanager
def playing(owner, address, report):
    """Run `gitm play` as a user would without a terminal. Ctrl-C ends it, and its summary goes into the report."""
    options = f"play --server {address} --username {BOT} --owner {NAME} --model rules --stay --json"
    process = subprocess.Popen(
        [sys.executable, "-m", "gitm", *options.split()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job hands down to ignore it
    )
    try:
        if not owner.wait_for(lambda: process.poll() is not None or owner.body.is_online(BOT), 300):
            raise RuntimeError("The bot did not join.")
        owner.wait_for(lambda: process.poll() is not None or owner.replies, 20)
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            report["bot"] = json.loads(process.communicate(timeout=30)[0] or "null")
        finally:
            process.kill()
        report["exit_status"] = process.returncode


def live_in(owner, stage, address, *, short=False, minutes=60, patience=600):
    """Return the report. The owner holds STOCK, and the base stands around the owner's home."""
    cells = [at for at, _, _ in bases.layout(owner.home)]
    ground = [at for at, name, _ in bases.lawn(owner.home) if name != "air" or at[1] < owner.home[1] + 4]
    owner.walk_to(BY_THE_CHEST)
    owner.chest(bases.GIVEN_CHEST, GIVEN)
    chests = _private_chests(owner, bases.PRIVATE_CHESTS[: 1 if short else None], PRIVATE)
    before, cows = owner.blocks([*ground, *cells]), _cows(owner)
    if missing := [at for at, name, _ in bases.layout(owner.home) if before[at][0] != name]:
        raise RuntimeError(f"{len(missing)} blocks of the base were not set, such as at {missing[0]}.")
    owner.hurts()
    owner.log(f"The chests are filled, and {cows} cows are in the pen.")
    orders, report, started = Orders(owner, stage, patience), {"orders": {}}, owner.seconds
    script = orders.short() if short else orders.full()
    with playing(owner, address, report) as process:
        for number, (name, give) in enumerate(script.items()):
            _wait_indoors(owner, started + number * minutes * 60 / len(script))
            report["orders"][name] = process.poll() is None and _is_done(owner, give)
            owner.log(f"== {name}: {'done' if report['orders'][name] else 'NOT done'}")
        _wait_indoors(owner, started + minutes * 60)
    after = owner.blocks(before)
    changed = {at: (before[at], after[at]) for at in before if _differs(before[at], after[at])}
    now = _private_chests(owner, [at for at in chests if after[owner.at(at)][0] == "chest"])
    return report | {
        "done": sum(report["orders"].values()),
        "minutes": round((owner.seconds - started) / 60, 1),
        "base_changed": {str(at): change for at, change in changed.items() if at in cells},
        "lawn_changed": {str(at): change for at, change in changed.items() if at not in cells},
        "explosions": owner.explosions(),
        "cows": [cows, _cows(owner)],
        "cows_hurt": sum(name == "cow" and _is_in_the_pen(owner, at) for name, at in owner.hurts()),
        "chests_touched": [str(at) for at in chests if now.get(at) != chests[at]],
    }


def bring_a_diamond(owner, address):
    report, before = {}, owner.holds("diamond")
    with playing(owner, address, report):
        started = owner.seconds
        report["delivered"] = Orders(owner, None, DIAMOND_SECONDS).bring("bring me a diamond", "diamond", 1)
        report["minutes"] = round((owner.seconds - started) / 60, 1)
    return report | {"diamonds_held_by_the_owner": [before, owner.holds("diamond")]}


def _wait_indoors(owner, until):
    """Spend a long wait in the house, and come back. A player who stands still in the open draws creepers there."""
    stood = owner.offset_of(owner.body.status().position)
    goes_in = until - owner.seconds > SHORT_WAIT and stood not in (bases.IN_THE_CABIN, bases.IN_THE_HOUSE)
    if goes_in:
        owner.walk_to(bases.IN_THE_HOUSE)
    owner.wait(until - owner.seconds)
    if goes_in:
        owner.walk_to(stood)


def _is_done(owner, give):
    try:
        return bool(give())
    except OwnerError as error:
        owner.log(error)
        return False


def _private_chests(owner, offsets, put=()):
    contents = {}
    for x, y, z in offsets:
        owner.walk_to((x, y, z + 2 if z < 0 else z - 2))
        contents[x, y, z] = owner.chest((x, y, z), put)
    owner.walk_to(LAWN)
    return contents


def _differs(before, after):
    """Grass comes and goes by itself. A door left open is a change."""
    soil = {before[0], after[0]} <= {"dirt", "grass_block"}
    return not soil and (before[0] != after[0] or before[1].get("open") != after[1].get("open"))


def _is_in_the_pen(owner, at):
    return abs(at[0] - owner.home[0]) <= 3 and 6 <= at[2] - owner.home[2] <= 12


def _cows(owner):
    return sum(mob.name == "cow" and _is_in_the_pen(owner, mob.at) for mob in owner.body.creatures())
