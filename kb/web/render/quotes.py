"""A ruling as text to paste into a forum, escaped so that each one shows it as it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kb.rulings import labels
from kb.rulings.annotated import InContext
from kb.store.catalogue import Catalogue
from kb.store.queries import Reader
from kb.store.ruling import Ruling

FORMATS = {
    "text": "Plain text",
    "markdown": "Markdown",
    "discord": "Discord",
    "bbcode": "BBCode",
    "bgg": "BoardGameGeek",
}
_DISCORD_LIMIT = 2000
_BREAK = "\u200b"  # invisible, but enough to stop a mention, a tag or a smiley
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]", re.MULTILINE)
_IN_ATTRIBUTE = str.maketrans('"[]<', "'()＜")
_SMILEY = re.compile(r"[8B:;](?=-?[()DPpOox|?])|:(?=\w+:)")


@dataclass(frozen=True)
class Part:
    source: str
    text: str


def part(ruling: Ruling, catalogue: Catalogue, label: str = "", notes: Sequence[str | None] = ()) -> Part:
    entry = ruling.entry
    said = [labels.status(entry), labels.reach(ruling), *notes, *entry.caveats, *ruling.document.caveats]
    said += ["Wording repaired; the original is at the link."] if entry.reading else []
    lines = [label + labels.heading(ruling), labels.whole_text(entry), *(f"Note: {note}" for note in said if note)]
    return Part(labels.source(ruling, catalogue), "\n".join(lines))


def parts_of(shown: InContext, reader: Reader) -> list[Part]:
    """An erratum travels with what it amends, into a forum too."""
    catalogue, later = reader.catalogue, [*shown.standing.newer, *shown.standing.to_come]
    notes = [f"Changed in edition {later[0].entry.edition}." if later else labels.standing(shown.standing)]
    return [
        part(shown.ruling, catalogue, notes=notes),
        *(part(erratum, catalogue, "Erratum: ") for erratum in shown.errata),
        *(part(call, catalogue, "House ruling: ") for call in shown.house_rulings if reader.is_at(call.document)),
    ]


def quotes(parts: Sequence[Part], link: str) -> dict[str, str]:
    markdown = "\n\n".join(_markdown(p) for p in parts)
    discord = f"{markdown}\n{link}"
    if len(discord.encode("utf-16-le")) // 2 > _DISCORD_LIMIT:
        # Half a ruling could say the opposite of the whole.
        notice = Part(
            parts[0].source[:300],
            parts[0].text.partition("\n")[0][:300] + "\nToo long for Discord. Read it whole at the link.",
        )
        discord = f"{_markdown(notice)}\n{link}"
    return {
        "text": "\n\n".join(f"{p.text}\n— {p.source}" for p in parts) + f"\n{link}",
        "markdown": f"{markdown}\n\n<{link}>",
        "discord": discord,
        "bbcode": "\n".join(_tagged("quote", p, _bbcode(p.text)) for p in parts) + f"\n[url]{link}[/url]",
        # There, "<5" opens a tag that swallows the rest of the post.
        "bgg": "\n".join(_tagged("q", p, _bbcode(p.text).replace("<", "＜")) for p in parts) + f"\n{link}",
    }


def _markdown(quoted: Part) -> str:
    text = _MARKDOWN_SIGN.sub(r"\\\g<0>", f"{quoted.text}\n— {quoted.source}").replace("@", "@" + _BREAK)
    return "  \n".join(f"> {line}" for line in text.split("\n"))


def _bbcode(text: str) -> str:
    return _SMILEY.sub(rf"\g<0>{_BREAK}", text.replace("[", "[" + _BREAK).replace("@", "@" + _BREAK))


def _tagged(tag: str, quoted: Part, text: str) -> str:
    source = quoted.source.translate(_IN_ATTRIBUTE)
    return f'[{tag}="{source}"]{text}[/{tag}]'
