"""Proofs that one module refines another, and that rules are right."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from . import _core
from ._module import Module, parse
from ._patterns import Pattern, gather


@dataclass(frozen=True)
class Finding:
    """What is known of one function or rule."""

    name: str
    verdict: str
    """One of "proved", "refuted" and "unknown"."""
    details: str
    """The input that shows a difference, or why nothing is known."""

    def __str__(self) -> str:
        return f"{self.verdict}: {self.name}\n{self.details}".rstrip()


@dataclass(frozen=True)
class Proof:
    """The findings of `prove` or `prove_rules`. It is true only if all are proved."""

    findings: tuple[Finding, ...]

    @property
    def verdict(self) -> str:
        """The worst of them. With nothing to prove, it is "unknown"."""
        verdicts = {finding.verdict for finding in self.findings}
        if "refuted" in verdicts:
            return "refuted"
        return "proved" if verdicts == {"proved"} else "unknown"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings)) or "unknown: there is nothing to compare"


def prove(before: Module | str, after: Module | str, *, seconds: float = 5) -> Proof:
    """Whether each function of `after` does all that its namesake in `before` does, on every input.

    `seconds` is the time for one query.
    """
    old, new = (parse(it) if isinstance(it, str) else it for it in (before, after))
    return Proof(tuple(Finding(*found) for found in _core.prove(old, new, seconds)))


def prove_rules(rules: Pattern | Iterable[Pattern], *, seconds: float = 5) -> Proof:
    """Whether each of `rules` is right, for all the types and constants that it applies to."""
    return Proof(tuple(Finding(*found) for found in _core.prove_rules(gather(rules), seconds)))
