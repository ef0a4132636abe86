"""Names of files and folders: make keys and safe names, spot copies and editions, and list what a build reads."""

import os
import re
from functools import lru_cache
from mimetypes import MimeTypes
from pathlib import Path, PurePath

from kb.text.fingerprint import short_hash
from kb.text.normalise import fold, name_key, slug, words

ARCHIVE = "_archive"
FOLLOWING = "_following"  # in the archive. No game's key has an underscore
RECORD = "about.yml"

_CLUTTER = (
    *("readme", "readme.md", "readme.txt"),
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),  # Windows
    *("__macosx", "icon\r", "@eadir", "lost+found"),  # macOS, Synology and Linux
)
_SHORTCUTS = (".lnk", ".url", ".webloc", ".desktop", ".gdoc", ".gsheet", "zone.identifier")
_MEDIA = ("image/", "audio/", "video/", "font/")
_TYPES = MimeTypes()  # Python's own table, which is the same on every computer
_TYPES.add_type("image/webp", ".webp")  # Python has this from 3.13
_UNFINISHED = (".crdownload", ".part", ".partial", ".download", ".opdownload", ".filepart", ".!sync", ".!qb")
_LEFTOVERS = (*_UNFINISHED, ".tmp", ".temp", ".bak", ".old", ".orig", ".rej", ".swp", ".wbk", "~", "#")
_COPY_MARK = re.compile(
    r"""
      \s*\(\d{1,2}\)$                               # a second download
    | \.sync-conflict-[\w-]+$                       # Syncthing
    | \s*\([^()]*(?:conflict|konflikt|conflit)[^()]*\)$   # Dropbox, Nextcloud
    | [_-]conflict-[\d-]+$                          # ownCloud
    | [\s_-]+(?:copy|kopie|copie|copia)(?:\s\d+)?$  # Explorer, Finder
    | ^copy\sof\s
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPARE_FOLDERS = frozenset("old older archive archived backup backups copies downloads previous trash".split())
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBER = r"\d{1,2}(?:\.\d)?"
_EDITION = re.compile(
    rf"""\b(?:
      ({_NUMBER}) (?:st|nd|rd|th)? \ ? (?:edition|ed)  # 2nd edition
    | (?:edition|ed) \ ? ({_NUMBER})                   # edition 2
    | ({"|".join(_ORDINALS)}) \ edition                # second edition
    )\b""",
    re.VERBOSE,
)
_EDITION_FOLDER = re.compile(rf"({_NUMBER})(?:st|nd|rd|th|e)")
_FORBIDDEN = re.compile(r'[<>:"|?*]')  # a library may be copied to Windows
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_STEM = 120  # bytes


def key_of(name: str) -> str:
    """The name's slug. If that drops letters of another script, a hash is added to keep such names apart."""
    folded = "".join(words(name))
    if folded.isascii() or not re.search("[a-z0-9]", folded):
        return slug(name)
    return f"{slug(name)}-{short_hash(name_key(name), 6)}"


def without_copy_mark(stem: str) -> str:
    """Turn "faq (1)", "faq - Copy" and "faq.sync-conflict-..." into "faq"."""
    shorter = _COPY_MARK.sub("", stem)
    return without_copy_mark(shorter) if shorter and shorter != stem else stem


def is_spare_folder(name: str) -> bool:
    """Whether a folder's name, such as "old" or "backup", says that it holds spare copies and is no game."""
    return name_key(name) in _SPARE_FOLDERS


def edition_in(path: PurePath) -> str | None:
    """The edition that a file's name or one of its folders states, as "2nd edition" and "2e" do."""
    for name in (path.stem, *reversed(path.parent.parts)):
        spaced = re.sub(r"[_\s-]+", " ", fold(name))
        found = _EDITION.search(spaced)
        if not found and name != path.stem:
            found = _EDITION_FOLDER.fullmatch(spaced)
        if found:
            stated = next(filter(None, found.groups()))
            return str(_ORDINALS.index(stated) + 1) if stated in _ORDINALS else stated
    return None


def safe_name(sent: str) -> str:
    """The last part of a path, as a name that Windows allows, and that is neither hidden nor a record's."""
    last = "".join(character for character in re.split(r"[/\\]", sent)[-1] if character.isprintable())
    name = PurePath(_FORBIDDEN.sub("_", last).strip(". ") or "document")
    short = (name.stem.encode()[:_LONGEST_STEM].decode(errors="ignore") + name.suffix[:20]).strip()
    return f"_{short}" if short.lower() == RECORD or _DEVICE.match(short) else short


def visible(folder: Path) -> list[Path]:
    """What a build reads: nothing hidden, left over, still being downloaded, or plainly no document."""
    return [path for path, _ in listing(folder)]


def folders(parent: Path) -> list[Path]:
    return [path for path, is_folder in listing(parent) if is_folder]


def visible_files(folder: Path) -> list[Path]:
    return [file for path, is_folder in listing(folder) for file in (visible_files(path) if is_folder else [path])]


def listing(folder: Path) -> list[tuple[Path, bool]]:
    """Each visible path, with whether it is a folder."""
    if not folder.is_dir():
        return []
    with os.scandir(folder) as scanned:
        entries = sorted(scanned, key=lambda entry: os.path.normcase(entry.name))
    names = [entry.name for entry in entries]
    # Firefox holds the final name with an empty file until the download ends.
    awaited = {PurePath(name).stem for name in names if name.lower().endswith(_UNFINISHED)}
    # A browser saves a page's styles, scripts and frames in a folder beside it.
    page_parts = {f"{PurePath(name).stem}_files" for name in names if name.lower().endswith((".html", ".htm"))}
    found = []
    for entry in entries:
        is_folder = Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()  # a link may lead round in a circle
        path = _visible_path(folder, entry.name, is_folder)
        if path and entry.name not in page_parts and not (entry.name in awaited and _is_empty(path)):
            found.append((path, is_folder))
    return found


@lru_cache(maxsize=65536)  # each change has every folder listed several times, and paths are slow to make
def _visible_path(folder: Path, name: str, is_folder: bool) -> Path | None:
    is_media = not is_folder and _TYPES.types_map[True].get(PurePath(name).suffix.lower(), "").startswith(_MEDIA)
    return None if is_media or _is_clutter(name) else folder / name


def _is_clutter(name: str) -> bool:
    lower = name.lower()
    is_hidden = lower.startswith((".", "~$"))
    return is_hidden or lower.endswith(_LEFTOVERS + _SHORTCUTS) or name == ARCHIVE or lower in _CLUTTER


def _is_empty(path: Path) -> bool:
    return path.is_file() and not path.stat().st_size
