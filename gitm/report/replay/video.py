"""An episode as an MP4, through the eyes of its first agent."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import av
from PIL import Image, ImageDraw, ImageFont

from gitm import paths
from gitm.evaluation.trace import Trace
from gitm.game.timing import TICKS_PER_SECOND
from gitm.records.events import ActionStarted, Decomposed, Died, Event, Switched
from gitm.report.replay.camera import Camera, pose_at
from gitm.report.replay.reel import Pose, Reeler
from gitm.report.replay.shooting import VideoSettings
from gitm.report.text import clock, goal_line, one_line

FRAME_RATE = 30
LONGEST_STILL, STILL_FRAMES = 200, 15  # standing for more ticks than that, as at a furnace, is cut to so many frames


def write_video(
    trace: Trace, path: Path, settings: VideoSettings, track: Callable[[list[float]], Iterable[float]] = iter
) -> int:
    """Gives the number of frames, and writes nothing if the agent never looked around."""
    if not (reel := Reeler(trace.header.palette).take(trace.events)).poses:
        return 0
    agent, poses = next(iter(reel.poses.items()))
    camera, events = Camera(reel, agent), list(_events_of(trace, agent))
    captions = _captions(events, str(trace.header.task.get("id", "")))
    deaths = [event.tick for event in events if isinstance(event, Died)]
    font = ImageFont.load_default(max(10, settings.height // 20))
    ticks = list(_moments(poses, settings.speed * TICKS_PER_SECOND / FRAME_RATE))
    with paths.replacing(path) as partial, av.open(partial, "w", "mp4", {"movflags": "+faststart"}) as file:
        stream = file.add_stream("libx264", FRAME_RATE, {"preset": "veryfast", "crf": "26", "threads": "1"})
        stream.width, stream.height = settings.width, settings.height
        for tick in track(ticks):
            image = Image.fromarray(camera.picture(tick, settings.width, settings.height))
            goal = captions[bisect_right(captions, tick, key=itemgetter(0)) - 1][1]
            status = f"{clock(tick / TICKS_PER_SECOND)}   health {pose_at(poses, tick)[0].health:g}"
            status += f"   deaths {count}" if (count := bisect_right(deaths, tick)) else ""
            _caption(image, font, goal, status)
            file.mux(stream.encode(av.VideoFrame.from_image(image)))  # type: ignore[no-untyped-call]
        file.mux(stream.encode())
    return len(ticks)


def _moments(poses: Sequence[Pose], step: float) -> Iterator[float]:
    """The tick of each frame. The last is held for a moment."""
    changes = [pose.tick for last, pose in pairwise(poses) if pose[1:6] != last[1:6] or pose.health < last.health]
    tick = float(poses[0].tick)
    for end in (*changes, poses[-1].tick):
        stride = max(step, (end - tick) / STILL_FRAMES) if end - tick > LONGEST_STILL else step
        while tick < end:
            yield tick
            tick += stride
        tick = min(tick, end + step)
    yield from [poses[-1].tick] * STILL_FRAMES


def _events_of(trace: Trace, agent: str) -> Iterator[Event]:
    on = ""
    for event in trace.events:
        on = event.agent if isinstance(event, Switched) else on
        if on == agent:
            yield event


def _captions(events: Sequence[Event], title: str) -> list[tuple[float, str]]:
    """The current goal; or the action, for an agent that names no goals."""
    goals = [(one.tick, goal_line(one.steps[0])) for one in events if isinstance(one, Decomposed) and one.steps]
    actions = [(one.tick, str(one.action)) for one in events if isinstance(one, ActionStarted)]
    lines = [(-float("inf"), title), *(goals or actions)]
    return [(tick, one_line(text[:120])) for tick, text in lines]


def _caption(image: Image.Image, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, goal: str, status: str) -> None:
    draw, (_, _, _, line) = ImageDraw.Draw(image, "RGBA"), font.getbbox("Hg")
    margin = line / 3
    while " " in goal and draw.textlength(goal, font) > image.width - 2 * margin:
        goal = goal.rpartition(" ")[0].rstrip(",") + "..."
    for text, top in ((status, 0), (goal, image.height - line - 2 * margin)):
        right = image.width if top else draw.textlength(text, font) + 2 * margin
        draw.rectangle((0, top, right, top + line + 2 * margin), fill=(0, 0, 0, 140))
        draw.text((margin, top + margin * 0.8), text, "white", font)
