"""Where shipped data is read from, and where a user's runs write."""

import os
import uuid
from pathlib import Path

import platformdirs


def shipped(*parts: str) -> Path:
    """A path in the data folders, which lie beside the package in a checkout and inside it once installed."""
    package = Path(__file__).parent
    installed = package / "_data"
    return (installed if installed.is_dir() else package.parent).joinpath(*parts)


def home(*parts: str) -> Path:
    root = os.environ.get("GITM_HOME") or platformdirs.user_data_dir("gitm", appauthor=False)
    return Path(root).expanduser().joinpath(*parts)


def write_whole(path: Path, content: bytes) -> None:
    """Write so that a reader, or a kill, finds the old file or the new one and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    partial.write_bytes(content)
    partial.replace(path)
