"""The peak memory of a 120-minute episode against a 12-minute one, for goals that last the whole time.

python -m benchmarks.memory
"""

import json
import os
import subprocess
import sys
import tempfile

GOALS = {"overland": "cherry log", "underground": "2000 diamonds"}  # no cherry trees are generated


def peak(goal, seconds):
    """In MB on Linux, with the game seconds that were played."""
    with tempfile.TemporaryDirectory() as out:
        options = f"--seed 1000 --preset paper --model rules --no-memory --time-limit {seconds} --json --out {out}"
        command = [sys.executable, "-m", "gitm", "solve", goal, *options.split()]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        result = json.load(process.stdout)
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024, result["game_seconds"]


if __name__ == "__main__":
    for name, goal in GOALS.items():
        (short, _), (long, played) = peak(goal, 720), peak(goal, 7200)
        print(f"{name}: {short:.0f} MB in 720 game seconds, {long:.0f} MB in {played:.0f}: {long / short:.2f} times")
