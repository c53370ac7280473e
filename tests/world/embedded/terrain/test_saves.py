import base64
import io
import struct
import zlib

import lz4.block
import nbtlib
import pytest
import xxhash
from hypothesis import given
from hypothesis import strategies as st
from nbtlib import Byte, Compound, Int, List, LongArray, String

from gitm.records.errors import InputError
from gitm.records.settings import Parts
from gitm.runtime.settings import Settings, make_settings
from gitm.runtime.world_factory import make_world
from gitm.world.embedded.terrain import nbt
from gitm.world.embedded.terrain.anvil import Region, decompress

# chunk(), as lz4-java 1.8.0 compresses it.
BY_LZ4_JAVA = base64.b64decode(
    "TFo0QmxvY2sm9QAAAAkMAAC8vEcJ8E0KAAADAAtEYXRhVmVyc2lvbgAAEF0IAAZTdGF0dXMADm1pbmVjcmFmdDpmdWxsCQAIc2VjdGlvbnMK"
    "AAAACQEAAVn8CgAMYmxvY2tfc3RhdGVzCQAHcGFsZXR0ZSMApgEIAAROYW1lAA9KAOhzdG9uZQAACgAGYmlvbTIAWAgAAAABKwBQdGFpZ2EU"
    "AD8BWf1oAFQf/mgAVB//aABUHwBoAFQfAWgAVB8CaABUHwNoAFQfBGgAChQCQAMWDUADRGFpcgAXAAdXA8FncmFzcwAMAARkYXQ0AwMBABIQ"
    "BwAPAgD/////////5w9iCxRQZ2EAAABMWjRCbG9jaxYAAAAAAAAAAAAAAAA="
)


def named(names):
    return List[Compound]([Compound(Name=String(name)) for name in names])


def as_of_26_3(names):
    """Bare names, but for wheat, which has properties. A list that mixes the two wraps the bare ones."""
    if "minecraft:wheat" not in names:
        return List[String](names)
    wheat = Compound(id=String("minecraft:wheat"), properties=Compound(age=String("7")))
    return List[Compound]([wheat if name == wheat["id"] else Compound({"": String(name)}) for name in names])


def unheard_of(names):
    return List[Compound]([Compound(block=String(name)) for name in names])


def chunk(status="minecraft:full", version=4189, top="minecraft:grass", palette_of=named, **more):
    """Stone up to y = 63, and on it one block of `top` at x = 1, z = 0."""

    def section(y, names, **data):
        palette = palette_of(names)
        biomes = Compound(palette=List[String](["minecraft:taiga"]))
        return Compound(Y=Byte(y), block_states=Compound(palette=palette, **data), biomes=biomes)

    sections = [section(y, ["minecraft:stone"]) for y in range(-4, 4)]
    sections.append(section(4, ["minecraft:air", top], data=LongArray([1 << 4] + [0] * 255)))
    file = nbtlib.File({"DataVersion": Int(version), "Status": String(status), "sections": List[Compound](sections)})
    file.update(more)
    file.write(buffer := io.BytesIO())
    return buffer.getvalue()


def in_lz4_blocks(data, size=1 << 16):
    """As lz4-java frames them: one that would not shrink is stored as it is."""
    stream = b""
    for plain in (data[start : start + size] for start in range(0, len(data), size)):
        stored = min(plain, lz4.block.compress(plain, store_size=False), key=len)
        checksum = xxhash.xxh32_intdigest(plain, 0x9747B28C) & 0xFFFFFFF
        method = 0x16 if stored is plain else 0x26
        stream += b"LZ4Block" + struct.pack("<BIII", method, len(stored), len(plain), checksum) + stored
    return stream + b"LZ4Block\x16" + bytes(12)


def region(*chunks, compression=2, pack=zlib.compress):
    """The chunks at x = 0, 1, ... and z = 0."""
    header, body = b"", b""
    for data in chunks:
        data = pack(data)
        record = (len(data) + 1).to_bytes(4) + bytes([compression]) + data
        record += bytes(-len(record) % 4096)
        header += (2 + len(body) // 4096).to_bytes(3) + bytes([len(record) // 4096])
        body += record
    return header.ljust(8192, b"\0") + body


@pytest.fixture
def open_save(resources, tmp_path):
    def open_save(content, seed=0, name="r.0.0.mca"):
        (tmp_path / "region").mkdir(exist_ok=True)
        (tmp_path / "region" / name).write_bytes(content)
        world = make_world(resources, Settings(time_limit=1, save=tmp_path), seed)
        return world, world.spawn({})

    return open_save


def test_blocks_and_biomes_are_read_and_unfinished_chunks_are_a_wall(open_save):
    world, body = open_save(region(chunk(), chunk(status="minecraft:features")))
    blocks = [
        world.level("overworld").block(at).name for at in [(1, 64, 0), (0, 64, 1), (1, 63, 0), (16, 70, 0), (-1, 70, 0)]
    ]
    assert blocks == ["short_grass", "air", "stone", "barrier", "barrier"]
    assert body.biome() == "taiga"


def test_a_block_from_a_mod_is_a_wall_and_an_empty_region_file_is_no_fault(open_save):
    open_save(region(chunk(top="create:cogwheel")))
    world, _ = open_save(b"", name="r.1.0.mca")
    assert [world.level("overworld").block(at).name for at in [(1, 64, 0), (512, 64, 0)]] == ["barrier", "barrier"]


@pytest.mark.parametrize("version", [5023, 6000])
@pytest.mark.parametrize("top", ["wheat", "poppy"])
def test_the_palettes_of_26_3_are_read(open_save, version, top):
    world, _ = open_save(region(chunk(version=version, top=f"minecraft:{top}", palette_of=as_of_26_3)))
    assert [world.level("overworld").block(at).name for at in [(1, 64, 0), (0, 64, 1), (1, 63, 0)]] == [
        top,
        "air",
        "stone",
    ]


@pytest.mark.parametrize("change", [{"palette_of": unheard_of}, {"sections": Int(0)}, {"status": "minecraft:done"}])
def test_a_save_in_a_later_format_is_called_newer_and_not_damaged(open_save, change):
    with pytest.raises(InputError, match=r"after 26\.3 \(data version 6000\)") as error:
        open_save(region(chunk(version=6000, **change)))
    assert "backup" not in str(error.value)


@pytest.mark.parametrize(
    "old",
    [chunk(version=2730), chunk(status="minecraft:empty", below_zero_retrogen=Compound(target_status=String("spawn")))],
    ids=["as it was", "optimized"],
)
def test_an_old_save_must_be_travelled_over_even_if_it_was_optimized(open_save, old):
    with pytest.raises(InputError, match=r"before 1\.18.*walk or fly.*Optimize World is not enough"):
        open_save(region(old))


def test_a_chunk_that_lz4_java_compressed_is_read(open_save):
    world, _ = open_save(region(BY_LZ4_JAVA, compression=4, pack=bytes))
    assert [world.level("overworld").block(at).name for at in [(1, 64, 0), (1, 63, 0)]] == ["short_grass", "stone"]


@given(st.binary(max_size=400), st.integers(8, 300))
def test_lz4_blocks_of_any_size_give_back_the_chunk(tmp_path_factory, noise, size):
    path, data = tmp_path_factory.getbasetemp() / "r.0.0.mca", chunk(noise=List[Byte]([byte - 128 for byte in noise]))
    path.write_bytes(region(in_lz4_blocks(data, size), compression=4, pack=bytes))
    assert decompress(*Region(path).read((0, 0))) == data


def test_every_kind_of_tag_is_read_as_nbtlib_wrote_it_and_any_cut_is_noticed():
    text = '{b: -1b, s: -300s, i: 70000, l: -5000000000L, f: 0.5f, d: 0.25d, "é": "ü", all: [[], [1], ["a"]], c: {}}'
    arrays = nbtlib.parse_nbt("{bytes: [B; -1b, 2b], ints: [I; -70000], longs: [L; -5000000000L, 1L]}")
    nbtlib.File({**nbtlib.parse_nbt(text), **arrays}).write(buffer := io.BytesIO())
    read = nbt.parse(data := buffer.getvalue())
    assert [read.pop(name).tolist() for name in arrays] == [[-1, 2], [-70000], [-5000000000, 1]]
    assert read == nbtlib.parse_nbt(text).unpack()
    for end in range(len(data)):
        with pytest.raises(ValueError, match="ends early"):
            nbt.parse(data[:end])


def test_a_save_that_changes_between_two_episodes_is_read_anew(open_save):
    for top in ("poppy", "stone", "poppy"):
        world, _ = open_save(region(chunk(top=f"minecraft:{top}")))
        assert world.level("overworld").block((1, 64, 0)).name == top


@pytest.mark.parametrize(
    ("regions", "given"),
    [
        ("region", ""),
        ("region", "region"),
        ("", ""),
        ("DIM-1/region", "DIM-1"),
        ("dimensions/minecraft/overworld/region", ""),
        ("dimensions/minecraft/overworld/region", "dimensions/minecraft/overworld"),
        ("dimensions/minecraft/overworld/region", "dimensions/minecraft/overworld/region"),
    ],
)
def test_a_save_is_named_after_its_own_folder(resources, tmp_path, regions, given):
    (folder := tmp_path / "My World" / regions).mkdir(parents=True)
    (folder / "r.0.0.mca").touch()
    world = make_world(resources, make_settings(None, Parts(), world=tmp_path / "My World" / given), 0)
    assert world.name == "saved terrain My World"


def test_the_seed_picks_the_spawn(open_save):
    spawns = [open_save(region(chunk(), chunk()), seed)[1].position for seed in (*range(10), 0)]
    assert spawns[0] == spawns[-1]
    assert len(set(spawns)) > 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (region(chunk(version=1343)), "before 1.18"),
        (region(chunk(status="minecraft:noise")), "no finished chunk"),
        (region(chunk())[:5000], "header is cut short"),
        (region(chunk(), chunk())[:9000], "cut short"),
        (region(chunk())[:8200] + bytes(4088), "damaged at chunk 0, 0"),
        (region(chunk()[:200]), "ends early"),
        (region(chunk(), compression=4), "LZ4 block has no header"),
        (region(chunk(), compression=53), "compression method 53"),
        (region(bytes(17 << 20)), "over 16 MiB"),
        (region(bytes(17 << 20), compression=4, pack=in_lz4_blocks), "over 16 MiB"),
        (region(BY_LZ4_JAVA[:-30], compression=4, pack=bytes), "ends early"),
        (region(BY_LZ4_JAVA.replace(b"stone", b"stove"), compression=4, pack=bytes), "checksum"),
        (region(chunk(palette_of=unheard_of)), "damaged"),
        (region(chunk(palette_of=lambda names: named(names + names[1:] * 20))), "does not fit its palette"),
        (region(chunk().replace((1 << 4).to_bytes(8), (2 << 4).to_bytes(8))), "does not fit its palette"),
        (region(b"\x0a\x00\x00" * 5000), "damaged.*nested too deeply"),
        (region(b"\x0a\x00\x00\x09\x00\x00\x0a" + (2 << 20).to_bytes(4) + bytes((2 << 20) + 1)), "1,000,000 values"),
        (b"not a region " * 1000, "no region file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_save_that_cannot_be_played_names_the_cause(open_save, content, cause):
    with pytest.raises(InputError, match=cause):
        open_save(content)


@pytest.mark.parametrize(
    ("made", "cause"), [("db/CURRENT", "Bedrock"), ("region/r.0.0.mcr", "McRegion"), ("a/b", "no region")]
)
def test_a_folder_of_another_kind_is_named(resources, tmp_path, made, cause):
    (tmp_path / made).parent.mkdir()
    (tmp_path / made).touch()
    with pytest.raises(InputError, match=cause):
        make_world(resources, Settings(time_limit=1, save=tmp_path), 0)


@pytest.mark.parametrize("save", ["birch-river-1.19.4", "forest-1.21.1/region", "ocean-coast-1.18"])
def test_real_saves_give_a_spawn_on_land_over_bedrock(resources, outside_data, save):
    world = make_world(resources, Settings(time_limit=1, save=outside_data / "terrain" / save), 0)
    x, y, z = world.spawn({}).position
    assert y > 62
    assert world.level("overworld").block((x, y - 1, z)).name in ("grass_block", "sand", "stone", "dirt", "gravel")
    assert world.level("overworld").block((x, -64, z)).name == "bedrock"


def test_a_real_save_of_1_12_is_called_old(resources, outside_data):
    with pytest.raises(InputError, match=r"before 1\.18"):
        make_world(resources, Settings(time_limit=1, save=outside_data / "terrain" / "old-format-1.12.2"), 0).spawn({})


def test_a_saved_block_has_its_properties_until_it_is_replaced(open_save):
    def as_gate(names):
        state = Compound(facing=String("west"), open=String("true"))
        return List[Compound]([Compound(Name=String(name), Properties=state) for name in names])

    world, body = open_save(region(chunk(top="minecraft:oak_fence_gate", palette_of=as_gate)))
    gate = 1, 64, 0
    assert (body.properties(gate), world.level("overworld").is_solid(gate)) == (
        {"facing": "west", "open": "true"},
        False,
    )
    world.level("overworld").set_block(gate, "oak_fence_gate")
    assert body.properties(gate) == {"facing": "east", "open": "false"}


def test_a_long_list_of_nothing_is_damage(open_save):
    with pytest.raises(InputError, match="a list in the chunk has no type"):
        open_save(region(b"\x0a\0\0\x09\0\x01a\0" + (100_000).to_bytes(4) + b"\0"))


def test_spawners_loot_and_structures_are_read(open_save):
    def entity(**more):
        return List[Compound]([Compound(x=Int(more.pop("x")), y=Int(64), z=Int(0), **more)])

    def pieces(*boxes):
        return Compound(Children=List[Compound]([Compound(BB=nbtlib.IntArray(box)) for box in boxes]))

    starts = Compound({"minecraft:fortress": pieces([0, 60, 0, 4, 70, 4], [8, 60, 8, 9, 70, 9])})
    starts["minecraft:stronghold"] = pieces([32, 0, 0, 36, 9, 4])
    world, _ = open_save(
        region(
            chunk(
                top="minecraft:spawner",
                block_entities=entity(x=1, SpawnData=Compound(entity=Compound(id=String("minecraft:cave_spider")))),
                structures=Compound(References=Compound({"minecraft:fortress": LongArray([2])})),
            ),
            chunk(top="minecraft:chest", block_entities=entity(x=17, LootTable=String("chests/simple_dungeon"))),
            chunk(status="minecraft:structure_starts", structures=Compound(starts=starts)),
        )
    )
    level = world.level("overworld")
    assert level.structures.may_have_spawner((0, 0))
    assert level.structures.mob_at((1, 64, 0)) == "cave_spider"
    assert level.chest_at((17, 64, 0)).counts
    assert level.structures.name_at((1, 65, 1)) == level.structures.name_at((6, 65, 6), whole=True) == "fortress"
    assert level.structures.name_at((6, 65, 6)) is None
    assert level.structures.nearest("stronghold", (0, 0, 0)) == (2, 0)


@pytest.mark.parametrize(
    ("structures", "cause"),
    [
        (Compound(References=Compound(fortress=LongArray(range(5000)))), "over 2,048 references"),
        (Compound(starts=Compound(fortress=Compound(Children=List([Compound()] * 5000)))), "over 2,048 pieces"),
        (Compound(starts=Compound(fortress=Compound(Children=List([Compound(BB=LongArray([1]))])))), "damaged"),
        (String("fortress"), "damaged"),
    ],
)
def test_damaged_structures_are_named(open_save, structures, cause):
    with pytest.raises(InputError, match=cause):
        open_save(region(chunk(structures=structures)))
