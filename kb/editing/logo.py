"""Set or remove the site's logo."""

from kb.editing.issuing import set_settings
from kb.errors import KbError
from kb.library.changes import all_or_nothing
from kb.library.folder import Library
from kb.read import images

UPLOADED = "site-logo.png"  # at the top of the library; a logo under any other name is never overwritten or deleted


def set_logo(library: Library, content: bytes) -> None:
    try:
        encoded = images.logo(content)
    except KbError as error:
        raise KbError(f"The logo can’t be used: {error}") from error
    with all_or_nothing(library.root) as changes:
        changes.write(library.root / UPLOADED, encoded)
        set_settings(library, library.settings().model_copy(update={"logo": UPLOADED}))


def remove_logo(library: Library) -> None:
    set_settings(library, library.settings().model_copy(update={"logo": None}))
    (library.root / UPLOADED).unlink(missing_ok=True)
