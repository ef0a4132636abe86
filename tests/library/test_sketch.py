"""`kb check --sketch` prints what a pack needs to recognise a document."""

import pytest

from tests.driver import faq

PAIRS = [(f"May boat {number} pass buoy {number * 7}?", f"Only with {number * 3} rowers.") for number in range(20)]


@pytest.mark.parametrize(("copy", "version"), [(PAIRS, "4"), (PAIRS[1:], None)])
def test_a_pack_with_the_printed_lines_recognises_the_file_and_an_edited_copy(library, copy, version):
    printed = library.ok("check", library.file(faq(*PAIRS)), "--sketch").stdout
    library.drop("tide/pack.yml", f"format: 3\ndocuments:\n  buoys:\n    title: Buoys\n    version: 4\n{printed}")
    library.drop("download.md", faq(*copy))
    assert {(e["game"], e["document_title"], e["version"]) for e in library.build()} == {("tide", "Buoys", version)}


def test_it_needs_a_file(library):
    assert "--sketch needs a file" in library.fails("check", "--sketch")
