"""The start of the program, which heeds Ctrl-C before it imports anything slow."""

from adaboost_verify.interrupts import leave_on_signals


def main() -> None:
    leave_on_signals()
    from adaboost_verify import cli

    cli.main(prog_name="adaboost-verify")


if __name__ == "__main__":
    main()
