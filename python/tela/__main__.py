"""The `tela` command."""

import os
import signal
import subprocess
import sys

from tela._c import PROGRAM


def main() -> None:
    command = [str(PROGRAM), *sys.argv[1:]]
    if sys.platform == "win32":  # where exec does not wait, and Ctrl-C reaches both processes
        for number in signal.SIGINT, signal.SIGBREAK:
            signal.signal(number, lambda *_: None)
        sys.exit(subprocess.call(command))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execv(PROGRAM, command)


if __name__ == "__main__":
    main()
