"""The builtin types, and constraints on them."""

from collections.abc import Iterable, Sequence

from ._core import Constraint, Type

i1 = Type("i1")
i8 = Type("i8")
i16 = Type("i16")
i32 = Type("i32")
i64 = Type("i64")
index = Type("index")
bf16 = Type("bf16")
f16 = Type("f16")
f32 = Type("f32")
f64 = Type("f64")

AnyType, AnyInteger, Signless, SignlessOrIndex, AnyFloat, StaticMemRef = Constraint._standard()
AnyVector = Constraint.of("builtin.vector")
AnyTensor = Constraint.of("builtin.tensor")
AnyMemRef = Constraint.of("builtin.memref")


def _shaped(
    family: str, shape: Iterable[int | None], element: Type | str, layout: str = ""
) -> Type:
    sizes = "".join("?x" if size is None else f"{size:d}x" for size in shape)
    return Type(f"{family}<{sizes}{Type(element)}{layout}>")


def vector_type(shape: Iterable[int], element: Type | str) -> Type:
    """As in `vector<2x4xf32>`."""
    return _shaped("vector", shape, element)


def tensor_type(shape: Iterable[int | None], element: Type | str) -> Type:
    """As in `tensor<?x4xf32>`. None is a dynamic size."""
    return _shaped("tensor", shape, element)


def memref_type(shape: Iterable[int | None], element: Type | str, *, strided: bool = False) -> Type:
    """As in `memref<?x4xf32>`. If it is `strided`, its strides and offset are dynamic."""
    shape = list(shape)
    layout = f", strided<[{', '.join('?' * len(shape))}], offset: ?>" if strided else ""
    return _shaped("memref", shape, element, layout)


def function_type(inputs: Sequence[Type | str], results: Sequence[Type | str]) -> Type:
    """As in `(i32, i32) -> i1`."""
    lists = (", ".join(str(Type(part)) for part in types) for types in (inputs, results))
    return Type("({}) -> ({})".format(*lists))


def like(element: Constraint | Type) -> Constraint:
    """The types of `element`, and the vectors and ranked tensors of those."""
    vectors = Constraint.of("builtin.vector", element=element)
    return vectors | Constraint.of("builtin.tensor", element=element) | element
