"""The shipped knowledge together with what a user imported."""

import hashlib
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gitm.knowledge.documents import Document, find_document
from gitm.knowledge.embedders import DEFAULT, Embedder, Vectors, load_embedder
from gitm.knowledge.index import Index, Passage, name_key
from gitm.knowledge.indexing import IndexBuilder, Progress
from gitm.knowledge.page import Page
from gitm.knowledge.query import QueryReader
from gitm.knowledge.ranking import Ranked, rank
from gitm.knowledge.sections import obtaining
from gitm.knowledge.shipped import ShippedKnowledge, cached_index
from gitm.records.errors import InputError
from gitm.records.plans import Goal

MOST_QUOTED = 600  # characters of imported text on one goal; a small model reads slowly
NEAR = 0.5  # the least cosine of a passage that is quoted for an item though its page has another name
OWN = 0.1  # added to the scores of our short documents: of a wiki's many passages, some always hold a query's words


class Hit(Document):
    """A search result."""

    section: str = ""
    aliases: tuple[str, ...] = ()
    score: float


class Quotation(NamedTuple):
    """Retrieved text for a prompt, with its sources."""

    text: str = ""
    sources: tuple[str, ...] = ()


class KnowledgeBase:
    """The knowledge base: searches and quotes the shipped documents and the imported pages together."""

    def __init__(self, shipped: ShippedKnowledge, imported: Index | None = None, progress: Progress = iter) -> None:
        self.shipped, self._imported, self._progress = shipped, imported, progress
        self.digest = imported.about.digest if imported else None
        self.imported_on = cache(self._imported_on)

    def search(self, text: str, count: int, *, shipped: bool = True) -> list[Hit]:
        """Search by meaning and words. A page gives one hit at most, as do pages that say the same."""
        query = self._reader.read(text)
        vector = self._embedder.query(query.text or text)
        ranked = [(one, self._imported) for one in rank(self._imported, query, vector, count)] if self._imported else []
        if shipped:
            own = rank(self._own_index, query, vector, count)
            ranked += [(one._replace(score=round(one.score + OWN, 4)), self._own_index) for one in own]
        return list(islice(self._hits(sorted(ranked, key=lambda pair: -pair[0].score)), count))

    def document(self, name: str) -> Document:
        """Get the shipped document of that name, followed by any imported page of that name."""
        keys = [key for key, surely in self._reader.names_of(name).items() if surely == 1]
        pages = self._imported.named(keys) if self._imported else []
        if not (self._imported and pages):
            return find_document(self.shipped.facts, name)
        passages = self._imported.passages(pages=[min(pages, key=lambda pair: pair[0] != name_key(name))[1]])
        title, source = passages[0].title, passages[0].source
        text = "\n\n".join(map(_with_section, passages))
        try:
            own = find_document(self.shipped.facts, name)
        except InputError:
            return Document(title=title, text=text, kind="page", name=title, source=source)
        return own.model_copy(update={"text": f"{own.text}\n\nFrom {source}:\n\n{text}"})

    def on_item(self, name: str) -> Quotation:
        """Retrieve text on how to get an item or a group, by its name alone."""
        return _joined(_leads(self.shipped.documents_on_item(name)), self.imported_on(name))

    def on_goal(self, goal: Goal) -> Quotation:
        """Retrieve text on how to meet a goal. Ours comes first, since its facts also check the model's answer."""
        sources = tuple(document.source for document in self.shipped.documents_on(goal))
        return _joined(Quotation(self.shipped.info(goal), sources), self.imported_on(goal.target))

    def beyond_the_facts(self, item: str) -> Quotation:
        """Retrieve what articles and imported pages say of an item that the facts have no route to."""
        article = self.shipped.article_on(item)
        return _joined(Quotation(article.text, (article.source,)) if article else Quotation(), self.imported_on(item))

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self.shipped.facts)

    @property
    def _embedder(self) -> Embedder:
        return self._imported.embedder if self._imported else load_embedder(DEFAULT)

    @cached_property
    def _own_index(self) -> Index:
        """The index of the shipped documents, by the imported one's embedder, so that their scores compare."""
        return cached_index(self.shipped.documents, self._embedder, self._progress)

    def _hits(self, ranked: Sequence[tuple[Ranked, Index]]) -> Iterator[Hit]:
        said = set()
        for one, index in ranked:
            best = one.passages[0]
            if best.text in said and not one.named:
                continue
            said.add(best.text)
            if index is self._imported:
                found = {"title": best.title, "name": best.title, "text": best.text, "source": best.source}
                yield Hit(
                    **found,
                    kind="page",
                    section=best.section,
                    aliases=tuple(index.names(best.page)[1:]),
                    score=one.score,
                )
            else:
                yield Hit(**dict(self.shipped.documents[best.page - 1]), score=one.score)

    def _title(self, name: str) -> str:
        return self.shipped.items[name].title if name in self.shipped.items else name

    def _best_page(self, index: Index, name: str) -> tuple[Ranked, Vectors]:
        """Search for how to obtain an item, and return the best page with the query's vector."""
        query = self._reader.read(f"how to obtain {self._title(name)}")
        ranked = rank(index, query, vector := index.embedder.query(query.text), 1)
        return max(ranked, key=lambda one: one.named), vector

    def _imported_on(self, name: str) -> Quotation:
        if not (index := self._imported):
            return Quotation()
        best, vector = self._best_page(index, name)
        if best.named:
            return _on_obtaining(best)
        title, first = self._title(name), best.passages[0]
        is_named = f" {name_key(title)} " in f" {name_key(f'{first.title} {first.section} {first.text}')} "
        return _quoted([first]) if is_named and index.cosine(vector, first.id) >= NEAR else Quotation()


class ServerKnowledgeBase(KnowledgeBase):
    """The knowledge base in a world with changed rules. What is retrieved from the server's wiki replaces the rest."""

    def __init__(self, shipped: ShippedKnowledge, imported: Index | None, wiki: tuple[Page, ...], rules: str) -> None:
        """`rules` tells this set of rules from any other, even where no page tells of it."""
        super().__init__(shipped, imported)
        self._wiki = wiki
        self.digest = hashlib.sha256(repr((self.digest, wiki, rules)).encode()).hexdigest()[:16]
        self._from_wiki = cache(self._retrieve_from_wiki)

    def on_item(self, name: str) -> Quotation:
        """With a wiki, leave out what may tell of a changed rule in passing: imported pages, and some articles."""
        if not self._wiki:
            return super().on_item(name)
        if (item := self.shipped.facts.typical(name)) not in self.shipped.items:
            return Quotation()
        current = [one for one in self.shipped.documents_on_item(name) if not self._may_be_stale(one)]
        return self._from_wiki(item) or _leads(current or [self.shipped.items[item]])

    def on_goal(self, goal: Goal) -> Quotation:
        return self.on_item(goal.object) if self._wiki else super().on_goal(goal)

    def _may_be_stale(self, document: Document) -> bool:
        words = f" {name_key(document.text)} "
        return document.kind == "article" and any(f" {name_key(page.title)} " in words for page in self._wiki)

    def _retrieve_from_wiki(self, name: str) -> Quotation | None:
        best, _ = self._best_page(_indexed(self._wiki), name)
        return _on_obtaining(best) if best.named == 1 else None


@lru_cache(maxsize=8)
def _indexed(pages: tuple[Page, ...]) -> Index:
    """Index a few pages for this process alone. The index goes on reading its file once that is removed."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(IndexBuilder(load_embedder(DEFAULT))) as builder,
    ):
        builder.add_source(pages)
        builder.write(path := Path(folder, "wiki.db"))
        return Index(path)


def _leads(documents: Sequence[Document]) -> Quotation:
    return Quotation(" ".join(one.lead for one in documents), tuple(one.source for one in documents))


def _on_obtaining(page: Ranked) -> Quotation:
    first, *others = page.passages
    return _quoted([first, *(one for one in others if one.section and obtaining(one.section) > 0)])


def _with_section(passage: Passage) -> str:
    return f"{passage.section}:\n{passage.text}" if passage.section else passage.text


def _quoted(passages: Sequence[Passage]) -> Quotation:
    """Quote the first passage, cut short if need be, and as many of the next as fit whole."""
    texts = [f"{passages[0].title}. {_with_section(passages[0])}"]
    for text in map(_with_section, passages[1:]):
        if sum(map(len, texts)) + len(text) > MOST_QUOTED:
            break
        texts.append(text)
    text = textwrap.wrap(" ".join(texts), MOST_QUOTED, max_lines=1, placeholder=" …")[0]
    return Quotation(text, (passages[0].source,))


def _joined(first: Quotation, second: Quotation) -> Quotation:
    return Quotation(f"{first.text} {second.text}".strip(), first.sources + second.sources)
