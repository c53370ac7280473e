"""A chat server on loopback, whose replies a test scripts. It speaks as OpenAI, Azure, Anthropic or Ollama, by path."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gitm.records.settings import ModelSettings


@dataclass
class Reply:
    text: str = ""
    cut_off: bool = False
    status: int = 200
    headers: dict = field(default_factory=dict)
    tokens: tuple | None = (100, 20)
    reasoning: str = ""
    refusal: str | None = None
    body: object = None  # sent in place of the dialect's: JSON, bytes, or an iterator of bytes


def openai(reply):
    message = {"role": "assistant", "content": reply.text, "reasoning_content": reply.reasoning}
    message |= {"content": None, "refusal": reply.refusal} if reply.refusal else {}
    choice = {"index": 0, "finish_reason": "length" if reply.cut_off else "stop", "message": message}
    read, written = reply.tokens or (0, 0)
    usage = {"prompt_tokens": read, "completion_tokens": written}
    usage |= {"total_tokens": read + written} if isinstance(read, int) and isinstance(written, int) else {}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]} | (
        {"usage": usage} if reply.tokens else {}
    )


def responses(reply):
    refusal, text = {"type": "refusal", "refusal": reply.refusal}, {"type": "output_text", "text": reply.text}
    content = [refusal if reply.refusal else text | {"annotations": []}]
    return {
        "id": "1",
        "object": "response",
        "model": "scripted",
        "error": None,
        "status": "incomplete" if reply.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.cut_off else None,
        "output": [{"id": "2", "type": "message", "role": "assistant", "status": "completed", "content": content}],
        "usage": dict(zip(("input_tokens", "output_tokens"), reply.tokens, strict=True)),
    }


def anthropic(reply):
    thinking = [{"type": "thinking", "thinking": reply.reasoning, "signature": "s"}] if reply.reasoning else []
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [*thinking, {"type": "text", "text": reply.text}],
        "stop_reason": "refusal" if reply.refusal else "max_tokens" if reply.cut_off else "end_turn",
        "usage": dict(zip(("input_tokens", "output_tokens"), reply.tokens, strict=True)),
    }


def ollama(reply):
    return {
        "model": "scripted",
        "message": {"role": "assistant", "content": reply.text, "thinking": reply.reasoning},
        "done": True,
        "done_reason": "length" if reply.cut_off else "stop",
    } | dict(zip(("prompt_eval_count", "eval_count"), reply.tokens, strict=True))


DIALECTS = {"/chat/completions": openai, "/responses": responses, "/v1/messages": anthropic, "/api/chat": ollama}


@contextmanager
def serving(script, refuses=()):
    """Yields the base URL, and the list of request bodies. `script` maps the last message to a Reply or a text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"path": self.path, "headers": {k.lower(): v for k, v in self.headers.items()}})
            dialect = next((way for end, way in DIALECTS.items() if self.path.partition("?")[0].endswith(end)), None)
            if refused := [name for name in refuses if name in request]:
                reply = Reply(f"Unsupported parameter: '{refused[0]}'", status=400)
            else:
                reply = (
                    script(request.get("messages", request.get("input"))[-1]["content"])
                    if dialect
                    else Reply(status=404)
                )
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            body = reply.body
            if body is None:
                body = dialect(reply) if reply.status == 200 else {"error": {"message": reply.text}}
            body = json.dumps(body).encode() if isinstance(body, dict) else body
            length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
            self.send_response(reply.status)
            for name, value in {"Content-Type": "application/json", **length, **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            with suppress(ConnectionError):  # the client may give up
                for chunk in [body] if length else body:
                    self.wfile.write(chunk)

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
    finally:
        server.shutdown()
        server.server_close()


def settings(url, **more):
    return ModelSettings(**{"model": "scripted", "base_url": url} | more)


def queries(requests, kind=""):
    """The last messages of the requests; `kind` is plan, decompose, summarise or interpret."""
    return [r["messages"][-1]["content"] for r in requests if kind in r["response_format"]["json_schema"]["name"]]


def in_turn(*replies, to="Goal:"):
    """A script that gives those replies to the queries that hold `to`, and the last ever after; else it is sensible."""
    queue = list(replies)
    return lambda query: sensible(query) if to not in query else queue.pop(0) if len(queue) > 1 else queue[0]


def plan(*actions, done=True):
    listed = [{"name": name, "args": args} for name, args in actions]
    return json.dumps({"thoughts": "", "action_list": listed, "done": done})


def route(method, *materials, tool="none", makes=1):
    """Each material is a name, or a count and a name as in "3 planks"."""
    split = (f"1 {material}".split()[-2:] for material in materials)
    listed = [{"count": int(count), "item": item} for count, item in split]
    return json.dumps({"method": method, "makes": makes, "materials": listed, "tool": tool})


def goal_of(query):
    return re.search(r"^Goal: (.*?)(?: \(you hold .*)?$", query, re.MULTILINE)[1]


def sensible(query):
    """What a capable model would answer, from the text of the query alone."""
    if plans := re.findall(r"^Worked .*?: (\[.*)", query, re.MULTILINE):
        return f'{{"action_list":{max(plans, key=len)}}}'
    return sensible_plan(query) if "\nGoal:" in query else sensible_route(query)


def sensible_plan(query):
    count, item = re.search(r"^Goal: (\d+) more (\w+)", query, re.MULTILINE).groups()
    amount = {"object": item, "count": int(count)}
    if way := re.search(r'Info: "(Hunt|Use a)', query):
        return plan(("attack" if way[1] == "Hunt" else "apply", amount))
    if "Materials:" in query:
        return plan(("smelt" if "Tool: furnace" in query else "craft", amount))
    depth = re.search(r"[Dd]ig down to (?:about )?y = (-?\d+)", query)
    down = [("dig_down", {"ylevel": int(depth[1]), "object": item})] if depth else []
    return plan(*down, ("explore", {"object": item}), ("mine", amount))


def sensible_route(query):
    if way := re.match(r'Text: "(?:Hunt|Use a (\w+))', query):
        return route("other", way[1]) if way[1] else route("hunt")
    first = re.search(
        r"Smelt 1 from (1 \w+)|Craft (\d+) from (.*?)(?:( at a crafting_table)| by hand)"
        r"|Mine .*? (?:with (\w+)|by hand)|$",
        query,
    )
    if first[1]:
        return route("smelt", first[1], "planks", tool="furnace")
    if first[2]:
        tool = "crafting_table" if first[4] else "none"
        return route("craft", *re.findall(r"\d+ \w+", first[3]), tool=tool, makes=int(first[2]))
    return route("mine", tool=first[5] or "none")
