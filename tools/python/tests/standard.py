"""The classes of all standard ops."""

from types import ModuleType

from laminir import dialects

OP_CLASSES = [
    getattr(module, name)
    for module in vars(dialects).values()
    if isinstance(module, ModuleType) and module.__name__.startswith("laminir.dialects.")
    for name in dir(module)
]
