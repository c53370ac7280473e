"""A server's address, and what it says of itself."""

import re
from dataclasses import dataclass

from gitm.records.errors import InfrastructureError, InputError
from gitm.world.minecraft.bridge import Bridge, DriverError

DEFAULT_PORT = 25565


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    brand: str
    version: str

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def name(self) -> str:
        return f"server {self.address} ({self.brand})"


def read_address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[([0-9a-f:]+)\]|([\w.-]{1,253}))(?:\s*:\s*([0-9]{1,5}))?", text.strip().lower())
    if not match or not 0 < int(match[3] or DEFAULT_PORT) < 65536:
        raise InputError(f"{text[:80]!r} is no server address. Write it as HOST:PORT, as in localhost:25565.")
    if match[2] and match[2].isdigit():
        raise InputError(f"{text.strip()} is only a port. Write it as localhost:{text.strip()}.")
    return match[1] or match[2], int(match[3] or DEFAULT_PORT)


def find_server(bridge: Bridge, address: str) -> Server:
    host, port = read_address(address)
    versions = bridge.versions()
    try:
        answer = bridge.call("ping", 8, host=host, port=port)
    except DriverError as error:
        raise InfrastructureError(
            f"No Minecraft server answers at {host}, port {port} ({error.code or 'not a Java Edition reply'}). In the "
            'game, press Esc and choose "Open to LAN", then pass the port that it shows: --server localhost:PORT.'
        ) from None
    if answer["version"] is None:
        raise InfrastructureError(
            f"The server runs {answer['brand']}, which is not supported. "
            f"Use Java Edition {versions['oldest']} to {versions['newest']}."
        )
    return Server(host, port, answer["brand"], answer["version"])
