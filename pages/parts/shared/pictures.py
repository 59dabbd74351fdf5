"""Galleries and bars, as escaped HTML: one element each, however many pictures they hold."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape

import pandas as pd
import streamlit as st

from core.background.threads import in_order
from core.embeddings.example import Example, examples_in
from core.media import photos
from core.media.files import FileError

TILE = 150  # pixels
PER_PAGE = 24


@lru_cache(maxsize=1000)
def _thumbnail(example: Example) -> str:
    return photos.data_url(example.image(TILE), 2 * TILE)


def thumbnail(example: Example) -> str:
    """A data URL, or nothing if the file has gone or changed."""
    try:
        return _thumbnail(example)
    except FileError:
        return ""


def thumbnails(examples: pd.DataFrame) -> list[str]:
    return list(in_order(thumbnail, examples_in(examples)))


def tiles(pictures: Iterable[tuple[str, str]], width: int = TILE) -> None:
    """Each picture is a data URL and a caption."""
    figures = "".join(
        f'<figure title="{escape(caption)}"><img src="{url}" alt="{"" if url else "This photo has moved"}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for url, caption in pictures
    )
    st.html(f'<div class="gallery" style="--tile:{width}px">{figures}</div>')


def private(jpeg: bytes, description: str) -> None:
    """`st.image` would keep a copy in the server's media store, at an address that anyone could be given."""
    st.html(f'<img class="private" src="{photos.jpeg_url(jpeg)}" alt="{escape(description)}">')


def one_page(rows: pd.DataFrame, key: str, size: int = PER_PAGE) -> pd.DataFrame:
    """Draws the page buttons, if any are needed."""
    pages = -(-len(rows) // size)
    page = st.pagination(pages, key=f"{key}-{pages}") if pages > 1 else 1
    return rows.iloc[(page - 1) * size : page * size]


def gallery(examples: pd.DataFrame, captions: pd.Series, key: str, width: int = TILE, size: int = PER_PAGE) -> None:
    place = st.container()
    shown = one_page(examples, key, size)
    with place:
        tiles(zip(thumbnails(shown), captions[shown.index], strict=True), width)


def shares(top: Sequence[tuple[str, float]]) -> None:
    rows = "".join(
        f'<span>{escape(name)}</span><div><i style="width:{share:.1%}"></i></div><span>{share:.1%}</span>'
        for name, share in top
    )
    st.html(f'<div class="shares">{rows}</div>')
