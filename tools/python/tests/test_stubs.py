"""The stubs say what the package has."""

import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def test_those_of_the_dialects_are_up_to_date():
    subprocess.run([sys.executable, PACKAGE / "scripts/stubs.py", "--check"], check=True)


def test_that_of_the_extension_agrees_with_it(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "laminir._core"], check=True, cwd=tmp_path
    )
