"""What is made of an address, without asking it."""

import pytest

from kb.following.google import export_address
from kb.library.addresses import for_the_site, without_secrets

DOCS = "https://docs.google.com"


@pytest.mark.parametrize(
    ("shared", "exported"),
    [
        ("/document/d/1a-B_c/edit?usp=sharing#heading=h.x", "/document/d/1a-B_c/export?format=docx"),
        ("/document/u/1/d/1a-B_c/", "/document/d/1a-B_c/export?format=docx"),
        ("/document/d/1a/view?resourcekey=0-k", "/document/d/1a/export?format=docx&resourcekey=0-k"),
        ("/spreadsheets/d/1a/edit?usp=sharing", "/spreadsheets/d/1a/export?format=xlsx"),
        ("/spreadsheets/d/1a/edit#gid=0", "/spreadsheets/d/1a/export?format=csv&gid=0"),
        ("/spreadsheets/d/1a/edit?gid=5#gid=77", "/spreadsheets/d/1a/export?format=csv&gid=77"),
        ("/spreadsheets/d/e/2PACX-1/pubhtml", "/spreadsheets/d/e/2PACX-1/pub?output=xlsx"),
        ("/document/d/1a/export?format=pdf", "/document/d/1a/export?format=pdf"),
        ("/document/d/e/2PACX-1/pub", "/document/d/e/2PACX-1/pub"),
    ],
)
def test_a_google_sharing_link_leads_to_the_file(shared, exported):
    assert export_address(DOCS + shared) == DOCS + exported


def test_another_hosts_address_is_left_alone():
    address = "https://docs.google.com.example.org/document/d/1a/edit"
    assert export_address(address) == address


@pytest.mark.parametrize(
    ("given", "kept", "published"),
    [
        ("https://a.example/faq.pdf#page=2", "https://a.example/faq.pdf#page=2", "https://a.example/faq.pdf"),
        ("https://me:p%40ss@a.example:8/faq", "https://a.example:8/faq", "https://a.example:8/faq"),
        ("https://a.example/f?id=7&access_token=x&apiKey=y", "https://a.example/f?id=7", "https://a.example/"),
        ("https://a.example/f?X-Amz-Signature=x#token=y", "https://a.example/f", "https://a.example/f"),
        ("https://a.example/f?keyword=a&author=b", "https://a.example/f?keyword=a&author=b", "https://a.example/"),
        (f"{DOCS}/document/d/1a/edit", f"{DOCS}/document/d/1a/edit", f"{DOCS}/"),
    ],
)
def test_secrets_stay_out_of_the_library_and_off_the_site(given, kept, published):
    assert (without_secrets(given), for_the_site(given)) == (kept, published)
