"""Telling which parts of a command line may be secrets."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

_SECRET_NAME = re.compile(
    r"(key|token|secret|pass(word|wd|phrase|code)?|pwd?|auth(orization)?|credentials?|creds?"
    r"|cookie|bearer|signature|licen[cs]e|jwt|dsn)(?![a-z])|(?<![a-z])(sig|pat|pin)(?![a-z])"
)
_PLACES = [
    # The password of a URL, or a token in the place of its user.
    re.compile(r"://[^/\s:@]*:(\S+)@"),
    re.compile(r"://([^/\s:@]+)@"),
    re.compile(r"(?i)\b(?:bearer|basic) +([^\s'\"]+)"),
    re.compile(r"(?:^|\s)(?:-u|--user)[ =][^\s:]+:(\S+)"),
    # Long, with letters and digits, and no path: a token, whatever it is called.
    re.compile(r"(?:^|[\s=])((?=[\w-]*\d)(?=[\w-]*[A-Za-z])\w[\w-]{19,})(?=\s|$)"),
]
_VALUE = r"""(?:"([^"]*)"|'([^']*)'|([^\s&;'"]+))"""
# NAME=VALUE, `Name: value` and `--name value`. One may start inside the value of another.
_NAMED = re.compile(rf"""(?<![\w.-])(?=([\w.-]+)(?:["']?[=:] *){_VALUE}|(-[\w-]+) +{_VALUE})""")
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
# A variable is taken for a secret unless it holds a small number, a short word or a path.
_HARMLESS = re.compile(r"[\d.]{1,6}|[A-Za-z]{1,5}|[./~].*|.*UTF-?8", re.IGNORECASE)


def secrets_of_command(words: list[str]) -> set[str]:
    pairs = [(name, value) for name, value in pairwise(words) if re.fullmatch(r"-[\w-]+", name)]
    pairs = [(name, value) for name, value in pairs if not value.startswith("--")]
    # After `-c` comes a whole command, and not one value with spaces in it.
    single = [word for before, word in pairwise(["", *words]) if before != "-c"]
    pairs += [pair for word in single for pair in re.findall(r"^([\w.-]+)=(.+)", word)]
    for match in (match for word in words for match in _NAMED.finditer(word)):
        name, *values = filter(None, match.groups())
        pairs += [(name, value) for value in values]
    # A word with spaces may be a command for a shell, and a place may span two words.
    texts = [*words, *(f"{name} {value}" for name, value in pairs if name in ("-u", "--user"))]
    placed = {secret for text in texts for place in _PLACES for secret in place.findall(text)}
    return placed | {value for name, value in pairs if value and _is_secret(name, value)}


def secrets_of_parameters(parameters: Mapping[str, Any]) -> set[str]:
    return {secret for name, value in parameters.items() for secret in _secrets_in(name, value)}


def _secrets_in(name: str, value: Any) -> set[str]:
    if isinstance(value, dict):
        return secrets_of_parameters({f"{name}.{key}": each for key, each in value.items()})
    if isinstance(value, list | tuple):
        return {secret for each in value for secret in _secrets_in(name, each)}
    if isinstance(value, str):
        return secrets_of_command([value]) | ({value} if value and _is_named(name) else set())
    is_long_number = isinstance(value, int) and abs(value) >= 1000
    return {str(value)} if is_long_number and _is_named(name) else set()


def _is_secret(name: str, value: str) -> bool:
    return _is_named(name) or bool(_VARIABLE.fullmatch(name) and not _HARMLESS.fullmatch(value))


def _is_named(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))
