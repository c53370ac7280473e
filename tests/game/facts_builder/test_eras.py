"""The tables as they are for earlier versions."""

import json

from gitm.game.facts_builder.eras import tables_for
from gitm.knowledge.facts import _merged_tables


def test_nothing_counts_on_the_mobs_and_biomes_of_1_16_before_it():
    old, new = (tables_for(version, _merged_tables()) for version in ("1.15.2", "1.16"))
    assert {"piglin", "hoglin"} == new["mobs"].keys() - old["mobs"].keys()
    assert "nether_wastes" in old["biomes"]
    assert "warped_forest" not in json.dumps([old["mobs"], old["biomes"], old["sources"]])
    assert [haunt["dimension"] for haunt in old["mobs"]["enderman"]["other_haunts"]] == ["end"]
