"""The start of the program, which heeds Ctrl-C before it imports anything slow."""

import sys


def main() -> None:
    try:
        from adaboost_verify.interrupts import leave_on_signals

        leave_on_signals()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    from adaboost_verify import cli

    cli.main(prog_name="adaboost-verify")


if __name__ == "__main__":
    main()
