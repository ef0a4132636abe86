"""Find tables by the white space that runs down between their cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from kb.read.pdf.columns import Line
from kb.read.pdf.runs import Run, Word, spaced
from kb.text.markers import BULLET, KNOWN_MARKERS
from kb.text.rule_numbers import rule_opening
from kb.text.styled import BOLD, Styled

# These five are multiples of the font size.
_CELL_GAP = 0.55  # a space is about 0.3
_SURE_GAP = 0.9
_ROW_STEP = 3.0  # from one baseline to the next, at most
_WRAP_STEP = 1.45  # the same, inside a cell
_LEAST_STEP = 0.85  # the same, for two rows that do not overlap
_SCRAMBLED_SHARE = 0.25  # if this share of the rows overlap, the table is scrambled
_LEADER = re.compile(r"\.+")
_PROSE = 25  # characters. If the typical cell is longer, it is prose

Cell = list[Word]
Span = tuple[float, float]  # left and right


@dataclass(frozen=True)
class TableRow:
    """One row of a table. Each cell is a list of its lines."""

    first: Line
    cells: list[list[Styled]]
    is_scrambled: bool = False  # the table's cells share no baselines, so its rows can't be trusted


def with_tables(lines: Sequence[Line]) -> Iterator[Line | TableRow]:
    """The lines, with those that form a table replaced by its rows."""
    for column in _downward_stretches(lines):
        cells = [[list(line.run.words)] if line.cell else _cells(line.run) for line in column]
        done = at = 0
        while at < len(column):
            end = _table_end(column, cells, at) if len(cells[at]) > 1 else at
            if end - at < 2 or not _is_table(cells[at:end]):
                at += 1
                continue
            start = at - 1 if at > done and _is_top_of_header(column[at - 1].run, column[at].run, cells[at]) else at
            yield from column[done:start]
            yield from _rows(column[start:end], cells[start:end])
            done = at = end
        yield from column[done:]


def _downward_stretches(lines: Sequence[Line]) -> list[list[Line]]:
    """Split the lines wherever reading moves up or to a new page.

    Splitting by column would cut a table, because a rule under its header may begin another band of columns.
    """
    stretches: list[list[Line]] = []
    for line in lines:
        last = stretches[-1][-1].run if stretches else None
        if last is None or last.page != line.run.page or last.y >= line.run.y:
            stretches.append([])
        stretches[-1].append(line)
    return stretches


def _cells(run: Run) -> list[Cell]:
    """Split a line at its wide gaps."""
    words = _without_leaders(run.words)
    gaps = [(word.left - before.right) / run.size for before, word in pairwise(words)]
    if not gaps or max(gaps) < _CELL_GAP or _is_justified(words, gaps):
        return [words]
    cells = [[words[0]]]
    for gap, word in zip(gaps, words[1:], strict=True):
        if gap > _CELL_GAP:
            cells.append([])
        cells[-1].append(word)
    return cells


def _without_leaders(words: Sequence[Word]) -> list[Word]:
    """Drop the leader dots between a name and its price, so that they count as a gap. Three dots are an ellipsis."""
    kept: list[Word] = []
    for is_dots, grouped in groupby(words, key=lambda word: bool(_LEADER.fullmatch(word.content.text))):
        group = list(grouped)
        if not is_dots or (len(group) < 2 and len(group[0].content) < 4) or len(group) == 3:
            kept += group
    for at, word in enumerate(kept[1:], 1):
        if word.content.text.startswith(".") and word.left - kept[at - 1].right > 10 and len(word.content) > 1:
            kept[at] = word._replace(content=word.content[1:])
    return kept or list(words)


def _is_justified(words: Sequence[Word], gaps: Sequence[float]) -> bool:
    """Whether a line is justified prose: it has gaps of one width, and words in lower case."""
    is_even = len(gaps) > 1 and max(gaps) - min(gaps) < 0.12 + 0.1 * max(gaps)
    return is_even and any(word.content.text.islower() and len(word.content) > 1 for word in words[1:])


def _table_end(column: Sequence[Line], cells: Sequence[list[Cell]], start: int) -> int:
    """The index after the table's last line. A table goes on while its lines keep the gaps between its columns."""
    end = start + 1
    while end < len(column):
        run, before = column[end].run, column[end - 1].run
        step = (run.y - before.y) / max(run.size, before.size)
        if step > _ROW_STEP or column[end].cell:
            break
        spans = _spans(cells[max(start, end - 8) : end])
        if len(spans) < 2:
            break
        if len(cells[end]) == 1:
            if not _is_wrapped(run, step, spans, before):
                break
        elif not _fits(cells[end], spans):
            break
        end += 1
    return end


def _is_wrapped(run: Run, step: float, spans: Sequence[Span], before: Run) -> bool:
    """Whether a line with one piece of text is the rest of a cell."""
    if step > _WRAP_STEP or abs(run.size - before.size) > 0.1 * run.size:
        return False
    if run.left > spans[0][1]:
        return len(_overlapped((run.left, run.right), spans)) == 1
    return run.right < spans[1][0] and (run.text[0].islower() or run.text[0] == "(")


def _fits(cells: Sequence[Cell], spans: Sequence[Span]) -> bool:
    """Whether most of the gaps of the line with fewer cells are gaps in the other too."""
    own_gaps = [(before[-1].right, cell[0].left) for before, cell in pairwise(cells)]
    gaps = [(before[1], span[0]) for before, span in pairwise(spans)]
    fewer, more = sorted([own_gaps, gaps], key=len)
    return sum(bool(_overlapped(gap, more)) for gap in fewer) >= 0.7 * len(fewer)


def _is_table(lines: Sequence[list[Cell]]) -> bool:
    """Whether these lines are a table. A list with hanging numbers, or names with card numbers, has columns too."""
    rows = [[spaced(cell) for cell in cells] for cells in lines if len(cells) > 1]
    if len(rows) < 2 or any(KNOWN_MARKERS.opens(row[0].text + " ") or BULLET.match(row[0].text) for row in rows):
        return False
    gaps = [max(b[0].left - a[-1].right for a, b in pairwise(cells)) for cells in lines if len(cells) > 1]
    letter = median((word.right - word.left) / len(word.content) for cells in lines for word in cells[0])
    if median(gaps) < 2 * letter * _SURE_GAP and min(map(len, rows)) < 4:
        return False
    is_bold = [all(cell.is_all(BOLD) for cell in row) for row in rows]
    if all(is_bold) and len(rows) == 2:
        return False
    is_numbered = all(_is_list_marker(row[0].text) for row in rows)
    if is_numbered and median(len(row[-1]) for row in rows) > _PROSE:
        return False
    if median(map(len, rows)) > 2:
        return sum(cell.text.islower() for row in rows for cell in row) < 0.4 * sum(map(len, rows))
    if all(is_bold) or is_numbered:
        return False
    return is_bold[0] or median(len(row[-1]) for row in rows) < _PROSE or not rows[0][0].text[0].isdigit()


def _is_list_marker(cell: str) -> bool:
    """Whether a cell is a bullet or a rule's number. "1-2" is more likely a throw of a die."""
    found = rule_opening(cell)
    is_range = bool(found and not found["closer"] and ("." not in cell or "-" in cell))
    return bool(found and found.end() == len(cell) and not is_range) or (len(cell) == 1 and not cell.isalnum())


def _is_top_of_header(run: Run, header: Run, cells: Sequence[Cell]) -> bool:
    """Whether a run is the first line of a two-line header cell, which begins above the other cells."""
    is_close = header.y - run.y < _WRAP_STEP * run.size and run.size == header.size
    is_alike = run.content.is_all(BOLD) and header.content.is_all(BOLD)
    return is_close and is_alike and run.left > cells[0][-1].right


def _spans(lines: Sequence[list[Cell]]) -> list[Span]:
    """The columns: those of the fullest line, widened by the other lines and with any that it leaves empty."""
    spans: list[Span] = []
    for cells in sorted(lines, key=len, reverse=True):
        cell_spans = [(cell[0].left, cell[-1].right) for cell in cells]
        # A column that two cells of this line overlap was really two columns.
        spans = [span for span in spans if len(_overlapped(span, cell_spans)) < 2 or len(cell_spans) < len(spans) - 1]
        for left, right in cell_spans:
            touched = _overlapped((left, right), spans)
            if not touched:
                spans = sorted([*spans, (left, right)])
            elif len(touched) == 1:
                spans[touched[0]] = min(left, spans[touched[0]][0]), max(right, spans[touched[0]][1])
    return _merge_offset_columns(spans, lines)


def _merge_offset_columns(spans: list[Span], lines: Sequence[list[Cell]]) -> list[Span]:
    """Merge neighbouring columns that no line fills both of. A short value may not lie under its header."""
    most = max(map(len, lines))
    filled = [{at for cell in cells for at in _overlapped((cell[0].left, cell[-1].right), spans)} for cells in lines]
    merged = spans[:1]
    for at, span in enumerate(spans[1:], 1):
        is_spare = len(merged) + len(spans) - at > most
        is_near = span[0] - merged[-1][1] < max(span[1] - span[0], merged[-1][1] - merged[-1][0])
        if is_spare and is_near and not any({at - 1, at} <= row for row in filled):
            merged[-1] = merged[-1][0], span[1]
        else:
            merged.append(span)
    return merged


def _overlapped(span: Span, spans: Sequence[Span]) -> list[int]:
    """The indexes of the spans that overlap this one."""
    return [at for at, (left, right) in enumerate(spans) if span[0] < right and left < span[1]]


def _rows(lines: Sequence[Line], cells: Sequence[list[Cell]]) -> list[TableRow]:
    """Group a table's lines into rows. A line close below another may be the rest of its cells."""
    spans = _spans(cells)
    rows: list[TableRow] = []
    for at, line in enumerate(lines):
        placed = _cells_by_column(cells[at], spans)
        is_close = at > 0 and line.run.y - lines[at - 1].run.y < _WRAP_STEP * line.run.size
        goes_on = all(words[0].content.text.lstrip("(")[:1].islower() for words in placed if words)
        is_rest = not placed[0] and (goes_on or sum(map(bool, placed)) <= len(spans) / 2) and at > 1
        is_header_rest = at == 1 and line.run.content.is_all(BOLD) and lines[0].run.content.is_all(BOLD)
        if not (is_close and (is_rest or len(cells[at]) == 1 or is_header_rest)):
            rows.append(TableRow(line, [[] for _ in spans]))
        for cell, words in zip(rows[-1].cells, placed, strict=True):
            cell += [spaced(words)] if words else []
    overlaps = sum(_overlaps(row, following) for row, following in pairwise(rows))
    return [replace(row, is_scrambled=True) for row in rows] if overlaps >= _SCRAMBLED_SHARE * len(rows) else rows


def _overlaps(row: TableRow, following: TableRow) -> bool:
    one, other = row.first.run, following.first.run
    return other.y - one.y < _LEAST_STEP * max(one.size, other.size)


def _cells_by_column(cells: Sequence[Cell], spans: Sequence[Span]) -> list[Cell]:
    """Put a line's words into the columns. A cell over several columns is split, since two cells may nearly touch."""
    placed: list[Cell] = [[] for _ in spans]
    for cell in cells:
        is_several = len(_overlapped((cell[0].left, cell[-1].right), spans)) > 1
        for piece in [[word] for word in cell] if is_several else [cell]:
            overlaps = [min(right, piece[-1].right) - max(left, piece[0].left) for left, right in spans]
            placed[overlaps.index(max(overlaps))] += piece
    return placed
