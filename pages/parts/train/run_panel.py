"""A training run as it happens. All of it is read from the job's file, so a reload loses nothing."""

import streamlit as st

from core import words
from core.background import jobs
from core.models import library
from core.training.points import history, planned_epochs
from core.training.start import Order, resume
from pages.parts.shared import work
from pages.parts.shared.curves import curves
from pages.parts.shared.notices import plain
from pages.parts.train.filters import changing_filters


def run_panel(job: jobs.Job | None) -> None:
    was_running = job is not None and job.is_running()

    @st.fragment(run_every=work.REFRESH if was_running else None)
    def panel() -> None:
        status = job.status() if job else jobs.Status()
        if was_running and status.state != jobs.State.RUNNING:
            st.rerun()  # to bring back the Train button, and to stop refreshing
        with st.container(border=True, key="run" if job else None):
            if job is None:
                st.markdown("Press **Train**, and watch it learn here.")
            elif status.state == jobs.State.RUNNING:
                _running(job, status)
            elif status.state == jobs.State.DONE:
                _done(status.result)
            else:
                _failed(job, status)
        changing_filters(status)
        curves(history(status), planned_epochs(status), key=job.id if job else "empty")

    panel()


def _running(job: jobs.Job, status: jobs.Status) -> None:
    with st.container(gap="xsmall"):
        left = "" if status.seconds_left is None else f" · about {words.duration(status.seconds_left)} left"
        st.markdown(f"**Training {plain(job.request(Order).name)}**{left}")
        message = "Stopping and saving" if job.stop_wanted else status.message
        work.progress(message, status.done, status.total, job.stop, job.stop_wanted)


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
    if status.state == jobs.State.STOPPED:
        st.markdown("Stopped before it had learned anything, so there is no model.")
    message = status.message if status.state == jobs.State.FAILED else ""
    work.failure(message, lambda: resume(job), job.id, "Retry" if status.is_mistake else "Resume")
    st.caption(f"Training “{plain(job.request(Order).name)}” goes on from the work already done.")
