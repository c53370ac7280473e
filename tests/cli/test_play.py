"""`gitm play` with orders on standard input."""

import codecs
import io
import json
import os
import signal
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.cli.order_input import batches
from gitm.runtime.playing.session import ORDER_SECONDS
from tests import command, in_process

SCRIPT = "\ufeffGitm, come\r\n\r\n  please GIVE me 2 bread\r\nflarb\r\nthis is home\r\nfollow me"


def piped(monkeypatch, data, *args):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    return in_process.answer("play", "--inventory", "bread=3", "--seed", 1, *args)


def test_a_script_as_windows_saves_it_is_carried_out_and_gives_the_same_result_again(home, monkeypatch):
    first = piped(monkeypatch, SCRIPT.encode())
    assert [order["status"] for order in first["orders"]] == ["done", "done", "refused", "done", "done"]
    assert (first["inventory"], first["owner_inventory"]) == ({"bread": 1}, {"bread": 2})
    assert piped(monkeypatch, SCRIPT[1:].replace("\r", "").encode(), "--no-memory") == first


def test_a_script_that_is_not_utf_8_is_refused_with_the_cause(home, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SCRIPT.encode("utf-16"))))
    assert "not UTF-8" in in_process.gitm("play", "--seed", 1, status=2).stderr


def test_a_reply_that_standard_output_cannot_encode_is_escaped(home):
    line, env = "call this café".encode(), os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        [*command.GITM, "play", "--seed", "1"], input=line, env=env, capture_output=True, check=True
    )
    assert b"I will remember caf\\xe9" in result.stdout


def test_a_place_is_remembered_in_the_next_run(home, monkeypatch):
    piped(monkeypatch, b"remember this place as shed at 3 79 3")
    assert piped(monkeypatch, b"where is the shed")["orders"][0]["reply"] == "Shed is at 3 79 3."


@pytest.mark.parametrize(("args", "words"), [(["--stay"], "--server"), (["--owner", "no one"], "no player's name")])
def test_bad_options_are_refused(home, args, words):
    assert words in in_process.gitm("play", *args, status=2).stderr


def test_ctrl_c_cancels_the_orders_and_prints_the_summary_while_input_is_still_open(home):
    with subprocess.Popen(
        [*command.GITM, "play", "--json"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        print("get 500 diamonds", file=process.stdin, flush=True)
        assert any(line == "On it.\n" for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130 and "Traceback" not in process.stderr.read()
        assert [order["status"] for order in json.load(process.stdout)["orders"]] == ["cancelled"]


@given(st.lists(st.text("aé木 ", max_size=5)), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(2, 9), st.booleans())
def test_lines_come_through_whatever_their_endings_and_however_the_bytes_arrive(lines, ending, size, has_bom):
    stream = io.BytesIO(codecs.BOM_UTF8 * has_bom + ending.join(lines).encode())
    read = [line for batch in batches(lambda _: stream.read(size)) for line in batch]
    assert read == [line.strip() for line in lines if line.strip()]


def test_a_line_without_end_takes_no_memory():
    assert [len(line) for batch in batches(io.BytesIO(b"x" * 3_000_000).read) for line in batch] == [2000]


def test_the_help_gives_the_time_limit_of_an_order():
    told = command.gitm("play", "--help").stdout
    assert str(ORDER_SECONDS) in told and "1800" not in told
