"""Parse an erratum's text into orders, such as "replace this with that".

The parser uses them to say what an erratum does, and the linker applies them to the amended passage.
"""
