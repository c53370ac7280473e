from hypothesis import given
from hypothesis import strategies as st

from gitm.world.chat_log import KEPT_LINES, ChatLog, Line
from gitm.world.primitives import Say


@given(st.sampled_from([0, 3, KEPT_LINES + 50]), st.integers(0, KEPT_LINES + 60))
def test_a_line_keeps_its_number_when_older_ones_are_forgotten(count, start):
    log, lines = ChatLog(), [Line("Ann", str(number)) for number in range(count)]
    for line in lines:
        log.append(line)
    assert (len(log), list(log)) == (count, lines[-KEPT_LINES:])
    assert log[start:] == lines[max(start, count - KEPT_LINES) :]


def test_only_the_one_whispered_to_hears_it(scene):
    listener, other, speaker = (scene.spawn() for _ in range(3))
    assert scene.do(Say("psst", listener.username.upper()))[0] and scene.do(Say("hello"))[0]
    assert list(listener.heard()) == [Line(speaker.username, "psst", is_whisper=True), Line(speaker.username, "hello")]
    assert list(other.heard()) == list(scene.spawn().heard()) == [Line(speaker.username, "hello")]
