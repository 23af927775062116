"""The names that the stubs of the dialects use."""

from collections.abc import Sequence
from typing import Any as Any
from typing import TypeAlias

from typing_extensions import Self as Self

from ._core import Attribute
from ._core import Block as Block
from ._core import Region as Region
from ._core import Type as Type
from ._core import Value as Value
from ._errors import Location as Location
from ._module import Module as Module
from ._op import Op as Op
from .terms import Term

Bool: TypeAlias = bool
Int: TypeAlias = int
Ints: TypeAlias = Sequence[int]
Str: TypeAlias = str
Attributes: TypeAlias = dict[str, Any] | None

# What else a property may be given as.
Given: TypeAlias = Attribute | Term | None
# Only a rule takes a number.
Operand: TypeAlias = Value | Op | Term | float
Operands: TypeAlias = Sequence[Operand] | Operand
Result: TypeAlias = Type | str | Term
Results: TypeAlias = Sequence[Result] | Result
Successor: TypeAlias = Block | Term
Successors: TypeAlias = Sequence[Successor] | Successor
