"""What every test server would load before its first page. Start no thread here: a fork would lose it."""

import gc
import importlib
import pkgutil

import pytest  # noqa: F401 (multiprocessing runs the imports of pytest's script again in each child)

import kb
from kb.search.english import english_words
from kb.web.render.templating import _ENVIRONMENT
from tests.starter_packs import parse_only_once

importlib.import_module("kb.web.hosting.server")  # first, as in `kb serve`: Datasette loads the plugin as it starts
for module in pkgutil.walk_packages(kb.__path__, "kb."):
    importlib.import_module(module.name)
for template in _ENVIRONMENT.list_templates():
    _ENVIRONMENT.get_template(template)
english_words()
parse_only_once()
gc.freeze()  # or else each child's first collection would copy every page of memory
