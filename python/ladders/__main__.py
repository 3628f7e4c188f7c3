"""The `ladders` command."""

import signal
import sys

from ladders import _native


def main() -> None:
    """Run the command line, and exit with its code."""
    # The command handles Ctrl-C itself; Python's handler would only run once it had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = [sys.executable, "-m", "ladders"] if __name__ == "__main__" else sys.argv[:1]
    sys.exit(_native.main(program, sys.argv[1:]))


if __name__ == "__main__":
    main()
