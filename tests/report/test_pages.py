"""The pages, in headless Chromium."""

import io
import json
import re
import shutil
import threading
import urllib.error
import urllib.request

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from gitm.report.pages.episode import episode_page
from gitm.report.pages.watch import WatchServer
from gitm.report.replay.camera import Camera
from gitm.report.replay.replay_data import ReplayDataBuilder
from gitm.runtime.storage.trace import read_trace
from tests.command import started
from tests.evaluation.runs import cli, evaluate, model
from tests.model_server import in_turn, plan, sensible, serving

MARKUP = "</script><img src=x onerror=alert(1)><!--"
PICTURES = ("First-person view", "Map from above", "Cut from the side")

expect.set_options(timeout=60_000)


def view(*args):
    return json.loads(cli("view", *args, "--no-open", "--json").stdout)


def scrub(page, share):
    slider = page.get_by_role("slider", name="Game time")
    expect(slider).to_have_attribute("max", re.compile(r"\d"))
    slider.fill(str(tick := int(share * int(slider.get_attribute("max")))))
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return tick


def pixels(page, name):
    encoded = page.get_by_role("img", name=name).evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(urllib.request.urlopen(encoded).read())).convert("RGB")).astype(int)


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(scope="module")
def runs(tmp_path_factory, session_home, knowledge):
    """An episode by a model that first gives no plan and then a bad one; and two evaluations."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "home").mkdir()
    (folder / "home" / "cache").symlink_to(session_home / "cache")
    bad = json.loads(plan(("mine", {"object": "diamond"}))) | {"thoughts": MARKUP}
    replies = iter([f"No idea {MARKUP}", json.dumps(bad)])
    items = ("--only", "dirt,stick,cake", "--seeds", "0-1", "--preset", "paper", "--time-limit", 40)
    with (
        pytest.MonkeyPatch.context() as patch,
        serving(lambda query: ("Goal:" in query and next(replies, None)) or sensible(query)) as (url, _),
    ):
        patch.setenv("GITM_HOME", str(folder / "home"))
        cli("solve", "stone pickaxe", "--seed", 1, *model(url), "--out", folder / "one")
        view(folder / "one")
        evaluate("overworld", folder / "rules", *items)
        evaluate("overworld", folder / "model", *items, *model(url), "--price-in", 1, "--price-out", 2)
    return folder


@pytest.mark.parametrize("width", [1366, 390])
def test_scrubbing_an_episode_moves_its_pictures_goals_and_inventory(runs, visit, width):
    page = visit(runs / "one" / "report.html", width)
    expect(page.locator("header")).to_contain_text(re.compile("success.*generated.*vanilla.*model:scripted"))
    scrub(page, 0)
    before = [pixels(page, name) for name in PICTURES]
    expect(page.locator(".goal.current")).to_contain_text("log")
    expect(page.locator(".goal.met")).to_have_count(0)
    expect(card(page, "Health and inventory")).to_contain_text(re.compile("Health20Food20.*Nothing is held"))
    scrub(page, 1)
    assert all((picture != pixels(page, name)).any() for name, picture in zip(PICTURES, before, strict=True))
    expect(page.locator(".goal.met").first).to_contain_text("craft 1 stone_pickaxe")
    expect(page.locator(".goal.open, .goal.current")).to_have_count(0)
    expect(card(page, "Health and inventory")).to_contain_text("1stone pickaxe")
    expect(card(page, "Team chat")).to_be_hidden()
    assert fits(page)
    scrub(page, 0)
    assert all((picture == pixels(page, name)).all() for name, picture in zip(PICTURES, before, strict=True))
    page.get_by_label("Zoom").select_option("near")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("output")).not_to_contain_text("0:00 /")


def test_each_plan_shows_its_maker_thoughts_feedback_and_own_prompt_as_text(runs, visit):
    page = visit(runs / "one" / "report.html")
    shown = []
    for number in range(3):
        page.locator(".plans button").nth(number).click()
        expect(page.locator(".plans li").nth(number)).to_have_class("current")
        page.get_by_text("Prompt and reply").click()
        expect(page.locator(".plan")).to_contain_text("100 tokens read")
        shown.append(page.locator(".plan").inner_text())
    assert "The reply held no plan" in shown[0] and f"No idea {MARKUP}" in shown[0]
    assert f"Thoughts {MARKUP}" in shown[1] and "plan by model" in shown[1] and "mine(object=diamond)" in shown[1]
    assert "Goal: 3 more log" in shown[2] and "got 3 log" in shown[2] and MARKUP not in shown[2].split("REPLY")[1]
    expect(page.get_by_text(re.compile(r"\d+ other model calls"))).to_be_visible()
    assert not page.locator("img").count()


def test_the_page_and_the_video_cast_the_same_picture(scene, traced, visit, tmp_path):
    scene.fill("water", (3, 63, -3), (5, 63, -1)).fill("poppy", (3, 64, 1)).fill("iron_ore", (1, 61, 0))
    scene.fill("oak_log", (9, 64, 3), (9, 67, 3)).fill("lava", (6, 63, 2)).spawn(stone_pickaxe=1)
    scene.summon("cow", (6, 64, 0))
    scene.set_time(12_400)
    assert scene.act("approach", object="oak_log").ok and scene.act("dig_down", ylevel=56).ok
    (file := tmp_path / "page.html").write_bytes(episode_page(None, traced, None, ()).html())
    page, camera = visit(file), Camera(ReplayDataBuilder(traced.header.palette).take(traced.events), "")
    for share in (0, 0.05, 0.13, 0.5, 1):
        ours = camera.picture(scrub(page, share), 320, 180)
        assert (abs(pixels(page, PICTURES[0]) - ours) > 2).mean() < 0.002


def test_a_death_is_marked_and_each_action_outside_a_plan_has_its_own_row(scene, traced, visit, tmp_path):
    scene.world.difficulty = "normal"
    scene.spawn()
    scene.act("say", text="one")
    scene.world.after(30, lambda: scene.body.attacked(30, scene.resources.facts.mobs["creeper"]))
    scene.act("wait", seconds=5)
    scene.act("say", text="\u202eone\x1b")
    (file := tmp_path / "page.html").write_bytes(episode_page(None, traced, None, ()).html())
    page = visit(file)
    expect(page.locator(".plans li span:first-of-type")).to_have_text(
        ["say(text=one)", "wait(seconds=5)", "Killed by creeper at 0, 64, 0", "say(text= one )"]
    )
    expect(page.locator(".plans .badge")).to_have_text(["failed", "death"])
    page.get_by_title("Killed by").click()
    expect(page.locator(".plans .current")).to_have_count(1)


def test_builders_show_their_stages_as_goals(home, visit, tmp_path):
    cli("tasks", "generate", "construction", "--count", 1, "--rooms", 1, "--out", tasks := tmp_path / "house.json")
    evaluate(tasks, tmp_path / "run", "--traces", "all", "--time-limit", 20)
    view(tmp_path / "run")
    page = visit(tmp_path / "run" / "report.html")
    card(page, "Episodes").get_by_role("link").click()
    scrub(page, 1)
    expect(page.locator(".goal.met").first).to_contain_text("gather 15 dirt")
    expect(page.locator(".goal.met", has_text="build stage 0").first).to_be_visible()
    expect(page.locator(".goal.current")).to_contain_text(re.compile(r"build stage [1-9]"))


def test_an_ablation_has_one_table_beside_the_papers_and_names_each_rows_own_files(runs, home, visit, tmp_path):
    with serving(sensible) as (url, _):
        evaluate("ablation", out := tmp_path / "a", "--seeds", 0, "--time-limit", 1, "--max-calls", 1, *model(url))
    view(out, "--replay-mb", 0)
    rows = card(page := visit(out / "report.html"), "What each part adds").locator("tbody tr")
    expect(rows).to_have_count(5)
    expect(rows.last).to_contain_text("0% (67.5%)")
    expect(card(page, "5-memory")).to_contain_text("0 met of 1 scored")
    command = visit(out / "report.html", fragment="#episode/4/diamond-0").locator("code").inner_text()
    assert "5-memory" in view(out / command.removeprefix("gitm view "))["page"]
    for other, why in ((out, "several runs"), (out / "5-memory", "no episode in common")):
        view(runs / "rules", "--against", other, "--out", tmp_path / "unlike.html")
        expect(card(visit(tmp_path / "unlike.html"), "Pair by pair")).to_contain_text(why)


def test_a_team_has_its_chat_and_each_agents_view(home, visit, tmp_path):
    cli("solve", "4 dirt", "--agents", 2, "--out", tmp_path)
    view(tmp_path)
    page = visit(tmp_path / "report.html")
    scrub(page, 1)
    said = [event for event in read_trace(tmp_path / "trace.jsonl").events if event.kind == "said"]
    expect(card(page, "Team chat").get_by_role("listitem")).to_contain_text([f"{e.speaker} {e.text}" for e in said])
    first = pixels(page, PICTURES[1])
    page.get_by_label("Agent").select_option("gitm1")
    scrub(page, 1)
    assert said and (first != pixels(page, PICTURES[1])).any()


@pytest.mark.parametrize("width", [1366, 390])
def test_a_report_is_filtered_and_a_failure_leads_to_its_replay(runs, visit, tmp_path, width):
    view(runs / "rules", "--out", file := tmp_path / "sent.html")
    page, result = visit(file, width), json.loads((runs / "rules" / "result.json").read_text())
    assert str(runs) not in file.read_text()
    expect(card(page, "rules")).to_contain_text(f"{result['successes']} met of 6 scored")
    expect(card(page, "3 items, beside the paper's").locator("rect")).to_have_count(6)
    expect(page.locator("path.curve")).to_have_text(f"task done, rules: {result['successes']} of 6")
    rows = card(page, "Episodes").locator("tbody tr")
    expect(rows).to_have_count(6)
    page.get_by_label("Outcome").select_option("failures")
    expect(rows).to_have_count(6 - result["successes"])
    page.get_by_label("Filter episodes").fill(" CAKE ")
    expect(rows).to_have_count(2)
    assert fits(page)
    for cause in page.get_by_text("Ran out of time while trying to").all():
        cause.click()
    page.get_by_role("link", name="cake, seed 1").click()
    expect(page.locator("header")).to_contain_text(re.compile("cake.*timeout.*Seed 1.*time limit of 40"))
    assert scrub(page, 1) == 800
    expect(page.locator(".goal.current")).to_have_count(1)
    page.go_back()
    expect(rows).to_have_count(2)


def test_an_episode_without_a_replay_says_why_and_how_to_get_one(runs, visit, tmp_path):
    shutil.copytree(runs / "rules", folder := tmp_path / "run")
    assert view(folder, "--replay-mb", 0)["replays_left_out"] == len(list(folder.glob("episodes/*.trace.jsonl")))
    page = visit(folder / "report.html", fragment="#episode/0/cake-0")
    assert view(folder / page.locator("code").inner_text().removeprefix("gitm view "))["page"].endswith("cake-0.html")
    expect(visit(folder / "episodes" / "cake-0.html").get_by_role("slider")).to_have_attribute("max", "800")
    expect(visit(folder / "report.html", fragment="#episode/0/dirt-0").get_by_text("--traces all")).to_be_visible()
    (folder / "episodes" / "cake-0.trace.jsonl").write_text("?")
    view(folder)
    expect(visit(folder / "report.html", fragment="#episode/0/cake-0").get_by_text("is no trace")).to_be_visible()


def test_two_runs_stand_side_by_side_with_their_tokens_cost_and_memory(runs, visit):
    view(runs / "model", "--against", runs / "rules")
    page, result = visit(runs / "model" / "comparison.html"), json.loads((runs / "model" / "result.json").read_text())
    tokens = result["prompt_tokens"] + result["completion_tokens"]
    expect(card(page, "model")).to_contain_text(re.compile(f"Tokens{tokens:,}.*Cost{result['cost']:.4f}"))
    assert tokens and card(page, "model").bounding_box()["y"] == card(page, "rules").bounding_box()["y"]
    expect(card(page, "Pair by pair")).to_contain_text("of 6 pairs")
    expect(page.locator("path.curve")).to_have_count(2)
    page.get_by_role("link", name="Memory").click()
    page.get_by_label("Filter goals").fill("Stone Pickaxe")
    expect(card(page, "stone pickaxe").first).to_contain_text(re.compile(r"proven.*craft\(.*1 met, 0 failed"))
    expect(card(page, "log")).to_have_count(0)


def test_a_suites_milestones_each_have_a_curve_and_a_tasks_words_stay_text(home, visit, tmp_path):
    evaluate("diamond", tmp_path / "diamond", "--seeds", 1, "--time-limit", 60)
    view(tmp_path / "diamond")
    curves = visit(tmp_path / "diamond" / "report.html").locator("path.curve")
    expect(curves).to_have_count(5)
    expect(curves).to_contain_text(["crafting table, diamond: 1 of 1", "diamond, diamond: 0 of 1"])
    with serving(in_turn("?", to="")) as (url, _):
        cli("solve", MARKUP, *model(url), "--out", tmp_path / "odd", status=1)
    view(tmp_path / "odd")
    page = visit(tmp_path / "odd" / "report.html")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert page.title() == f"{MARKUP} - gitm" and not page.locator("img").count()


def test_memory_is_shown_from_the_store_and_from_an_export(home, visit, tmp_path):
    view("--memory")
    expect(visit(home / "memory.html").get_by_text("Nothing is remembered yet")).to_be_visible()
    cli("solve", "dirt")
    cli("memory", "export", tmp_path / "plans.json")
    view("--memory")
    view(tmp_path / "plans.json")
    for file in (home / "memory.html", tmp_path / "plans.html"):
        expect(card(visit(file), "dirt")).to_contain_text(re.compile(r"mine\(object=dirt\).*1 met.*By rules"))


def test_a_watched_episode_shows_while_the_model_still_thinks_and_plays_on_to_the_end(home, visit, tmp_path):
    go_on = threading.Event()

    def script(query):
        assert "Materials:" not in query or go_on.wait(120)
        return sensible(query)

    with serving(script) as (url, _):
        process = started("solve", "stick", "--seed", 1, *model(url), "--watch", "--no-open", "--out", tmp_path)
        try:
            page = visit(next(line for line in process.stderr if line.startswith("Watch at")).split()[-1])
            page.get_by_role("button", name="Now").click()
            expect(page.locator(".plans li")).to_have_count(1)
            expect(page.locator(".plan")).to_contain_text("got 1 log")
            expect(page.locator("header .badge")).to_have_text("live")
            expect(page.locator(".thinking")).to_have_text("The model is thinking: plan 4 planks")
            go_on.set()
            expect(page.locator("header .badge")).to_have_text("success")
            assert process.wait(20) == 0
        finally:
            go_on.set()
            process.kill()
    page.reload()  # gitm has exited
    expect(page.locator("header .badge")).to_have_text("success")
    expect(page.get_by_text("is thinking")).to_have_count(0)
    for one in (page, visit(tmp_path / "report.html")):
        scrub(one, 1)
        expect(card(one, "Health and inventory")).to_contain_text("4stick")
        expect(one.get_by_text("Prompt and reply")).to_be_visible()


def test_a_bot_on_a_server_is_watched_too(server_scene, traced, visit):
    server_scene.tree((3, 64, 0)).spawn()
    with WatchServer(0) as server, server.showing(traced, None):
        page = visit(server.address)
        server.result = server_scene.solve("log", 60, listener=traced.events.append)
        expect(page.locator("header .badge")).to_have_text("success")
        scrub(page, 1)
        expect(card(page, "Health and inventory")).to_contain_text("1oak log")
        assert len(np.unique(pixels(page, PICTURES[0]))) > 20


def test_the_watch_server_is_on_loopback_and_answers_to_no_other_name(traced):
    with WatchServer(0) as server, server.showing(traced, None):
        assert server.socket.getsockname()[0] == "127.0.0.1"
        ask = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        assert ask(server.address).status == 200
        with pytest.raises(urllib.error.HTTPError, match="403"):
            ask(urllib.request.Request(server.address, headers={"Host": "elsewhere.invalid"}))
