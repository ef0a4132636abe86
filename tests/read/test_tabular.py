"""Tables of rulings: CSV, XLSX and JSON."""

import datetime
import io
import json
import time
import zipfile

import openpyxl
import pytest

from kb.errors import KbError
from kb.parse import parse
from kb.read import read

ASKED, ANSWERED = "Can a ferry cross at night?", "No, unless it has a lantern."
RULED, ALSO = "A ferry holds four riders.", "A raft sinks in a storm."
PAIR = {"question": ASKED, "answer": ANSWERED}


def parsed(content, name="faq.csv"):
    return parse(read(name, content.encode() if isinstance(content, str) else content))


def entries(content, name="faq.csv"):
    return parsed(content, name).entries


def from_json(value):
    return entries(json.dumps(value), "faq.json")


def placed(found):
    return [(*(heading.name for heading in entry.headings), entry.text) for entry in found]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def rewritten(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("above", ["", "sep={}\n", "Ferry FAQ\n\n", "Rulings{}\n"])
def test_any_separator_and_a_title_above_the_header(separator, above):
    text = above.format(separator) + f'Question{separator}Answer\n{ASKED}{separator}"{ANSWERED}"\n'
    (entry,) = entries(text)
    assert (entry.part("question"), entry.part("answer"), entry.verdict) == (ASKED, ANSWERED, "no")
    assert not entry.headings


def test_what_follows_the_title_is_a_note():
    found = parsed(f"Ferry FAQ\nSecond printing\nCard,Ruling\nFerry,{RULED}\n")
    assert [(e.kind, e.text) for e in found.entries] == [("note", "Second printing"), ("clarification", RULED)]


def test_a_row_keeps_its_lines_its_citation_and_its_other_columns():
    first, second = entries(
        "No.,Card,Question,Answer,Page,Date,Judge\n"
        f'7,Ferry,Q: {ASKED},"A: No.\n\nWait for dawn.\n- or pay",12,01/02/2024,Ada\n\n'
        "8,Raft,Does it float?,Yes.,,,\n"
    )
    assert (first.line, first.end_line, second.line) == (2, 5, 7)
    assert first.part("question") == ASKED
    assert first.part("answer") == "No.\nWait for dawn.\n• or pay (p. 12)"
    assert (first.citation, first.pages, first.named[0].name) == ("No. 7 · 01/02/2024 · Judge: Ada", (12,), "Ferry")


def test_a_blank_heading_means_as_above_until_the_section_changes():
    assert placed(entries("Section,Card,Ruling\nBoats,Ferry,One.\n,,Two.\n,Raft,Three.\nTolls,,Four.\n")) == [
        ("Boats", "Ferry", "One."),
        ("Boats", "Ferry", "Two."),
        ("Boats", "Raft", "Three."),
        ("Tolls", "Four."),
    ]


def test_a_blank_heading_means_none_where_names_are_repeated():
    assert placed(entries("Card,Ruling\nFerry,One.\nFerry,Two.\n,Three.\n"))[-1] == ("General", "Three.")


def test_a_few_words_alone_in_a_row_are_a_heading_and_a_lone_answer_continues():
    found = entries(f"Question,Answer\nBoats,\n{ASKED},No.\n,Wait.\nQuestion,Answer\nTolls,\nWho pays?,Riders.\n")
    assert placed(found) == [("Boats", f"{ASKED}\nNo.\nWait."), ("Tolls", "Who pays?\nRiders.")]


def test_a_citation_is_the_same_however_the_table_was_saved():
    (entry,) = entries(f"Date,Page,Ruling,No.\n-,-,,\nMay 2024,12.0,{RULED},7.0\n")
    assert (entry.citation, entry.pages) == ("No. 7 · May 2024", (12,))


def test_a_question_without_an_answer_is_reported():
    assert "without an answer" in parsed(f"Question,Answer\n{ASKED},\nWho pays?,Riders.\n").doubts[0].reason


def test_old_and_new_wording_make_an_erratum():
    (entry,) = entries("Card,Page,Old text,New text,Why\nFerry,p. 12,four riders,five riders,A misprint\n")
    assert (entry.kind, entry.old_wording, entry.new_wording) == ("erratum", "four riders", "five riders")
    assert (entry.pages, entry.named[0].name, entry.citation) == ((12,), "Ferry", "Why: A misprint")


@pytest.mark.parametrize(
    "text",
    [
        f"Card,Erratum,Ruling\nFerry,{RULED},\nRaft,,{ALSO}\n",
        f"Card,Type,Text\nFerry,Errata,{RULED}\nRaft,Clarification,{ALSO}\n",
        f"Section,Card,Text\nErrata,Ferry,{RULED}\nBoats,Raft,{ALSO}\n",
    ],
)
def test_errata_and_rulings_share_a_table(text):
    assert [(e.kind, e.named[0].name, e.text) for e in entries(text)] == [
        ("erratum", "Ferry", RULED),
        ("clarification", "Raft", ALSO),
    ]


def test_quotation_marks_are_text_where_no_cell_is_quoted():
    assert entries('Card\tRuling\nFerry\t"Cross" means move.\n')[0].text == '"Cross" means move.'


def test_every_sheet_with_rulings_is_read():
    content = workbook(
        Cover=[["Made by the harbour club"]],
        Boats=[[], [None, "Card", "Ruling"], [None, "Ferry", RULED]],
        Errata=[["Card", "Text"], ["Raft", ALSO]],
    )
    found = entries(content, "faq.xlsx")
    assert placed(found) == [("Boats", "Ferry", RULED), ("Errata", "Raft", ALSO)]
    assert found[1].kind == "erratum"


def test_a_merged_cell_belongs_to_each_of_its_rows():
    def merge(book):
        book.active.merge_cells("A2:A3")
        book.active.merge_cells("C2:C3")

    rows = [["Card", "Question", "Answer"], ["Ferry", "By day?", "Yes."], [None, "By night?"], [None, "Who?", "You."]]
    assert placed(entries(workbook(merge, Sheet1=rows), "faq.xlsx")) == [
        ("Ferry", "By day?\nYes."),
        ("Ferry", "By night?\nYes."),
        ("General", "Who?\nYou."),
    ]


def test_dates_and_numbers_read_as_they_are_shown():
    def style(book):
        book.active["A2"].number_format, book.active["C2"].number_format = "000", "0%"

    rows = [["Card", "Question", "Answer", "Date", "Page"], [7, "What odds?", 0.25, datetime.date(2024, 2, 1), 12.0]]
    (entry,) = entries(workbook(style, Sheet1=rows), "faq.xlsx")
    assert (entry.named[0].name, entry.part("answer"), entry.date) == ("007", "25% (p. 12)", "2024-02-01")


@pytest.mark.parametrize(
    "value",
    [
        [{"card": "Ferry", **PAIR}],
        {"data": {"rulings": [{"cardName": "Ferry", **PAIR}]}},
        {"Ferry": [PAIR]},
        {"Ferry": PAIR},
        {"Ferry": {ASKED: ANSWERED}},
        {"Ferry": [[ASKED, ANSWERED]]},
        {"Ferry": [f"Q: {ASKED} A: {ANSWERED}"]},
        {"Ferry": [{"title": ASKED, "body": ANSWERED}]},
        {"Ferry": [{"@type": "Question", "name": ASKED, "acceptedAnswer": {"@type": "Answer", "text": ANSWERED}}]},
        [{"card": "Ferry", "question": ASKED, "ruling": [ANSWERED]}],
        {"0": {"card": "Ferry", **PAIR}},
        {"name": "Ferry", "rulings": [PAIR]},
        {"cards": [{"name": "Ferry", "faq": [{"q": [ASKED], "a": f"<p>{ANSWERED}</p>"}]}]},
        {"sections": [{"title": "Ferry", "questions": [PAIR]}]},
        [{"card": {"name": "Ferry"}, "question": {"text": ASKED}, "answers": [{"text": ANSWERED}]}],
        {"values": [["Card", "Question", "Answer"], ["Ferry", ASKED, ANSWERED]]},
    ],
)
def test_json_records_may_be_nested_in_any_usual_way(value):
    found = from_json(value)
    assert placed(found) == [("Ferry", f"{ASKED}\n{ANSWERED}")]
    assert found[0].kind == "question"


def test_json_lines_and_repeated_keys_lose_nothing():
    found = entries(f'{{"card": "Ferry", "text": "{RULED}"}}\n\n{{"card": "Raft", "text": "{ALSO}"}}\n', "faq.jsonl")
    assert placed(found) == [("Ferry", RULED), ("Raft", ALSO)]
    assert found[0].line < found[1].line
    assert len(entries(f'{{"Ferry": "{RULED}", "Ferry": "{ALSO}"}}', "faq.json")) == 2


def test_a_card_has_its_own_text_and_passes_on_its_citation():
    card = {"name": "Ferry", "text": "Cross once.", "date": "May 2024", "rulings": [RULED], "errata": [ALSO]}
    found = from_json({"title": "Ferry FAQ", "version": 1.5, "Boats": [card]})
    assert [(e.kind, e.text, e.citation) for e in found] == [
        ("card", "Cross once.", None),
        ("clarification", RULED, "May 2024"),
        ("erratum", ALSO, "May 2024"),
    ]
    assert {e.named[0].name for e in found} == {"Ferry"}


def test_the_object_around_a_list_of_rulings_gives_its_title_and_a_note():
    found = parsed(json.dumps({"title": "Ferry FAQ", "version": 1.5, "Boats": [PAIR]}), "faq.json")
    assert (found.cover.title, found.cover.version) == ("Ferry FAQ", "1.5")
    assert placed(found.entries) == [("version: 1.5",), ("Boats", f"{ASKED}\n{ANSWERED}")]


def test_each_item_of_a_cards_html_is_a_ruling_whatever_the_card_is_called():
    html = f"<em>Gain <Swift> &amp; <Link: 2>.</em><ul><li>{RULED}</li><li>{ALSO}</li></ul>"
    found = from_json({"Ferry": html, "Question": html, "7": html})
    texts = ["Gain <Swift> & <Link: 2>.", RULED, ALSO]
    assert placed(found) == [(name, text) for name in ("Ferry", "Question", "7") for text in texts]


def test_keywords_in_angle_brackets_are_text():
    assert from_json([{"question": "Is <Swift> a <B>?", "answer": "No."}])[0].part("question") == "Is <Swift> a <B>?"


SHEET = [["Card", "Ruling"], ["Ferry", RULED]]
REFUSED = [
    ("faq.csv", 'Question,Answer\nWho?,"You, and\n', "cut short.*line 2"),
    ("faq.csv", "Question,Answer\nIf so, who?,You.\n", "line 2 has more cells"),
    ("faq.csv", "Ruling\n" + "x" * 200_000, "line 2 has a cell of more than"),
    ("faq.json", '[\n{"question": "Who?" "answer": "You."}]', "line 2, column 21 is not valid JSON"),
    ("faq.json", '[\n{"question": "Who', "cut short.*line 2"),
    ("faq.csv", "Ruling" + ",Card" * 5_000 + "\nx" * 5_000, "more than the limit"),
    ("faq.json", "[" * 300 + "]" * 300, "nested more than"),
    ("faq.json", "[" * 100_000, "nested more than"),
    ("faq.xlsx", workbook(Sheet1=SHEET)[:900], "cut short"),
    ("faq.xlsx", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500), "encrypted"),
    ("faq.xlsx", rewritten(workbook(Sheet1=SHEET), b"</row>", b""), "damaged"),
    ("faq.xlsx", workbook(Sheet1=[*SHEET, ["Raft", "=B2"]]), "B3 of “Sheet1” has a formula but no value"),
    ("faq.xlsx", rewritten(workbook(Sheet1=SHEET), b'<row r="2"', b'<row r="999999999"'), "more than the limit"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[f"{name} {cause}" for name, _, cause in REFUSED])
def test_a_bad_table_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(KbError, match=cause):
        entries(content, name)


@pytest.mark.parametrize("piece", [" ", "<", "<a ", "&a", "(", '" ', "A", "a\n", "Q: "])
def test_a_long_cell_is_read_quickly(piece):
    started = time.process_time()
    read("faq.json", json.dumps({piece * 30_000: [f"<p>{RULED}</p>" + piece * 30_000, piece * 30_000]}).encode())
    assert time.process_time() - started < 5


def test_a_table_is_built_and_searched(library):
    library.ok("add", library.file(f'Card;Question;Answer\nFerry;{ASKED};"{ANSWERED}"\n', "faq.csv"), "--game", "tide")
    (entry,) = library.build()
    assert (entry["question"], entry["answer"], entry["section"]) == (ASKED, ANSWERED, ["Ferry"])
    assert entry["id"] in json.dumps(library.search("ferry at night"))
