"""Each file format's reader is found through the registry, and is imported only when a file needs it."""

import subprocess
import sys

import pytest

from kb.read.formats import FORMATS

_READ_TEXT = """
import sys
import kb.pipeline.build
from kb.read import read
for name in ("faq.md", "faq.txt"):
    print(*(block.text for block in read(name, b"# Tolls\\n\\n**Q:** May a <Barge> dock?\\n\\nA: Yes.")), sep="|")
print(*sys.modules)
"""


@pytest.mark.parametrize("file_format", FORMATS, ids=lambda file_format: file_format.suffix)
def test_each_entry_names_a_module_that_reads_it(file_format):
    assert callable(file_format.reader.load)
    assert hasattr(file_format.reader, "values") == file_format.is_list


def test_reading_text_imports_no_other_reader():
    ran = subprocess.run([sys.executable, "-c", _READ_TEXT], capture_output=True, text=True, check=True)
    *readings, modules = ran.stdout.splitlines()
    assert readings == ["Tolls|Q: May a <Barge> dock?|A: Yes."] * 2
    others = {known.module for known in FORMATS if known.suffix not in (".md", ".txt")}
    libraries = {"PIL", "selectolax", "tinycss2", "cssselect2", "openpyxl", "pypdfium2", "kb.read.lists.guessing"}
    assert set(modules.split()) & (others | libraries) == set()
