"""Lists of cards, rulings and groups of cards, whichever file format they came in.

The steps, in order. Start at `reading.py`, which runs all but the first.

trees, grids          turn a file's nested values or rows into tables of records
columns, shapes       measure the values of each field
guessing              decide what each table is a list of, and give each field a role, such as name or text
cards, rulings, bans  turn records into entries
blocks                put the entries under headings, as the blocks of a document
report                say what became of each field, and what is in doubt
"""
