"""The confusion matrix, the most confused pairs, and the photos behind whichever is chosen."""

from pathlib import Path

import streamlit as st

from core import words
from core.reports import templating
from core.reports.results import Results
from pages.parts.results.scored_photos import scored_photos
from pages.parts.shared import report_parts
from pages.parts.shared.notices import plain

FEW, MOST = 20, 150  # classes in the matrix: at first, and when all are asked for
PAIRS = 6
_SCRIPT = Path(__file__).with_name("matrix.js").read_text(encoding="utf-8")
_STYLE = "".join(
    file.read_text(encoding="utf-8") for file in (report_parts.STYLE, Path(__file__).with_name("matrix.css"))
)


@st.fragment
def mix_ups(results: Results) -> None:
    names, key = results.card.classes, f"cell-{results.card.id}"
    worst = (results.pairs[0].first, results.pairs[0].second) if results.pairs else (next(iter(results.by_class)),) * 2
    truth, said = st.session_state.setdefault(key, worst)
    left, right = st.columns([6, 5])
    with left.card("What it takes for what", caption="The confusion matrix. Choose a number to see its photos."):
        count = FEW
        if len(names) > FEW:
            sizes = {
                FEW: f"The {FEW} most confused",
                MOST: f"All {len(names)}" if len(names) <= MOST else f"The top {MOST}",
            }
            count = st.segmented_control(
                "Classes",
                sizes,
                default=FEW,
                required=True,
                format_func=sizes.__getitem__,
                label_visibility="collapsed",
            )
        _matrix(templating.part("matrix", results, results.most_confused(count), True), key)
    with right:
        if results.pairs:
            with st.card("Most confused pairs", height="content"), st.container(horizontal=True, gap="xsmall"):
                for pair in results.pairs[:PAIRS]:
                    cell = (pair.first, pair.second)
                    st.button(
                        f"{plain(names[pair.first])} and {plain(names[pair.second])} · **{pair.forth + pair.back}**",
                        key=f"pair-{cell}",
                        type="primary" if {truth, said} == set(cell) else "secondary",
                        size="small",
                        on_click=_choose,
                        args=(key, cell),
                    )
        _behind(results, truth, said, key)


def _matrix(table: str, key: str) -> None:
    def chosen() -> None:
        if cell := st.session_state[f"{key}-matrix"].get("cell"):
            _choose(key, tuple(map(int, cell.split(","))))

    component = st.components.v2.component("matrix", html='<div class="frame"></div>', css=_STYLE, js=_SCRIPT)
    data = {"table": table, "chosen": "{},{}".format(*st.session_state[key])}
    component(key=f"{key}-matrix", data=data, on_cell_change=chosen)


def _behind(results: Results, truth: int, said: int, key: str) -> None:
    photos, names = results.behind(truth, said), results.card.classes
    title = f"{names[truth]}, named rightly" if truth == said else f"{names[truth]} taken for {names[said]}"
    with st.card(plain(title), caption=words.count(len(photos), "photo")):
        scored_photos(results, photos, f"behind-{truth}-{said}", 6, is_usual=True)
        if truth != said and (back := int(results.confusion[said, truth])):
            label = f"See {words.count(back, 'photo')} the other way round"
            st.button(label, icon=":material/swap_horiz:", type="tertiary", on_click=_choose, args=(key, (said, truth)))


def _choose(key: str, cell: tuple[int, ...]) -> None:
    st.session_state[key] = cell
