"""R's condition strings, parsed to a tree. Nothing in them is ever run."""

import math
import re
from dataclasses import dataclass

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
    dict.fromkeys(["|", "||"], 1)
    | dict.fromkeys(["&", "&&"], 2)
    | dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], 4)
    | dict.fromkeys(["+", "-"], 5)
    | dict.fromkeys(["*", "/"], 6)
    | dict.fromkeys(["%in%", "%%", "%/%"], 7)
    | {":": 8, "^": 10, "**": 10}
)
_PREFIX = {"!": 3, "-": 9, "+": 9}
_COMPARISON, _POWER = 4, 10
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
    parser = _Parser(condition)
    tree = parser.expression(0)
    parser.expect("")
    return tree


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

    def __init__(self, condition: str) -> None:
        self.condition = condition
        self.tokens = [
            (kind, match[kind], match.start(kind))
            for match in _TOKEN.finditer(condition)
            if (kind := match.lastgroup)
        ] + [("symbol", "", len(condition))]
        self.at = 0

    @property
    def next(self) -> str:
        return self.tokens[self.at][1]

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
            return ValueError(f"The condition {self.condition!r} ends too early.")
        advice = advice or _ADVICE.get(text, "Put a name with other characters in `backquotes`.")
        return ValueError(
            f"Cannot understand {text!r} at character {position + 1} of the condition "
            f"{self.condition!r}. {advice}"
        )
