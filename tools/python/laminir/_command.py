"""The `laminir` command."""

import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from . import _core, _dialect, _passes


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Acts as the `laminir` command, with the dialects and passes that Python has declared.

    The first of `arguments` names the program. They default to `sys.argv`.
    """
    # The command never returns to Python, which could therefore not act on the signal.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.flush()
    is_standard = not _dialect.declared_names and not _passes.declared_names
    sys.exit(_core.command_line(list(sys.argv if arguments is None else arguments), is_standard))


def main_opt() -> NoReturn:
    """The `laminir-opt` command."""
    main(["laminir", "opt", *sys.argv[1:]])
