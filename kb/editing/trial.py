"""Do a dry run of publishing a draft or its fixes, to see what a build would make of them. Nothing is written."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from kb.editing import add
from kb.editing.changing import inventory_of
from kb.editing.draft import Draft
from kb.editing.fixes import FieldChoices, ListedFix, edits_for, fixes_of, names_of
from kb.errors import KbError
from kb.history.ids import WithdrawalError
from kb.library.edits import Edits, read_edits
from kb.library.folder import DEFAULT, Library
from kb.library.history import History, Version
from kb.library.identify import Source
from kb.library.names import key_of
from kb.library.records import About, about
from kb.model import Document
from kb.model.lists import chosen_in
from kb.model.pack import KnownDocument, Pack
from kb.pipeline.inventory import Inventory
from kb.pipeline.link_game import game_name
from kb.pipeline.load_library import in_force, load_game
from kb.rulings import labels


@dataclass(frozen=True, eq=False)
class Trial:
    document: Document  # with its fixes applied
    replaced: Document | None  # the version that it would replace
    read_others: Callable[[], list[Document]]
    pack: Pack  # with the edits applied
    edits: dict[Path, Edits]  # the new contents of each pack file that changes
    fixes: list[ListedFix]
    withdraws_much: bool  # a build would stop unless the editor confirms it

    @cached_property
    def others(self) -> list[Document]:
        """The rest of its game. Only a preview needs it, so saving a fix does not read it."""
        return self.read_others()

    @property
    def record(self) -> About:
        return about(replace(self.document, may_withdraw=self.withdraws_much))


def destination(library: Library) -> Library:
    """The library that a draft is published into: a new, empty one if this is the read-only starter library."""
    return Library(DEFAULT) if library.read_only else library


def try_out(library: Library, db: Path, draft: Draft) -> Trial:
    inventory = inventory_of(destination(library), db)
    with draft.source() as source:
        history, document = _read_and_match(inventory, source)
        document = add.fitted(inventory, history, source.path, document)
        edits = _edits(inventory, draft, document)
        return trial_of(inventory, history, add.stage(history, source.path, document), edits, draft.is_older)


def trial_of(
    inventory: Inventory, history: History, version: Version, edits: dict[Path, Edits], is_older: bool = False
) -> Trial:
    game = history.game
    inventory.try_edits(game, edits)
    versions, withdraws_much = _versions(inventory, history, version)
    tried = next(document for document in versions if document.label == version.label)
    _check_place(tried, versions[-1], is_older)
    pack, source = inventory.pack(game), history.source_of(version)
    fixes = list(fixes_of(inventory.cache.read(source), pack, source.follows)) if source else []
    # Don't list a failed fix if it also failed on the previous version.
    failed = {failure.name for failure in tried.failed_corrections}
    return Trial(
        document=tried,
        replaced=versions[-2] if versions[1:] and not is_older else None,
        read_others=lambda: [d for _, d in in_force(inventory, game) if d.key != history.key and not d.event],
        pack=pack,
        edits=edits,
        fixes=[
            *(f for f in fixes if not f.has_failed or f.name in failed),
            *names_of(inventory.library, game, pack, edits),
        ],
        withdraws_much=withdraws_much,
    )


def suggested_key(library: Library, db: Path, draft: Draft) -> str | None:
    """Guess which document the draft is a version of, by its title or else by its text."""
    inventory = inventory_of(destination(library), db)
    with replace(draft, replaces=None).source() as source:
        document = inventory.cache.read(source)
    untitled = replace(source, said=source.said.model_copy(update={"title": None}))
    history = inventory.resolver.for_added(untitled, document)
    return history.key if history else None


def _read_and_match(inventory: Inventory, source: Source) -> tuple[History, Document]:
    """Read the draft, and find the history that it joins: the one its editor chose, a removed one, or a new one."""
    resolver, document = inventory.resolver, inventory.cache.read(source)
    # If the editor left the label or date empty, don't take it from the cover.
    document = replace(document, version=source.said.version, date=source.said.date)
    if source.key:
        if not ((history := resolver.named(document.game, source.key)) and history.is_present):
            raise KbError("The document that it was to replace is no longer in the library.")
        return history, document
    history = resolver.for_added(source, document)
    if history and not history.is_present:
        return history, document
    if history and history is resolver.titled(document):
        # This raises the clearer error, if it is the very same file.
        add.fitted(inventory, history, source.path, replace(document, version=None))
        title = history.versions[-1].description.title
        raise KbError(f"There is already a document called {title}. Replace it, or give this another title.")
    return resolver.start(document.game, document.key, key_of(f"{document.title} {document.edition}")), document


def _edits(inventory: Inventory, draft: Draft, document: Document) -> dict[Path, Edits]:
    library, pack = inventory.library, inventory.pack(draft.game)
    # A new list may have borrowed the field roles of another list with the same fields. Save them as its own.
    chosen = chosen_in(document.lists)
    is_unsaved = chosen != pack.documents.get(document.key, KnownDocument()).fields
    fixes = [FieldChoices(tuple(chosen.items()))] if chosen and is_unsaved else []
    edits = edits_for([*fixes, *draft.fixes], document, pack, library)
    if not pack.name and draft.game_name != game_name(draft.game, pack):
        path = library.edits_file(draft.game)
        edits[path] = {**edits.get(path, read_edits(path)), "name": draft.game_name}
    return edits


def _versions(inventory: Inventory, history: History, version: Version) -> tuple[list[Document], bool]:
    """Load the versions with their ids, and say whether this one withdraws so much that it must be confirmed."""
    try:
        loaded, withdraws_much = load_game(inventory, history.game, history), False
    except WithdrawalError:
        version.record = version.record.model_copy(update={"allow_withdrawals": True})
        loaded, withdraws_much = load_game(inventory, history.game, history), True
    return [document for document in loaded.documents if not document.withdrawn], withdraws_much


def _check_place(document: Document, newest: Document, is_older: bool) -> None:
    """Refuse a draft whose date or label contradicts the editor's choice of an older or a newer version."""
    if is_older and document is newest:
        raise KbError("It would count as the newest version. Give it an earlier date or version than that one has.")
    if not is_older and document is not newest:
        advice = "a later " + " or ".join(name for name in ("date", "version") if getattr(newest, name))
        raise KbError(
            f"It would count as older than {labels.title(newest)} ({labels.date(newest)}), "
            f"and so not replace it. Give it {advice}, or say that it is an older version."
        )
