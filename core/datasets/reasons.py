"""Why a photo that can be read is not used as it is."""

from enum import StrEnum


class Reason(StrEnum):
    NONE = ""  # it is used
    NO_CLASS_YET = "no class yet"
    NO_CLASS_FOLDER = "no class folder"
    OUTSIDE_THE_PARTS = "outside the parts"
    OUTSIDE = "outside"
    NOT_IN_NAME = "not in name"
    NOT_IN_LABELS = "not in labels"
    BY_USER = "by user"
    TWO_CLASSES = "two classes"
    LEAK = "leak"
    NEAR_TEST = "near test"
    NONE_OF_THESE = "none of these"
    SUGGESTED = "suggested"
    UNTAUGHT = "untaught"


SENTENCES = {
    Reason.NO_CLASS_YET: "It has no class yet.",
    Reason.NO_CLASS_FOLDER: "It is not inside a class folder, so it has no class yet.",
    Reason.OUTSIDE_THE_PARTS: "Its class is unknown: it is not in a class folder under the training or test folder.",
    Reason.OUTSIDE: "It is outside the class folders that are used, so it has no class yet.",
    Reason.NOT_IN_NAME: "Its name gives no class, so it has none yet.",
    Reason.NOT_IN_LABELS: "The label files give it no class, so it has none yet.",
    Reason.BY_USER: "You left it out.",
    Reason.TWO_CLASSES: "The same photo is filed under {classes}. It is left out until it has one class.",
    Reason.LEAK: "A copy or close relative is among the photos that the model learns from, so scoring it would "
    "flatter the model.",
    Reason.NEAR_TEST: "A copy or close relative is a test photo, so learning from it would flatter the score.",
    Reason.NONE_OF_THESE: "You said that it shows none of the classes.",
    Reason.SUGGESTED: "Its class was suggested by a model, so it cannot be used to score one.",
    Reason.UNTAUGHT: "Its class has no training photos, so the model cannot learn it.",
}
