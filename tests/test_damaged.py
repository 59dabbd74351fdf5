"""Whatever the damage, a reader gives a result or a clear error."""

import subprocess
import sys
from contextlib import suppress

import h5py
import psutil
import pytest

from core.errors import UserError
from core.exchange.importing import import_model
from core.progress import quietly
from tests.support.browser import ROOT

CASES = {"photo": 1000, "zip": 1000, "table": 1000, "model": 200}
MAX_BYTES = 1.5e9
MAX_SECONDS = 20  # of processor time on one case, so that a busy computer does not matter


@pytest.mark.parametrize("reader", CASES)
def test_damaged_files_give_a_result_or_a_clear_error(reader, tmp_path):
    """In a process of its own, so that a crash or a hang in a C library is caught too."""
    (folder := tmp_path / "files").mkdir()
    log, written, case_began, excess = tmp_path / "log.txt", 0, 0, ""
    with log.open("wb") as output:
        command = [sys.executable, "-m", "tests.support.damage", reader, str(CASES[reader]), folder]
        process = psutil.Popen(command, cwd=ROOT, stdout=output, stderr=subprocess.STDOUT)
    while process.poll() is None:
        with suppress(psutil.Error):
            seconds = sum(process.cpu_times()[:2])
            if log.stat().st_size > written:
                written, case_began = log.stat().st_size, seconds
            if process.memory_info().rss > MAX_BYTES or seconds - case_began > MAX_SECONDS:
                excess = f"Killed at {process.memory_info().rss:,} bytes after {seconds - case_began:.0f} s.\n"
                process.kill()
            process.wait(0.02)
    assert process.returncode == 0, excess + log.read_text("utf-8", "replace")[-3000:]


def test_a_file_that_sends_hdf5_round_in_circles_is_called_damaged(tmp_path):
    with h5py.File(file := tmp_path / "model.h5", "w") as store:
        store.attrs["model_config"] = "{}"
    content = file.read_bytes()
    heap = content.index(b"GCOL") + 16  # after its heading, zeros read as an entry that takes no room
    file.write_bytes(content[:heap] + bytes(64) + content[heap + 64 :])
    with pytest.raises(UserError, match="This Keras file is damaged"):
        import_model(file, None, quietly)
