"""HTML from the templates beside this file, with all text escaped. Pages and reports share the same parts."""

from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2

from .. import words

TEMPLATES = Path(__file__).with_name("templates")
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"percent": "{:.1%}".format, "thousands": "{:,}".format, "counted": words.count}


def document(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(today=day(datetime.now()), **values)


def part(name: str, *values: Any) -> str:
    """One macro of parts.html."""
    return str(getattr(_templates.get_template("parts.html").module, name)(*values))


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"
