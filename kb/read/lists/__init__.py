"""Lists of cards, rulings and groups of cards, whichever file format they came in.

trees, grids   a file's values or rows to tables of records
columns        what the values of one field have in common
guessing       what each table is a list of, and what each field holds
cards, rulings a record to its entries
bans           a list of bans, or of changes to cards, to its entries
reading        all of a file's tables to blocks, and a report of their fields
"""
