"""The terms that the right side of a model's formula stands for (Wilkinson and Rogers 1973)."""

from collections.abc import Iterable
from typing import TypeAlias

from scmamp._designs.formulas import term_name
from scmamp._rlang.syntax import Call, Name, Node, deparse, operands

#: The variables of a main effect or an interaction. The intercept has none.
Term: TypeAlias = tuple[Node, ...]

_OPERATORS = ("+", "-", "*", ":", "/", "%in%", "^")
_MOST_TERMS = 1000


def split_error(right: Node) -> tuple[Node, Node | None]:
    """The right side without its ``Error()``, and what that holds."""
    match right:
        case Call("Error", (inner,)):
            return 1.0, inner
        case Call("+" | "-" as operator, (first, second)):
            (first, strata), (second, other) = split_error(first), split_error(second)
            if strata is not None and other is not None:
                raise ValueError("A formula can have only one Error(). Write Error(a + b).")
            return Call(operator, (first, second)), other if strata is None else strata
    return right, None


def variables_of(right: Node, others: list[str]) -> list[Node]:
    """All that a right side mentions, in order, even in terms that it takes out again."""
    leaves = [leaf for leaf in operands(right, *_OPERATORS) if not isinstance(leaf, float)]
    return list(dict.fromkeys(name for leaf in leaves for (name,) in _expand(leaf, others)))


def has_intercept(node: Node, so_far: bool = True, *, is_added: bool = True) -> bool:
    """The last 0 or 1 decides: ``+ 0`` and ``- 1`` take the intercept out."""
    match node:
        case 0 | 1:
            return (node == 1) == is_added
        case Call("-", (operand,)):
            return has_intercept(operand, so_far, is_added=not is_added)
        case Call(operator, (left, right)) if operator in _OPERATORS[:-1]:
            so_far = has_intercept(left, so_far, is_added=is_added)
            return has_intercept(right, so_far, is_added=is_added != (operator == "-"))
    return so_far


def terms_of(right: Node, others: list[str], *, keep_order: bool = False) -> list[Term]:
    """The intercept, the main effects and the interactions, in R's order. A dot means `others`.

    The intercept holds the first place even if the model has none, since R counts terms from 1.
    """
    order = variables_of(right, others)
    terms = [tuple(sorted(term, key=order.index)) for term in _expand(right, others)]
    return [(), *(terms if keep_order else sorted(terms, key=len))]


def label(term: Term) -> str:
    return ":".join(map(deparse, term)) or "(Intercept)"


def plain_label(term: Term) -> str:
    """A term's label without backquotes."""
    return ":".join(map(term_name, term))


def _expand(node: Node, others: list[str]) -> list[frozenset[Node]]:
    match node:
        case Name("."):
            return [frozenset([Name(name)]) for name in others]
        case 0 | 1 | Call("-", (0 | 1,)):
            return []
        case Call("^", (base, float(power))) if power >= 1 and power.is_integer():
            terms = factors = _expand(base, others)
            for _ in range(min(int(power), len(factors)) - 1):
                terms = _distinct(a | b for a in factors for b in terms)
            return terms
        case Call("^", _) | float():
            raise ValueError(f"{deparse(node)} is not a term. Compute it as a column first.")
        case Call(operator, (left, right)) if operator in _OPERATORS[:-1]:
            return _joined(operator, _expand(left, others), _expand(right, others))
    return [frozenset([node])]


def _joined(
    operator: str, left: list[frozenset[Node]], right: list[frozenset[Node]]
) -> list[frozenset[Node]]:
    match operator:
        case "+":
            return _distinct([*left, *right])
        case "-":
            return [term for term in left if term not in right]
        case ":":
            return _distinct(a | b for a in left for b in right)
        case "*":
            return _distinct([*left, *right, *_joined(":", left, right)])
        case "/":
            return _distinct([*left, *(term.union(*left) for term in right)])
    return _distinct(term.union(*right) for term in left)


def _distinct(terms: Iterable[frozenset[Node]]) -> list[frozenset[Node]]:
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > _MOST_TERMS:
        raise ValueError(f"The formula has more than {_MOST_TERMS} terms.")
    return distinct
