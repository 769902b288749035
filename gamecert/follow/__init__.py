"""From ordinary Python to a statement in the kernel's language. Trusted.

A function's syntax tree is interpreted on symbolic values. What is not known to have an exact
meaning is refused with its file and line.

    expression, term, functions    terms, formulas, and the words in which claims are written
    values, paths, merging, state  both arms of a test are run, and their states are merged
    source, bytecode               a function's syntax tree
    interpreter, evaluator         statements and expressions
    scalars, objects, attributes   Python's numbers and its data model
    iteration, spans, rows         loops, and lists of symbolic length
    loops, shapes, recurrences     a loop of symbolic length, as sums and recursions
    reachable, scopes, snapshot    what code can read or change, and whether that has changed
    library/                       the meanings of built-in and library functions
    calls, native, runner          which route a call takes, and the entry point
"""
