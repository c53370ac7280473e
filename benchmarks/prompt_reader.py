"""A scripted player behind an OpenAI-compatible chat API, which shows whether gitm's prompts suffice.

It answers from the last message of each request alone, and knows no recipe, tool or height: it reads them from the
quoted text and the feedback. So a task that it solves is one whose prompts hold all that a model needs.

    python benchmarks/prompt_reader.py PORT    # 0 picks a port; the first line printed is the port
    gitm eval diamond --preset paper --model prompt-reader --base-url http://127.0.0.1:PORT/v1 --no-memory
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
# A name runs up to a mark or a word of grammar.
NAME = r"([a-z_ ]+?)(?= (?:and|plus|at|on|in|to|are|is|by|or|from|with|as|here|together)\b|[,.;:]|$)"
METHODS = {"craft": r"\bcraft", "mine": r"\bmin(?:e|ing)\b", "smelt": r"\bsmelt", "hunt": r"\b(?:kill|hunt)"}
TOOL = r"(?:with|get hold of|will mine [a-z_ ]+? is) (?:(?:an?|any|the|your) )?(?!no tool)" + NAME
STATION = r"\b(?:at|on|in|to|and) an? (?!single)" + NAME
A_FEW = 6


def field(query: str, label: str) -> str:
    found = re.search(rf"^{label}: (.*)", query, re.MULTILINE)
    return found[1].strip('"') if found else ""


def plain(text: str) -> str:
    """The text in lower case, with digits for number words."""
    return re.sub(rf"\b({'|'.join(NUMBERS)})\b", lambda word: str(NUMBERS.index(word[0]) + 1), text.lower())


def to_id(name: str) -> str:
    return name.strip().replace(" ", "_")


def first_way(text: str) -> tuple[str, str]:
    """The first method that the text gives, and the words that describe it."""
    page = re.match(r"[^.]+\. (\w+): (.*)", text)
    heading, body = page.groups() if page else (text.partition(". ")[0],) * 2
    starts = {method: found.start() for method, verb in METHODS.items() if (found := re.search(verb, heading))}
    method = min(starts, key=starts.__getitem__, default="other")
    # A page may hold chatter too.
    return method, " ".join(line for line in re.split(r"(?<=\.) ", body) if re.search(METHODS.get(method, ""), line))


def decompose(query: str) -> Json:
    item, (method, way) = field(query, "Item"), first_way(plain(field(query, "Text")))
    feedback = query.partition("\nItem: ")[2].partition("\n")[2]
    tool = re.search(STATION if method in ("craft", "smelt") else TOOL, way)
    makes = re.match(r"\w+ (\d+) from", way)
    materials = []
    if method in ("craft", "smelt"):
        for count, words in re.findall(r"\b(\d+) (?!(?:at|from)\b)" + NAME, way):
            name = to_id(words)
            # Only prose puts a name in the plural, and the feedback shows an id that is one.
            if not makes and count != "1" and "_" not in words and name not in feedback:
                name = name.removesuffix("s")
            if name != item:
                materials.append({"count": int(count), "item": name})
    return {
        "method": method,
        "makes": int(makes[1]) if makes else 1,
        "materials": materials,
        "tool": to_id(tool[1]) if tool else "none",
    }


def act(name: str, **args: object) -> Json:
    return {"name": name, "args": args}


def height(info: str) -> int | None:
    """The height that the text advises, or else the middle of the range that it gives."""
    if advised := re.search(r"(?:down to|around|at)(?: about)? y = (-?\d+)(?!.*down to)", info):
        return int(advised[1])
    span = re.search(r"between y = (-?\d+) and (?:y = )?(-?\d+)", info)
    return (int(span[1]) + int(span[2])) // 2 if span else None


def held(query: str, name: str) -> int:
    return sum(map(int, re.findall(rf"(\d+) (?:\w+_)?{name}\b", field(query, "Inventory"))))


def wants_spare(query: str, count: int) -> bool:
    """Whether to get twice the goal: only of a stock for later goals, that takes no tool, at the first try."""
    materials = re.findall(r"(\d+) (\w+)", field(query, "Materials"))
    plenty = all(held(query, name) >= 2 * int(need) for need, name in materials)
    return count > 1 and plenty and "\nLater goals:" in query and not re.search(r"\n(Tool|Tried):", query)


def find(query: str, item: str) -> list[Json]:
    info = plain(field(query, "Info"))
    level, here = height(info), re.search(r"\[(-?\d+), (-?\d+), (-?\d+)\]", field(query, "Place"))
    below = act("explore", object=item, strategy="underground")
    x, y, z = map(int, here.groups()) if here else (0, 0, 0)
    if level is None:
        buried = "blocks under" in info and "on the surface" in field(query, "Place")
        return [act("dig_down", ylevel=y - A_FEW, object=item)] * buried + [act("explore", object=item)]
    if y < level - 8:
        return [act("go_to", at=[x, level, z]), below]
    return [act("dig_down", ylevel=level), below] if y > level + 3 else [below]


def mend(query: str) -> list[Json]:
    """Replaces a worn tool, or a lesser one of its kind; failing that, uses it up, so that it becomes a goal."""
    tried, tool = query.partition("\nTried:")[2], field(query, "Tool")
    last = tried.rpartition("\n- ")[2]
    if not tool or not re.search(r"wear left|wore out|^craft\([^)]*\) failed", last):
        return []
    lesser = [name for name in re.findall(rf"[a-z]+_{tool.rpartition('_')[2]}", tried) if name != tool]
    made = re.findall(r"craft\(object=(\w+), count=1\): made", last)
    for name in (*made, tool, *lesser):
        if f"craft(object={name}, count=1) failed" not in tried:
            return [act("craft", object=name, count=1)]
    worn = re.search(rf"\b{tool} \((\d\d?) uses? left", field(query, "Inventory"))
    block = re.search(r"(\w+) \(\d+ m\)", field(query, "In sight"))
    return [act("dig", object=block[1], count=int(worn[1]))] if worn and block else []


def plan(query: str) -> Json:
    goal, method = re.match(r"(\d+) more (\w+)", field(query, "Goal")), field(query, "Method")
    actions = [act("wait")]
    if goal:
        count, item = int(goal[1]), goal[2]
        count *= 2 if wants_spare(query, count) else 1
        if method == "mine":
            actions = [*mend(query), *find(query, item), act("mine", object=item, count=count)]
        elif method == "hunt":
            actions = [act("explore", object=item), act("attack", object=item, count=count)]
        elif method in ("craft", "smelt"):
            actions = [act(method, object=item, count=count)]
    return {"thoughts": "I go by the query.", "action_list": actions, "done": True}


def blank(schema: Json) -> object:
    """The least value that a JSON schema allows."""
    if "anyOf" in schema:
        return blank(schema["anyOf"][0])
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if schema.get("type") == "object":
        return {name: blank(schema["properties"][name]) for name in schema.get("required", [])}
    least = schema.get("minimum", 0)
    values = {"array": [], "string": "none", "boolean": False, "integer": least, "number": least}
    return values.get(schema.get("type", ""))


def reply(request: Json) -> object:
    form = request.get("response_format", {}).get("json_schema", {})
    script = {"decompose": decompose, "plan": plan}.get(form.get("name"))
    return script(request["messages"][-1]["content"]) if script else blank(form.get("schema", {}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": json.dumps(reply(request))}
        body = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing: gitm keeps the exchanges."""


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit(__doc__)
    with ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler) as server:
        print(server.server_port, flush=True)
        server.serve_forever()
