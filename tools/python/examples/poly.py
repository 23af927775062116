from laminir import Dialect, Op, Operand, Prop, Result, Rule, Term, Trait, Type, i32
from laminir.dialects import arith
from laminir.terms import type_of

poly = Dialect("poly")

@poly.type()
class Poly(Type):
    terms: int

@poly.op(format="$coefficients attr-dict `:` type($poly)", traits=[Trait.Pure, Trait.ConstantLike])
class Constant(Op):
    coefficients = Prop(list[int], bits=32)
    poly = Result(Poly)

    def verify(self) -> None:
        terms = self.poly.type.parameters["terms"]
        if len(self.coefficients) > terms:
            raise ValueError(f"has more than {terms} terms")

class Binary(Op):
    lhs = Operand(Poly)
    rhs = Operand(Poly)
    result = Result(Poly)

binary = poly.op(format="$lhs `,` $rhs attr-dict `:` type($result)",
                 traits=[Trait.Pure, Trait.Commutative, Trait.SameType])
@binary
class Add(Binary): ...
@binary
class Mul(Binary): ...

@poly.op(format="$poly `at` $x attr-dict `:` type($poly)", traits=[Trait.Pure])
class Eval(Op):
    poly = Operand(Poly)
    x = Operand(i32)
    y = Result(i32)

@poly.rule
def add_zero(p: Term) -> Rule:
    return Rule(Add(p, Constant([])), p)

@poly.rule
def factor(a: Term, b: Term, c: Term) -> Rule:
    return Rule(Add(Mul(a, b), Mul(a, c)), Mul(a, Add(b, c)))

@poly.rule
def eval_once(p: Term, q: Term, x: Term) -> Rule:
    return Rule(arith.addi(Eval(p, x), Eval(q, x)), Eval(Add(p, q), x), where=type_of(p) == type_of(q))
