"""The ops of each standard dialect, as in `from laminir.dialects import arith`.

An op has the name that text gives it, with `_` for a dot and after a keyword: `arith.addi`,
`scf.for_`, `llvm.mlir_constant`. Its class is made when it is first asked for.
"""

import sys
from types import ModuleType

from .. import _core
from .._classes import class_of, python_name
from .._op import Op


class _Dialect(ModuleType):
    def _kinds(self) -> dict[str, _core.Kind]:
        dialect = self.__name__.rpartition(".")[2]
        return {python_name(kind.name): kind for kind in _core.kinds_of(dialect)}

    def __getattr__(self, name: str) -> type[Op] | list[str]:
        if name == "__all__":
            return list(self._kinds())
        kind = None if name.startswith("__") else self._kinds().get(name)
        if kind is None:
            raise AttributeError(f"{self.__name__} has no op '{name}'", name=name, obj=self)
        op_class = class_of(kind)
        setattr(self, name, op_class)
        return op_class

    def __dir__(self) -> list[str]:
        return list(self._kinds())


for _name in _core.dialect_names():
    globals()[_name] = sys.modules[f"{__name__}.{_name}"] = _Dialect(f"{__name__}.{_name}")
