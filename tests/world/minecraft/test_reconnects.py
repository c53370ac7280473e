"""Restarts, which the bot waits out, and people's kicks, after which it stays out."""

import json
import signal
import threading
import time
from contextlib import suppress

import pytest

from gitm.evaluation.job import Job
from gitm.records.errors import DisconnectedError, InfrastructureError
from gitm.world.minecraft.bot import Bot
from gitm.world.minecraft.disconnects import Disconnect
from gitm.world.primitives import Move, Wait
from tests.command import started, wait_for
from tests.evaluation.runs import evaluate, progress

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("gitm.world.minecraft.bot.RECONNECT_PAUSE", 0.1)
    monkeypatch.setattr("gitm.world.minecraft.disconnects.SHUTDOWN_SECONDS", 0)


@pytest.fixture
def later():
    """Does something in a thread, which has ended when the test has."""
    timers = []

    def start(seconds, work):
        timers.append(threading.Timer(seconds, work))
        timers[-1].start()

    yield start
    for timer in timers:
        timer.join()


AUTOMATIC = [
    "Server closed",
    "Server is restarting",
    "Server shutdown",
    "Proxy shutting down.",
    "[Proxy] Proxy restarting.",
    "[Proxy] Lost connection to server.",
    "You were kicked from survival: Server closed",
    "Your connection to survival encountered a problem.",
    "Internal Exception: java.io.IOException: Connection reset by peer",
    "Timed out",
    "Nooooo!! You timed out! D: Come back!",
    "Flying is not enabled on this server",
    "Kicked for spamming",
    "You have been idle for too long!",
    "Invalid move player packet received",
    "You dropped your items too quickly (Hacking?)",
]
PERSONAL = [
    "Kicked by an operator.",
    "You have been kicked",
    "You are banned from this server. Reason: Kicked for spamming",
    "You are not white-listed on this server!",
    "You logged in from another location",
    "You were kicked from survival: no bots",
    "stop spamming",
    "no flying here",
    "restart your bot somewhere else",
    "Server closed to bots",
    "",
]


@pytest.mark.parametrize("words", AUTOMATIC + PERSONAL)
def test_a_servers_own_words_are_told_from_a_persons(words, monkeypatch):
    monkeypatch.setattr("gitm.world.minecraft.disconnects.answers", lambda *_: True)
    assert Disconnect("kicked", words, in_game=True).is_by_a_person(None, "") == (words in PERSONAL)


@pytest.mark.parametrize("words", ["Server closed", "Gleich wieder da!", None])
def test_a_restart_is_waited_out_and_takes_no_game_time(server_scene, squid, later, words):
    bot = server_scene.spawn()
    squid.order("stop", reason=words)
    later(2, lambda: squid.order("start"))
    outcome, ticks = server_scene.do(Wait(400))
    assert (outcome.reason, ticks < 30) == ("the bot was disconnected", True)
    assert server_scene.do(Move((1, 64, 0)))[0]
    assert (bot.status().position, squid.order("get", key="joins")) == ((1, 64, 0), 2)


def test_a_server_that_stays_down_is_given_up_in_time(server_scene, squid, monkeypatch):
    monkeypatch.setattr("gitm.world.minecraft.bot.RESTART_SECONDS", 1)
    server_scene.spawn()
    squid.order("stop", reason="Server closed")
    began = time.monotonic()
    with pytest.raises(DisconnectedError, match="after 1 seconds"):
        server_scene.do(Wait(400))
    assert time.monotonic() - began > 1


@pytest.mark.real_time(10)
def test_a_reconnect_that_worked_is_forgiven(server_scene, squid, monkeypatch):
    monkeypatch.setattr("gitm.world.minecraft.bot.STAY_SECONDS", 0.1)
    server_scene.spawn()
    for _ in range(4):
        squid.order("kick", reason="Timed out")
        assert server_scene.do(Wait(400))[0].reason == "the bot was disconnected"
        assert server_scene.do(Wait(3))[0]


@pytest.mark.parametrize("words", ["Kicked by an operator", "§cGo\naway\x1b"])
def test_after_a_persons_kick_it_stays_out_though_the_error_is_swallowed(server_scene, squid, words):
    server_scene.spawn()
    squid.order("kick", reason=words)
    with suppress(InfrastructureError):
        server_scene.do(Wait(400))
    with pytest.raises(DisconnectedError, match=r"was kicked: (Kicked by an operator|Go away)\. "):
        server_scene.do(Wait(400))
    assert squid.order("get", key="joins") == 1


def test_a_ban_that_is_met_on_coming_back_ends_the_tries(server_scene, squid):
    server_scene.spawn()
    squid.order("set", turnedAway={2: "You are banned from this server"})
    squid.order("kick", reason="Server is restarting")
    with pytest.raises(DisconnectedError, match="banned"):
        server_scene.do(Wait(400))
    assert squid.order("get", key="joins") == 2


def test_a_team_waits_out_a_restart_and_stops_when_a_person_kicks_one(server_scene, squid, later):
    party = server_scene.gather(2)
    squid.order("stop", reason="Server closed")
    later(2, lambda: squid.order("start"))
    for away in (True, False):
        wait_for(lambda away=away: party.advance(party.tick + 1) or {bot.is_away for bot in party.bots} == {away}, 30)
    assert party.bots[0].tick < 60
    assert (joins := squid.order("get", key="joins")) >= 4  # a bot may have needed more than one try
    squid.order("kick", reason="Out", name=party.bots[1].username)
    with pytest.raises(DisconnectedError, match=f"{party.bots[1].username} was kicked: Out"):
        wait_for(lambda: party.advance(party.tick + 1), 30)
    assert squid.order("get", key="joins") == joins


def test_eval_ends_at_a_persons_kick_and_takes_no_new_name(server_scene, squid, tmp_path):
    squid.order("set", kick="No bots", kickAfter=2000)
    with pytest.raises(DisconnectedError, match="No bots"):
        evaluate("diamond", tmp_path / "run", "--server", squid.address, "--seeds", "1-3")
    assert squid.order("get", key="joins") == 1
    assert [event for *_, event in progress(tmp_path / "run")] == ["started", "infrastructure_failure"]


def test_eval_waits_out_a_restart_between_episodes(server_scene, squid, tmp_path, later, monkeypatch):
    def play_after_a_stop(job, play=Job.__call__):
        squid.order("stop")
        later(1, lambda: squid.order("start"))
        return play(job)

    monkeypatch.setattr(Job, "__call__", play_after_a_stop)
    evaluate("diamond", tmp_path / "run", "--server", squid.address, "--seeds", "1", "--time-limit", 1)
    assert [event for *_, event in progress(tmp_path / "run")] == ["started", "budget_exceeded"]


def test_ctrl_c_is_prompt_while_it_waits_for_a_restart(server_scene, squid, tmp_path):
    with started("solve", "diamond", "--server", squid.address, "--out", tmp_path) as process:
        process.stdout.readline()
        squid.order("stop", reason="Server closed")
        assert any("Disconnected" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=20)
    assert (process.returncode, json.loads((tmp_path / "result.json").read_text())["status"]) == (130, "interrupted")


def test_it_joins_although_it_picks_something_up_in_that_moment(server_scene, monkeypatch):
    ask = Bot._ask

    def with_a_pickup(bot, ticks):
        if (news := ask(bot, ticks))["senses"]:
            news["senses"]["pickups"].append([news["username"], "dirt", 1])
        return news

    monkeypatch.setattr(Bot, "_ask", with_a_pickup)
    assert server_scene.spawn().status().deeds == {}
