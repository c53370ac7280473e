"""Twenty orders over an hour, with a death and a restart, at a base; or with --diamond, "bring me a diamond".

    python -m benchmarks.live_in HOST:PORT --console FIFO --restart COMMAND [--minutes 60] [--out FILE]
    python -m benchmarks.live_in HOST:PORT --console FIFO --diamond

It takes a throw-away survival server without accounts, since it levels the spawn and builds there. What is written to
FIFO must reach the server's console: `setblock`, `summon`, `give`, `effect` and `kill`, in the syntax of
1.21. COMMAND restarts the server. Give it an empty GITM_HOME, so that the bot remembers nothing of the address.

Both players must be allowed to whisper. tests/world/minecraft/test_live_in.py plays a short form on flying-squid.
"""

import argparse
import json
import subprocess
from contextlib import closing
from pathlib import Path

from benchmarks.live_in.owner import BOT, NAME, Owner
from benchmarks.live_in.visit import STOCK, bring_a_diamond, live_in
from tests import bases


class Console:
    """Does to the server what its admin would."""

    def __init__(self, fifo, restart):
        self._fifo, self._restart = fifo, restart

    def send(self, *lines):
        with self._fifo.open("a") as console:
            console.writelines(f"{line}\n" for line in lines)

    def shield_the_owner(self):
        """The owner never fights or eats."""
        effects = (f"effect give {NAME} {effect} infinite 4" for effect in ("resistance", "saturation"))
        self.send(*effects)

    def build(self, owner):
        blocks = {at: (name, states) for at, name, states in (*bases.lawn(owner.home), *bases.layout(owner.home))}
        now = owner.blocks(blocks)
        for at in sorted((at for at in blocks if now[at][0] != blocks[at][0]), key=lambda at: at[1]):
            states = ",".join(f"{key}={value}" for key, value in blocks[at][1].items())
            self.send("setblock {} {} {} ".format(*at) + blocks[at][0] + (states and f"[{states}]"))
        owner.wait(10)
        for offset in bases.COWS:
            self.summon("cow", owner.at(offset))
        self.send(*(f"give {NAME} {item} {count}" for item, count in STOCK.items()))
        owner.wait(5)

    def summon(self, name, at):
        self.send("summon {} {} {} {}".format(name, *at))

    def kill_bot(self):
        self.send(f"kill {BOT}")

    def restart(self):
        subprocess.Popen(self._restart, shell=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("address", metavar="HOST:PORT")
    parser.add_argument("--console", metavar="FIFO", type=Path, required=True)
    parser.add_argument("--restart", metavar="COMMAND")
    parser.add_argument("--minutes", type=float, default=60, help="The orders are spread over so many, at the least.")
    parser.add_argument("--diamond", action="store_true")
    parser.add_argument("--out", metavar="FILE", type=Path, help="For the whole report, with the bot's own summary.")
    options = parser.parse_args()
    if not (options.restart or options.diamond):
        parser.error("give --restart or --diamond")
    console = Console(options.console, options.restart)
    with closing(Owner(options.address)) as owner:
        console.shield_the_owner()
        if options.diamond:
            report = bring_a_diamond(owner, options.address)
        else:
            console.build(owner)
            report = live_in(owner, console, options.address, minutes=options.minutes)
    if options.out:
        options.out.write_text(json.dumps(report, indent=1))
    print(json.dumps(report | {"bot": report["bot"] and {"deaths": report["bot"].get("deaths")}}, indent=1))


if __name__ == "__main__":
    main()
