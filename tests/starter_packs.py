"""Parse the built-in packs once in each process. Every command reads them, which is most of a small build's time."""

import pickle
from functools import cache

from kb.library import packs
from kb.library.files import read_yaml
from kb.library.folder import STARTER


def parse_only_once():
    packs.read_yaml = _read_yaml


def _read_yaml(path, known_format):
    if path.is_relative_to(STARTER):
        return pickle.loads(_parsed(path, known_format))  # a copy, so that no change reaches another test
    return read_yaml(path, known_format)


@cache
def _parsed(path, known_format):
    return pickle.dumps(read_yaml(path, known_format))
