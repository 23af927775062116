"""Times parsing, a set of four rewrites and printing, in Laminir and in xDSL.

    beside_xdsl.py [OPS [RUNS]]

Each verifies what it has read and what it has rewritten, erases dead ops, and folds nothing. A row
counts only if all give the same module.
"""

import io
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from xdsl.context import Context
from xdsl.dialects import arith as x_arith
from xdsl.dialects import builtin as x_builtin
from xdsl.dialects import func as x_func
from xdsl.ir import SSAValue
from xdsl.parser import Parser
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriter,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)
from xdsl.printer import Printer

import laminir
from laminir import Op, Rule, Term, Value
from laminir.dialects import arith

OPS_PER_FUNCTION = 100

# Each is a few ops from %last to %new. One rewrite applies to each of the first four.
SHAPES = [
    ["%new = arith.addi %last, %zero"],
    ["%new = arith.muli %last, %two"],
    ["%sum = arith.addi %last, %a", "%new = arith.subi %sum, %a"],
    ["%p = arith.muli %last, %a", "%q = arith.muli %last, %b", "%new = arith.addi %p, %q"],
    ["%new = arith.addi %last, %a"],
    ["%new = arith.muli %last, %b"],
    ["%new = arith.subi %last, %b"],
]


def function(number: int, draw: random.Random) -> Iterator[str]:
    yield f"func.func @f{number}(%v0: i32, %a: i32, %b: i32) -> i32 {{"
    yield "%zero = arith.constant 0 : i32"
    yield "%two = arith.constant 2 : i32"
    ops = step = 0
    while ops < OPS_PER_FUNCTION:
        # The last op keeps two shapes from making a third.
        lines = [*draw.choice(SHAPES), f"%v{step + 1} = arith.xori %new, %a"]
        for line in lines:
            for name in ("%new", "%sum", "%p", "%q"):
                line = line.replace(name, f"{name}{step}")
            yield line.replace("%last", f"%v{step}") + " : i32"
        ops += len(lines)
        step += 1
    yield f"return %v{step} : i32\n}}"


@laminir.rule
def add_zero(x: Term) -> Rule:
    return Rule(arith.addi(x, 0), x)


@laminir.rule
def double(x: Term) -> Rule:
    return Rule(arith.muli(x, 2), arith.addi(x, x))


@laminir.rule
def cancel(x: Term, y: Term) -> Rule:
    return Rule(arith.subi(arith.addi(x, y), y), x)


@laminir.rule
def factor(x: Term, y: Term, z: Term) -> Rule:
    return Rule(arith.addi(arith.muli(x, y), arith.muli(x, z)), arith.muli(x, arith.addi(y, z)))


@laminir.pattern
def add_zero_function(op: arith.addi) -> Value | None:
    return op.lhs if op.rhs.constant == 0 else None


@laminir.pattern
def double_function(op: arith.muli) -> Op | None:
    return arith.addi(op.lhs, op.lhs) if op.rhs.constant == 2 else None


@laminir.pattern
def cancel_function(op: arith.subi) -> Value | None:
    inner = op.lhs.op
    return inner.lhs if isinstance(inner, arith.addi) and inner.rhs == op.rhs else None


@laminir.pattern
def factor_function(op: arith.addi) -> Op | None:
    left = op.lhs.op
    right = op.rhs.op
    if isinstance(left, arith.muli) and isinstance(right, arith.muli) and left.lhs == right.lhs:
        return arith.muli(left.lhs, arith.addi(left.rhs, right.rhs))
    return None


def is_constant(value: SSAValue, number: int) -> bool:
    owner = value.owner
    if not isinstance(owner, x_arith.ConstantOp):
        return False
    constant: Any = owner.value
    return bool(constant.value.data == number)


class AddZero(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: x_arith.AddiOp, rewriter: PatternRewriter) -> None:
        if is_constant(op.rhs, 0):
            rewriter.replace(op, [], [op.lhs])


class Double(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: x_arith.MuliOp, rewriter: PatternRewriter) -> None:
        if is_constant(op.rhs, 2):
            rewriter.replace(op, x_arith.AddiOp(op.lhs, op.lhs))


class Cancel(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: x_arith.SubiOp, rewriter: PatternRewriter) -> None:
        inner = op.lhs.owner
        if isinstance(inner, x_arith.AddiOp) and inner.rhs == op.rhs:
            rewriter.replace(op, [], [inner.lhs])


class Factor(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: x_arith.AddiOp, rewriter: PatternRewriter) -> None:
        left = op.lhs.owner
        right = op.rhs.owner
        if not isinstance(left, x_arith.MuliOp) or not isinstance(right, x_arith.MuliOp):
            return
        if left.lhs == right.lhs:
            total = x_arith.AddiOp(left.rhs, right.rhs)
            rewriter.replace(op, [total, x_arith.MuliOp(left.lhs, total)])


# Yields after parsing and after rewriting, and then yields the text.
Job = Callable[[str], Iterator[str]]


def in_xdsl(text: str) -> Iterator[str]:
    context = Context()
    for dialect in (x_builtin.Builtin, x_arith.Arith, x_func.Func):
        context.load_dialect(dialect)
    module = Parser(context, text).parse_module()
    module.verify()
    yield ""
    patterns = GreedyRewritePatternApplier([AddZero(), Double(), Cancel(), Factor()])
    PatternRewriteWalker(patterns).rewrite_module(module)
    module.verify()
    yield ""
    output = io.StringIO()
    Printer(output).print_op(module)
    yield output.getvalue()


def in_laminir(patterns: list[laminir.Pattern]) -> Job:
    def job(text: str) -> Iterator[str]:
        module = laminir.parse(text)
        yield ""
        module.run(laminir.Greedy(patterns, fold=False))
        yield ""
        yield str(module)

    return job


JOBS = {
    "xDSL": in_xdsl,
    "Laminir, rules": in_laminir([add_zero, double, cancel, factor]),
    "Laminir, function patterns": in_laminir(
        [add_zero_function, double_function, cancel_function, factor_function]
    ),
}


def measure(job: Job, text: str) -> tuple[list[float], str]:
    """The seconds of each phase and of all, and the output as Laminir prints it."""
    times = []
    output = ""
    start = time.perf_counter()
    for output in job(text):  # noqa: B007
        times.append(time.perf_counter() - start)
        start = time.perf_counter()
    return [*times, sum(times)], str(laminir.parse(output))


def main(ops: int = 20_000, runs: int = 3) -> int:
    draw = random.Random(1)
    functions = range(max(1, ops // OPS_PER_FUNCTION))
    text = "\n".join(line for number in functions for line in function(number, draw))

    times: dict[str, list[list[float]]] = {name: [] for name in JOBS}
    outputs = set()
    for _ in range(runs):
        for name, job in JOBS.items():
            phases, output = measure(job, text)
            times[name].append(phases)
            outputs.add(output)
    if len(outputs) != 1 or outputs == {str(laminir.parse(text))}:
        print("error: the outputs differ, or nothing was rewritten", file=sys.stderr)
        return 1

    print("\n| With | Parsing | Rewriting | Printing | All |\n|---|--:|--:|--:|--:|")
    medians = {name: list(map(statistics.median, zip(*times[name], strict=True))) for name in JOBS}
    for name, phases in medians.items():
        cells = [f"{seconds * 1e3:.1f} ms" for seconds in phases]
        if name != "xDSL":
            ratios = (theirs / ours for theirs, ours in zip(medians["xDSL"], phases, strict=True))
            cells = [f"{cell}, {ratio:.0f}×" for cell, ratio in zip(cells, ratios, strict=True)]
        print(f"| {name} | {' | '.join(cells)} |")
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
