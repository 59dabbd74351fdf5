import threading

from core.background.tasks import Registry
from core.errors import UserError


def until_cancelled(on_progress):
    while True:
        on_progress("Working", 0, 0)
        threading.Event().wait(0.01)


def test_a_key_has_one_task_and_a_topic_keeps_its_latest():
    registry = Registry()
    first, second = (registry.ensure("topic", until_cancelled, [key], keep=2) for key in "ab")
    registry.start("topic", until_cancelled, ["a"], keep=2)
    assert registry.find("topic", ["a"]) is first
    third = registry.ensure("topic", until_cancelled, ["c"], keep=2)
    assert second.ended(None) and not first.ended() and not registry.find("topic", ["b"])
    registry.forget("topic")
    assert all(task.ended(None) and task.error == "Stopped." for task in (first, third))


def test_retry_runs_a_failed_task_again_and_no_other():
    tries = []

    def second_time_lucky(on_progress):
        tries.append(1)
        if len(tries) == 1:
            raise UserError("No network.")
        return "done"

    task = Registry().ensure("topic", second_time_lucky)
    assert task.ended(None) and (task.succeeded, task.error) == (False, "No network.")
    task.retry()
    task.retry()
    assert task.result() == "done"
    task.retry()
    assert (task.succeeded, task.error, len(tries)) == (True, "", 2)
