"""Walking, building and editing."""

import gc
import inspect
import sys

import numpy as np
import pytest
from standard import OP_CLASSES

import laminir
from laminir import Attribute, ErasedError, Type, f32, function_type, i1, i32, index
from laminir.dialects import arith, cf, func, linalg, scf, tensor, vector

TEXT = """
func.func @f(%x: i32, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %sum = arith.addi %x, %one overflow<nsw> : i32
  %chosen = scf.if %c -> i32 {
    %square = arith.muli %sum, %sum : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  return %chosen : i32
}
func.func @g(%y: i32) -> i32 { return %y : i32 }
"""


@pytest.fixture
def module():
    return laminir.parse(TEXT)


def only(module, op_class):
    (op,) = module.walk(op_class)
    return op


def test_walking(module):
    assert [op.sym_name for op in module] == ["f", "g"]
    assert [op.name for op in module.walk()][:3] == [
        "builtin.module",
        "func.func",
        "arith.constant",
    ]
    assert "g" in module and "h" not in module and module["g"] in module

    square = only(module, arith.muli)
    assert square.parent == only(module, scf.if_)
    assert square.parent.parent == module["f"]
    assert square.parent.parent.parent == module and module.parent is None
    assert square.lhs.users == [square, square] and not square.lhs.has_one_use
    assert square.lhs.op.rhs.constant == 1 and square.lhs.constant is None
    assert square.lhs.op.overflow == "nsw"
    assert square.location == ("<text>", 6, 15)
    assert square.has_trait(laminir.Trait.Commutative)
    assert str(square).strip() == "%2 = arith.muli %0, %0 : i32"
    assert len({square, only(module, arith.muli), square.next_op.previous_op}) == 1
    match square:
        case arith.muli(left, right):
            assert left == right
        case _:
            pytest.fail("it does not match")


def test_handles_keep_their_module_alive():
    value = only(laminir.parse(TEXT), arith.muli).result
    gc.collect()
    assert value.type == i32


def test_building_with_branches():
    with laminir.Module() as module:
        body = func.func("smaller", function_type([i32, i32], [i32])).body
        with body as (x, y):
            done = body.add_block(i32)
            cf.cond_br(arith.cmpi("slt", x, y), done, [x], done, [y])
        with done as (chosen,):
            func.return_(chosen)
    assert module.interpret(5, -2, entry="smaller") == -2
    assert done.predecessors == [body.blocks[0]] * 2


def test_a_loop_gets_the_terminator_that_text_leaves_out(capsys):
    with laminir.Module() as module, func.func("main", "() -> ()").body:
        zero, one, three = (arith.constant(number, index) for number in (0, 1, 3))
        with scf.for_(zero, three, one).body.add_block(index) as (i,):
            vector.print(i)
        func.return_()
    module.interpret()
    assert capsys.readouterr().out == "0\n1\n2\n"


def test_building_tensor_code():
    weights = np.arange(6, dtype=np.float32).reshape(3, 2)
    given = laminir.tensor_type([2, 3], f32)
    result = laminir.tensor_type([2, 2], f32)
    with (
        laminir.Module() as module,
        func.func("main", function_type([given], [result])).body as (x,),
    ):
        zeros = linalg.fill(arith.constant(0.0, f32), tensor.empty([], result), result)
        product = linalg.matmul([x, arith.constant(weights)], zeros, result)
        maps = ["affine_map<(i, j) -> (i, j)>"]
        negated = linalg.generic([], product, maps, ["parallel", "parallel"], result)
        with negated.body.add_block(f32) as (element,):
            linalg.yield_(arith.negf(element))
        func.return_(negated)
    assert np.array_equal(module.compile().main(weights.T), -(weights.T @ weights))
    assert np.array_equal(list(module.walk(arith.constant))[1].value, weights)


def test_an_op_has_the_line_that_builds_it():
    with laminir.Module():
        line = sys._getframe().f_lineno + 1
        here = arith.constant(1)
        with laminir.at("source.toy", 3, 9):
            there = arith.constant(2)
        with pytest.raises(laminir.Error) as raised:
            arith.addi(here, arith.constant(1.0))
    assert here.location == (__file__, line, 1)
    assert there.location == ("source.toy", 3, 9)
    assert raised.value.location.line == line + 4
    assert "arith.addi(here" in str(raised.value)
    assert [op.name for op in here.parent] == ["arith.constant"] * 3


def test_wrong_calls_of_a_builder(module):
    x = module["f"].body.blocks[0].arguments[0]
    with pytest.raises(RuntimeError, match="no place to build"):
        arith.addi(x, x)
    with only(module, arith.addi).before():
        with pytest.raises(TypeError, match="'rhs' of 'arith.addi', an argument is missing"):
            arith.addi(x)
        with pytest.raises(TypeError, match="'rhs' of 'arith.addi', expected a value"):
            arith.addi(x, 1)
        with pytest.raises(TypeError, match="did you mean 'overflow'"):
            arith.addi(x, x, overflw="nsw")
        with pytest.raises(ValueError, match="'less' is not one of"):
            arith.cmpi("less", x, x)
        with pytest.raises(ValueError, match="another function"):
            arith.addi(x, module["g"].body.blocks[0].arguments[0])
        with pytest.raises(ValueError, match="did you mean 'arith.addi'"):
            laminir.Op.create("arith.adi")
    assert str(module) == str(laminir.parse(TEXT))


def test_fields_and_attributes_can_be_set(module):
    add = only(module, arith.addi)
    add.rhs = add.lhs
    add.overflow = "nuw"
    add.attributes["my.note"] = {"sizes": [1, 2], "name": "é"}
    module["g"].sym_name = "h"
    assert "arith.addi %arg0, %arg0 overflow<nuw> {my.note" in str(module)
    assert add.attributes["my.note"].value == {"sizes": [1, 2], "name": "é"}
    assert "h" in module and "g" not in module
    del add.attributes["my.note"]
    assert list(add.attributes) == ["overflowFlags"]


def test_what_is_erased_raises(module):
    branch = only(module, scf.if_)
    square = only(module, arith.muli)
    gone = [square.result, square.parent_block, branch.then]
    branch.replace(square.lhs)
    for use in (lambda: square.lhs, square.erase, lambda: gone[0].type, gone[1].erase):
        with pytest.raises(ErasedError):
            use()
    with pytest.raises(ErasedError), gone[2]:
        pass

    add = only(module, arith.addi)
    module["f"].erase()
    assert add.is_erased and "erased" in repr(add)


def test_handles_survive_a_pass_unless_their_ops_do_not(module):
    add = only(module, arith.addi)
    with add.before():
        dead = arith.constant(5)
    module.run("canonicalize")
    assert dead.is_erased and add.result.type == i32


def test_edits_that_would_break_links_are_refused(module):
    add = only(module, arith.addi)
    branch = only(module, scf.if_)
    square = only(module, arith.muli)
    refused = [
        add.erase,
        module.erase,
        lambda: add.replace(add),
        lambda: add.replace([]),
        lambda: branch.replace(square),
        lambda: branch.move_to(square.before()),
        lambda: add.move_to(module["g"].body.blocks[0]),
        lambda: branch.then.take_blocks(module["f"].body),
        lambda: add.parent_block.erase_argument(0),
    ]
    for edit in refused:
        with pytest.raises(ValueError):
            edit()
    assert str(module) == str(laminir.parse(TEXT))


def test_invalid_ir_is_printed_but_not_run(module):
    only(module, arith.addi).move_to(only(module, scf.if_).after())
    assert '"arith.addi"' in str(module)
    for use in (module.verify, module.compile, lambda: module.run("cse"), module.to_bytecode):
        with pytest.raises(laminir.Error):
            use()


def test_cloning_into_another_module(module):
    with laminir.Module() as other:
        module["g"].clone()
        with func.func("f", function_type([i32, i1], [i32])).body as arguments:
            mapping = dict(zip(module["f"].body.blocks[0].arguments, arguments, strict=True))
            for op in module["f"]:
                op.clone(mapping)
    assert other.interpret(3, True, entry="f") == 16 and other.interpret(4, entry="g") == 4


def test_nesting_is_limited():
    region = laminir.Module().body
    with pytest.raises(ValueError, match="nest 1000 deep"):
        for _ in range(2000):
            with region:
                region = laminir.Op.create("my.op", regions=1).regions[0]
    with pytest.raises(ValueError, match="nest 1000 deep"):
        nested = Attribute(1)
        for _ in range(2000):
            nested = Attribute([nested])
    with pytest.raises(ValueError, match="parts"):
        doubled = Attribute(1)
        for _ in range(100):
            doubled = Attribute([doubled, doubled])
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nest"):
        Attribute(endless)


@pytest.mark.parametrize(
    ("value", "type_", "text"),
    [
        (True, None, "true"),
        (-1, "i8", "-1 : i8"),
        (2**100, "i128", f"{2**100} : i128"),
        (-(2**100), "i101", f"{-(2**100)} : i101"),
        (2**64 - 1, "ui64", f"{2**64 - 1} : ui64"),
        (0.5, f32, "5.000000e-01 : f32"),
        ('a"b', None, '"a\\22b"'),
        ([1, i32], None, "[1, i32]"),
    ],
)
def test_attributes(value, type_, text):
    attribute = Attribute(value, type_)
    assert str(attribute) == text and attribute == Attribute.parse(text)
    assert attribute.value == value


def test_types():
    type_ = laminir.memref_type([None, 4], f32, strided=True)
    assert type_ == Type("memref<?x4xf32, strided<[?, ?], offset: ?>>")
    assert (type_.shape, type_.element, type_.is_memref) == ((None, 4), f32, True)
    assert function_type([i32], [type_]).results == (type_,)
    with pytest.raises(laminir.Error):
        laminir.vector_type([0], f32)


def test_every_op_has_a_class_with_a_builder():
    assert len(OP_CLASSES) > 500
    for op_class in OP_CLASSES:
        assert inspect.signature(op_class) is not None
        for field in op_class._kind.fields:
            assert field.is_generic or not hasattr(laminir.Op, field.name)
    assert [it.name for it in laminir.Trait] == laminir._core.trait_names()
