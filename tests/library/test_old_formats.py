"""Records of older formats that no library in `tests/fixtures/stored` has."""

from kb.library.folder import Library
from kb.library.old_formats import undone_folders

LEDGER = "# rulings-kb ledger, format 1\n"


def test_an_undone_row_takes_back_its_earlier_copies_and_no_other_row(library):
    rows = [("a", "question"), ("b", "question"), ("a", "undone"), ("a", "question")]
    lines = "".join(f"tide-{name}\tv1\t1\t1\t{kind}\th\t-\tt\t-\n" for name, kind in rows)
    library.drop("_archive/tide/ledger/faq.tsv", LEDGER + lines)
    assert [row.is_undone for row in Library(library.sources).ledgers("tide")["faq"]] == [True, False, True, False]


def test_undone_copies_are_found_for_a_purge(library):
    record = library.drop("_archive/tide/undone/faq/1/about.yml", "format: 1")
    assert undone_folders(library.sources / "_archive/tide/documents/faq") == [record.parent]
