"""Files as people type them give what a clean one gives, or an error that names the cause."""

import json

import pytest
import typer

from gitm.cli.app import app
from gitm.evaluation.settings import read_seeds
from gitm.tasks.loading import load_tasks

EVAL = typer.main.get_command(app).commands["eval"]


@pytest.fixture
def read(facts, tmp_path):
    def read(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return load_tasks(facts, tmp_path / name).tasks[0]

    return read


@pytest.fixture
def configured(tmp_path):
    def configured(text):
        (path := tmp_path / "config.yaml").write_text(text, "utf-8")
        return EVAL.make_context("eval", ["diamond", "--config", str(path)]).params

    return configured


@pytest.mark.parametrize(
    ("option", "typed"), [("out", "1.10"), ("out", "2026-03-01T10:00:00"), ("operator", "Off"), ("seeds", "1:40")]
)
def test_a_config_hands_a_value_over_as_it_was_typed(configured, option, typed):
    assert str(configured(f"{option}: {typed}")[option]) == typed


def test_a_number_with_leading_zeros_is_decimal(configured, read):
    assert list(read_seeds(configured("seeds: [008, 009, 010]")["seeds"])) == [8, 9, 10]
    assert read("set.json", '{"version": "1.0.0", "episodeConfigurations": [{"seed": 010}]}').seed == 10
