"""The examples of the manual run, in order, as one program."""

import re
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
MANUAL = (PACKAGE / "../../docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```python\n(.*?)^```$", MANUAL, re.DOTALL | re.MULTILINE)


def test_the_examples_run_and_are_well_typed(tmp_path):
    assert len(EXAMPLES) > 5
    program = tmp_path / "manual.py"
    program.write_text("\n".join(EXAMPLES), encoding="utf-8")
    subprocess.run([sys.executable, program], check=True, cwd=tmp_path)
    subprocess.run([sys.executable, "-m", "mypy", "--strict", program], check=True, cwd=tmp_path)


def test_the_dialect_is_the_example_and_is_short():
    example = (PACKAGE / "examples/poly.py").read_text(encoding="utf-8")
    assert example in EXAMPLES
    assert len(example.splitlines()) < 50
