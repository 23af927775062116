"""`python -m laminir` is the `laminir` command."""

import sys

from . import main

main(["laminir", *sys.argv[1:]])
