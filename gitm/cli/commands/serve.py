from typing import Annotated

import typer

from gitm.cli import output
from gitm.cli.groups import grouped
from gitm.cli.model_options import ModelOptions, PartSwitches


@grouped
def serve(
    *,
    host: Annotated[str, typer.Option(help="Any other than loopback opens it to others, with no login.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8888,
    max_request_bytes: Annotated[int, typer.Option(min=1, help="A larger request is refused.")] = 2_000_000,
    model: ModelOptions,
    switches: PartSwitches,
) -> None:
    """Offer the planner over HTTP, by MAGMA's agent protocol 2.0."""
    from gitm.memory.store import MemoryStore
    from gitm.runtime.resources import load_resources, opening_memory
    from gitm.servers.magma.server import AgentServer

    parts = switches.parts(settings := model.settings())
    resources = load_resources(progress=output.indexing)
    components = resources.components(settings, parts, opening_memory(MemoryStore(), parts))
    with AgentServer(resources.facts, components, host, port, max_request_bytes) as server:
        if not server.is_local:
            output.tell("Anyone who can reach this address can use the planner, and spend its budget.", "yellow")
        output.tell(f"Planner: {components.label}. Listening on {server.address}")
        server.serve_forever()
