"""What is wrong with a dataset, each finding beside its fix."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from core import words
from core.background import jobs
from core.curation import audit, edits, health
from core.datasets.dataset import Dataset
from core.networks import readiness
from core.training.recipes import STANDARD
from pages.parts.photos.tick_gallery import Action, tick_gallery
from pages.parts.shared import pictures, steps, work
from pages.parts.shared.notices import plain


def looked_closer(dataset: Dataset, purpose: str) -> pd.DataFrame | None:
    """The scores of the closer look so far, under a button or progress bar for whatever they lack."""
    job, scores = audit.job_for(dataset), audit.scores(dataset.root)

    @st.fragment(run_every=work.REFRESH)
    def watch() -> None:
        assert job
        if (status := job.status()).state != jobs.State.RUNNING:
            st.rerun()
        with st.container(border=True):
            work.progress(status.message, status.done, status.total, job.stop, job.stop_wanted)

    if job and job.is_running():
        watch()
        return scores
    if job and (status := job.status()).state == jobs.State.FAILED:
        work.failure(status.message, lambda: audit.start(dataset), job.id)
    elif audit.is_outdated(dataset, scores):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            size = readiness.bytes_to_download(STANDARD.frozen)
            cost = (
                f"It needs a {words.size(size)} download, once."
                if size
                else "Training is that much quicker afterwards."
            )
            first = f"A network can read every photo, {purpose}. {cost}"
            st.markdown(first if scores is None else "Photos or labels have changed since the network looked at them.")
            label, kind = ("Look closer", "primary") if scores is None else ("Look again", "secondary")
            st.button(label, type=kind, icon=":material/search:", on_click=audit.start, args=(dataset,))  # type: ignore[arg-type]
    return scores


@lru_cache(maxsize=1)
def _findings(dataset: Dataset, version: int) -> list[health.Finding]:
    return health.findings(dataset, audit.scores(dataset.root))


def findings(dataset: Dataset) -> list[health.Finding]:
    return _findings(dataset, id(audit.scores(dataset.root)))


def health_check(dataset: Dataset) -> None:
    looked_closer(dataset, "to find wrong labels and photos that don't belong")
    found = {finding.key: finding for finding in findings(dataset)}
    if not found:
        st.success("Nothing wrong was found.", icon=":material/check_circle:")
        return
    left, right = st.columns([1, 3], gap="medium")
    if st.session_state.get("finding") not in found:
        st.session_state["finding"] = next(iter(found))
    finding = found[
        left.radio("Found", found, format_func=lambda key: plain(found[key].title), key="finding", persist_state="page")
    ]
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(finding.advice))
            if finding.fix == "drop copies" and st.button(
                "Keep only the largest of each", type="primary", key=f"largest-{steps.turn()}"
            ):
                steps.make(edits.leave_out, dataset, health.spare_copies(finding.photos))
            if finding.fix == "add photos":
                place = {"section": "add", "adding_to": finding.photos["label"].iloc[0]}
                st.button("Add photos", type="primary", on_click=st.session_state.update, args=(place,))
        if finding.fix == "add photos":
            pictures.gallery(finding.photos, finding.photos["caption"], finding.key)
        else:
            tick_gallery(dataset, finding.photos, finding.photos["caption"], finding.key, _fixes(finding))


def _fixes(finding: health.Finding) -> dict[str, Action]:
    fine: dict[str, Action] = {"They are fine": edits.approve}
    if finding.fix == "choose class":
        return {"This class is right": lambda dataset, rows: health.settle(dataset, finding, rows)}
    if finding.fix == "accept suggestion":
        return {"Take the suggested class": health.take_suggestions, **fine}
    return {} if finding.fix == "drop copies" else fine
