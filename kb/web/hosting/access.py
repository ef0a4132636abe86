"""Check who may view the site. Datasette leaves it to a plugin to enforce `allow` rules on its own pages."""

from typing import Any

from kb.store.schema import TABLES


class Access:
    def __init__(self, datasette: Any, database: str) -> None:
        self._datasette, self._database = datasette, database
        described = datasette.metadata("tables", database=database, fallback=False) or {}
        self._guarded = [name for name, table in described.items() if name.lower() in TABLES and "allow" in table]

    async def may_view(self, actor: object, files_too: bool = False) -> bool:
        """Whether the actor may view every table that a page can use. Only an original file's address uses `files`."""
        allowed = self._datasette.permission_allowed
        for table in (table for table in self._guarded if files_too or table.lower() != "files"):
            if not await allowed(actor, "view-table", (self._database, table), default=True):
                return False
        for action, resource in (("view-database", self._database), ("view-instance", None)):
            if (verdict := await allowed(actor, action, resource, default=None)) is not None:
                return bool(verdict)
        return True

    async def may_download(self, actor: object) -> bool:
        return bool(
            self._datasette.setting("allow_download")
            and await self._datasette.permission_allowed(actor, "view-database-download", self._database, default=True)
            and await self.may_view(actor, files_too=True)
        )
