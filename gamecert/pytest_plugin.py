"""pytest collects each `@claim` of a test file as a test, so that none goes unchecked."""

import sys
from collections.abc import Generator, Iterator
from dis import get_instructions
from inspect import isasyncgenfunction, iscoroutinefunction
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamecert.audit.claim import Claim

_DECLARED = "__claims__"  # as in `audit.claim`, which a run with no claim need not import


class ClaimItem(pytest.Item):
    """It passes if the claim has its expected verdict by certificate, and is skipped if it has
    that verdict on weaker evidence."""

    def __init__(self, *, claim: "Claim", others: dict[str, "Claim"], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._claim, self._others = claim, others

    def runtest(self) -> None:
        from gamecert.audit.catalogue import with_steps
        from gamecert.report.checked import check

        heading = self._claim.heading
        if self._is_parametrized():
            pytest.fail("a claim's parameters are variables; declare it in a loop", pytrace=False)
        claims = self._others | {heading.id: self._claim}
        checked = check(self._claim, *(claims[id] for id in with_steps(claims, [heading.id])))
        if checked.verdict != heading.expected:
            pytest.fail(f"expected {heading.expected}: {checked!r}\n\n{checked}", pytrace=False)
        if checked.evidence != "certificate":
            pytest.skip(f"{checked!r} has no certificate")

    def _is_parametrized(self) -> bool:
        module = self.getparent(pytest.Module)
        above = _marks_on(self._claim, list(vars(module.obj).values()) if module else [])
        below = getattr(self._claim.build, "pytestmark", ())
        return any(mark.name == "parametrize" for mark in (*above, *below, *self.iter_markers()))

    def reportinfo(self) -> tuple[Any, int | None, str]:
        code = getattr(self._claim.build, "__code__", None)
        return self.path, code.co_firstlineno - 1 if code else 0, f"claim {self.name}"


def _marks_on(claim: "Claim", values: list[Any]) -> Iterator[pytest.Mark]:
    """A mark above `@claim` takes what is below it for one more of its arguments."""
    classes = [vars(one) for one in values if isinstance(one, type)]
    for own in classes:
        yield from own.get("pytestmark", ()) if any(m is claim for m in own.values()) else ()
    for value in (*values, *(member for own in classes for member in own.values())):
        marks = []
        while isinstance(value, pytest.MarkDecorator) and value.args:
            marks.append(value.mark)
            value = value.args[-1]
        yield from marks if value is claim else ()


def pytest_pycollect_makeitem(collector: Any, name: str, obj: Any) -> list[pytest.Item] | None:
    if name != _DECLARED or not isinstance(collector, pytest.Module):
        return None
    from gamecert.audit.claim import Claim

    imported = (value for value in vars(collector.obj).values() if isinstance(value, Claim))
    others = {claim.heading.id: claim for claim in (*imported, *obj)}
    for claim in others.values():
        claim.bindings.collect()
    return [
        ClaimItem.from_parent(collector, name=claim.heading.id, claim=claim, others=others)
        for claim in obj
    ]


def _is_unused(inner: Any, test: Any) -> bool:
    """Whether the test defines this function, and never reads its name."""
    code = getattr(inner, "__code__", None)
    if code not in test.__code__.co_consts or code is None or not code.co_name.isidentifier():
        return False
    read = [one.argval for one in get_instructions(test) if one.opname.startswith("LOAD_")]
    return not any(code.co_name in (one if type(one) is tuple else (one,)) for one in read)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    """A test that returns a statement has checked nothing. pytest alone would let it pass."""
    statements, test = sys.modules.get("gamecert.audit.statements"), pyfuncitem.obj
    if statements is None or iscoroutinefunction(test) or isasyncgenfunction(test):
        return (yield)

    from gamecert.audit.claim import Claim
    from gamecert.follow.term import Formula

    def strict(**fixtures: Any) -> Any:
        module = getattr(test, "__globals__", {})
        known = len(module.get(_DECLARED, ()))
        returned = test(**fixtures)
        if any(_is_unused(claim.build, test) for claim in module.get(_DECLARED, [])[known:]):
            pytest.fail("the test declares a claim; call assert_holds on it", pytrace=False)
        parts = returned if isinstance(returned, list | tuple) else [returned]
        if any(isinstance(part, statements.Part | Formula) for part in parts):
            pytest.fail("the test returns a statement; put @claim() above it", pytrace=False)
        failed = any(type(one).__module__ == "gamecert.report.checked" and not one for one in parts)
        if failed or any(isinstance(part, Claim) for part in parts):
            pytest.fail("the test returns a claim or a verdict; use assert_holds", pytrace=False)
        return returned

    pyfuncitem.obj = strict
    try:
        return (yield)
    finally:
        pyfuncitem.obj = test
