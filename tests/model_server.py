"""An OpenAI-compatible server on loopback, whose replies a test scripts."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    finish: str = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)


@contextmanager
def serving(script):
    """Yields the base URL, and the list of request bodies. `script` maps the last message to a Reply or a text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            reply = script(requests[-1]["messages"][-1]["content"])
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            choice = {
                "index": 0,
                "finish_reason": reply.finish,
                "message": {"role": "assistant", "content": reply.text},
            }
            answer = {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
            body = json.dumps(answer if reply.status == 200 else {"error": {"message": reply.text}}).encode()
            self.send_response(reply.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                **reply.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
    finally:
        server.shutdown()
        server.server_close()


def plan(*actions):
    return json.dumps({"thoughts": "", "action_list": [{"name": name, "args": args} for name, args in actions]})


def sensible_plan(query):
    """What a capable model would answer, from the text of the query alone."""
    count, item = re.search(r"Goal: (\d+) more (\w+)", query).groups()
    amount = {"object": item, "count": int(count)}
    if "Materials:" in query:
        return plan(("smelt" if "Tool: furnace" in query else "craft", amount))
    depth = re.search(r"[Dd]ig down to (?:about )?y = (-?\d+)", query)
    down = [("dig_down", {"ylevel": int(depth[1]), "object": item})] if depth else []
    return plan(*down, ("explore", {"object": item}), ("mine", amount))
