"""A training run as it happens. All of it is read from the job's file, so a reload loses nothing."""

import streamlit as st

from core import jobs, words
from core.models import library
from core.training.start import Order, history, planned_epochs, resume
from pages.lessons.small_cnn import changing_filters
from pages.widgets import notices
from pages.widgets.curves import curves
from pages.widgets.notices import plain


def run_panel(job: jobs.Job | None) -> None:
    was_running = job is not None and job.is_running()

    @st.fragment(run_every=notices.REFRESH if was_running else None)
    def panel() -> None:
        status = job.status() if job else jobs.Status()
        if was_running and status.state != "running":
            st.rerun()  # to bring back the Train button, and to stop refreshing
        with st.container(border=True, key="run" if job else None):
            if job is None:
                st.markdown("Press **Train**, and watch it learn here.")
            elif status.state == "running":
                _running(job, status)
            elif status.state == "done":
                _done(status.result)
            else:
                _failed(job, status)
        changing_filters(status)
        curves(history(status), planned_epochs(status), key=job.id if job else "empty")

    panel()


def _running(job: jobs.Job, status: jobs.Status) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall"):
            left = "" if status.seconds_left is None else f" · about {words.duration(status.seconds_left)} left"
            st.markdown(f"**Training {plain(Order.from_json(job.request).name)}**{left}")
            notices.progress("Stopping and saving" if job.stop_wanted else status.message, status.done, status.total)
        st.button("Stop", icon=":material/stop_circle:", on_click=job.stop, disabled=job.stop_wanted)


def _done(model_id: str) -> None:
    card = next((card for card in library.cards() if card.id == model_id), None)
    if card is None or card.training is None:
        st.markdown("The model from this run has been deleted. Press **Train** to make another.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.markdown(f"#### {card.training.score_sentence}")
            early = ", stopped early" if card.training.stopped_early else ""
            st.caption(f"Saved as “{plain(card.name)}” after {words.duration(card.training.seconds)}{early}.")
        if card.training.tested and st.button("See the results", icon=":material/insights:"):
            st.session_state["model"] = card.id
            st.switch_page("pages/results.py")
        if st.button("Identify photos", type="primary", icon=":material/arrow_forward:", icon_position="right"):
            st.session_state["model"] = card.id
            st.switch_page("pages/identify.py")
    for note in card.training.notes:
        st.caption(plain(note))


def _failed(job: jobs.Job, status: jobs.Status) -> None:
    if status.state == "stopped":
        st.markdown("Stopped before it had learned anything, so there is no model.")
    else:
        notices.error(status.message)
    label, icon = ("Retry", "refresh") if status.is_mistake else ("Resume", "resume")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(label, type="primary", icon=f":material/{icon}:"):
            resume(job)
            st.rerun()
        st.caption(f"Training “{plain(Order.from_json(job.request).name)}” goes on from the work already done.")
