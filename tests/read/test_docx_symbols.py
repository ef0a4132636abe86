"""A character that Word inserts from a symbol font is converted, or else marked and reported."""

import io

import docx
import pytest

from kb.parse import parse
from kb.read import read


def read_answer(font, code):
    document = docx.Document()
    document.add_paragraph("Q: What does the toll cost?")
    answer = document.add_paragraph("A: It costs 2")
    symbol = f'<w:sym {docx.oxml.ns.nsdecls("w")} w:font="{font}" w:char="{code}"/>'
    answer.add_run().element.append(docx.oxml.parse_xml(symbol))
    answer.add_run("3 coins.")
    document.save(content := io.BytesIO())
    return read("faq.docx", content.getvalue())


@pytest.mark.parametrize(
    ("font", "codes", "characters"),
    [
        ("Symbol", "F0A3 F0B3 F0B4 F0B1 F0B0 F0B8 F0BC F02D F031", "≤≥×±°÷…−1"),
        ("Symbol", "F0A7 F0A8 F0A9 F0AA F0AE F0DE", "♣♦♥♠→⇒"),
        ("Symbol", "0061 7A F044 F057", "αζΔΩ"),
        ("Wingdings", "F0FC F0FB F0FE F0E0 F0E8 F0AB F06E F081 F095", "✓✗☑→→★■①❿"),
        ("WINGDINGS 2", "F050 F04F", "✓✗"),
        ("Segoe UI Symbol", "2694", "⚔"),
    ],
)
def test_a_known_symbol_becomes_its_character(font, codes, characters):
    answers = [read_answer(font, code)[1].text for code in codes.split()]
    assert answers == [f"A: It costs 2{character}3 coins." for character in characters]


@pytest.mark.parametrize(
    ("font", "code"),
    [("Wingdings", "F021"), ("Ferry Icons", "F041"), ("Ferry Icons", "E001"), ("Symbol", "D800"), ("Symbol", "no")],
)
def test_an_unknown_symbol_leaves_a_mark_that_is_reported(font, code):
    blocks = read_answer(font, code)
    assert blocks[1].text == "A: It costs 2\ufffd3 coins."
    assert "it has characters that could not be read" in [doubt.reason for doubt in parse(blocks).doubts]
