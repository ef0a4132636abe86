"""A ruling's part of its PDF, on a file whose rulings each have a colour of their own."""

import io

import pytest
from fpdf import FPDF
from PIL import Image
from playwright.sync_api import expect

from kb.read.pdf.pictures import picture
from tests.driver import Scratch, ready

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
MULE = "Q: May a laden mule swim across the river?"
# Page, column, height, colour and words. The green ruling runs over a column, and the blue one over a page.
LINES = [
    (1, 50, 100, RED, MULE),
    (1, 50, 114, RED, "A: No."),
    (1, 50, 150, GREEN, "Q: Does the ferry sail by night or in a storm?"),
    (1, 50, 164, GREEN, "A: It sails by night, with a lantern at the bow and"),
    (1, 320, 100, GREEN, "another at the stern, but it never sails in a storm."),
    (1, 320, 150, BLUE, "Q: May a wagon not reverse on a narrow bridge?"),
    (2, 50, 100, BLUE, "A: No."),
    (2, 50, 150, RED, "Q: Is a ford a road in the months of summer?"),
    (2, 50, 164, RED, "A: Only while the river is low enough to wade."),
]


def pdf_file():
    pdf = FPDF(unit="pt")
    pdf.set_font("Helvetica", size=10)
    for page, x, y, colour, text in LINES:
        if page > pdf.page:
            pdf.add_page()
        pdf.set_fill_color(*colour)
        pdf.rect(x, y - 9, pdf.get_string_width(text), 12, style="F")
        pdf.text(x, y, text)
    return bytes(pdf.output())


def colours(content):
    """How many pixels each ruling's colour fills."""
    image = Image.open(io.BytesIO(content)).convert("RGB").point(lambda level: 255 * (level > 127))
    return {colour: count for count, colour in image.getcolors() if colour in (RED, GREEN, BLUE) and count > 300}


def stock(library):
    (library.root / "faq.pdf").write_bytes(pdf_file())
    library.ok("add", library.root / "faq.pdf", "--game", "tide", "--edition", "1", "--title", "FAQ")
    library.build()
    return library


@pytest.fixture(scope="module")
def river(tmp_path_factory):
    return stock(Scratch(tmp_path_factory.mktemp("river")))


@pytest.mark.parametrize(("words", "lines"), [("mule", LINES[:2]), ("ferry", LINES[2:5]), ("wagon", LINES[5:7])])
def test_the_picture_has_the_whole_ruling_and_no_other(river, words, lines):
    reply = river.get(f"/r/{river.entry(words)['id']}/page.webp")
    assert reply.headers["content-type"] == "image/webp"
    assert set(colours(reply.content)) == {lines[0][3]}
    image = Image.open(io.BytesIO(reply.content)).convert("RGB").point(lambda level: 255 * (level > 127))
    edge = [image.getpixel((18, y)) for y in range(image.height)]
    assert sum(colour != (255, 255, 255) for colour in edge) >= 28 * len(lines)  # a line's band is 30 pixels tall


@pytest.mark.parametrize("paragraphs", [["Words that are printed nowhere on it."], [MULE, "Yes."], ["No."]])
def test_a_passage_that_is_not_surely_found_gets_the_whole_page(paragraphs):
    assert set(colours(picture(pdf_file(), 1, "", paragraphs))) == {RED, GREEN, BLUE}


@pytest.mark.parametrize("command", ["remove", "purge"])
def test_what_was_taken_off_the_site_has_no_picture(library, command):
    ruling = stock(library).entry("mule")["id"]
    assert library.get(f"/r/{ruling}/page.webp").status_code == 200
    library.ok(command, "tide", "faq-1", "--yes")
    assert library.get(f"/r/{ruling}/page.webp").status_code == 404
    assert "publisher’s page" not in library.page(f"/r/{ruling}")


def test_only_a_ruling_from_a_pdf_has_a_picture(lanternfall):
    assert lanternfall.get(f"/r/{lanternfall.entry('on a wagon')['id']}/page.webp").status_code == 404
    assert lanternfall.get("/r/nothing/page.webp").status_code == 404


def test_the_players_can_see_it_and_a_copy_links_to_the_page(phone, river):
    path = f"r/{river.entry('ford')['id']}"
    with river.hosted("live") as site:
        page = ready(phone(site, f"{path}#show"))
        page.get_by_text("See the publisher’s page").click()
        expect(page.locator(".printed img")).to_be_visible()
        assert page.locator(".printed img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 400
    with river.hosted("static") as site:
        address = ready(phone(site, path)).get_by_role("link", name="See the publisher’s page").get_attribute("href")
        assert address.endswith(".pdf#page=2")
