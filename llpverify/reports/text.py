"""Text that came from a user, made safe to show."""


def printable(text: str) -> str:
    """Spell out control characters, so that the text stays text in a terminal or a file."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
