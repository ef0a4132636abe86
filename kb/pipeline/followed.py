"""Mark the versions of each followed document with the last check of its web address."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kb.library.addresses import for_the_site
from kb.library.following import Following
from kb.library.history import History
from kb.model import Document, Followed


def with_checks(documents: Sequence[Document], histories: Iterable[History]) -> list[Document]:
    logs = ((history.key, Following(history)) for history in histories)
    following = {key: log for key, log in logs if log.exists}
    checks = {key: log.last_check() for key, log in following.items()}
    fetched = {(key, note.hash, note.day) for key, log in following.items() for note in log.fetched()}
    marked = []
    for document in documents:
        check = checks.get(document.key)
        if check and not document.withdrawn:
            address = for_the_site(check.address, following[document.key].is_public)
            followed = Followed(address, check.day, check.hash == document.content_hash)
            document = replace(document, followed=followed)
        # A date that an editor has corrected since is no longer that of the download.
        if (document.key, document.content_hash, document.date) in fetched:
            document = replace(document, date_is_fetched=True)
        marked.append(document)
    return marked
