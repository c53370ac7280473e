"""The memory of `gitm play` over ten game hours of orders and idling in the embedded world, hour by hour.

python -m benchmarks.play_memory [HOURS [SEED]]
"""

import itertools
import os
import sys
import tempfile
import time
from collections import Counter

import psutil

from gitm.game.timing import TICKS_PER_SECOND
from gitm.records.settings import Parts
from gitm.runtime.garbage import collect_seldom
from gitm.runtime.playing import open_play
from gitm.runtime.resources import load_resources
from gitm.runtime.settings import make_settings

MINUTE = 60 * TICKS_PER_SECOND
EVERY = 5  # game minutes from one order to the next
ORDERS = (
    "get 12 logs and put them in the chest",
    "bring me a stone pickaxe",
    "what do you have",
    "follow me",
    "bring me 8 torches",
    "take 4 logs from the chest and give them to me",
    "guard me",
    "put 3 iron ingots in the chest",
    "go home",
    "bring me 2 cooked meat",
    "stop",
    "how do I make a bow",
)


def main(hours=10.0, seed=1000):
    collect_seldom()
    load_resources()  # from the usual cache, while what the bot remembers goes to a folder of its own
    settings, sizes = make_settings(None, Parts(starter=False, reuse=False)), []
    marks, script = max(2, round(hours)), itertools.cycle(ORDERS)
    with tempfile.TemporaryDirectory() as os.environ["GITM_HOME"], open_play(settings, int(seed)) as session:
        session.keeps_time = True
        for mark in range(1, marks + 1):
            end, peak = round(mark * hours / marks * 60 * MINUTE), 0
            while (tick := session.prepared.world.tick) < end:
                session.prepared.owner.speak(next(script))
                session.serve(min(end, tick + EVERY * MINUTE))
                peak = max(peak, psutil.Process().memory_info().rss)
            sizes.append(peak / 1e6)
            print(
                f"{end / MINUTE / 60:4.1f} game hours: {sizes[-1]:.0f} MB, {time.process_time():.0f} CPU s", flush=True
            )
        summary = session.summary()
    print(f"Orders: {dict(Counter(order['status'] for order in summary['orders']))}; deaths: {summary['deaths']}")
    for reply, count in Counter(one["reply"] for one in summary["orders"] if one["status"] == "failed").most_common(5):
        print(f"  {count} failed: {reply}")
    print(f"The largest is {max(sizes) / sizes[0] - 1:+.0%} of the first.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
