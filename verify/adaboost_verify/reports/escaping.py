"""Keeping a user's text from acting on whatever shows it."""

import re

# What XML forbids, and what would steer a terminal or reorder the text around it.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with each control character spelled out, but for tabs and line ends."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def without_commands(lines: str) -> str:
    """GitHub's runner obeys a line of a log that starts with `::`, or that holds `##[`.

    Wrapping can bring any word to the start of a line, so this must come after it.
    """
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1:\\x3a", lines).replace("##[", r"##\x5b")


def for_log(text: str) -> str:
    return without_commands(printable(text))
