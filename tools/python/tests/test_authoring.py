"""Dialects, rules, patterns and passes in Python."""

import pickle
import random
import threading
from typing import Literal

import poly
import pytest

import laminir
from laminir import Op, Operand, Prop, Result, Rule, Trait, f32, i32, terms
from laminir.dialects import arith, func, vector

SIMPLIFIABLE = """
!p = !poly.poly<3>
func.func @f(%a: !p, %b: !p, %c: !p, %x: i32) -> i32 {
  %zero = poly.constant [] : !p
  %ab = poly.mul %a, %b : !p
  %ca = poly.mul %c, %a : !p
  %sum = poly.add %ab, %ca : !p
  %same = poly.add %zero, %sum : !p
  %0 = poly.eval %same at %x : !p
  %1 = poly.eval %b at %x : !p
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}"""


def on_i8(*lines):
    """A function of %x and %y that returns %r."""
    code = "\n".join(f"{line} : i8" for line in lines)
    return laminir.parse(f"func.func @main(%x: i8, %y: i8) -> i8 {{\n{code}\nreturn %r : i8 }}")


def names(function):
    return [op.name for op in function]


def test_the_tutorial_dialect():
    module = laminir.parse(SIMPLIFIABLE)
    text = str(module)
    assert "poly.eval %arg1 at %arg3 : !poly.poly<3>" in text
    assert str(laminir.parse(module.to_text(generic=True))) == text
    assert str(pickle.loads(pickle.dumps(module))) == text

    report = module.run("canonicalize", count=True)
    assert {"add_zero", "factor", "eval_once"} <= set(report.applied)
    assert names(module["f"]) == ["poly.add", "poly.mul", "poly.add", "poly.eval", "func.return"]
    assert isinstance(next(module.walk(poly.Binary)).result.type, poly.Poly)


def test_a_guard_keeps_a_rule_from_applying():
    module = laminir.parse("""func.func @f(%p: !poly.poly<2>, %q: !poly.poly<3>, %x: i32) -> i32 {
      %0 = poly.eval %p at %x : !poly.poly<2>
      %1 = poly.eval %q at %x : !poly.poly<3>
      %2 = arith.addi %0, %1 : i32
      return %2 : i32 }""")
    report = module.run(poly.eval_once, explain=True)
    assert names(module["f"]).count("poly.eval") == 2
    assert "condition does not hold" in "".join(map(str, report.remarks))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%0 = poly.constant [1, 2] : !poly.poly<1>", "'poly.constant' op has more than 1 terms"),
        ("%0 = poly.constant [] : i32", "poly.poly"),
        ("%0 = poly.constant [] : !poly.poly<x>", "expected"),
        ("%0 = poly.sub", "did you mean"),
    ],
)
def test_declarations_are_verified(text, message):
    with pytest.raises(laminir.Error, match=message) as raised:
        laminir.parse(text)
    assert raised.value.location.line == 1


def test_all_kinds_of_field():
    kit = laminir.Dialect("kit")
    element = laminir.Constraint.variable("T", laminir.AnyFloat | i32)

    @kit.type(format="`<` $size `of` $element `>`")
    class Box(laminir.Type):
        size: int
        element: laminir.Type

    @kit.attribute()
    class Mode(laminir.Attribute):
        speed: Literal["fast", "slow"]

    @kit.op(traits=[Trait.Terminator], parents=["kit.for_each"], format="attr-dict")
    class Done(Op): ...

    @kit.op(
        format="(`loud` $is_loud^)? $box (`by` $step^)? `[` $more `]` `:` type($box)"
        " (`as` $label^)? $body attr-dict",
        terminator=Done,
    )
    class ForEach(Op):
        box = Operand(laminir.Constraint.of(Box, element=element))
        step = laminir.OptionalOperand(laminir.index)
        more = laminir.Operands(i32)
        mode = Prop(Mode)
        label = laminir.OptionalProp(str)
        is_loud = laminir.Flag()
        body = laminir.RegionField()
        last = Result(element)

    with laminir.Module() as module:
        with func.func("f", laminir.function_type([Box(4, f32), i32], [])).body as (box, x):
            op = ForEach(box, None, [x, x], Mode("fast"), label="a", is_loud=True)
            with op.body:
                pass
            func.return_()
    assert 'kit.for_each loud %arg0[%arg1, %arg1] : !kit.box<4 of f32> as "a"' in str(module)
    (op,) = laminir.parse(str(module)).walk(ForEach)
    assert (op.last.type, op.step, len(op.more), op.is_loud) == (f32, None, 2, True)
    assert (op.box.type.size, op.mode.speed, names(op)) == (4, "fast", ["kit.done"])
    with pytest.raises(TypeError, match="speed"):
        Mode("medium")


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("$x attr-dict", r"needs `type\(\$x\)`"),
        ("$z attr-dict", "unknown field `z`"),
        ("$x `:` type($x)", "attr-dict"),
        ("custom<X>($x) type($x) attr-dict", "declared in Rust"),
    ],
)
def test_a_wrong_format_is_refused(format, message):
    with pytest.raises(ValueError, match=message):

        @laminir.Dialect("wrong").op(format=format)
        class Use(Op):
            x = Operand()


def test_a_dialect_can_be_declared_again_but_not_a_standard_one():
    def declare(keyword):
        @laminir.Dialect("again").op(format=f"`{keyword}` attr-dict")
        class Mark(Op): ...

    declare("old")
    module = laminir.parse("again.mark old")
    declare("new")
    module.run("canonicalize")
    assert "old" in str(module) and "new" in str(laminir.parse("again.mark new"))
    with pytest.raises(ValueError, match="own dialects"):
        laminir.Dialect("arith")


@laminir.rule
def gather(x, a, b):
    inner = arith.addi(x, a)
    return Rule(arith.addi(inner, b), arith.addi(x, a + b), where=terms.has_one_use(inner))


@laminir.rule
def cancel(x, y):
    return Rule(arith.subi(arith.addi(x, y), y), x)


@laminir.rule
def wrong(x, y):
    return Rule(arith.subi(x, y), arith.subi(y, x), where=terms.is_constant(y))


@laminir.pattern
def negate(op: arith.muli):
    if op.rhs.constant == -1:
        return arith.subi(arith.constant(0, op.result.type), op.lhs)
    return None


def test_patterns_keep_what_random_programs_compute():
    draw = random.Random(1)
    applied = set()
    for _ in range(40):
        values = ["%x", "%y", "%k", "%minus"]
        lines = [f"%k = arith.constant {draw.randrange(-99, 99)}", "%minus = arith.constant -1"]
        for name in ["%0", "%1", "%2", "%3", "%4", "%r"]:
            op = draw.choice(["addi", "addi", "subi", "muli"])
            lines.append(f"{name} = arith.{op} {values[-1]}, {draw.choice(values[1:4])}")
            values.append(name)
        lines[2] = lines[2].replace("%minus,", "%x,")
        module = on_i8(*lines)
        before = module.copy()
        driver = laminir.Greedy([gather, cancel, negate], fold=False)
        applied |= set(module.run(driver, count=True).applied)
        for x, y in [(0, 1), (127, -128), (draw.randrange(99), draw.randrange(99))]:
            assert module.interpret(x, y) == before.interpret(x, y)
    assert {"gather", "cancel", "negate"} <= applied


def test_a_wrong_rule_is_refuted_and_caught():
    proof = laminir.prove_rules([cancel, gather, wrong])
    assert [it.verdict for it in proof.findings] == ["proved", "proved", "refuted"]
    for mode in ({"check": True}, {"prove": True}):
        module = on_i8("%k = arith.constant 3", "%r = arith.subi %x, %k")
        with pytest.raises(laminir.Error, match="the pattern 'wrong'"):
            module.run(laminir.Greedy(wrong, fold=False), **mode)


def test_a_trace_names_the_pattern(tmp_path):
    module = on_i8("%k = arith.constant -1", "%r = arith.muli %x, %k")
    report = module.run(negate, trace=tmp_path / "trace.html", prove=True)
    assert "negate" in (tmp_path / "trace.html").read_text(encoding="utf-8")
    assert report.proved == report.changes > 0


def test_saturation():
    @laminir.rule
    def associate(a, b, c):
        return Rule(arith.addi(arith.addi(a, b), c), arith.addi(a, arith.addi(b, c)))

    module = on_i8("%0 = arith.addi %x, %y", "%1 = arith.addi %0, %x", "%r = arith.subi %1, %y")
    module.run(laminir.Saturation([associate, cancel]))
    assert names(module["main"]) == ["arith.addi", "func.return"]
    assert module.interpret(4, 9) == 8


@pytest.mark.parametrize(
    ("describe", "exception", "message"),
    [
        (lambda x: Rule(x, x), ValueError, "an op on its left"),
        (lambda x, y: Rule(arith.addi(x, x), y), ValueError, "uses 'y'"),
        (lambda x: Rule(arith.addi(x), x), TypeError, "not given 'rhs'"),
        (lambda x: Rule(arith.addi(x, x + 1), x), ValueError, "use `where`"),
        (lambda x: Rule(arith.addi(x, x), x if x == 0 else x), TypeError, "no value yet"),
        (lambda x: None, TypeError, "must return"),
    ],
)
def test_a_wrong_rule_is_refused(describe, exception, message):
    with pytest.raises(exception, match=message):
        laminir.rule(describe)


def test_what_a_pattern_builds_in_vain_is_erased():
    @laminir.pattern(arith.addi)
    def hesitate(op):
        vector.print(op.lhs)

    module = on_i8("%r = arith.addi %x, %y")
    assert "hesitate" not in module.run(hesitate, count=True).applied
    assert names(module["main"]) == ["arith.addi", "func.return"]


def test_a_pattern_may_edit_in_place_and_its_ops_get_the_place_of_the_match():
    @laminir.pattern
    def swap(op: arith.subi | arith.divsi):
        if op.rhs.op is None:
            op.rhs = arith.xori(op.rhs, op.lhs)

    module = on_i8("%r = arith.subi %x, %y")
    module.run(swap)
    assert module.interpret(6, 3) == 1
    assert next(module.walk(arith.xori)).location == next(module.walk(arith.subi)).location


def test_a_pattern_that_fails_is_named():
    @laminir.pattern
    def raises(op: arith.addi):
        raise KeyError("lost")

    @laminir.pattern
    def retypes(op: arith.addi):
        return arith.constant(1.0)

    @laminir.pattern
    def uses_itself(op: arith.addi):
        return arith.muli(op, op.lhs)

    @laminir.pattern
    def never_ends(op: arith.addi):
        op.lhs, op.rhs = op.rhs, op.lhs

    cases = {raises: "KeyError", retypes: "invalid IR", uses_itself: "before it is defined"}
    for pattern, message in cases.items():
        with pytest.raises(laminir.Error, match=f"'{pattern.name}'.*{message}") as raised:
            on_i8("%r = arith.addi %x, %y").run(pattern)
        assert raised.value.location.line == 2
        assert isinstance(raised.value.__cause__, KeyError) == (pattern is raises)
    with pytest.raises(laminir.Error, match="does not end.*never_ends"):
        on_i8("%r = arith.addi %x, %y").run(never_ends)


def test_a_pattern_reaches_only_what_it_is_lent():
    module = on_i8("%r = arith.addi %x, %y")
    kept = []

    @laminir.pattern
    def pry(op: arith.addi):
        kept.append(op)
        with pytest.raises(RuntimeError, match="in use"):
            str(module)
        thread = threading.Thread(target=lambda: kept.append(op.is_erased))
        thread.start()
        thread.join()
        assert "arith.addi" in str(op) and laminir.parse("").name == "builtin.module"

    module.run(pry)
    assert kept[1] is True and kept[0].is_erased


def test_passes():
    @laminir.module_pass
    def rename_all(module, prefix="new", times=1, is_loud=False, scale=1.0):
        for function in module.walk(func.func):
            function.sym_name = f"{prefix * times}{is_loud}{scale}"

    def break_it(module):
        next(module.walk(func.return_)).erase()

    module = on_i8("%r = arith.addi %x, %y")
    module.run("cse,rename-all{prefix=a times=2 is-loud scale=0.5}")
    assert "aaTrue0.5" in module
    module.run(rename_all)
    assert "newFalse1.0" in module
    with pytest.raises(laminir.Error, match="'times' must be"):
        module.run("rename-all{times=x}")
    with pytest.raises(laminir.Error, match="'<lambda>' failed: ZeroDivisionError"):
        module.run(lambda _: 1 // 0)
    with pytest.raises(laminir.Error, match="valid before the pass 'break-it'"):
        module.run("rename-all{times=3}", break_it)
    assert names(module["newFalse1.0"]) == ["arith.addi", "func.return"]


def test_a_wrong_pass_is_caught():
    def subtract(module):
        for op in module.walk(arith.addi):
            with op.before():
                op.replace(arith.subi(op.lhs, op.rhs))

    with pytest.raises(laminir.Error, match="the pass 'subtract'"):
        on_i8("%r = arith.addi %x, %y").run(subtract, check=True)


def test_a_conversion_that_fails_changes_nothing():
    @laminir.pattern
    def lower(op: poly.Add):
        return arith.addi(op.lhs, op.rhs)

    def to_integer(type_):
        return i32 if isinstance(type_, poly.Poly) else None

    module = laminir.parse(SIMPLIFIABLE)
    with pytest.raises(laminir.Error, match="poly.mul"):
        module.run(laminir.Conversion(lower, illegal=[poly.Binary], types=to_integer))
    with pytest.raises(laminir.Error, match="ZeroDivisionError"):
        module.run(laminir.Conversion(lower, illegal=[poly.Add], types=lambda _: 1 // 0))
    assert str(module) == str(laminir.parse(SIMPLIFIABLE))

    module = laminir.parse("""func.func @main(%p: !poly.poly<1>) -> !poly.poly<1> {
      %twice = poly.add %p, %p : !poly.poly<1>
      return %twice : !poly.poly<1> }""")
    module.run(laminir.Conversion(lower, illegal=[poly.Add], types=to_integer))
    assert module.interpret(4) == 8
