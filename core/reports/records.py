"""Answers as plain records, for programs: the command line's JSON, and the API's tables."""

from ..recognition.answer import Answer, Guess
from ..recognition.identification import Identification

KEYS = ["file", "predicted", "confidence", "verdict", "top", "trained_on", "aircraft", "error"]


def records(identification: Identification) -> list[dict[str, object]]:
    """One for each photo. A photo that could not be read has only its file and the error."""
    return [
        {"file": entry.file.location, **_described(answer)}
        for entry, answer in zip(identification.entries, identification.answers, strict=True)
        if answer
    ]


def _described(answer: Answer) -> dict[str, object]:
    if not answer.guess:
        return {"error": answer.error}
    aircraft = [{"box": one.box, **_named(one.guess)} for one in answer.aircraft]
    return {**_named(answer.guess), "top": dict(answer.guess.top), "trained_on": answer.learned, "aircraft": aircraft}


def _named(guess: Guess) -> dict[str, object]:
    return {"predicted": guess.predicted, "confidence": guess.confidence, "verdict": guess.verdict.value}
