"""Headings, errata and tables in PDFs, on files that the tests make."""

from fpdf import FPDF

from kb.parse import parse
from kb.read import read

PROSE = "It moves as far as its driver dares, and it stops at every gate on the road."


class Sheet:
    """Lines are written from the top down."""

    def __init__(self):
        self.pdf = FPDF(unit="pt")
        self.page()

    def page(self):
        self.pdf.add_page()
        self.y = 80

    def line(self, *parts, size=10, face="Helvetica", x=50, gap=8):
        """A part in a list is bold."""
        self.y += size * 1.2
        for part in parts:
            text = part[0] if isinstance(part, list) else part
            self.pdf.set_font(face, "B" * isinstance(part, list), size)
            self.pdf.text(x, self.y, text)
            x += self.pdf.get_string_width(text)
        self.y += gap

    def row(self, cells, places, bold=False):
        self.y += 12
        self.pdf.set_font("Helvetica", "B" * bold, 10)
        for x, cell in zip(places, cells, strict=True):
            self.pdf.text(x, self.y, cell)

    def parsed(self):
        return parse(read("book.pdf", bytes(self.pdf.output())))

    def filed(self):
        return [(" > ".join(h.name for h in e.headings), e.text) for e in self.parsed().entries]


def test_a_price_is_no_heading_and_a_profile_keeps_its_columns():
    sheet = Sheet()
    for name, price in (("Mule", 15), ("Ox", 40)):
        sheet.line(f"0-2 {name}", size=16, face="Times")
        sheet.line([f"{price} crowns to hire"])
        sheet.line(PROSE)
        sheet.row(["Profile", "M", "WS", "BS", "Ld"], [50, 120, 140, 161, 185], bold=True)
        sheet.row(["4", "3", "0", "10"], [122, 145, 165, 185])
        sheet.y += 10
    mule, ox = sheet.parsed().entries
    assert (mule.text.split("\n")[0], ox.named[0].name.endswith("Ox")) == ("15 crowns to hire", True)
    assert ox.tables == [[["Profile", "M", "WS", "BS", "Ld"], ["", "4", "3", "0", "10"]]]


def test_a_wrapped_cell_stays_in_its_row():
    sheet = Sheet()
    sheet.line(PROSE)
    sheet.row(["Beast", "Load", "Notes"], [50, 130, 200], bold=True)
    sheet.row(["Mule", "3", "Stubborn, and will not"], [50, 130, 200])
    sheet.row(["cross running water"], [200])
    sheet.row(["Ox", "6", "Slow"], [50, 130, 200])
    (entry,) = sheet.parsed().entries
    assert entry.tables[0][1:] == [["Mule", "3", "Stubborn, and will not cross running water"], ["Ox", "6", "Slow"]]


def test_new_wording_keeps_its_own_headings_and_labels():
    sheet = Sheet()
    sheet.line("RIVER FOLK", size=18)
    for name in ("Smoke Screen", "Ram"):
        sheet.line([name], size=11.5, gap=0)
        sheet.line("Change to:")
        sheet.line([name.upper()], size=14)
        sheet.line(["LASTS: "], "Until the boat has moved twice along the river.")
    sheet.line("HILL FOLK", size=18)
    sheet.line(["Sling"], size=11.5, gap=0)
    sheet.line('Change the range to "9 paces".')
    entries = sheet.parsed().entries
    assert [(e.kind, *(h.name for h in e.headings)) for e in entries] == [
        ("erratum", "River Folk", "Smoke Screen"),
        ("erratum", "River Folk", "Ram"),
        ("erratum", "Hill Folk", "Sling"),
    ]
    assert entries[1].new_wording == "RAM\nLASTS: Until the boat has moved twice along the river."


def test_a_style_that_stands_over_another_outranks_it():
    sheet = Sheet()
    for group in ("Spring Pack", "Autumn Pack"):
        sheet.line(group, face="Courier")
        for name in ("Oar", "Sail"):
            sheet.line([f"{group.split()[0]} {name}"], gap=0)
            sheet.line(PROSE)
    assert [heading for heading, _ in sheet.filed()][1:3] == ["Spring Pack > Spring Sail", "Autumn Pack > Autumn Oar"]


def test_bookmarks_give_the_levels_of_headings_that_look_alike():
    sheet = Sheet()
    for level, name in ((0, "Road"), (1, "Gate"), (0, "River")):
        sheet.pdf.start_section(name, level)
        sheet.line([name], size=14)
        sheet.line(PROSE)
    assert [heading for heading, _ in sheet.filed()] == ["Road", "Road > Gate", "River"]


def test_running_heads_may_change_and_page_numbers_are_kept():
    sheet = Sheet()
    for number in range(6):
        sheet.pdf.set_font("Times", "", 8)
        sheet.pdf.text(400, 30, "On the road" if number < 3 else "On the river")
        sheet.pdf.text(300, 810, str(number + 41))
        sheet.line(f"Gate {'ABCDEF'[number]}", size=16)
        sheet.line(PROSE.replace("every", "every" + "x" * number))
        sheet.line(PROSE.replace("every", "each" + "x" * number))
        sheet.page()
    entries = sheet.parsed().entries
    assert not any("On the" in entry.text for entry in entries)
    assert [entry.printed_pages for entry in entries] == [(page,) for page in range(41, 47)]


def test_a_drop_capital_begins_its_paragraph():
    sheet = Sheet()
    sheet.line("agons are slow on a hill, and slower", x=76, gap=0)
    sheet.line("still in mud or in the deep snow.", x=76, gap=0)
    sheet.pdf.set_font("Times", "", 26)
    sheet.pdf.text(50, sheet.y, "W")
    assert sheet.filed() == [("", "Wagons are slow on a hill, and slower still in mud or in the deep snow.")]


def test_a_tilted_page_is_read_by_its_lines():
    sheet = Sheet()
    with sheet.pdf.rotation(2, 300, 400):
        sheet.row(["Fog Call", "Cost 7"], [50, 450], bold=True)
        sheet.line(PROSE, gap=0)
        sheet.line("The fog then lifts.")
    ((heading, text),) = sheet.filed()
    assert (heading, text.split("\n")[0]) == ("Fog Call", "Cost 7")


def test_text_off_the_page_or_without_ink_is_reported_and_not_read():
    sheet = Sheet()
    sheet.line(PROSE)
    sheet.line("A draft that was moved aside.", x=900)
    with sheet.pdf.local_context(text_mode="INVISIBLE"):
        sheet.line("A note without ink.")
    parsed = sheet.parsed()
    assert [entry.text for entry in parsed.entries] == [PROSE]
    assert "without ink" in " ".join(skip.text for skip in parsed.skips if skip.rule == "hidden text")


def test_a_real_hyphen_at_the_end_of_a_line_is_kept():
    sheet = Sheet()
    for text in ("A half-laden mule may try any move-", "ment, and so may an ox that is half-", "laden."):
        sheet.line(text, gap=0)
    sheet.line("Its movement is not slowed.")
    assert "any movement, and so may an ox that is half-laden." in sheet.filed()[0][1]
