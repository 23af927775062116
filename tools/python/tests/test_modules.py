"""Reading, writing and transforming modules, and the command."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import laminir

TEXT = """func.func @main(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero {note = "é <b>"} : i32
  return %same : i32
}
"""


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=120, **options
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.rstrip().encode(),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, data):
    path = tmp_path / "naïve.mlir"
    path.write_bytes(data)
    assert (
        str(laminir.load(path)) == str(laminir.parse(TEXT)) == str(laminir.parse("\ufeff" + TEXT))
    )


def test_bad_input_is_an_error_at_its_place(tmp_path):
    with pytest.raises(laminir.Error) as raised:
        laminir.parse(TEXT.replace("%same : i32", "%x, %x : i32, i32"), name="f.mlir")
    assert raised.value.location == ("f.mlir", 4, 3)
    assert str(raised.value).startswith("f.mlir:4:3: error: 'func.return'")
    assert pickle.loads(pickle.dumps(raised.value)).message == raised.value.message

    with pytest.raises(laminir.Error, match="not valid UTF-8"):
        laminir.parse(b"// \xff\xfe")
    with pytest.raises(FileNotFoundError):
        laminir.load(tmp_path / "missing.mlir")


def test_unknown_dialects_must_be_allowed():
    text = '"my.op"() : () -> ()'
    with pytest.raises(laminir.Error, match="not registered"):
        laminir.parse(text)
    module = laminir.parse(text, allow_unregistered=True)
    module.run("canonicalize")
    assert [(type(op), op.name) for op in module] == [(laminir.Op, "my.op")]


@pytest.mark.parametrize("name", ["a.mlir", "a.mlirbc"])
def test_a_module_can_be_saved_over_its_own_file(tmp_path, name):
    path = tmp_path / name
    laminir.parse(TEXT).save(path)
    assert path.read_bytes().startswith(b"ML\xefR") == name.endswith("bc")
    module = laminir.load(path)
    module.save(path)
    assert str(laminir.load(path)) == str(module) == str(laminir.parse(TEXT))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_is_independent(duplicate):
    module = laminir.parse(TEXT)
    other = duplicate(module)
    other.run("canonicalize")
    assert "addi" in str(module) and "addi" not in str(other)


@pytest.mark.parametrize(
    "pipeline",
    [
        "canonicalize",
        "cse, canonicalize{top-down=false}",
        "builtin.module(func.func(canonicalize))",
    ],
)
def test_pipelines(pipeline):
    module = laminir.parse(TEXT)
    module.run(pipeline)
    assert "addi" not in str(module)


def test_a_wrong_pipeline_changes_nothing():
    module = laminir.parse(TEXT)
    with pytest.raises(laminir.Error, match="did you mean 'cse'"):
        module.run("canonicalize,cze")
    assert "addi" in str(module)


def test_what_passes_print_is_reported():
    assert "arith.addi" in laminir.parse(TEXT).run("print-op-stats").output


def test_a_notebook_gets_text_that_stays_text():
    page = laminir.parse(TEXT)._repr_html_()
    assert ">arith.addi</span>" in page
    assert "&lt;b&gt;" in page and "<b>" not in page


def simplified(text):
    module = laminir.parse(text)
    module.run("canonicalize")
    return str(module)


def test_threads_work_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(simplified, [TEXT] * 40)) == {simplified(TEXT)}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_child_of_a_fork_has_threads_of_its_own():
    expected = simplified(TEXT)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(simplified, [TEXT]).get(timeout=120) == expected


def test_proofs():
    wrong = TEXT.replace("constant 0", "constant 1")
    assert laminir.prove(laminir.parse(TEXT), simplified(TEXT))
    proof = laminir.prove(TEXT, wrong)
    assert not proof and proof.verdict == "refuted" and "main" in str(proof)
    assert laminir.prove("", "").verdict == "unknown"


def test_the_command():
    done = command("-m", "laminir", "opt", "--canonicalize", input=TEXT)
    assert done.stdout.strip() == simplified(TEXT).strip()
    done = command("-m", "laminir", "run", "--native", "--input", "7 : i32", input=TEXT)
    assert "7" in done.stdout
    failed = command("-m", "laminir", "opt", input="nonsense")
    assert failed.returncode == 1 and failed.stderr.startswith("<stdin>:1:1: error")


def test_the_command_knows_what_python_has_declared():
    examples = Path(__file__).parent.parent / "examples"
    tool = "import poly, laminir; laminir.main()"
    done = command("-B", "-c", tool, "doc", "poly", cwd=examples)
    assert "poly.eval" in done.stdout


def test_only_arrays_need_numpy():
    program = f"""
import sys, laminir
module = laminir.parse({TEXT!r})
assert module.compile().main(3) == module.interpret(3) == 3
assert "numpy" not in sys.modules"""
    done = command("-c", program)
    assert done.returncode == 0, done.stderr
