"""The kernel's expressions as a graph in which equal subterms are one object.

A loop of n steps then has about n nodes, though written out it may have 2^n. `abbreviate` keeps
that sharing in the statement, by giving names to what recurs.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

from gamecert.follow.refusal import CannotFollow, Place
from gamecert.kernel.binders import BINDERS, QUANTIFIERS
from gamecert.kernel.syntax import COMPARISONS, Expr

BOUND_PREFIX = "_u"
NAMED_PREFIX = "_t"

_LOGICAL = (*COMPARISONS, *QUANTIFIERS, "and", "or", "not")
_DUAL = {"all": "any", "any": "all", "forall": "exists", "exists": "forall"}
_WIDEST = 64  # A longer sum is not copied into the next.
_WRITTEN_OUT = 2000  # A subterm of this many nodes is named if it recurs,
_DEEPEST = 60  # and one of this depth in any case.
_LARGEST = 2_000_000


class Name(str):
    """A variable. Two that are spelt alike stay two objects, so that the clash is noticed."""

    place: Place | None = None
    low: Expr = None  # An integer has low ≤ it < high, where that is known.
    high: Expr = None

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


class FunctionName(Name):
    """A sequence or a function that is a variable, or else one that a loop defines."""

    arity: int | None = None
    indexes = False  # Its values are used as indices, so it ranges over integers.
    recursion: Any = None  # a counter, and each function's name, parameters, start and step


class Bound(Name):
    """A bound variable, or a placeholder. An index has low ≤ index < high."""

    serial: int
    takes_index: bool  # It stands for a list, and is applied.
    after_first: bool  # It ranges over all turns of a loop but the first.
    is_state = False  # It stands for what earlier turns leave, which may be undefined.
    so_far = 0  # how many have been made

    def __new__(
        cls,
        low: Expr = None,
        high: Expr = None,
        takes_index: bool = False,
        after_first: bool = False,
    ) -> "Bound":
        made = super().__new__(cls, f"{BOUND_PREFIX}{(serial := next(_serials)) + 1000}")
        Bound.so_far += 1
        made.serial, made.low, made.high = serial, low, high
        made.takes_index, made.after_first = takes_index, after_first
        return made


class Node(tuple[Expr, ...]):
    """An operator and its operands. Only `node` makes one."""

    serial: int  # greater than that of each operand
    size: int  # written out as a tree
    depth: int
    total: bool  # defined at every point
    binders: frozenset[str]  # the variables of the integrals in it
    free: frozenset[Bound]
    low: Expr  # as for an index, where that is known
    high: Expr
    unclamped: Expr  # c, if this is the greater of c and 0
    values: frozenset[Fraction] | None  # see `finite_values`
    _hash: int

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[list[Expr]]]:
        return tuple, (list(self),)


_nodes: dict[tuple[object, ...], Node] = {}
_serials = count()
_fraction = lru_cache(4096)(Fraction)
_NONE: frozenset[Bound] = frozenset()


def node(operator: str, *operands: Expr) -> Node:
    key = (operator, *[operand if type(operand) is str else id(operand) for operand in operands])
    made = _nodes.get(key)
    if made is None:
        made = _nodes[key] = Node((operator, *operands))
        made.serial, made._hash = next(_serials), tuple.__hash__(made)
        made.size, made.depth, made.total = 1, 1, not is_partial(made)
        made.binders = frozenset(operands[:1] if operator == "integral" else ())
        made.free = _NONE
        for operand in operands:
            if free := free_in(operand):
                made.free |= free - {operands[0]} if operator in BINDERS else free
            if type(operand) is Node:
                made.size += operand.size
                made.depth = max(made.depth, operand.depth + 1)
                made.total &= operand.total
                made.binders |= operand.binders
            else:
                made.size += 1
    return made


def free_in(expr: Expr) -> frozenset[Bound]:
    return expr.free if type(expr) is Node else frozenset({expr}) if type(expr) is Bound else _NONE


def forget_nodes() -> None:
    """Free the table. Nodes from before stay valid, and are merely not shared with later ones."""
    _nodes.clear()
    _nodes.update({("and",): TRUE, ("or",): FALSE})


def shared(expr: Expr) -> Expr:
    """Any expression as a node."""
    return expr if isinstance(expr, str | Node) else node(expr[0], *map(shared, expr[1:]))


def is_partial(expr: Expr) -> bool:
    """Whether the operation at the top can be undefined."""
    if expr[0] == "/":
        return not constant(expr[2])
    return expr[0] in ("sqrt", "ln", "pow", "integral", "max", "min")


def is_total(expr: Expr) -> bool:
    return isinstance(expr, str) or expr.total


def is_sure(expr: Expr) -> bool:
    """Whether it is defined at every point, whatever the earlier turns of a loop have left."""
    return is_total(expr) and not any(name.is_state for name in free_in(expr))


def constant(expr: Expr) -> Fraction | None:
    return _fraction(expr) if isinstance(expr, str) and not expr.isidentifier() else None


def same(a: Expr, b: Expr) -> bool:
    return a is b or (type(a) is type(b) is str and a == b)


TRUE, FALSE = node("and"), node("or")
UNDEFINED = node("/", "1", "0")


def negate(formula: Expr) -> Expr:
    match formula:
        case ("not", operand):
            return operand
        case ("<" | "<=" as relation, left, right):
            negation: Expr = ("<=" if relation == "<" else "<", right, left)
        case (operator, *scope, body) if operator in _DUAL and type(formula) is Node:
            negation = (_DUAL[operator], *scope, negate(body))
        case ("and" | "or" as connective,):
            negation = ("or" if connective == "and" else "and",)
        case _:
            negation = ("not", formula)
    return node(*negation) if type(formula) is Node else negation


def associate(operator: str, operands: Iterable[Expr]) -> Expr:
    """A flat sum, product, conjunction or disjunction. The order stays: it guards divisions."""
    neutral = {"+": "0", "*": "1"}.get(operator)
    flat: list[Expr] = []
    for operand in operands:
        if type(operand) is Node and operand[0] == operator and len(operand) <= _WIDEST:
            flat += operand[1:]
        elif type(operand) is not str or operand != neutral:
            flat.append(operand)
    return flat[0] if len(flat) == 1 else neutral if neutral and not flat else node(operator, *flat)


def either(test: Expr, a: Expr, b: Expr) -> Expr:
    """The formula that is `a` where the test holds, and `b` elsewhere."""
    opposite = negate(test)
    a = TRUE if a is test else FALSE if a is opposite else a
    b = FALSE if b is test else TRUE if b is opposite else b
    if a is b and is_sure(test):
        return a
    if b is FALSE:
        return associate("and", [test, a])
    if a is TRUE:
        return associate("or", [test, b])
    if a is FALSE:
        return associate("and", [opposite, b])
    if b is TRUE:
        return associate("or", [opposite, a])
    return node("or", associate("and", [test, a]), associate("and", [opposite, b]))


def defined(expr: Expr) -> Expr:
    """A formula that is true wherever it is defined, and is defined where `expr` is."""
    term = as_term(expr)
    if term[0] == "if" and term[2:] == ("1", "0") and _says_only_defined(term[1]):
        return term[1]  # Otherwise each loop around an obligation would double it.
    return node("=", term, term)


def _says_only_defined(formula: Expr) -> bool:
    """Whether it is true wherever it is defined."""
    if formula[0] in ("all", "or") and len(formula) > 1:
        return _says_only_defined(formula[-1])
    return formula[0] == "=" and (formula[1] is formula[2] or formula[1] is UNDEFINED)


def as_term(expr: Expr) -> Expr:
    return node("if", expr, "1", "0") if type(expr) is Node and expr[0] in _LOGICAL else expr


def needed(roots: Iterable[Expr], oldest: int = 0) -> set[int]:
    """The serials, from `oldest` on, of the subterms that are defined wherever the roots are."""
    found, pending = set(), list(roots)
    for expr in pending:
        if not is_total(expr) and expr.serial >= oldest and expr.serial not in found:
            found.add(expr.serial)
            guards = expr[0] in ("if", "and", "or")
            pending += (
                expr[1:2] if guards else expr[2:-1] if has_binder(expr, "integral") else expr[1:]
            )
    return found


def conjuncts(formulas: Iterable[Expr]) -> list[Expr]:
    """The formulas and their members. Where a conjunction is true, each member is defined."""
    found = list(formulas)
    for formula in found:
        found += formula[1:] if type(formula) is Node and formula[0] == "and" else ()
    return found


def subterms(roots: Iterable[Expr]) -> list[Node]:
    """Each node once, after its operands."""
    found, pending = {}, list(roots)
    for expr in pending:
        if type(expr) is Node and expr.serial not in found:
            found[expr.serial] = expr
            pending += expr[1:]
    return [found[serial] for serial in sorted(found)]


def has_binder(expr: Node, *others: str) -> bool:
    return expr[0] in BINDERS or expr[0] in others


def is_recursive(name: FunctionName) -> bool:
    return name.recursion is not None


def functions_in(nodes: Iterable[Node]) -> list[FunctionName]:
    names = (expr[1] for expr in nodes if expr[0] == "apply")
    return list({id(name): name for name in names if type(name) is FunctionName}.values())


def reached(roots: Sequence[Expr]) -> list[Node]:
    """The subterms, with those of the equations of each recursive function in them."""
    pending, seen = [node("+", *(r for r in roots if type(r) is not FunctionName))], set()
    pending += (node("apply", root) for root in roots if type(root) is FunctionName)
    while new := [f for f in functions_in(subterms(pending)) if f.recursion and id(f) not in seen]:
        for function, _, *terms in (one for name in new for one in name.recursion[1]):
            seen.add(id(function))
            pending.append(node("apply", function, *terms))
    return subterms(pending)


def variables(roots: Sequence[Expr]) -> dict[str, Name]:
    found: dict[str, Name] = {}
    for leaf in (operand for expr in reached(roots) for operand in expr):
        own = type(leaf) is Name or (type(leaf) is FunctionName and not is_recursive(leaf))
        if own and found.setdefault(leaf, leaf) is not leaf:
            message = f"two variables are named {leaf}; give each a name of its own"
            raise CannotFollow(message).at(leaf.place or found[leaf].place)
    return found


def _spelt(expr: Node, parts: tuple[Expr, ...], products: bool) -> Expr:
    """`power` has a natural exponent. The kernel knows it as a product, or as a real power."""
    if parts[0] != "power":
        return parts
    if not products:
        return ("pow", *parts[1:])
    product = ("product", f"{BOUND_PREFIX}0", "0", parts[2], parts[1])
    # An empty product would be defined where its base is not.
    return product if is_total(expr[1]) else ("+", product, ("*", "0", parts[1]))


def written_out(expr: Expr, *, products: bool) -> Expr:
    """As plain tuples. Bound variables keep their names, which a hint's own hints may use."""
    done: dict[int, Expr] = {}
    for one in subterms([expr]):
        parts = (str(part) if isinstance(part, str) else done[part.serial] for part in one)
        done[one.serial] = _spelt(one, tuple(parts), products)
    return str(expr) if isinstance(expr, str) else done[expr.serial]


def _numbered(expr: Expr, names: dict[str, str], depth: int = 1) -> Expr:
    """With each bound variable named by its depth."""
    if isinstance(expr, str):
        return names.get(expr, expr)
    if expr[0] not in BINDERS:
        return (expr[0], *(_numbered(operand, names, depth) for operand in expr[1:]))
    operator, old, *ends, body = expr
    new = f"{BOUND_PREFIX}{depth}"
    inner = _numbered(body, {**names, old: new}, depth + 1)
    return (operator, new, *(_numbered(end, names, depth) for end in ends), inner)


def abbreviate(
    roots: Sequence[Expr], *, products: bool = True
) -> tuple[list[Expr], list[tuple[str, Expr]]]:
    """The roots as plain tuples of about the graph's size, and the names that they use."""
    nodes = subterms(roots)
    uses = Counter(operand.serial for expr in nodes for operand in _branches(expr))
    # Written out, a chain of shared steps would grow exponentially or nest too deeply.
    limit = _WRITTEN_OUT if all(_is_small(expr, uses) for expr in nodes) else 8
    inside = {expr.serial for expr in subterms(e for e in nodes if e[0] == "integral")}
    definitions: list[tuple[str, Expr]] = []
    written: dict[int, tuple[Expr, int, int]] = {}  # with its size and its depth

    def plain(expr: Expr) -> tuple[Expr, int, int]:
        return (str(expr), 1, 0) if isinstance(expr, str) else written[expr.serial]

    for expr in nodes:
        parts, sizes, depths = zip(*map(plain, expr), strict=True)
        size, depth = sum(sizes), max(depths) + 1
        parts = _spelt(expr, parts, products)
        recurs = uses[expr.serial] > 1 and size > limit * (25 if expr[0] in _LOGICAL else 1)
        if (recurs or depth > _DEEPEST) and expr.serial not in inside and not expr.free:
            name = f"{NAMED_PREFIX}{len(definitions) + 1}"
            logical = expr[0] in _LOGICAL
            definitions.append((name, ("if", parts, "1", "0") if logical else parts))
            written[expr.serial] = (("<", "0", name), 3, 1) if logical else (name, 1, 0)
        elif size > _LARGEST or depth > 3 * _DEEPEST:
            raise CannotFollow("what is summed or integrated is too large")
        else:
            written[expr.serial] = parts, size, depth
    exprs = [plain(root)[0] for root in roots]
    if any(has_binder(expr, "power") for expr in nodes):
        return [_numbered(e, {}) for e in exprs], [(n, _numbered(e, {})) for n, e in definitions]
    return exprs, definitions


def _is_small(expr: Node, uses: Counter[int]) -> bool:
    return expr.depth <= _DEEPEST and (expr.size <= _WRITTEN_OUT or uses[expr.serial] <= 1)


def _branches(expr: Node) -> Iterator[Node]:
    return (operand for operand in expr if type(operand) is Node)


def form(expr: Expr) -> object:
    """Equal for expressions that differ only in their bound names."""
    return repr(abbreviate([expr]))
