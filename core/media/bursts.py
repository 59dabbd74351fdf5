"""A burst is a run of photos that one camera took, each within seconds of the last."""

import numpy as np
import pandas as pd

BURST_SECONDS = 3


def bursts(shots: pd.DataFrame, *apart: str) -> np.ndarray:
    """For each shot (with camera and taken), a number that it shares with its burst alone.

    Shots that differ in any of the columns named in `apart` are never one burst.
    """
    keys = [*apart, "camera"]
    in_order = shots.reset_index(drop=True).astype({"taken": float}).sort_values([*keys, "taken"])
    follows = in_order.groupby(keys)["taken"].diff() <= BURST_SECONDS
    return np.asarray((~follows).cumsum().sort_index())
