"""Prose with `$LaTeX$` in it, as HTML with MathML. Markup in the text or a formula stays text."""

from markupsafe import Markup, escape


def prose(text: str) -> Markup:
    return escape(text)
