"""R's conditions and formulas, parsed to a tree. Nothing in them is ever run."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from scmamp._rlang.numbers import as_character
from scmamp._rlang.text import backquoted, r_name

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number> (?:\d+\.?\d*|\.\d+) (?:[eE][-+]?\d+)? ) L? (?![\w.])
    | (?P<text> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' )
    | (?P<quoted> `[^`]+` )
    | (?P<name> (?:[^\W\d_]|\.) [\w.]* )
    | (?P<symbol> %[^%\s]*% | <- | \*\* | [<>=!]= | && | \|\| | \S )
    )""",
    re.VERBOSE,
)
#: How tightly each infix operator binds, as in R.
_INFIX = (
    {"~": 1}
    | dict.fromkeys(["|", "||"], 2)
    | dict.fromkeys(["&", "&&"], 3)
    | dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], 5)
    | dict.fromkeys(["+", "-"], 6)
    | dict.fromkeys(["*", "/"], 7)
    | dict.fromkeys(["%in%", "%%", "%/%"], 8)
    | {":": 9, "^": 11, "**": 11}
)
_PREFIX = {"!": 4, "-": 10, "+": 10}
_COMPARISON, _POWER = _INFIX["=="], _INFIX["^"]
_CONSTANTS = {"TRUE": True, "FALSE": False, "NA": math.nan, "NaN": math.nan, "Inf": math.inf}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"} | {mark: mark for mark in "\\'\"` "}
_ADVICE = {
    "=": "Compare with ==.",
    "<-": "To compare with a negative number, leave a space: < -1.",
    "and": "Write & for and.",
    "or": "Write | for or.",
    "in": "Write %in% c(...).",
    "$": "Name the column alone.",
    "[": "List values with c(...).",
    "'": "A quote is left open.",
    '"': "A quote is left open.",
    "`": "A quote is left open.",
}


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Call:
    """A function or an operator, with its arguments."""

    function: str
    arguments: tuple["Node", ...]


Node = Name | Call | str | float | bool


def parse(condition: str) -> Node:
    """The tree of a condition, such as ``size > 10 & name != "a"``."""
    return _Parser(condition, "condition").whole(floor=_INFIX["~"])


def parse_formula(formula: str, columns: Iterable[str] = ()) -> Node:
    """The tree of a formula. A term that is one of `columns`, such as k-NN, needs no backquotes."""
    plain = [name for name in columns if name in formula and name != "1" and "`" not in name]
    names = "|".join(map(re.escape, sorted(filter(None, plain), key=len, reverse=True)))
    term = rf"`[^`]*`|((?:^|[~|(,+*:/])\s*)({names})(?=\s*(?:$|[~|),+*:/]))"
    quoted = re.sub(
        term, lambda found: f"{found[1]}`{found[2]}`" if found[2] else found[0], formula
    )
    parser = _Parser(quoted, "formula")
    if parser.next == "~":
        parser.expect("~")
        return Call("~", (parser.whole(floor=_INFIX["~"]),))
    return parser.whole(floor=0)


def operands(node: Node, *operators: str) -> list[Node]:
    """What a chain of these infix operators joins, from left to right."""
    if isinstance(node, Call) and node.function in operators and len(node.arguments) == 2:
        return [leaf for argument in node.arguments for leaf in operands(argument, *operators)]
    return [node]


def names_in(node: Node) -> list[str]:
    """The variables of a tree, in the order in which they first appear."""
    if isinstance(node, Call):
        return list(dict.fromkeys(name for part in node.arguments for name in names_in(part)))
    return [node.text] if isinstance(node, Name) else []


def deparse(node: Node, floor: int = 0) -> str:
    """A tree as R shows it, in parentheses if its operator binds less tightly than `floor`."""
    match node:
        case Name(text):
            return text if r_name(text) == text else backquoted(text)
        case Call(operator, (left, right)) if operator in _INFIX:
            binding, gap = _INFIX[operator], "" if operator in ("/", ":", "^") else " "
            text = f"{deparse(left, binding)}{gap}{operator}{gap}{deparse(right, binding + 1)}"
            return f"({text})" if binding < floor else text
        case Call(operator, (operand,)) if operator in _PREFIX:
            return operator + deparse(operand, _PREFIX[operator])
        case Call(function, arguments):
            return f"{function}({', '.join(map(deparse, arguments))})"
        case bool():
            return str(node).upper()
        case _:
            return f'"{node}"' if isinstance(node, str) else as_character(node)


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1:
        return chr(int(escape[1][1:], 16))
    if escape[1] not in _ESCAPED:
        raise ValueError(
            f"The condition holds the unknown escape {escape[0]}. As in R, write \\{escape[0]} for "
            "a backslash, and put the condition in a raw string, r'...'."
        )
    return _ESCAPED[escape[1]]


class _Parser:
    """Precedence climbing over the tokens. The last token is empty."""

    def __init__(self, source: str, role: str) -> None:
        self.subject = f"{role} {source!r}"
        self.tokens = [
            (kind, match[kind], match.start(kind))
            for match in _TOKEN.finditer(source)
            if (kind := match.lastgroup)
        ] + [("symbol", "", len(source))]
        self.at = 0

    @property
    def next(self) -> str:
        return self.tokens[self.at][1]

    def whole(self, floor: int) -> Node:
        tree = self.expression(floor)
        self.expect("")
        return tree

    def expression(self, floor: int) -> Node:
        left = self.operand()
        while (binding := _INFIX.get(self.next, 0)) > floor:
            operator = self.next
            self.at += 1
            right = self.expression(_PREFIX["-"] if binding == _POWER else binding)
            if binding == _COMPARISON == _INFIX.get(self.next):
                raise self.error("Join two comparisons with &.")
            left = Call(operator, (left, right))
        return left

    def operand(self) -> Node:
        kind, text, _ = self.tokens[self.at]
        if kind == "symbol" and text not in ("(", *_PREFIX):
            raise self.error()
        self.at += 1
        if kind == "number":
            return float(text)
        if kind == "text":
            return _ESCAPE.sub(_unescaped, text[1:-1])
        if kind == "quoted":
            return Name(text[1:-1])
        if kind == "name":
            return self.call(text) if self.next == "(" else _CONSTANTS.get(text, Name(text))
        if text in _PREFIX:
            return Call(text, (self.expression(_PREFIX[text]),))
        inner = self.expression(0)
        self.expect(")")
        return inner

    def call(self, function: str) -> Call:
        self.expect("(")
        arguments: list[Node] = []
        while self.next != ")":
            if arguments:
                self.expect(",")
            arguments.append(self.expression(0))
            if self.next == "=":
                raise self.error("Give arguments by position, and compare with ==.")
        self.expect(")")
        return Call(function, tuple(arguments))

    def expect(self, symbol: str) -> None:
        if self.next != symbol:
            raise self.error()
        self.at += 1

    def error(self, advice: str = "") -> ValueError:
        _, text, position = self.tokens[self.at]
        if not text:
            return ValueError(f"The {self.subject} ends too early.")
        advice = advice or _ADVICE.get(text, "Put a name with other characters in `backquotes`.")
        where = f"character {position + 1} of the {self.subject}"
        return ValueError(f"Cannot understand {text!r} at {where}. {advice}")
