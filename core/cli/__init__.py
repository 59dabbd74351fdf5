"""The command line. Results go to standard output and progress to standard error."""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import lazy
from ..errors import JobFailure, Question, UserError, explain
from ..training.recipes import RECIPES, STANDARD

MISTAKE = 2  # the exit status for something that the user can put right
READING_HELP = 'another way to read the folder, of those that inspect lists, or "best" (remembered)'
COLUMN_HELP = "which column of a table of labels holds the classes (remembered)"
DATASET_HELP = 'a folder or zip of photos, or "practice" for the built-in drawings'


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]} (see --help).")


def parser() -> argparse.ArgumentParser:
    """Commands are named, not imported, so that each starts without the libraries of the others."""
    top = _Parser(
        prog="planespotter", description="Train an image classifier and use it. With no command, open the app."
    )
    top.add_argument("--port", type=int, help="the app's port (default: the first free one from 8501)")
    top.add_argument("--no-browser", action="store_true", help="start the app without opening a browser")
    top.set_defaults(run="cli.serve:run")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=f"cli.{name}:run")
        return added

    inspect = command("inspect", "Show a dataset's classes, split and skipped files.")
    _dataset_arguments(inspect)
    inspect.add_argument("--json", action="store_true")

    train = command("train", "Train a model and save it. Ctrl-C stops and keeps the best so far.")
    _dataset_arguments(train)
    train.add_argument("--recipe", choices=RECIPES, default=STANDARD.key)
    train.add_argument("--name", default="", help="default: the dataset's name")
    for flag in ("--epochs", "--batch_size", "--seed"):
        train.add_argument(flag, type=int, metavar="N")
    train.add_argument("--learning_rate", type=float, metavar="N")
    train.add_argument("--minutes", type=float, metavar="N", help="a time limit")
    train.add_argument("--output", metavar="FILE", help="also export the model, for example as .keras or .h5")
    train.add_argument("--json", action="store_true")

    identify = command("identify", "Say what photos show.")
    identify.add_argument("paths", nargs="+", metavar="PATH", help="photos, folders or zips")
    identify.add_argument("--model", metavar="NAME", help="or a .planespotter file; default: the ready-made model")
    identify.add_argument("--expect", metavar="CLASS", help="score the answers: all photos should be this class")
    identify.add_argument("--whole", action="store_true", help="take photos whole, without finding each aircraft")
    form = identify.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true")
    form.add_argument("--json", action="store_true")

    export = command("export", "Write a model to a file, for other programs or for another computer.")
    export.add_argument("name", metavar="NAME")
    export.add_argument("--output", required=True, metavar="FILE", help=".keras, .h5, .tflite, .onnx or .planespotter")
    export.add_argument("--with-photos", action="store_true", help="put the photos into a .planespotter file too")

    bring = command("import", "Add a model from a .planespotter file, or from the classic script's .keras or .h5.")
    bring.set_defaults(run="cli.import_:run")
    bring.add_argument("file", metavar="FILE")
    bring.add_argument("--classes", metavar="PATH", help="for the classic script: class_indices.json, or its dataset")
    bring.add_argument("--name", default="", help="default: the name that it came with")

    show = command("show", "Let an audience use Identify and Learn from their phones.")
    show.add_argument("--host", metavar="ADDRESS", help="default: this computer's address on the local network")
    show.add_argument("--port", type=int, default=argparse.SUPPRESS, help="default: the first free one from 8501")
    show.add_argument("--no-browser", action="store_true", default=argparse.SUPPRESS, help="only print the links")
    return top


def _dataset_arguments(command: argparse.ArgumentParser) -> None:
    either = command.add_mutually_exclusive_group(required=True)
    either.add_argument("dataset", nargs="?", default=argparse.SUPPRESS, metavar="PATH", help=DATASET_HELP)
    either.add_argument("--dataset", metavar="PATH", help="the same")
    command.add_argument("--reading", metavar="KEY", help=READING_HELP)
    command.add_argument("--label_column", metavar="HEADING", help=COLUMN_HELP)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # a redirected stream on Windows is not
    try:
        options = parser().parse_args(arguments)
        lazy.resolve(options.run)(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        print(
            explain(error) + (f"\nChoose one with --{error.option}." if isinstance(error, Question) else ""),
            file=sys.stderr,
        )
        return MISTAKE if isinstance(error, UserError) and not isinstance(error, JobFailure) else 1
    return 0
