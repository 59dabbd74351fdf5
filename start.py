"""Set up .venv when needed, then run Planespotter. `python start.py test` runs the tests.

Any Python must be able to read this file, so that an old one gets a message and not a syntax error.
That is why its types are in comments.
"""

import os
import struct
import subprocess
import sys

SUPPORTED = ((3, 11), (3, 14))  # LiteRT has no build for a newer Python
ROOT = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, "Scripts", "python.exe") if os.name == "nt" else os.path.join(VENV, "bin", "python")


def check_python():  # type: () -> None
    oldest, newest = SUPPORTED
    if not oldest <= sys.version_info[:2] <= newest or struct.calcsize("P") != 8:
        sys.stderr.write(
            "Planespotter needs 64-bit Python {}.{} to {}.{}, and this is Python {}.{}.\n".format(
                *(oldest + newest + sys.version_info[:2])
            )
            + "Install Python {}.{} from https://www.python.org/downloads/ and start again with it.\n".format(*newest)
        )
        sys.exit(2)


def install(name):  # type: (str) -> None
    """Install a requirements file, unless it was installed as it now stands."""
    requirements, receipt = os.path.join(ROOT, name), os.path.join(VENV, name)
    if not os.path.exists(PYTHON):
        advice = "On Debian or Ubuntu, install the python3-venv package first."
        step([sys.executable, "-m", "venv", "--clear", VENV], "The folder .venv could not be set up. " + advice)
    if not os.path.exists(receipt) or read(receipt) != read(requirements):
        sys.stderr.write("Installing the libraries in {}. This takes a few minutes, once.\n".format(name))
        advice = "Check the internet connection and the free disk space (3 GB), then start again."
        if os.name == "nt":
            advice += " If the error is about a long path, move this folder to C:\\Planespotter first."
        step([PYTHON, "-m", "pip", "install", "-r", requirements], "The libraries could not be installed. " + advice)
        with open(receipt, "wb") as file:
            file.write(read(requirements))


def read(path):  # type: (str) -> bytes
    with open(path, "rb") as file:
        return file.read()


def step(command, failure):  # type: (list[str], str) -> None
    if subprocess.call(command, stdout=sys.stderr) != 0:
        if "venv" in command and os.path.exists(PYTHON):
            os.remove(PYTHON)  # half a venv has a Python but no pip, and would be taken for a whole one
        sys.exit(failure)


def main(arguments):  # type: (list[str]) -> int
    check_python()
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return subprocess.call([PYTHON, "-m", "pytest"] + arguments[1:], cwd=ROOT)
    # -P keeps the user's current folder, which may have a `core` of its own, off the import path.
    command, environment = [PYTHON, "-P", "-m", "core.cli"] + arguments, dict(os.environ, PYTHONPATH=ROOT)
    if os.name == "posix":
        os.execve(PYTHON, command, environment)  # so that whatever ends this process ends the app
    child = subprocess.Popen(command, env=environment)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            pass  # the child got it too, and may be saving a model


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
