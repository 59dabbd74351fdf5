"""The ways to read a folder, each with some of its photos, and a button to use it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from itertools import groupby

import streamlit as st

from core import words
from core.background.threads import in_order
from core.datasets.layouts.offers import Offer, Sample
from core.media import photos
from core.media.files import FileError
from pages.parts.shared.notices import plain

SIDE = 160  # pixels


def offer_cards(offers: Sequence[Offer], choose: Callable[[str], None], asking: bool = False) -> None:
    for offer in offers:
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{plain(offer.description)}**")
                if st.button("Read it this way", key=f"reading-{offer.key}", type="primary" if asking else "secondary"):
                    choose(offer.key)
            class_strip(offer)


def class_strip(offer: Offer) -> None:
    groups = []
    pictured = zip(offer.samples, in_order(_thumbnail, offer.samples), strict=True)
    for label, some in groupby(pictured, lambda pair: pair[0].label):
        images = "".join(f'<img src="{url}" alt="" title="{escape(sample.name)}">' for sample, url in some if url)
        count = f" <small>{offer.classes[label]:,}</small>" if label in offer.classes else ""
        groups.append(f"<figure><div>{images}</div><figcaption>{escape(label)}{count}</figcaption></figure>")
    if (more := len(offer.classes) - len(groups)) > 0:
        groups.append(f"<p>and {words.count(more, 'more class', 'more classes')}</p>")
    st.html(f'<div class="class-strip">{"".join(groups)}</div>')


@lru_cache(maxsize=300)
def _thumbnail(sample: Sample) -> str:
    try:
        return photos.data_url(sample.image(SIDE), SIDE)
    except FileError:
        return ""
