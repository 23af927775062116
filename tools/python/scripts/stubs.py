"""Writes the stubs of `laminir.dialects` from the declarations of the installed package.

Run it after a change to an op: `cargo xtask python --stubs`. A test fails until then.
"""

import sys
from pathlib import Path

from laminir import _core
from laminir._classes import builder_fields, python_name

FOLDER = Path(__file__).parent.parent / "laminir" / "dialects"
HEADER = "# Generated from the declarations of the ops, by `cargo xtask python --stubs`.\n"

# By the words for the constraint of a property.
PROPERTY_TYPES = {
    "true or false": "_h.Bool",
    "an i32": "_h.Int",
    "an i64": "_h.Int",
    "an index": "_h.Int",
    "a UTF-8 string": "_h.Str",
    "a type": "_h.Type",
    "an array<i32>": "_h.Ints",
    "an array<i64>": "_h.Ints",
}


def property_type(field: _core.Field) -> str:
    if field.cases:
        return "typing.Literal[" + ", ".join(f'"{case}"' for case in field.cases) + "]"
    return PROPERTY_TYPES.get(field.constraint or "", "_h.Any")


def read_as(field: _core.Field) -> str:
    """The type of the attribute that reads `field`."""
    if field.role == "flag":
        return "_h.Bool"
    singles = {"region": "_h.Region", "successor": "_h.Block", "property": property_type(field)}
    single = singles.get(field.role, "_h.Value")
    if single == "_h.Any":
        return single
    return {"optional": f"{single} | None", "many": f"builtins.tuple[{single}, ...]"}.get(
        field.arity, single
    )


def given_as(field: _core.Field) -> str:
    """The type of the parameter for `field`. In a rule, a term stands for anything."""
    if field.role in ("flag", "region"):
        return "_h.Bool" if field.role == "flag" else "_h.Int"
    if field.role == "property":
        single = property_type(field)
        return single if single == "_h.Any" else f"{single} | _h.Given"
    names = {"operand": "Operand", "result": "Result", "successor": "Successor"}
    plural = "s" if field.arity == "many" else ""
    return f"_h.{names[field.role]}{plural}" + (" | None" if field.arity == "optional" else "")


def builder(kind: _core.Kind) -> str:
    parameters = ["cls"]
    keywords: list[str] = []
    has_defaults = False
    for field in builder_fields(kind):
        # A rule may leave out the type of a result.
        has_defaults |= not field.is_required or field.role == "result"
        parameter = f"{field.name}: {given_as(field)}" + (" = ..." if has_defaults else "")
        (parameters if field.is_positional else keywords).append(parameter)
    keywords += ["attributes: _h.Attributes = ...", "location: _h.Location | None = ..."]
    return f"def __new__({', '.join([*parameters, '*', *keywords])}) -> _h.Self: ..."


def op_stub(kind: _core.Kind) -> str:
    summary = " ".join(kind.docs.partition("\n\n")[0].split())
    lines = ['"""' + summary.replace("\\", "\\\\").replace('"', '\\"') + '"""']
    matched = [field.name for field in kind.fields if field.is_positional]
    lines.append(f"__match_args__ = {tuple(matched)}".replace("'", '"'))
    lines += [f"{it.name}: {read_as(it)}" for it in kind.fields if not it.is_generic]
    lines.append(builder(kind))
    return f"\nclass {python_name(kind.name)}(_h.Op):\n" + "".join(f"    {it}\n" for it in lines)


def with_imports(code: str) -> str:
    """An op may be called `tuple` or `type`, so a stub gives every other name a prefix."""
    modules = "".join(f"import {it}\n" for it in ("builtins", "typing") if f" {it}." in code)
    hints = "from .. import _hints as _h\n" if code else ""
    return HEADER + "\n".join(filter(None, [modules, hints])) + code


def stubs() -> dict[str, str]:
    """The text of each file."""
    dialects = sorted(_core.dialect_names())
    files = {"__init__.pyi": HEADER + "".join(f"from . import {it} as {it}\n" for it in dialects)}
    for dialect in dialects:
        kinds = [kind for kind in _core.kinds_of(dialect) if kind.name != "builtin.module"]
        files[f"{dialect}.pyi"] = with_imports("".join(map(op_stub, kinds)))
    files["builtin.pyi"] += "\nmodule = _h.Module\n"
    return files


def main() -> int:
    """With `--check`, only says which files are out of date."""
    wanted = stubs()
    present = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.pyi")}
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if "--check" in sys.argv:
        print("".join(f"out of date: {name}\n" for name in stale), end="")
        return int(bool(stale))
    for name in stale:
        if name in wanted:
            (FOLDER / name).write_text(wanted[name], encoding="utf-8")
        else:
            (FOLDER / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
