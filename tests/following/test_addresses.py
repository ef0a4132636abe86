"""What is made of an address, without asking it."""

import pytest

from kb.following.share_links import file_address
from kb.library.addresses import for_the_site, without_secrets

DOCS, DRIVE = "https://docs.google.com", "https://drive.google.com"


@pytest.mark.parametrize(
    ("shared", "exported"),
    [
        ("/document/d/1a-B_c/edit?usp=sharing#heading=h.x", "/document/d/1a-B_c/export?format=docx"),
        ("/document/u/1/d/1a-B_c/", "/document/d/1a-B_c/export?format=docx"),
        ("/document/d/1a/view?resourcekey=0-k", "/document/d/1a/export?format=docx&resourcekey=0-k"),
        ("/spreadsheets/d/1a/edit?usp=sharing", "/spreadsheets/d/1a/export?format=xlsx"),
        ("/spreadsheets/d/1a/edit#gid=0", "/spreadsheets/d/1a/export?format=xlsx&gid=0"),
        ("/spreadsheets/d/1a/edit?gid=5#gid=77", "/spreadsheets/d/1a/export?format=xlsx&gid=77"),
        ("/spreadsheets/d/1a/export?format=csv&gid=5", "/spreadsheets/d/1a/export?format=xlsx&gid=5"),
        ("/spreadsheets/d/e/2PACX-1/pubhtml", "/spreadsheets/d/e/2PACX-1/pub?output=xlsx"),
        (
            "/spreadsheets/d/e/2PACX-1/pub?gid=5&output=csv",
            "/spreadsheets/d/e/2PACX-1/pub?output=xlsx&gid=5&single=true",
        ),
    ],
)
def test_a_google_sharing_link_leads_to_the_file(shared, exported):
    assert file_address(DOCS + shared) == DOCS + exported


@pytest.mark.parametrize(
    ("shared", "file"),
    [
        (f"{DRIVE}/file/d/1a-B/view?usp=sharing", f"{DRIVE}/uc?export=download&id=1a-B"),
        (f"{DRIVE}/open?id=1a&resourcekey=0-k", f"{DRIVE}/uc?export=download&id=1a&resourcekey=0-k"),
        ("https://www.dropbox.com/s/ab/faq.pdf?dl=0", "https://www.dropbox.com/s/ab/faq.pdf?dl=1"),
        ("https://dropbox.com/scl/fi/ab/faq.pdf?rlkey=c", "https://dropbox.com/scl/fi/ab/faq.pdf?rlkey=c&dl=1"),
        ("https://github.com/a/b/blob/main/c/faq.md?plain=1#L3", "https://raw.githubusercontent.com/a/b/main/c/faq.md"),
    ],
)
def test_a_link_to_a_viewer_leads_to_the_file(shared, file):
    assert file_address(shared) == file


@pytest.mark.parametrize(
    "address",
    [
        "https://docs.google.com.example.org/document/d/1a/edit",
        f"{DOCS}/document/d/1a/export?format=pdf",
        f"{DOCS}/document/d/e/2PACX-1/pub",
        f"{DRIVE}/drive/folders/1a",
        "https://github.com/a/b/wiki/FAQ",
    ],
)
def test_another_address_is_left_alone(address):
    assert file_address(address) == address


@pytest.mark.parametrize(
    ("given", "kept", "host"),
    [
        ("https://a.example/faq.pdf#page=2", "https://a.example/faq.pdf#page=2", "https://a.example/"),
        ("https://me:p%40ss@a.example:8/faq", "https://a.example:8/faq", "https://a.example:8/"),
        ("https://a.example/f?id=7&access_token=x&apiKey=y", "https://a.example/f?id=7", "https://a.example/"),
        ("https://a.example/f?X-Amz-Signature=x#token=y", "https://a.example/f", "https://a.example/"),
        ("https://a.example/f?keyword=a&author=b", "https://a.example/f?keyword=a&author=b", "https://a.example/"),
    ],
)
def test_secrets_stay_out_of_the_library_and_off_the_site(given, kept, host):
    assert without_secrets(given) == for_the_site(given, is_public=True) == kept
    assert for_the_site(given, is_public=False) == host
