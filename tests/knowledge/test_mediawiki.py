"""Against a real MediaWiki, with SQLite and under `php -S`."""

import os
import socket
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from gitm.knowledge.sources import client, read_source
from gitm.records.errors import InfrastructureError, InputError
from tests.command import gitm
from tests.in_process import answer
from tests.wikis import answering, export_of

PAGES = {
    "Ruby": "A '''ruby''' is a gem.\n== Obtaining ==\nMine [[ruby ore]] in a swamp.\n== History ==\nOnce purple.",
    "Red gem": "#REDIRECT [[Ruby]]",
    "Swamp stone": "#REDIRECT [[Red gem]]",
    "Рубин & 红宝石?": "Красный камень.",
    "Empty": "",
    "Talk:Ruby": "I like it.",
    **{f"Stone {number}": f"Stone number {number}." for number in range(60)},
}


def test_a_real_wiki_gives_the_same_by_its_api_and_its_export(tmp_path, home):
    root = Path(os.environ.get("GITM_TEST_MEDIAWIKI") or "/usr/share/mediawiki")
    if "GITM_TEST_MEDIAWIKI" not in os.environ and not root.is_dir():
        pytest.skip("this needs MediaWiki; see docs/development.md")
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    settings = tmp_path / "LocalSettings.php"
    env = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *args):
        command = ["php", root / "maintenance" / script, *args]
        return subprocess.run(command, env=env, capture_output=True, check=True).stdout

    places = ("--dbpath", tmp_path, "--confpath", tmp_path, "--server", url, "--scriptpath", "")
    maintain("install.php", "--dbtype", "sqlite", *places, "--skins", "Vector", "--pass", "for-this-test", "W", "Admin")
    settings.write_text(f"{settings.read_text()}\n$wgCacheDirectory = '{tmp_path}';\n$wgJobRunRate = 0;\n")
    (seed := tmp_path / "seed.xml").write_text(export_of(PAGES).replace("<ns>0</ns>", ""), "utf-8")
    maintain("importDump.php", seed)
    (export := tmp_path / "export.xml").write_bytes(maintain("dumpBackup.php", "--full", "--quiet"))

    with subprocess.Popen(["php", "-S", urlsplit(url).netloc, "-t", root], env=env, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            threading.Thread(target=server.stderr.read, daemon=True).start()
            pages = _by_title(f"{url}/api.php")
            assert pages == _by_title(str(export)) == _by_title(f"{url}/index.php?title=Ruby")
            assert pages.keys() == PAGES.keys() - {"Empty", "Talk:Ruby"} | {"Main Page"}
            assert "Красный" in requests.get(pages["Рубин & 红宝石?"].source, timeout=60).text

            gitm("kb", "build", "--from", f"{url}/api.php")
            hit = answer("kb", "search", "how to obtain a swamp stone", "--imported")[0]
            assert (hit["text"], hit["source"]) == ("Mine ruby ore in a swamp.", pages["Ruby"].source)
            assert hit["aliases"] == ["Red gem", "Swamp stone"]

            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(client, "MAXLAG", -2)  # a wiki without replicas gives its lag as -1
                patch.setattr(client, "sleep", (waits := []).append)
                with pytest.raises(InfrastructureError, match="maxlag"):
                    _by_title(f"{url}/api.php")
                assert min(waits) == 5  # its Retry-After
        finally:
            server.kill()


def _by_title(source):
    return {page.title: page for page in read_source(source)}


SITE = b"""{"query": {"general": {"base": "/wiki/Main", "articlepath": "/wiki/$1", "case": "first-letter"},
    "namespaces": {"6": {"name": "File"}, "14": {"name": "Category"}}}}"""
PAGE = b'{"batchcomplete": true, "query": {"pages": [{"title": "Ruby", "revisions": [{"content": "A gem."}]}]}}'


def test_a_busy_wiki_is_asked_politely():
    asked, replies = [], [(429, {"Retry-After": 2}, b""), (200, {}, SITE), (200, {}, PAGE)]

    def wiki(request):
        asked.append((time.monotonic(), request.headers["User-Agent"], parse_qs(urlsplit(request.path).query)))
        return replies[len(asked) - 1]

    with answering(wiki) as url:
        assert _by_title(f"{url}/api.php")["Ruby"].source == f"{url}/wiki/Ruby"
    assert asked[1][0] - asked[0][0] >= 2
    assert all(agent.startswith("gitm/") and query["maxlag"] == ["5"] for _, agent, query in asked)


@pytest.mark.parametrize(
    ("reply", "error", "told"),
    [
        ((403, {}, b""), InputError, "XML export"),
        ((200, {}, b'{"error": {"code": "readapidenied", "info": ""}}'), InputError, "login"),
        ((200, {}, b"<html>"), InputError, "does not answer as"),
        ((200, {}, b"[1]"), InputError, "does not answer as"),
        ((503, {"Retry-After": 86400}, b""), InfrastructureError, "Try again in"),
    ],
)
def test_a_wiki_that_cannot_be_read_says_why_and_shows_no_password(reply, error, told):
    with answering(lambda request: reply) as url, pytest.raises(error, match=told) as refusal:
        _by_title(f"{url}/api.php".replace("//", "//steve:hunter2@"))
    assert "hunter2" not in str(refusal.value)
