"""A file that would take too much memory is refused, and told which limit it passed."""

import gzip

import pytest

from kb.errors import KbError
from kb.read import limits
from tests.read.seen import blocks
from tests.read.test_docx import paragraph, run, saved, with_body
from tests.read.test_tabular import rewritten, workbook


def word_file(body):
    return rewritten(saved(with_body("")), b"<w:body>", b"<w:body>" + body.encode())


TOO_MUCH = {
    "a.md lines": lambda: "a\n" * (limits.MOST_LINES + 1),
    "a.md of the signs": lambda: "*a* " * limits.MOST_MARKS,
    "a.md paragraphs, list items and cells": lambda: ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "|a\n" * 250 + "\n") * 5,
    "a.html tags": lambda: "<br>" * (limits.MOST_TAGS + 1),
    "a.html words and attributes": lambda: "<br a b c d e f g h i j>" * (limits.MOST_WORDS // 9),
    "a.html left open": lambda: "<p>" + "".join(f"<u id={at}>" for at in range(150)) + "<p>a" * 5_000,
    "a.html signs in its style sheets": lambda: "<style>" + "p{color:red}" * limits.MOST_TOKENS + "</style>",
    "a.html nested more than": lambda: "<style>p{color:" + "(" * 5_000 + "}</style>",
    "a.html cells": lambda: "<table>" + "<tr><td colspan=1000>a<td>b" * 2_100,
    "a.html limit of 10 MB": lambda: "<table><tr><td rowspan=0>" + "a" * 100_000 + "<tr><td>b" * 200,
    "a.csv lines": lambda: "Ruling\n" + "a\n" * limits.MOST_LINES,
    "a.csv cells": lambda: "Card,Ruling\n" + "," * limits.MOST_CELLS,
    "a.csv 2,000 columns": lambda: "Ruling" + ",a" * limits.MOST_COLUMNS + "\nIt sails.",
    "a.csv nested more than": lambda: "Ruling" + ",Section" * 300 + "\nYes." + "".join(f",a{at}" for at in range(300)),
    "a.yaml keys and values": lambda: (
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    ),
    "a.yaml limit of 50 MB": lambda: f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 600}]",
    "a.yaml nested more than": lambda: "[" * 300,
    "a.xml limit of 50 MB": lambda: f'<!DOCTYPE a [<!ENTITY b "{"x" * 1_000_000}">]><a>{"&b;" * 60}</a>',
    "a.xml nested more than": lambda: "<a>" * 300,
    "a.json.gz unpacks to more than": lambda: gzip.compress(b" " * (limits.MOST_LIST_TEXT + 1), 1),
    "a.json 2,000 columns": lambda: '[["Ruling"' + ',"a"' * limits.MOST_COLUMNS + '],["It sails."]]',
    "a.xlsx 2,000 columns": lambda: workbook(One=[["Ruling", *"a" * limits.MOST_COLUMNS], ["It sails."]]),
    "a.json keys and values": lambda: "[" + "[]," * limits.MOST_VALUES + "[]]",
    "a.docx MB of XML": lambda: word_file(" " * limits.MOST_XML),
    "a.docx XML tags": lambda: word_file("<w:p/>" * limits.MOST_XML_TAGS),
    "a.docx nested more than": lambda: word_file("<w:sdt>" * 5_000 + paragraph(run("a")) + "</w:sdt>" * 5_000),
    "a.docx XML entities": lambda: rewritten(
        word_file(""), b"<w:document", b'<!DOCTYPE d [<!ENTITY a "b">]><w:document'
    ),
    "a.xlsx XML tags": lambda: rewritten(workbook(One=[["a"]]), b"</row>", b"<c/>" * limits.MOST_XML_TAGS + b"</row>"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_by_name(case):
    name, cause = case.split(" ", 1)
    with pytest.raises(KbError, match=cause):
        blocks(name, TOO_MUCH[case]())


def test_empty_columns_do_not_count():
    padding = "," * 2 * limits.MOST_COLUMNS
    assert blocks("a.csv", f"Ruling{padding}\nIt sails.{padding}")[-1].text == "It sails."


def test_an_old_page_that_never_closes_its_links_and_cells_is_within_the_limits():
    page = "<table>" + "".join(f'<tr><td><font size="2"><a name="{at}">Ferry<td><p>{at}' for at in range(1_500))
    assert blocks("a.html", page)[-1].text == "Ferry\t1499"
