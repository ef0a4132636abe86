"""File entries under subjects: the cards that their records name, or those that their headings name."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress

from kb.curate.cards import Cards, as_rulings_if_bare, listed_as
from kb.curate.filing import CardFiler
from kb.curate.register import Register
from kb.memo import NO_MEMO, Memo
from kb.model import Document, Entry, Named, Subject, subject_id
from kb.model.kinds import CARD, GROUP, TOPIC, UNLISTED, Kind, Kinds, plural_name
from kb.model.pack import Pack
from kb.text.rule_numbers import is_compound

_OF_LISTS = {GROUP: Kind(name="Groups of cards"), UNLISTED: Kind(name="Cards that no list has")}


def assign_subjects(
    game: str, documents: Sequence[Document], pack: Pack, memo: Memo = NO_MEMO
) -> tuple[list[Document], list[Subject]]:
    """File the documents' entries, and return them with the subjects. A name that the pack lacks makes a new one."""
    # A call or an issued ruling makes no subject: a slip in its file must not move the documents' rulings.
    published = [document for document in documents if not document.is_written]
    filed, subjects = memo.using(_assign, game, published, pack)
    in_turn = iter(filed)
    return [document if document.is_written else next(in_turn) for document in documents], subjects


def assign_one(document: Document, others: Sequence[Document], pack: Pack) -> tuple[Document, list[Subject]]:
    """Like `assign_subjects`, for a preview. The rest of the game only gives its names, and is not filed."""
    published = [other for other in others if not other.is_written]
    filed, subjects = _lazily_assigned(document.game, [document, *published], pack, NO_MEMO)
    return next(filed), subjects


def _assign(game: str, documents: Sequence[Document], pack: Pack, memo: Memo) -> tuple[list[Document], list[Subject]]:
    filed, subjects = _lazily_assigned(game, documents, pack, memo)
    return list(filed), memo.intern_each("subjects", subjects)


def _lazily_assigned(
    game: str, documents: Sequence[Document], pack: Pack, memo: Memo
) -> tuple[Iterator[Document], list[Subject]]:
    is_list = [memo.on_version(_has_records, document) for document in documents]
    # Only these parts of the pack, so that a fix to another document does not file the cards again.
    names = Pack.model_construct(kinds=pack.kinds, subjects=pack.subjects)
    cards, with_cards, lists = memo.call("", _file_lists, game, list(compress(documents, is_list)), names)
    if lists:
        in_turn = iter(lists)
        documents = [
            next(in_turn) if was_filed else memo.on_version(_filed_under_cards, document, cards, with_cards)
            for document, was_filed in zip(documents, is_list, strict=True)
        ]
    register = with_cards.copy()  # the memo keeps the original
    unfiled = [memo.on_version(_unfiled, document) for document in documents]
    # Cards first and topics last, so that a bare name finds what another heading has given a kind.
    in_order = sorted(dict.fromkeys(chain(*unfiled)), key=lambda pair: (pair[0].kind != CARD, pair[0].kind == TOPIC))
    resolved = {(named, is_rule): register.resolve(named, may_be_card=not is_rule) for named, is_rule in in_order}
    register.add_short_names()

    def filed(entry: Entry) -> Entry:
        subjects = entry.subjects or tuple(filter(None, (resolved[named, _is_rule(entry)] for named in entry.named)))
        entry = replace(entry, subjects=subjects if entry.kind == "card" else cards.with_namesakes(subjects), about=())
        if any(named.is_code for named in entry.named):
            return _without_code(entry, register.subjects.get(entry.main_subject or ""))
        return entry

    def with_all_filed(document: Document) -> Document:
        entries = memo.on_entries(filed, document, reads=partial(what_filing_reads, document))
        return replace(document, entries=tuple(entries))

    def what_filing_reads(document: Document) -> object:
        """All that `filed` reads for this document besides the entry, so that the memo knows when to file it again."""
        wanted = memo.on_version(_unfiled, document)
        found = list(map(resolved.__getitem__, wanted))
        return wanted, found, cards.shared, cards.namesakes, memo.on_version(_has_codes, document) and register.subjects

    all_filed = (memo.on_version(with_all_filed, d, reads=partial(what_filing_reads, d)) for d in documents)
    return all_filed, list(register.subjects.values())


def _file_lists(game: str, lists: Sequence[Document], pack: Pack) -> tuple[Cards, Register, list[Document]]:
    """Make the cards' subjects, and file the documents that list cards or refer to them. No other adds to either."""
    register, lists = Register(game, pack), list(as_rulings_if_bare(lists))
    cards = Cards(register, lists)
    return cards, register, [_filed_under_cards(document, cards, register) for document in lists]


def _has_records(document: Document) -> bool:
    """Whether the document lists cards, or refers to any."""
    return any(entry.kind == "card" or entry.about or listed_as(entry) for entry in document.entries)


def _has_codes(document: Document) -> bool:
    return any(named.is_code for entry in document.entries for named in entry.named)


def _unfiled(document: Document) -> list[tuple[Named, bool]]:
    """The names in the headings of entries that have no subject yet, each with whether its entry is a rule."""
    entries = (entry for entry in document.entries if not entry.subjects)
    return list(dict.fromkeys((named, _is_rule(entry)) for entry in entries for named in entry.named))


def _filed_under_cards(document: Document, cards: Cards, register: Register) -> Document:
    filer = CardFiler(document, cards, register)

    def filed(entry: Entry) -> Entry:
        if named := listed_as(entry):
            subjects = cards.of(named)
            # A card owns the other cards that it lists, such as its skills. A group's members are not owned.
            for skill in (s for reference in named.has if named.kind != GROUP for s in cards.find(reference)):
                register.add_owners(skill, [subjects[-1]] if skill != subjects[-1] else [])
            return replace(entry, subjects=subjects, named=(replace(named, has=()),))
        if entry.subjects:
            return entry
        # A heading such as "Pike and Wren" is one card before it is two subjects.
        whole = register.card_called(entry.headings[-1].name) if entry.named[1:] and entry.headings else None
        found = filer.subjects(entry) if entry.about else list(filter(None, [whole]))
        return replace(entry, subjects=tuple(found)) if found else entry

    return filer.reported(replace(document, entries=tuple(map(filed, document.entries))))


def _is_rule(entry: Entry) -> bool:
    """Whether the entry is part of a rulebook, and so is not about a card that happens to share its heading's name."""
    return entry.kind in ("rule", "term") or any(is_compound(heading.number) for heading in entry.headings[-1:])


def _without_code(entry: Entry, subject: Subject | None) -> Entry:
    """Replace a card's code with its name in the entry's heading and title. Without a card, drop both."""
    *above, last = entry.headings
    if subject is None:
        return replace(entry, headings=tuple(above), title=None)
    heading = replace(last, printed=subject.name, name=subject.name)
    return replace(entry, headings=(*above, heading), title=entry.title and subject.name)


def kinds_of(documents: Sequence[Document], pack: Pack, memo: Memo = NO_MEMO) -> Kinds:
    """The pack's kinds, and those that the documents' own headings make."""
    kinds, found = pack.subject_kinds, [memo.on_version(_kinds_in, document) for document in documents]
    names = {kind: name for named, _ in found for kind, name in named.items() if kind not in (*kinds, *_OF_LISTS)}
    added = {kind: Kind(name=name or plural_name(kind), cues=(kind,)) for kind, name in names.items()}
    return (
        added
        | kinds
        | {key: kind for key, kind in _OF_LISTS.items() if any(key in list_kinds for _, list_kinds in found)}
    )


def _kinds_in(document: Document) -> tuple[dict[str, str], set[str]]:
    """The kinds that a document's headings name, each with any plural, and the kinds of `_OF_LISTS` that it uses."""
    filed = {subject for entry in document.entries for subject in entry.subjects}
    prefixes = {key: subject_id(document.game, f"{key}/") for key in _OF_LISTS}
    of_lists = {key for key, prefix in prefixes.items() if any(subject_key.startswith(prefix) for subject_key in filed)}
    return {named.kind: named.kind_name for entry in document.entries for named in entry.named}, of_lists


def subjects_in_use(subjects: Sequence[Subject], documents: Sequence[Document], memo: Memo) -> tuple[Subject, ...]:
    """The subjects that an entry is filed under or links to, and their owners. A pack may know many more."""
    uses = memo.total("subjects", (memo.on_version(_used_in, document) for document in documents))
    return memo.call("", _in_use, subjects, set(uses))


def _in_use(subjects: Sequence[Subject], used: Container[str]) -> tuple[Subject, ...]:
    owners = {owner for subject in subjects if subject.owners and subject.id in used for owner in subject.owners}
    return tuple(subject for subject in subjects if subject.id in used or subject.id in owners)


def _used_in(document: Document) -> list[str]:
    links = (link for entry in document.entries for paragraph in entry.paragraphs for link in paragraph.links)
    mentioned = {link.target for link in links if link.kind == "subject"}
    return list(mentioned.union(*(entry.subjects for entry in document.entries)))
