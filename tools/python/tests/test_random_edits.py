"""No sequence of calls crashes the process, or trips the compiler's own checks."""

import os
import random

import pytest
from standard import OP_CLASSES

import laminir
from laminir import Block, Op, Region, Value

TEXT = """
func.func @f(%x: i32, %c: i1, %m: memref<4xi32>, %t: tensor<4xf32>) -> i32 {
  %one = arith.constant 1 : i32
  %sum = arith.addi %x, %one : i32
  affine.for %i = 0 to 4 { affine.store %sum, %m[%i] : memref<4xi32> }
  %twice = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %chosen = scf.if %c -> i32 { scf.yield %sum : i32 } else { scf.yield %x : i32 }
  cf.cond_br %c, ^next(%chosen : i32), ^next(%one : i32)
^next(%y: i32):
  %z = call @g(%y) : (i32) -> i32
  return %z : i32
}
func.func private @g(%y: i32) -> i32 { return %y : i32 }
module @inner { func.func private @h() }
"""  # noqa: E501
TYPES = ["i1", "i32", "index", "f32", "tensor<?xf32>", "vector<4xi32>", "memref<4xi32>", "() -> ()"]
CONSTANTS = [0, 1, -1, 2**40, 0.5, True, "f", "eq", [], [0], [1, 0], "affine_map<(i) -> (i)>"]
REFUSALS = (laminir.Error, laminir.ErasedError, TypeError, ValueError, LookupError, OverflowError)
CLASSES = [op_class for op_class in OP_CLASSES if op_class is not laminir.Module]
SEEDS = int(os.environ.get("LAMINIR_SEEDS", 60))


class Monkey:
    """Makes random calls on all that it has ever seen, erased or not."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seen = {Op: [], Value: [], Block: [], Region: []}
        self.successes = 0

    def look_at(self, root):
        for op in root.walk():
            self.seen[Op].append(op)
            self.seen[Value] += op.results + op.operands
            self.seen[Region] += op.regions
            self.seen[Block] += [op.parent_block] if op.parent_block else []
            for block in (block for region in op.regions for block in region):
                self.seen[Block].append(block)
                self.seen[Value] += block.arguments

    def any(self, kind):
        choices = self.seen[kind] if isinstance(kind, type) else kind
        return self.random.choice(choices)

    def argument_for(self, field):
        kinds = {"operand": Value, "successor": Block, "result": TYPES, "region": [0, 2]}
        kind = kinds.get(field.role, field.cases or CONSTANTS + [laminir.Type(self.any(TYPES))])
        if field.arity == "many" and field.role != "region":
            return [self.any(kind) for _ in range(self.random.randrange(3))]
        return self.any(kind)

    def build(self):
        op_class = self.any(CLASSES)
        fields = [it for it in op_class._kind.fields if it.is_required or self.any([0, 1])]
        given = {it.name: self.argument_for(it) for it in fields if it.role != "region"}
        with self.any(Op).before():
            self.look_at(op_class(**given))

    def set_field(self):
        op = self.any(Op)
        for field in op._kind.fields:
            getattr(op, field.name, None)
            if field.role in ("operand", "property") and not field.is_generic and self.any([0, 1]):
                setattr(op, field.name, self.argument_for(field))

    def clone(self):
        with self.any(Block):
            self.look_at(self.any(Op).clone())

    def step(self):
        op = self.any(Op)
        actions = [
            self.build,
            self.build,
            self.build,
            self.set_field,
            self.clone,
            op.erase,
            lambda: str(op),
            lambda: op.replace([self.any(Value) for _ in op.results]),
            lambda: op.move_to(self.any(Op).after()),
            lambda: op.move_to(self.any(Block)),
            lambda: op.set_operand(0, self.any(Value)),
            lambda: op.attributes.pop(self.any([*op.attributes, "none"])),
            lambda: op.attributes.update(operandSegmentSizes=self.any(CONSTANTS)),
            lambda: self.any(Value).replace_uses(self.any(Value)),
            lambda: setattr(self.any(Value), "type", self.any(TYPES)),
            lambda: self.any(Value).constant,
            lambda: self.any(Block).add_argument(self.any(TYPES)),
            lambda: self.any(Block).erase_argument(0),
            lambda: self.any(Block).erase(),
            lambda: self.any(Region).add_block(self.any(TYPES)),
            lambda: self.any(Region).take_blocks(self.any(Region)),
        ]
        self.attempt(self.any(actions))

    def attempt(self, action):
        try:
            action()
            self.successes += 1
        except REFUSALS as refusal:
            assert not isinstance(refusal.__cause__, (laminir.InternalError, AssertionError))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_on_modules(seed):
    monkey = Monkey(seed)
    modules = [laminir.parse(TEXT), laminir.parse(TEXT)]
    for module in modules:
        monkey.look_at(module)
    for _ in range(100):
        monkey.step()
        if monkey.random.random() < 0.1:
            monkey.attempt(lambda: modules[0].run("inline,canonicalize"))
    assert monkey.successes > 0
    for module in modules:
        monkey.attempt(module.verify)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_in_patterns(seed):
    monkey = Monkey(seed)
    calls = []

    @laminir.pattern
    def meddle(op):
        calls.append(op)
        monkey.seen = {kind: seen[-2:] for kind, seen in monkey.seen.items()}
        monkey.look_at(op.parent)
        if len(calls) < 50 and all(monkey.seen.values()):
            monkey.step()

    module = laminir.parse(TEXT)
    monkey.attempt(lambda: module.run(meddle))
    assert calls and all(op.is_erased for op in calls)
    module.verify()
