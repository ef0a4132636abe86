"""Tabletop FAQs and errata as a searchable, cross-referenced rulings site.

The command line, the routes and the JSON fields are the public interface. Every module here is internal.
"""
