"""Results: how good a model is, where it goes wrong, and what to do about it."""

import streamlit as st

from core.exchange import export
from core.models import library
from core.reports import results_file
from core.reports.advice import advice
from core.reports.description import particulars
from core.reports.results import results
from pages.parts.results.mix_ups import mix_ups
from pages.parts.results.robustness_panel import robustness_panel
from pages.parts.results.scored_photos import scored_photos
from pages.parts.shared import notices, report_parts
from pages.parts.shared.curves import curves
from pages.parts.shared.downloads import download
from pages.parts.shared.model_picker import unusable_note
from pages.parts.shared.notices import plain

SCROLL_FROM = 16  # classes

st.html(report_parts.STYLE)
cards = {card.id: card for card in library.cards()}
if not cards:
    st.title("Results")
    unusable_note()
    st.markdown("Train a model, and this page shows how good it is and how to make it better.")
    if st.button("Train a model", type="primary", icon=":material/model_training:"):
        st.switch_page("pages/train.py")
    st.stop()

top = st.container(horizontal=True, vertical_alignment="center")
top.title("Results")
unusable_note()
# The choice is shared with Identify, whose ready-made model has no results. The address keeps it through a reload.
in_address = st.query_params.get("model")
if in_address in cards:
    st.session_state.setdefault("model", in_address)
elif in_address:
    notices.notes(["The model that was shown here has been deleted or cannot be opened. This is another."])
st.session_state["results_of"] = next(
    one for one in (st.session_state.get("model"), in_address, *cards) if one in cards
)
card = cards[
    top.selectbox(
        "Model",
        cards,
        format_func=lambda model_id: cards[model_id].name,
        key="results_of",
        on_change=lambda: st.session_state.update(model=st.session_state["results_of"]),
        label_visibility="collapsed",
        width=260,
    )
]
if in_address != card.id:
    st.query_params["model"] = card.id
run = card.training
if not run or not run.tested:
    why = run.score_sentence if run else "This model was trained elsewhere, so it has no test photos here."
    st.markdown(f"{why} To score it, give Identify some new photos and choose **Check the answers**.")
    if st.button("Identify photos", type="primary", icon=":material/travel_explore:"):
        st.session_state["model"] = card.id
        st.switch_page("pages/identify.py")
    if run:
        curves(run.history, len(run.history), key=card.id)
    st.stop()

with top:
    name = export.download_name(card, "-results.html")
    download(
        "Download report", lambda: results_file.as_html(card), name, "text/html", help="One file, to send or print."
    )
found = results(card)
with st.container(gap="xsmall"):
    st.header(run.score_sentence)
    st.markdown(found.score.margin_sentence, help="A 95% confidence interval, by Wilson's method.")
    st.caption("  \n".join(map(plain, [" · ".join(particulars(card)), *run.notes])))

scores, conditions, learning = st.tabs(["Scores and mistakes", "What trips it up", "How it learned"], on_change="rerun")
if scores.open:
    with scores:
        left, right = st.columns([6, 5])
        with left:
            with st.card("What to do next", icon=":material/lightbulb:"):
                tips = advice(found)
                st.markdown("\n".join(f"- **{plain(tip.action)}** {plain(tip.reason)}" for tip in tips))
            with st.card(
                "Can you trust its confidence?",
                caption="Each bar is how often it was right. The mark is what it claimed.",
                height="content",
            ):
                report_parts.show("bands", found)
        scrolls = len(found.by_class) >= SCROLL_FROM
        order = "Weakest first; scroll for the rest" if scrolls else "Weakest first"
        caption = f"{order}. With every class counting the same: {found.balanced_accuracy:.1%}."
        with (
            right.card("How often it is right, by class", caption=caption),
            st.container(height=415 if scrolls else "content", border=False),
        ):
            report_parts.show("classes", found)
        mix_ups(found)
        if len(mistakes := found.mistakes):
            with st.card("Its most confident mistakes", caption="Some may be photos in the wrong folder."):
                scored_photos(found, mistakes, f"mistakes-{card.id}", 8)
if conditions.open:
    with conditions:
        robustness_panel(card)
if learning.open:
    with learning:
        curves(run.history, len(run.history), key=card.id)
