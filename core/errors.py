"""The one kind of error that users are meant to read."""


class UserError(Exception):
    """Something the user can put right. The message is plain text that names the cause and the next step."""
