"""Runs the gitm command as `tests.command` does, but in this process, which saves seconds of imports on each call.

What only a new process can show stays with `tests.command`: imports, signals, workers, and a first start.
"""

import io
import json
import logging
import sys
import threading
from subprocess import CompletedProcess

import pytest

from gitm.cli.app import main


def gitm(*args, status=0, **env):
    argv, stdout, stderr = ["gitm", *map(str, args)], io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"argv": argv, "stdout": stdout, "stderr": stderr}.items():
            patch.setattr(sys, name, value)
        for name, value in env.items():
            patch.setenv(name, value)
        # pytest would keep these two from standard error.
        patch.setattr(logging.root, "handlers", [])
        patch.setattr(threading, "excepthook", threading.__excepthook__)
        with pytest.raises(SystemExit) as end:
            main()
    done = CompletedProcess(argv, end.value.code or 0, stdout.getvalue(), stderr.getvalue())
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def answer(*args, **options):
    return json.loads(gitm(*args, "--json", **options).stdout)
