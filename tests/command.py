"""Runs the gitm command in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import time

GITM = [sys.executable, "-m", "gitm"]


def gitm(*args, status=0, **env):
    done = subprocess.run([*GITM, *map(str, args)], capture_output=True, text=True, env=os.environ | env, check=False)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def answer(*args, **options):
    return json.loads(gitm(*args, "--json", **options).stdout)


def started(*args):
    return subprocess.Popen(
        [*GITM, *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        # A job in the background ignores Ctrl-C, and would hand that down.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_for(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
