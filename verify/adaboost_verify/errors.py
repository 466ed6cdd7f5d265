"""The one error that users see as a message and exit code 2."""


class CannotRun(Exception):
    """The job could not be done. The message names the cause and, where there is one, the fix."""


def install_command(extra: str) -> str:
    return f'pip install ".[{extra}]" in a checkout of adaboost-verify'
