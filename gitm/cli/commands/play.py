import io
import signal
import sys
import threading
from typing import Annotated

import typer

from gitm import paths
from gitm.cli import options, output
from gitm.cli.groups import grouped
from gitm.cli.model_options import ModelOptions, PartSwitches
from gitm.cli.order_input import read_orders
from gitm.records.errors import GitmError, InputError, is_interrupt
from gitm.report.text import plain
from gitm.runtime.storage.file_names import LOG


@grouped
def play(
    *,
    owner: options.Owners = None,
    stay: Annotated[
        bool, typer.Option("--stay", help="On a server, play on when standard input ends, as under nohup or systemd.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Picks the world, or the spawn on a save.")] = 0,
    place: options.PlayOptions,
    auth: options.Auth = "offline",
    model: ModelOptions,
    switches: PartSwitches,
    as_json: options.Json = False,
) -> None:
    """Stay in the world, and take orders from its owners' chat and from standard input."""
    settings = place.settings(model.settings(), switches, auth, owners=owner)
    if stay and not (settings.server and owner):
        raise InputError("--stay needs --server and --owner, since only an owner's chat could give further orders.")
    if switches.no_chat:
        raise InputError("--no-chat is for teams. To have the bot read no chat, leave out --owner.")
    if not paths.home("cache").exists():
        output.tell("The first run downloads a 90 MB model and compiles, which takes about a minute.")

    from gitm.runtime.playing import open_play
    from gitm.runtime.recording import new_log_folder

    if isinstance(sys.stdout, io.TextIOWrapper):  # a reply may quote characters that its encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    console, log, exit_status = output.console(as_json), new_log_folder("play") / LOG, 0
    with open_play(
        settings,
        seed,
        place.inventory,
        tell=output.tell,
        progress=output.indexing,
        on_reply=lambda reply: console.print(plain(reply), soft_wrap=True),
        log=log,
    ) as session:
        if settings.model:
            output.tell(f"Planner: {session.components.label}. Its exchanges go to {log}")
        if settings.server and not owner:
            output.tell("No --owner is given, so the chat is not read. Orders come only from standard input.", "yellow")
        if sys.stdin and sys.stdin.isatty():
            output.tell('Type an order, such as "get 12 logs" or "help". Ctrl-D finishes the orders, and Ctrl-C exits.')
        is_unreadable = threading.Event()
        threading.Thread(target=read_orders, args=(session, is_unreadable), kwargs={"stay": stay}, daemon=True).start()
        handler = signal.signal(signal.SIGTERM, lambda *_: session.close())
        try:
            session.serve()
        except GitmError as error:
            output.tell(f"Error: {error}", "red")
            exit_status = error.exit_status
        except (KeyboardInterrupt, SystemError) as error:
            if not is_interrupt(error):
                raise
            exit_status = 130
        finally:
            signal.signal(signal.SIGTERM, handler)
        session.leave()
        summary = session.summary()
    if settings.server and owner and not (stay or exit_status or summary["orders"]):
        output.tell("Standard input has ended. To keep the bot on the server without a terminal, add --stay.", "yellow")
    if as_json:
        output.print_json(summary)
    raise typer.Exit(exit_status or InputError.exit_status * is_unreadable.is_set())
