import bz2
import gzip
import io
import shutil
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.knowledge.sections import split
from gitm.knowledge.sources import limits, read_source
from gitm.knowledge.sources.wikitext import to_markdown
from gitm.records.errors import InputError
from tests.wikis import PAGES, export_of, write_wiki


def texts(source):
    return {page.title: page.redirect or page.text for page in read_source(str(source))}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_gives_what_its_folder_does(tmp_path, kind):
    folder = write_wiki(tmp_path / "wiki")
    assert texts(shutil.make_archive(tmp_path / "packed", kind, folder)) == texts(folder)
    assert texts(folder).keys() == {"Ruby", "Red Gem", "Stick", "Rules"}


def test_pages_as_users_save_them_give_what_clean_ones_do(tmp_path):
    clean = PAGES | {"Рубин.md": "# Рубин\nКрасный камень.\n", "红宝石.md": "红宝石是红色的。\n"}  # noqa: RUF001
    saved = {name.replace(".md", ".MD"): "\ufeff" + text.replace("\n", "\r\n") for name, text in clean.items()}
    saved |= {"Empty.md": "", "Blank.md": "\ufeff \r\n", "._Ruby.md": b"\0\5\xff", "logo.png": b"\x89PNG"}
    assert texts(write_wiki(tmp_path / "saved", saved)) == texts(write_wiki(tmp_path / "clean", clean))


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.md", "Rubín".encode("latin-1"), "not UTF-8"),
        ("a.md", "Ruby".encode("utf-16"), "not UTF-8"),
        ("a.md", b"x" * (limits.LARGEST_PAGE + 1), "larger than"),
        ("a.pdf", b"%PDF", "holds no pages"),
        ("a.zip", b"PK\3\4", "damaged"),
        ("a.tar.gz", gzip.compress(b"x" * 2000, mtime=0)[:-9], "damaged"),
        ("a.xml", export_of({"A": "b"})[:-20], "cut short"),
        ("a.xml.gz", gzip.compress(export_of({"A": "b"}).encode(), mtime=0)[:-9], "cut short"),
        ("a.xml", "<html/>", "not a MediaWiki export"),
        ("a.xml", "<mediawiki>" + "<a>" * 10_000, "not a MediaWiki export"),
        ("a.xml", '<!DOCTYPE m [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><mediawiki>&b;</mediawiki>', "document type"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, told):
    write_wiki(tmp_path, {name: content})
    with pytest.raises(InputError, match=told) as refusal:
        texts(tmp_path / name)
    assert name in str(refusal.value)


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path):
    write_wiki(tmp_path, {"in/secret.md": "private"})
    with tarfile.open(path := tmp_path / "in" / "a.tar", "w") as archive:
        for name in ("../Up.md", str(tmp_path / "Absolute.md")):
            (member := tarfile.TarInfo(name)).size = 4
            archive.addfile(member, io.BytesIO(b"text"))
        link = tarfile.TarInfo("Link.md")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "in" / "secret.md")
        archive.addfile(link)
    assert texts(path) == {"Up": "text", "Absolute": "text"}
    assert {file.name for file in tmp_path.rglob("*")} == {"in", "secret.md", "a.tar"}


def test_what_expands_without_limit_is_refused(tmp_path):
    page, count = " " * 3_000_000, 20
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"{number}.md", page)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        (member := tarfile.TarInfo("big.png")).size = len(page) * count
        archive.addfile(member, io.BytesIO(bytes(member.size)))
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(f"<mediawiki>{page * count}</mediawiki>".encode()))
    for name in ("a.zip", "a.tar.gz", "a.xml.gz"):
        with pytest.raises(InputError, match="expands to more than"):
            texts(tmp_path / name)


@pytest.mark.parametrize(("suffix", "pack"), [("xml", bytes), ("xml.gz", gzip.compress), ("XML.BZ2", bz2.compress)])
def test_an_export_is_read_however_it_is_packed_or_saved(tmp_path, suffix, pack):
    export = export_of({"Ruby": "A [[gem|jewel]].\n== Use ==\nNone.", "Gem": "#REDIRECT [[ruby#Use]]", "Empty": ""})
    (path := tmp_path / f"wiki.{suffix}").write_bytes(pack(export.replace("\n", "\r\n").encode("utf-8-sig")))
    assert texts(path) == {"Ruby": "A jewel.\n\n## Use\n\nNone.", "Gem": "Ruby"}


def test_an_export_is_streamed(tmp_path):
    (path := tmp_path / "wiki.xml").write_text(
        export_of({f"P{n}": "#REDIRECT [[A]]" + " " * 5000 for n in range(2000)})
    )
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_source(str(path))) == 2000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


def test_wikitext_keeps_its_recipes_and_tables_and_loses_its_markup():
    wikitext = """{{About|the gem|the ore|Ruby Ore}}[[File:Ruby.png|thumb|A ruby]]
A '''{{PAGENAME}}''' is a [[gem]]<ref>A book</ref> &amp; more.<!-- hidden -->
== Crafting ==
{{Crafting|A1=Ruby Shard|B1=Ruby Shard|Output=Ruby,2}}
== Drops ==
{| class="wikitable"
! Mob !! Tool !! Count
|-
| rowspan=2 | [[Werewolf]] || {{ItemLink|Sword}} || 1
|-
| Axe || 2
|}
<gallery>
Ruby.png|Shiny
</gallery>
[[Category:Gems]][[de:Rubin]]"""
    assert split(to_markdown(wikitext, "Ruby"))[1] == [
        ("", "A Ruby is a gem & more."),
        ("Crafting", "Crafting:\n- Ingredients: 2 Ruby Shard (A1 B1)\n- Output: 2 Ruby"),
        ("Drops", "| Mob | Tool | Count |\n| Werewolf | Sword | 1 |\n| Werewolf | Axe | 2 |"),
    ]


def test_markup_that_the_parser_cannot_cope_with_keeps_its_words(tmp_path):
    tangle = "{{a|[[b|<i>{|\n|" * 300
    (path := tmp_path / "wiki.xml").write_text(export_of({"Tangle": f"ruby {tangle}", "Next": "''fine''"}))
    read = texts(path)
    assert (read["Tangle"].split()[0], read["Next"]) == ("ruby", "fine")


@given(
    st.lists(st.sampled_from([*"{}[]|=*#:;!'<>\n a", "{{", "}}", "\n{|", "\n|-", "\n|}", "<br>", "\0"]), max_size=30)
)
def test_any_wikitext_keeps_the_words_before_it(pieces):
    markdown = to_markdown("Ruby is red.\n\n" + "".join(pieces), "Ruby")
    assert markdown.startswith("Ruby is red.")
    assert "\0" not in markdown
