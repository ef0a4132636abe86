"""Bytes to text."""

import pytest

from tests.read.seen import texts, visible

RUSSIAN = "Может ли паром идти ночью? Нет, он ждёт рассвета у причала."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Czy prom może płynąć nocą? Nie, musi czekać na świt przy nabrzeżu."),
        ("cp1251", RUSSIAN),
        ("cp1252", "Le bac peut-il être arrêté ? Non, sauf s’il manœuvre près du quai."),
        ("mac_roman", "Le bac peut-il être arrêté ? Non, sauf s’il a déjà été repéré près du quai."),
        ("shift_jis", "渡し船は夜に川を渡れますか。いいえ、夜明けまで待ちます。"),
        ("utf-16-le", "Can a ferry cross at night? No, it waits."),
        ("utf-32", RUSSIAN),
        ("ascii", "Gain +AGE- and pay ~{ab~}."),
    ],
)
def test_text_is_read_however_it_was_saved(encoding, text):
    assert texts("faq.txt", text.encode(encoding)) == [text]


@pytest.mark.parametrize(("encoding", "letter"), [("windows-1251", "ж"), ("koi8-r", "Ф"), ("iso-8859-7", "ζ")])
def test_a_page_goes_by_the_encoding_that_it_declares(encoding, letter):
    assert texts("faq.html", f'<meta charset="{encoding}"><p>'.encode() + b"\xe6") == [letter]


def test_a_word_broken_by_a_soft_hyphen_is_whole_and_lines_keep_their_numbers():
    found = visible("faq.txt", "Every pas\u00adsen\u00ad\r\nger, they say,\r\npays.")
    assert [(block.line, block.text) for block in found] == [(1, "Every passenger,"), (2, "they say,"), (3, "pays.")]


def test_a_terminals_colour_codes_are_no_part_of_a_json_value():
    assert texts("faq.json", '[{"ruling": "\\u001b[32mIt floats.\\u001b[0m"}]') == ["It floats."]
