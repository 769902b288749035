"""From ordinary Python to a statement in the kernel's language. Trusted.

A function's syntax tree is interpreted on symbolic values. What is not known to have an exact
meaning is refused with its file and line.

    expression, term, functions    terms, formulas, and the words in which claims are written
    paths, merging, state          both arms of a test are run, and their states are merged
    source, bytecode               a function's syntax tree
    interpreter, patterns          statements and expressions
    scalars, objects, iteration    Python's numbers, its data model and its loops
    library/                       the meanings of built-in and library functions
    calls, native, runner          which route a call takes, and the entry point
"""
