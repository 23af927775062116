"""NumPy's arrays as arguments, results and constants. Only this module imports NumPy."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._core import Attribute, Type
from ._types import tensor_type

if TYPE_CHECKING:
    from ._running import Parameter, Signature

Array: TypeAlias = "np.ndarray[Any, Any]"
# The address of the first element, the sizes, and the strides in elements.
Place: TypeAlias = tuple[int, Sequence[int], Sequence[int]]

_WIDTHS = (8, 16, 32, 64)
_DTYPE_NAMES = {
    "i1": "bool",
    **{f"i{width}": f"int{width}" for width in _WIDTHS},
    **{f"si{width}": f"int{width}" for width in _WIDTHS},
    **{f"ui{width}": f"uint{width}" for width in _WIDTHS},
    **{f"f{width}": f"float{width}" for width in _WIDTHS[1:]},
    "index": "int64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    # NumPy knows these once `ml_dtypes` is imported.
    "bf16": "bfloat16",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2": "float8_e5m2",
}
_ELEMENT_NAMES = {dtype: element for element, dtype in reversed(_DTYPE_NAMES.items())}


def dtype_of(type_: Type) -> np.dtype[Any]:
    """That of the elements of `type_`."""
    try:
        return np.dtype(_DTYPE_NAMES[str(type_.element)])
    except (KeyError, TypeError):
        raise TypeError(f"NumPy has no dtype for the elements of {type_}") from None


def to_attribute(value: Any, element: Type | None = None) -> Attribute:
    """An array as a tensor, or one of NumPy's scalars as a number."""
    array = np.asarray(value)
    if element is None:
        if array.dtype.name not in _ELEMENT_NAMES:
            raise TypeError(f"an array of {array.dtype} cannot be an attribute")
        element = Type(_ELEMENT_NAMES[array.dtype.name])
    if isinstance(value, np.generic) and element.width is not None:
        return Attribute(value.item(), element)
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return Attribute._dense(tensor_type(array.shape, element), data)


def from_attribute(attribute: Attribute, dtype: Any = None) -> Array:
    """A new array with the elements of `attribute`."""
    type_ = attribute.type
    if type_ is None or type_.shape is None:
        return np.array(attribute.value if type_ and type_.width else str(attribute), dtype)
    shape = tuple(size or 0 for size in type_.shape)
    elements = np.frombuffer(attribute._bytes(), dtype_of(type_))
    is_splat = elements.size == 1
    return np.array(
        np.broadcast_to(elements[0], shape) if is_splat else elements.reshape(shape), dtype
    )


class _Memory:
    """What NumPy needs to view the memory of compiled code, which stays while this does."""

    def __init__(self, place: Place, item_bytes: int, owner: _core.Buffer | None) -> None:
        address, shape, strides = place
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": f"|V{item_bytes}",
            "data": (address, False),
            "shape": tuple(shape),
            "strides": tuple(stride * item_bytes for stride in strides),
        }


def from_native(
    type_: Type, address: int, shape: list[int], strides: list[int], owner: _core.Buffer | None
) -> Array:
    """A result. One that has no `owner` is part of an argument or a global, and is copied."""
    dtype = dtype_of(type_)
    if 0 in shape:
        return np.empty(shape, dtype)
    view = np.asarray(_Memory((address, shape, strides), dtype.itemsize, owner)).view(dtype)
    return view if owner else view.copy()


class Arguments:
    """The arrays of one call, by their positions. Making it checks them."""

    def __init__(self, signature: Signature, values: Sequence[Any]) -> None:
        self._parameters = signature.parameters
        self._arrays = {
            position: _checked(parameter, values[position])
            for position, parameter in enumerate(signature.parameters)
            if parameter.is_array
        }
        self._copies: dict[int, Array] = {}
        for dimensions, size in signature.equal_sizes:
            self._check_equal_sizes(dimensions, size)

    def _check_equal_sizes(self, dimensions: list[tuple[int, int]], fixed: int | None) -> None:
        first, first_dimension = dimensions[0]
        wanted = self._arrays[first].shape[first_dimension] if fixed is None else fixed
        for position, dimension in dimensions:
            size = self._arrays[position].shape[dimension]
            if size == wanted:
                continue
            reason = f"dimension {first_dimension} of {self._parameters[first].label}"
            raise ValueError(
                f"{self._parameters[position].label} has the size {size} in dimension {dimension},"
                f" but must have {wanted} to match {reason if fixed is None else 'the code'}"
            )

    def in_native_layout(self) -> dict[int, Place]:
        """Where each array is, or else a copy in the layout that its parameter has."""
        for position, array in self._arrays.items():
            parameter = self._parameters[position]
            # A tensor is a value, which a write through another argument must not change.
            is_exposed = parameter.type.is_tensor and self._writer_of(position) is not None
            if is_exposed or not _can_be_passed(array, parameter.type):
                self._copies[position] = _copy_for(parameter, array)
        self._check_copies_are_apart(set(self._copies))
        return {it: _place_of(self._copies.get(it, array)) for it, array in self._arrays.items()}

    def write_copies_back(self) -> None:
        for position, copy in self._copies.items():
            if self._parameters[position].may_be_written and self._arrays[position].flags.writeable:
                self._arrays[position][...] = copy

    def as_constants(self) -> dict[int, Attribute]:
        """For the interpreter, which copies them all."""
        self._check_copies_are_apart(set(self._arrays))
        return {
            position: to_attribute(array, self._parameters[position].type.element)
            for position, array in self._arrays.items()
        }

    def write_constants_back(self, afterwards: list[Attribute | None]) -> None:
        for position, array in self._arrays.items():
            parameter = self._parameters[position]
            if not parameter.may_be_written:
                continue
            contents = afterwards[position]
            if contents is None:
                raise ValueError(f"{parameter.label} is freed, or holds poison, after the call")
            array[...] = from_attribute(contents).view(array.dtype.newbyteorder("="))

    def _writer_of(self, position: int) -> int | None:
        """Another argument through which the code may write to the memory of this one."""
        for other, array in self._arrays.items():
            is_candidate = other != position and self._parameters[other].may_be_written
            if is_candidate and np.shares_memory(array, self._arrays[position]):
                return other
        return None

    def _check_copies_are_apart(self, copied: set[int]) -> None:
        """A copy and an argument that it overlaps would miss each other's writes."""
        if not copied:
            return
        memrefs = [it for it in self._arrays if self._parameters[it].type.is_memref]
        for pair in itertools.combinations(memrefs, 2):
            first, second = (self._parameters[position] for position in pair)
            matters = copied.intersection(pair) and (first.may_be_written or second.may_be_written)
            if matters and np.shares_memory(self._arrays[pair[0]], self._arrays[pair[1]]):
                raise ValueError(
                    f"{first.label} and {second.label} overlap and one of them is written,"
                    " but they cannot both be used where they lie: pass a copy"
                )


def _checked(parameter: Parameter, value: Any) -> Array:
    """`value` as an array of the dtype and shape of `parameter`. Only a list is converted."""
    type_ = parameter.type
    start = f"{parameter.label} is {type_}, but"
    try:
        dtype = dtype_of(type_)
        array = np.asarray(value)
        is_literal = type(value) in (list, tuple, int, float, bool)
        if is_literal and array.size and not _is_of_kind(array.dtype, dtype):
            raise TypeError(f"it is given {array.dtype}")
        if is_literal:
            array = np.array(value, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{start} {error}") from None

    given = array.dtype.newbyteorder("=")
    is_signless = str(type_.element).startswith("i") and dtype.kind == "i"
    if given != dtype and not (is_signless and given == np.dtype(f"u{dtype.itemsize}")):
        raise TypeError(f"{start} is given {given} and not {dtype}")
    shape = type_.shape
    if shape is not None and not _has_shape(array, shape):
        raise ValueError(f"{start} is given the shape {array.shape}")
    if parameter.may_be_written and not (isinstance(value, np.ndarray) and array.flags.writeable):
        raise ValueError(f"{parameter.label} may be written, so it must be a writable array")
    return array


def _is_of_kind(given: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    """Whether Python's numbers of the kind `given` keep their meaning as `wanted`."""
    return given.kind in {"b": "b", "i": "biu", "u": "biu", "c": "biufc"}.get(wanted.kind, "biuf")


def _has_shape(array: Array, shape: tuple[int | None, ...]) -> bool:
    pairs = zip(shape, array.shape, strict=False)
    return array.ndim == len(shape) and all(wanted in (None, size) for wanted, size in pairs)


def _place_of(array: Array) -> Place:
    strides = [stride // array.itemsize for stride in array.strides]
    return array.__array_interface__["data"][0], array.shape, strides


def _can_be_passed(array: Array, type_: Type) -> bool:
    is_in_elements = all(stride % array.itemsize == 0 for stride in array.strides)
    is_plain = array.flags.aligned and array.dtype.isnative and is_in_elements
    return is_plain and _core.fits(type_, *_place_of(array)[1:])


def _copy_for(parameter: Parameter, array: Array) -> Array:
    """A copy of `array` whose strides the type of `parameter` admits."""
    strides = _core.strides_for(parameter.type, array.shape)
    if strides is None:
        raise TypeError(f"{parameter.label} is {parameter.type}, which native code cannot be given")
    if parameter.may_be_written and 0 in array.strides and array.size > 1:
        if any(
            size > 1 and not step for size, step in zip(array.shape, array.strides, strict=True)
        ):
            raise ValueError(f"{parameter.label} may be written, but its elements overlap")

    dtype = array.dtype.newbyteorder("=")
    reaches = [(size - 1) * stride for size, stride in zip(array.shape, strides, strict=True)]
    length = sum(map(abs, reaches)) + 1
    first = -sum(reach for reach in reaches if reach < 0) if array.size else 0
    byte_strides = [stride * dtype.itemsize for stride in strides]
    memory = np.zeros(length * dtype.itemsize, np.uint8)
    copy: Array = np.ndarray(array.shape, dtype, memory, first * dtype.itemsize, byte_strides)
    copy[...] = array
    return copy
