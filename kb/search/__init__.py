"""Search: parse a query, rank passages by words and by meaning, and judge how well the first result matches.

Start at `answer.py`. A query's "telling words" are all but its stop words and spoken fillers.
"""
