"""Errors, in words that users can act on."""

import errno

DISK_FULL = "The disk is full. Free some space and try again."
FULL_SIGNS = ("No space left", "disk is full", "not enough space", "quota exceeded", "(os error 112)")
MEMORY_SIGNS = ("MemoryError", "ResourceExhausted", "Unable to allocate", "Cannot allocate memory", "bad_alloc")


class UserError(Exception):
    """Something the user can put right. The message is plain text that names the cause and the next step."""


class Question(UserError):
    """The user must choose. `option` names the argument, on the command line or in the API, that takes a key."""

    def __init__(self, message: str, option: str, choices: dict[str, str]) -> None:
        super().__init__("\n".join([message, *(f"  {key}: {meaning}" for key, meaning in choices.items())]))
        self.question = message
        self.option, self.choices = option, choices


class JobFailure(UserError):
    """A job broke down through no mistake of the user's. Its message is for them all the same."""


def explain(error: BaseException) -> str:
    """A sentence for any error. Libraries wrap the two commonest causes in errors of their own."""
    if isinstance(error, UserError):
        return str(error)
    text = f"{type(error).__name__}: {error}"
    # The system's own words may be in any language.
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or any(sign in text for sign in FULL_SIGNS):
        return DISK_FULL
    if isinstance(error, MemoryError) or any(sign in text for sign in MEMORY_SIGNS):
        return "The computer ran out of memory. Close other programs, or use a smaller batch, and try again."
    return f"Something went wrong ({text.splitlines()[0][:200]}). Try again."
