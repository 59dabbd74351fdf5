"""What the app keeps on disk, and buttons to free it."""

import streamlit as st

from core import words
from core.errors import UserError
from core.models import disk_usage
from core.storage import workspace
from pages.parts.shared import notices
from pages.parts.shared.notices import plain


def disk_space() -> None:
    sizes = {use: use.size for use in disk_usage.uses()}
    st.markdown(f"#### Planespotter keeps {words.size(sum(sizes.values()))} on this computer.")
    for use, size in sizes.items():
        about, amount, action = st.container(border=True).columns([5, 1, 1.4], vertical_alignment="center")
        with about.container(gap=None):
            st.markdown(f"**{use.title}**")
            st.caption(use.remark)
        amount.markdown("Nothing" if not size else "Under 1 MB" if size < 10**6 else words.size(size))
        if use.can_be_freed and action.button("Free", key=f"free-{use.title}", disabled=not size, width="stretch"):
            _confirm(use)
    st.caption(f"Models are in {plain(workspace.home())}, and networks in {plain(workspace.cache())}.")


@st.dialog("Free this space?")
def _confirm(use: disk_usage.Use) -> None:
    st.markdown(f"**{use.title}.** {use.remark}")
    if st.button("Free the space", type="primary", icon=":material/delete_sweep:"):
        try:
            disk_usage.free(use)
            st.rerun()
        except UserError as problem:
            notices.error(problem)
