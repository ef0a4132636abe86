"""Store editors' unpublished drafts on disk, so that they survive a restart."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from kb.editing.draft import Draft
from kb.library.files import check_format, write_atomically

FORMAT = 1
MOST_EACH = 8  # uploads for each editor; the oldest is then discarded


@dataclass(frozen=True)
class Upload:
    editor: str
    draft: Draft | None  # without its content, which is in a separate file; None once it is published
    published: str = ""  # the mark of its publication
    format: int = FORMAT


_JSON = TypeAdapter(Upload)


@dataclass(frozen=True)
class Uploads:
    folder: Path

    def open(self, editor: str, draft: Draft) -> str:
        """Store a new upload, and return the token that names it."""
        token = secrets.token_hex(8)
        write_atomically(self.folder / f"{token}.file", draft.content)
        self._write(token, Upload(editor, replace(draft, content=b"")))
        for old in list(self.of(editor))[MOST_EACH:]:
            self.discard(old)
        return token

    def of(self, editor: str) -> dict[str, Upload]:
        """An editor's uploads by token, the most recently changed first."""
        paths = sorted(self.folder.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
        return {path.stem: upload for path in paths if (upload := self.find(path.stem)) and upload.editor == editor}

    def find(self, token: str) -> Upload | None:
        path = self.folder / f"{token}.json"
        if not path.exists():
            return None
        upload = _JSON.validate_json(path.read_bytes())
        check_format(path, str(upload.format), FORMAT)
        return upload

    def draft(self, token: str) -> Draft | None:
        upload = self.find(token)
        if not (upload and upload.draft):
            return None
        return replace(upload.draft, content=(self.folder / f"{token}.file").read_bytes())

    def keep(self, token: str, draft: Draft) -> None:
        if upload := self.find(token):
            self._write(token, replace(upload, draft=replace(draft, content=b"")))

    def mark_published(self, token: str, publication: str) -> None:
        """Record the publication, and delete the uploaded file, which may hold more than was published."""
        if upload := self.find(token):
            self._write(token, Upload(upload.editor, None, publication))
            (self.folder / f"{token}.file").unlink()

    def discard(self, token: str) -> None:
        for suffix in ("json", "file"):
            (self.folder / f"{token}.{suffix}").unlink(missing_ok=True)

    def _write(self, token: str, upload: Upload) -> None:
        write_atomically(self.folder / f"{token}.json", _JSON.dump_json(upload))
