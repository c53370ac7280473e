"""Runs the manual's examples in this process, made small, and on servers and files of our own."""

import bz2
import gzip
import io
import json
import re
import socket
import socketserver
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import psutil
import pytest
import typer

from gitm.agent.remote import messages
from gitm.cli.app import app
from gitm.llm.config import FILE, NO_MODEL, model_settings
from gitm.runtime.settings import read_seeds
from gitm.tasks.loading import choose, load_tasks
from tests.knowledge.test_mediawiki import PAGE, SITE
from tests.model_server import plan, sensible, serving
from tests.wikis import answering, export_of, write_wiki
from tests.world.embedded.terrain.test_saves import chunk, region

GAME_SECONDS, SERVER_SECONDS = 20, 2
PLAYING = ("solve", "eval", "learn")
ADDRESS = re.compile(r"://|localhost|\d+(\.\d+){3}|[a-z\]]:\d+(/|$)", re.IGNORECASE)

# What a command that plays gets in place of an option, whether that was given or not.
SMALLER = {
    "seeds": lambda desk, given: str(read_seeds(given["seeds"] or "0")[0]),
    "only": lambda desk, given: desk.first_task(given.get("suite") or given["inputs"][0], given["only"]),
    "time_limit": lambda desk, given: SERVER_SECONDS if given.get("server") else GAME_SECONDS,
    "workers": lambda desk, given: 1,
}
# What any command gets in place of an option that was given, or that has a default.
OURS = {
    "server": lambda desk, given: desk.game_server(given.get("operator")),
    "agent_address": lambda desk, given: desk.agent,
    "scheduler": lambda desk, given: desk.cluster,
    "sources": lambda desk, given: [desk.wiki if "://" in source else source for source in given["sources"]],
    "world": lambda desk, given: desk.save,
    "host": lambda desk, given: "127.0.0.1",
    "port": lambda desk, given: 0,
    "video_speed": lambda desk, given: 60.0,
}
# An option that names a model, and the one that is then set to the scripted server.
MODELS = {"model": "base_url", "judge": "judge_base_url", "embedder": "base_url"}

EXPORT = export_of({"Lantern": "A lantern lights up a cave."}).encode()
SHEARS = {"type": "techtree", "goal": "Make shears.", "agent_count": 2, "target": "shears", "timeout": 60}
TASKS = json.dumps({"shears": SHEARS | {"initial_inventory": {"0": {"iron_ingot": 1}, "1": {"iron_ingot": 1}}}})
# What the reader is taken to have. Each is made when an example names it, unless an earlier one has made it.
FILES = {
    "pages/": lambda desk, path: write_wiki(path),
    "wiki.xml.gz": lambda desk, path: path.write_bytes(gzip.compress(EXPORT)),
    "export.xml.bz2": lambda desk, path: path.write_bytes(bz2.compress(EXPORT)),
    "TASKS.json": lambda desk, path: path.write_text(TASKS),
    "2_agent_hells_kitchen.json": lambda desk, path: path.write_text(TASKS),
    "RESULTS": lambda desk, path: desk.run(["eval", "diamond", "--model", "NAME", "--out", str(path)]),
    "runs/model": lambda desk, path: desk.run(["eval", "minedojo-techtree", "--model", "NAME", "--out", str(path)]),
}


class Desk(ExitStack):
    """Where one page's examples run: the current folder, and servers that start when they are first needed."""

    def __init__(self, request):
        super().__init__()
        self._fixture, self._served = request.getfixturevalue, Future()
        patch = self.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("BROWSER", "true")
        patch.setenv("no_proxy", "*")
        patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))  # no orders, so `play` joins and leaves
        patch.setattr("gitm.cli.watching.LINGER_SECONDS", 0)  # no browser will come
        patch.setattr(socket.socket, "connect", _only_to_ours(socket.socket.connect))
        serve = socketserver.BaseServer.serve_forever

        def serve_forever(server, poll_interval=None):
            """A command in the foreground is stopped as soon as it serves, and one behind `&` with its page."""
            if threading.current_thread() is threading.main_thread():
                return
            if threading.current_thread().name == "&":
                self._served.set_result(server)
            serve(server, 0.01)

        patch.setattr(socketserver.BaseServer, "serve_forever", serve_forever)

    def run(self, args):
        """The words after `gitm`. They are parsed as they stand, and only then is anything replaced."""
        for name in FILES.keys() & args:
            if not Path(name).exists() and args[args.index(name) - 1] != "--out":
                FILES[name](self, Path(name))
        if args[:2] == ["kb", "search"]:
            self._fixture("search_index")
        if args[-1:] == ["&"]:
            return self._start(self.prepare(args[:-1]))
        printed = self._fixture("capsys")
        printed.readouterr()
        try:
            with self.prepare(args) as context:
                context.command.invoke(context)
        except typer.Exit as end:
            told = " ".join("".join(printed.readouterr()).split())
            assert end.exit_code == 0 or (end.exit_code == 1 and _was_only_cut_short(args[0], told)), told
        return None

    def prepare(self, args):
        command, names, args = typer.main.get_command(app), [], list(args)
        while args and args[0] in getattr(command, "commands", ()):
            names.append(args.pop(0))
            command = command.commands[names[-1]]
        context = command.make_context(" ".join(["gitm", *names]), args)
        given, changed = context.params, {}
        if (names and names[0] in PLAYING) or given.get("demonstrations"):
            changed |= {name: change(self, given) for name, change in SMALLER.items() if name in given}
        ours = {name: change(self, given) for name, change in OURS.items() if given.get(name)}
        for name, url in MODELS.items():
            if (model := given.get(name)) and model not in (NO_MODEL, "default"):
                ours[url] = self.model if model.startswith("openai:") or ":" not in model else self.model[: -len("/v1")]
        for name, value in given.items():
            for text in map(str, value if isinstance(value, list | tuple) else [value]):
                assert name in ours or not ADDRESS.search(text), f"Nothing in OURS replaces the address {text}."
                assert name in ours or not text.startswith(("/", "~", "..")), f"{text} is outside the scratch folder."
        given |= changed | ours
        return context

    def _start(self, context):
        served = self._served = Future()

        def run():
            try:
                context.command.invoke(context)
                assert served.done(), "Only a server can be put behind `&`."
            except BaseException as error:
                served.set_exception(error)

        (thread := threading.Thread(target=run, name="&", daemon=True)).start()
        server = served.result(300)
        self.callback(thread.join)
        self.callback(server.shutdown)

    def first_task(self, suite, only):
        if suite == "ablation":
            return only
        return next(task.id for task in choose(load_tasks(self._fixture("facts"), suite), only) if not task.unsupported)

    def game_server(self, operator):
        squid = self._fixture("squid")
        squid.order("reset")
        squid.order("set", operator=operator)
        return squid.address

    @property
    def agent(self):
        if not self._served.done():
            self.run(["serve", "&"])
        return self._served.result().address

    @cached_property
    def model(self):
        return self.enter_context(serving(_scripted))[0]

    @cached_property
    def wiki(self):
        site = answering(lambda request: (200, {}, SITE if "siteinfo" in request.path else PAGE))
        return f"{self.enter_context(site)}/api.php"

    @cached_property
    def cluster(self):
        from distributed import LocalCluster

        loopback = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
        cluster = LocalCluster(
            1, threads_per_worker=1, processes=False, scheduler_kwargs={"dashboard": False}, **loopback
        )
        return self.enter_context(cluster).scheduler_address

    @cached_property
    def save(self):
        (folder := Path("save", "region")).mkdir(parents=True)
        (folder / "r.0.0.mca").write_bytes(region(chunk(top="minecraft:oak_log"), chunk(top="minecraft:oak_log")))
        return folder.parent

    def read(self, language, text):
        """By the reader that its form shows it to be for. It is kept apart, since a gitm.toml would name a model."""
        folder = self._fixture("tmp_path_factory").mktemp("example")
        is_settings = language == "toml" and "gitm-tasks" not in text
        (file := folder / (FILE if is_settings else f"example.{language}")).write_text(text, "utf-8")
        if not is_settings and (named := re.match(rf"# (\w+\.{language})\n", text)):  # for the commands that follow
            Path(named[1]).write_text(text, "utf-8")
        if is_settings:
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(folder)
                model_settings({})
        elif re.search(r"^suite:", text, re.MULTILINE):
            file = file.rename(file.name)
            self.run(["eval", "--config", str(file)])
        elif '"mcpServers"' in text:  # tests/servers/mcp starts the command
            self.prepare(json.loads(text)["mcpServers"]["gitm"]["args"])
        elif '"request_id"' in text:
            messages.read(messages.RESPONSE if text.lstrip().startswith("[") else messages.REQUEST, text.encode())
        else:
            tasks = load_tasks(self._fixture("facts"), file).tasks
            assert [task.unsupported for task in tasks if task.unsupported] == []


def _scripted(query):
    if "Wish:" in query:
        return '{"goals": [{"item": "wooden pickaxe"}]}'
    if deed := re.search(r"^Goal: ([a-z]+) \d+ (\w+)", query, re.MULTILINE):
        return plan((deed[1], {"object": deed[2]}))
    return sensible(query)


def _was_only_cut_short(command, told):
    """Exit status 1 is no fault of an example that our time limit has stopped, or that has too few seeds to prove."""
    if command == "learn":
        return ": met;" in told and "budget" not in told
    return command == "solve" and re.search(r"The time limit of \d+ game seconds ran out", told)


def _only_to_ours(connect):
    def checked(sock, address):
        if sock.family in (socket.AF_INET, socket.AF_INET6):
            ours = [one.laddr for one in psutil.Process().net_connections() if one.status == psutil.CONN_LISTEN]
            if tuple(address[:2]) not in ours:
                pytest.fail(f"An example would have reached {address}, which this test does not serve.")
        return connect(sock, address)

    return checked
