"""What built-in and library functions mean on symbolic values. Any other is refused on them.

A `primitive` works on the machine. An `equivalent` is plain Python, which is itself followed.
"""
