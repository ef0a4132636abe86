"""What is stored comes back whole, whichever fields the records have."""

from dataclasses import fields

from hypothesis import given, settings
from hypothesis import strategies as st

from kb.library.texts import KeptText
from kb.model import Document, Entry, Event, Followed, Paragraph, entry_json
from kb.model.legality import Ban, BanList
from kb.model.written import WrittenRuling
from kb.store.document_rows import document_from, document_row
from kb.store.ruling import Ruling
from kb.store.tables import BanListRow, BanRow
from kb.text.styled import BOLD, ITALIC, Styled

PIECE = st.builds(Styled.of, st.text(max_size=5), st.sampled_from([0, BOLD, ITALIC, BOLD | ITALIC]))
st.register_type_strategy(Styled, st.lists(PIECE, max_size=3).map(Styled.join))

ENTRIES = st.builds(Entry, **dict.fromkeys(Entry.__dataclass_fields__, ...))


def is_marked(name, mark):
    return mark in getattr(Entry.__annotations__[name], "__metadata__", ())


@given(ENTRIES)
def test_every_field_of_an_entry_is_stored_and_is_archived_unless_the_record_says_otherwise(entry):
    assert entry_json.load(entry_json.dump(entry)) == entry
    restored = KeptText.of(entry, "hash").entry()
    for field in fields(Entry):
        expected = field.default if is_marked(field.name, "not archived") else getattr(entry, field.name)
        assert getattr(restored, field.name) == expected


def test_a_field_is_in_the_json_unless_the_record_says_otherwise():
    entry = Entry("note", (Paragraph(Styled.of("Oars float."), 1, 1),), also_asked=("do they sink",))
    shown = Ruling(1, entry, Document("tide", "faq", "1", "FAQ", "faq.md", b"", "hash"), ()).as_json()
    names = [field.name for field in fields(Entry)]
    assert [name for name in names if name not in shown] == [name for name in names if is_marked(name, "not in JSON")]
    assert shown["also_asked"] == ["do they sink"]


# What has tables of its own, and what only a build needs.
NOT_IN_A_DOCUMENTS_ROW = {
    *("content", "entries", "former_entries", "skips"),
    *("described", "may_withdraw", "doubts", "lists", "failed_corrections", "warnings", "private_parts"),
}


@settings(max_examples=25)
@given(
    st.builds(
        Document,
        **{field.name: ... for field in fields(Document) if field.name not in NOT_IN_A_DOCUMENTS_ROW}
        | {
            "content": st.just(b""),
            "game": st.just("tide"),
            "event": st.none() | st.builds(Event, st.just("cup"), st.text(), st.text()),
            "followed": st.none() | st.builds(Followed, st.just("https://example.org/")),
        },
    )
)
def test_every_other_field_of_a_document_has_a_column(document):
    assert document_from(document_row(document, 1, 0)._asdict()) == document


def test_bans_have_their_columns_in_the_order_of_their_fields():
    assert (BanRow._fields[1:], BanListRow._fields[1:]) == (Ban._fields, BanList._fields)


def test_a_new_field_of_a_call_changes_its_hash_only_where_it_is_used():
    class WithTable(WrittenRuling):
        table: str | None = None

    call = {"date": "2026-04-18", "text": "Hats stay on."}
    hashed = '{"date":"2026-04-18","question":null,"answer":null,"text":"Hats stay on.","about":[],"overrides":[]}'
    assert WrittenRuling(**call).content == WithTable(**call).content == hashed
    assert WithTable(**call, table="4").content != hashed
