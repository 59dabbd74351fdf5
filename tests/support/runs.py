"""Training runs that go on until a test ends them."""

from core.training.points import history
from core.training.recipes import QUICK

ENDLESS = QUICK.settings(epochs=1000, batch_size=1)


def until_learning(job):
    status = next(status for status in job.watch() if len(history(status)) > 1 or status.state != "running")
    assert status.state == "running", status.message
