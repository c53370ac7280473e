from pathlib import Path
from typing import Annotated

import typer

from gitm.cli import options
from gitm.records.errors import InputError

app = typer.Typer(no_args_is_help=True, help="The knowledge base.")


@app.command()
def build(
    game_version: Annotated[str | None, typer.Option(metavar="V", help="From 1.12.2 on; by default 1.21.4.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the facts here.")] = None,
) -> None:
    """Regenerate the game facts from minecraft-data and our tables, and index them. This needs npm."""
    from gitm.cli import output
    from gitm.knowledge.base import KnowledgeBase
    from gitm.knowledge.facts import GAME_VERSION, PACKAGE, load_facts, rebuild_facts

    version = (game_version or GAME_VERSION).strip()
    output.tell(f"Fetching {PACKAGE}.")
    print(f"Wrote {rebuild_facts(version, out)}")
    print(f"{len(KnowledgeBase(load_facts(version), output.indexing).documents)} documents are indexed.")


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    top: Annotated[int, typer.Option(min=1, help="How many results.")] = 5,
    as_json: options.Json = False,
) -> None:
    """Find the documents nearest in meaning to a query."""
    from gitm.cli import output
    from gitm.knowledge.base import KnowledgeBase
    from gitm.knowledge.facts import load_facts
    from gitm.report.text import plain

    if not (text := " ".join(query).strip()):
        raise InputError('The query is empty. Try "where do I find diamonds".')
    hits = KnowledgeBase(load_facts(), output.indexing).search(text, top)
    if as_json:
        output.print_json([document.model_dump() | {"score": score} for document, score in hits])
        return
    for document, score in hits:
        output.stdout.print(plain(document.title, "bold") + plain(f"  {score:.2f}", "dim"))
        output.stdout.print(plain(" ".join(document.text.split()) + "\n"))


@app.command()
def show(
    name: Annotated[list[str], typer.Argument(help="An item, or the title of an article's section.")],
    as_json: options.Json = False,
) -> None:
    """Print one document."""
    from gitm.cli import output
    from gitm.knowledge.documents import find_document
    from gitm.knowledge.facts import load_facts
    from gitm.report.text import plain

    document = find_document(load_facts(), " ".join(name))
    if as_json:
        output.print_json(document.model_dump())
    else:
        output.stdout.print(plain(document.title, "bold") + plain(f"\n{document.text}"))
