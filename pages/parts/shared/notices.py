"""Messages. Streamlit reads nearly every label as Markdown, so users' text goes through `plain`."""

import re
from collections.abc import Iterable

import streamlit as st

from core.errors import explain

WORD_JOINER = "\u2060"  # invisible


def plain(text: object) -> str:
    """Markdown that shows `text` as it is."""
    # Emoji codes, links and arrows are found after escapes are undone, so they need breaking up instead.
    apart = re.sub(r"(:(?=[\w+-]+:|//|material/)|@|www(?=\.)|[-<](?=[->])|[<>~](?==))", rf"\1{WORD_JOINER}", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", apart)


def error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")


def notes(messages: Iterable[str]) -> None:
    for message in messages:
        st.info(plain(message), icon=":material/info:")


def show_failure(failure: Exception) -> bool:
    """In place of a traceback."""
    error(explain(failure))
    return True
