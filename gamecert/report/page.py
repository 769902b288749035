"""Self-contained HTML pages: one file that works offline, in light and dark, and in print.

A page is a template in `templates/` that extends `base.html`:

    {% extends "base.html" %}
    {% import "parts.html" as parts %}
    {% block title %}{{ name }}{% endblock %}
    {% block main %}
      <h1>{{ name }}</h1>
      {{ parts.section(block) }}              {# a `Block`: heading, table and notes #}
      {{ parts.figure(picture, "Caption") }}  {# picture = plotting.svg(figure) #}
    {% endblock %}

    write_file(path, render("mine.html", name=name, block=block, picture=picture))

Every value is escaped. The filter `prose` also typesets `$LaTeX$`; do not use it on names. The
blocks `style`, `nav` and `script` add to the page. `style.css` has the colours and the classes
`lead`, `muted`, `notice`, `tiles`, `scroll` and `badge`.
"""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gamecert.report.typeset import prose


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("gamecert.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["prose"] = prose
    return environment
