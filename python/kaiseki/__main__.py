"""The kaiseki command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from ._program import environment


def main() -> None:
    """Become the program inside this package."""
    command = [str(Path(__file__).with_name("bin") / "kaiseki"), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. The program gets Ctrl-C too, and decides when to end.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command, env=environment()))
    else:
        # Python ignores this signal, and the program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execve(command[0], command, environment())


if __name__ == "__main__":
    main()
