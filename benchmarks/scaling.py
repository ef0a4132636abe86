"""Building, linking and comparing: against a bare Markdown parse, and against a tenth of the work."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from benchmarks.generate import as_markdown, generated_faq, generated_pairs, names
from benchmarks.measure import Figure, Trial, side_by_side, trial
from kb.history.diff_versions import compare_versions
from kb.history.ids import identify_entries
from kb.library.folder import Library
from kb.library.names import ARCHIVE
from kb.link import link
from kb.model import Document, Subject
from kb.model.kinds import default_kinds
from kb.model.pack import Pack
from kb.parse import parse
from kb.pipeline.build import build_library
from kb.pipeline.progress import Progress
from kb.read import read


def forget() -> None:
    """Empty the product's caches, so that each run does the work of a first one."""
    modules = [module for name, module in sys.modules.items() if name.startswith("kb.")]
    for value in (value for module in modules for value in vars(module).values()):
        getattr(value, "cache_clear", lambda: None)()


def building(texts: list[str], scratch: Path) -> Iterator[Figure]:
    def build_time(copies: int) -> Trial:
        library, db = scratch / f"build-{copies}", scratch / f"build-{copies}.db"
        library.mkdir()
        for number, text in enumerate(texts):
            (library / f"{number}.txt").write_text("\n\n".join([text] * copies), encoding="utf-8")

        def prepare() -> None:
            shutil.rmtree(library / ARCHIVE, ignore_errors=True)
            db.unlink(missing_ok=True)
            forget()

        return trial(lambda: build_library(Library(library), db, Progress(), allow_withdrawals=True), prepare)

    parser = MarkdownIt()
    once = build_time(1)
    yield side_by_side(
        "build against markdown-it-py's parse", once, trial(lambda: [parser.parse(t) for t in texts]), 22
    )
    yield side_by_side("build of ten times the text", build_time(10), once, 12)


def _document(text: str, label: str) -> Document:
    entries = parse(read("faq.md", text.encode())).entries
    return Document("game", "faq", "1", "FAQ", "faq.md", b"", label, entries=entries)


def linking() -> Iterator[Figure]:
    document = _document(generated_faq(2000), "1")

    def link_time(count: int) -> Trial:
        subjects = [Subject(f"game-{at}", "game", "skill", name) for at, name in enumerate(names(count))]
        return trial(lambda: link([document], subjects, Pack(), default_kinds()), forget)

    yield side_by_side("linking with 5,000 names against 500", link_time(5000), link_time(500), 2)


def comparing() -> Iterator[Figure]:
    def compare_time(count: int) -> Trial:
        pairs = generated_pairs(count)
        # Of every twenty, one is reworded and one removed.
        revised = [(h, f"Now, {q}" if at % 20 == 0 else q, a) for at, (h, q, a) in enumerate(pairs) if at % 20 != 10]
        old = identify_entries(_document(as_markdown(pairs), "1"), [], set(), [])
        new = replace(_document(as_markdown([*revised, *generated_pairs(count // 20, 1)]), "2"), may_withdraw=True)

        def compare() -> None:
            paired = identify_entries(new, old.new_rows, set(), [old.document])
            compare_versions(old.document.entries, paired.document.entries)

        return trial(compare, forget)

    yield side_by_side("comparing 25,000 entries against 2,500", compare_time(25_000), compare_time(2_500), 15)
