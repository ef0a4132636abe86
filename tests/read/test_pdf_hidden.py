"""What the reader of a PDF can't see is left out and reported, and all that they can see stays."""

import io

import pypdfium2
import pytest
from fpdf import FPDF

from tests.read.seen import blocks, left_out

BOX = "150 695 60 18 re"  # round the word that the tests hide
LAYER_OFF = "/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>"
RESOURCES = """/Font<</F 5 0 R/Missing 8 0 R>>/Properties<</Layer 6 0 R>>/XObject<</Form 7 0 R>>
    /ExtGState<</Clear<</ca 0>>/Half<</ca 0.4>>/Multiply<</BM/Multiply>>>>
    /Shading<</Dusk<</ShadingType 2/ColorSpace/DeviceGray/Coords[0 0 600 0]
    /Function<</FunctionType 2/Domain[0 1]/C0[0]/C1[0.5]/N 1>>>>>>"""


def text(words, state="", x=155, y=700):
    return f"q {state} BT /F 12 Tf {x} {y} Td ({words}) Tj ET Q\n"


def picture(place="60 0 0 18 150 695", pixels="20 40 30 10"):
    return f"q {place} cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID {pixels}> EI Q\n"


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def pdf(content, page="", catalog="", form="", form_entries=""):
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<<{RESOURCES}>>{page}>>",
        stream(content),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Type/OCG/Name(Drafts)>>",
        stream(form, f"/Subtype/Form/BBox[0 0 612 792]/Resources<<{RESOURCES}>>{form_entries}"),
        """<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
        /Subtype/CIDFontType0/BaseFont/STSong-Light
        /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>""",
    ]
    file, offsets = "%PDF-1.6\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Size 9/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return f"{file}xref\n0 9\n0000000000 65535 f \n{offsets}{trailer}".encode()


def words(content):
    return " ".join(block.text for block in blocks("a.pdf", content) if not block.left_out)


OPENING, WORD = text("Ferries may go", x=72), text("paying")
HIDDEN = {
    "white on the page": {"content": text("paying", "1 g")},
    "nearly white": {"content": text("paying", "0.97 g")},
    "black on a black box": {"content": f"{BOX} f {WORD}"},
    "red on nearly the same red": {"content": f"q 0.8 0 0 rg {BOX} f Q" + "\n" + text("paying", "0.82 0.02 0 rg")},
    "white inside a frame": {"content": f"140 690 80 28 re {BOX} f* " + text("paying", "1 g")},
    "under a black box": {"content": f"{WORD} {BOX} f"},
    "under a white box": {"content": f"{WORD} 1 g {BOX} f"},
    "under a box that its tails stick out of": {"content": f"{WORD} 150 699.5 60 12 re f"},
    "under a thick line": {"content": f"{WORD} 16 w 150 704 m 210 704 l S"},
    "under a picture": {"content": WORD + picture()},
    "under an annotation": {
        "content": WORD,
        "page": "/Annots[<</Subtype/Square/Rect[150 695 210 713]/IC[0 0 0]/C[0 0 0]>>]",
    },
    "transparent": {"content": text("paying", "/Clear gs")},
    "without ink": {"content": text("paying", "3 Tr")},
    "clipped away": {"content": text("paying", "0 0 50 50 re W n")},
    "off the page": {"content": text("paying", x=700)},
    "turned and off the page": {"content": text("paying", "0 1 -1 0 0 0 cm")},
    "in a hidden layer": {"content": f"/OC /Layer BDC {WORD} EMC", "catalog": LAYER_OFF},
    "in a form in a hidden layer": {
        "content": "/Form Do",
        "form": WORD,
        "form_entries": "/OC 6 0 R",
        "catalog": LAYER_OFF,
    },
    "in a form under a box": {"content": f"/Form Do {BOX} f", "form": WORD},
    "under a box in a moved form": {"content": f"{WORD} 1 0 0 1 150 695 cm /Form Do", "form": "0 0 60 18 re f"},
    "on a cropped page": {"content": f"{WORD} {BOX} f", "page": "/CropBox[50 400 400 750]"},
}
SHOWN = {
    "white on a banner": f"{BOX} f " + text("paying", "1 g"),
    "white on a round banner": "140 704 m 140 730 220 730 220 704 c 220 680 140 680 140 704 c f "
    + text("paying", "1 g"),
    "white on a picture": picture() + text("paying", "1 g"),
    "white on a gradient": f"q {BOX} W n /Dusk sh Q " + text("paying", "1 g"),
    "white with an outline": text("paying", "1 g 0 G 2 Tr"),
    "white over its outline": text("paying", "1 Tr") + text("paying", "1 g"),
    "light grey": text("paying", "0.8 g"),
    "on a box": f"q 1 1 0 rg {BOX} f Q {WORD}",
    "under a translucent highlight": f"{WORD} /Half gs 1 1 0 rg {BOX} f",
    "under a multiplied highlight": f"{WORD} /Multiply gs 1 1 0 rg {BOX} f",
    "in a frame": f"{WORD} 140 690 80 28 re {BOX} f*",
    "printed twice in a frame": f"{WORD} {WORD} 140 690 80 28 re {BOX} f*",
    "printed again over a white box": f"{WORD} q 1 g {BOX} f Q {WORD}",
    "with one letter covered": f"{WORD} 155 695 6 18 re f",
    "in a layer that is on": f"/OC /Layer BDC {WORD} EMC",
}


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("case", HIDDEN)
def test_text_that_cannot_be_seen_is_left_out(case, rotation):
    parts = HIDDEN[case]
    page = f"{parts.get('page', '')}/Rotate {rotation}"
    content = pdf(**parts | {"content": OPENING + parts["content"], "page": page})
    assert (words(content), left_out("a.pdf", content)) == ("Ferries may go", [("hidden text", "paying")])


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("case", SHOWN)
def test_text_that_can_be_seen_stays(case, rotation):
    content = pdf(OPENING + SHOWN[case], f"/Rotate {rotation}")
    assert (words(content), left_out("a.pdf", content)) == ("Ferries may go paying", [])


@pytest.mark.parametrize("is_in_form", [False, True])
def test_new_words_on_a_white_box_replace_the_old_ones(is_in_form):
    patched = OPENING + WORD + f"q 1 g {BOX} f Q " + text("for free")
    content = pdf("/Form Do", form=patched) if is_in_form else pdf(patched)
    assert (words(content), left_out("a.pdf", content)) == ("Ferries may go for free", [("hidden text", "paying")])


def test_text_stays_if_its_font_is_missing():
    content = pdf(f"{OPENING} /Form Do", form="BT /Missing 12 Tf 72 600 Td <6E218239> Tj ET")
    assert words(content) == "Ferries may go 渡船"


def test_tiny_pale_type_stays():
    content = pdf(f"{OPENING} /Form Do", form="0.7 g BT /F 1.5 Tf 72 600 Td (Oar , sail .) Tj ET")
    assert left_out("a.pdf", content) == []


@pytest.mark.parametrize(
    ("cover", "read"),
    [
        (f"{BOX} f", "Ferries may go"),
        (picture(pixels="00 00 00 00"), "Ferries may go"),
        (picture() + f"{BOX} f", "Ferries may go"),
        (picture("60 0 0 16 150 696", "00 00 ff ff"), "Ferries may go paying"),
    ],
    ids=["a box", "a plain picture", "a box on a picture", "a picture that may show it"],
)
def test_the_end_of_a_line_under(cover, read):
    assert words(pdf(text("Ferries may go paying", x=72) + cover)) == read


SCAN = picture("612 0 0 792 0 0")
OCR = text("Ferries may go", "3 Tr", x=72) + text("paying", "3 Tr")


@pytest.mark.parametrize("layers", [SCAN + OCR, OPENING + WORD + SCAN], ids=["over the scan", "under the scan"])
def test_the_ocr_text_of_a_scan_is_read(layers):
    assert (words(pdf(layers)), left_out("a.pdf", pdf(layers))) == ("Ferries may go paying", [])


def test_ocr_text_is_left_out_where_the_scan_is_blacked_out():
    content = pdf(f"{SCAN} {OCR} 153 690 60 28 re f")
    assert (words(content), left_out("a.pdf", content)) == ("Ferries may go", [("hidden text", "paying")])


def test_text_without_ink_is_no_ocr_without_a_picture_however_much_there_is():
    content = pdf(OPENING + text("only if the harbour master has been paid", "3 Tr"))
    assert words(content) == "Ferries may go"


@pytest.mark.parametrize(
    ("matrix", "rotation"),
    [("0 1 -1 0 750 0", 90), ("-1 0 0 -1 612 792", 180), ("0 -1 1 0 -600 792", 270), ("0 1 -1 0 750 0", 0)],
)
@pytest.mark.parametrize(("y", "struck"), [(703.5, [("struck-out text", "paying")]), (698.5, [])])
def test_a_line_through_turned_text_strikes_it_and_one_under_it_does_not(matrix, rotation, y, struck):
    content = pdf(f"{matrix} cm {OPENING} {WORD} 0.8 w 155 {y} m 190 {y} l S", f"/Rotate {rotation}")
    assert left_out("a.pdf", content) == struck


@pytest.mark.parametrize(
    ("entries", "reported"),
    [
        ("/Subtype/Text/Contents(Ask Ada.)", [("comment", "Ask Ada.")]),
        ("/Subtype/Highlight/Contents(Ask Ada.)", [("comment", "Ask Ada.")]),
        ("/Subtype/Widget/FT/Tx/T(note)/V(Ask Ada.)/F 2", [("form field", "Ask Ada.")]),
        ("/Subtype/FileAttachment/Contents(drafts.txt)", [("attached file", "drafts.txt")]),
        ("/Subtype/Link/Contents(Our shop)", []),
    ],
)
def test_annotations_with_words_are_reported(entries, reported):
    content = pdf(OPENING, f"/Annots[<<{entries}/Rect[300 300 320 320]>>]")
    assert (words(content), left_out("a.pdf", content)) == ("Ferries may go", reported)


def test_an_attachment_is_reported():
    document = FPDF()
    document.add_page()
    document.set_font("Helvetica")
    document.text(20, 20, "Ferries may go")
    document.embed_file(bytes=b"Ask Ada.", basename="drafts.txt")
    assert left_out("a.pdf", bytes(document.output())) == [("attached file", "drafts.txt")]


def test_text_that_only_an_earlier_revision_has_is_reported():
    first = pdf(OPENING + text("Ask Ada.", y=600))
    update = f"4 0 obj\n{stream(OPENING)}\nendobj\n"
    trailer = f"trailer\n<</Size 9/Root 1 0 R/Prev {first.index(b'xref')}>>\nstartxref\n{len(first) + len(update)}\n"
    content = first + f"{update}xref\n4 1\n{len(first):010} 00000 n \n{trailer}%%EOF\n".encode()
    assert (words(content), left_out("a.pdf", content)) == (
        "Ferries may go",
        [("text of an earlier revision", "Ask Ada.")],
    )


def test_a_revision_that_deletes_nothing_is_not_reported():
    with pypdfium2.PdfDocument(pdf(OPENING)) as document:
        document.save(content := io.BytesIO(), flags=pypdfium2.raw.FPDF_INCREMENTAL)
    assert left_out("a.pdf", content.getvalue()) == []
