"""A label file as text. Its encoding is never guessed."""

from ...media.files import File


def text_of(file: File) -> tuple[str, str]:
    """Its text, and "". If it is not UTF-8: what is legible of it, only to tell what it is about, and what to do."""
    content = file.read()
    try:
        return content.decode("utf-8-sig"), ""
    except UnicodeError:
        how = 'as "CSV UTF-8", or as xlsx' if file.suffix in (".csv", ".tsv") else "with the encoding UTF-8"
        return content.replace(b"\0", b"").decode(
            errors="replace"
        ), f"{file.name} is not in UTF-8. Save it again {how}."
