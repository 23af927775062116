"""Work that would never end lets other threads run, and stops on Ctrl-C.

Each case is a process of its own, in which a second thread sends the signal. That thread can only
run if the GIL is free.
"""

import subprocess
import sys

import pytest

PROGRAM = '''
import os, signal, threading, laminir
from laminir.dialects import arith

LOOP = """func.func @main(%is_endless: i1) {
  cf.br ^again
^again:
  cf.cond_br %is_endless, ^again, ^done
^done:
  return
}"""
TREE = """func.func @main(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_leaf = arith.cmpi sle, %n, %one : i32
  %count = scf.if %is_leaf -> i32 { scf.yield %one : i32 } else {
    %less = arith.subi %n, %one : i32
    %left = func.call @main(%less) : (i32) -> i32
    %right = func.call @main(%less) : (i32) -> i32
    %sum = arith.addi %left, %right : i32
    scf.yield %sum : i32
  }
  return %count : i32
}"""
PARALLEL = """func.func @main(%n: index, %m: memref<2xindex>) {
  affine.parallel (%i) = (0) to (2) {
    affine.for %j = 0 to %n { affine.store %j, %m[%i] : memref<2xindex> }
  }
  return
}"""
FACTORS = """func.func @f(%a: i32, %b: i32) -> i1 {
  %x = arith.extui %a : i32 to i64
  %y = arith.extui %b : i32 to i64
  %product = arith.muli %x, %y : i64
  %prime = arith.constant 9223372036854775783 : i64
  %is_equal = arith.cmpi eq, %product, %prime : i64
  %false = arith.constant false
  return RESULT : i1
}"""

def spin(_):
    while True:
        pass

SET_UP
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    WORK
except KeyboardInterrupt:
    print("stopped")
AFTERWARDS
'''

CASES = {
    "native loop": ("call = laminir.parse(LOOP).compile().main", "call(True)", "call(False)"),
    "native recursion": (
        "call = laminir.parse(TREE).compile().main",
        "call(90)",
        "assert call(5) == 16",
    ),
    "native parallel loop": (
        "import numpy; call = laminir.parse(PARALLEL).compile().main; m = numpy.zeros(2, int)",
        "call(2**55, m)",
        "call(3, m); assert m.tolist() == [2, 2]",
    ),
    "interpreter": ("it = laminir.parse(LOOP)", "it.interpret(True)", "it.interpret(False)"),
    "pattern": ("it = laminir.parse(TREE)", "it.run(laminir.pattern(spin))", "it.run('cse')"),
    "pass": ("it = laminir.parse(TREE)", "it.run(spin)", "it.run('cse')"),
    "work inside a pass": (
        "it = laminir.parse(LOOP)",
        "it.run(lambda module: module.interpret(True))",
        "it.run(lambda module: module.interpret(False))",
    ),
    "proof": (
        "old, new = (FACTORS.replace('RESULT', it) for it in ('%is_equal', '%false'))",
        "laminir.prove(old, new, seconds=1e6)",
        "assert laminir.prove(new, new)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_ctrl_c(case):
    program = PROGRAM
    for name, code in zip(("SET_UP", "WORK", "AFTERWARDS"), CASES[case], strict=True):
        program = program.replace(name, code)
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr, done.returncode) == ("stopped\n", "", 0)
