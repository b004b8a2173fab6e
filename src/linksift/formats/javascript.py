"""Where a script would send its reader, worked out from its text. Nothing is run."""

import base64
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from tree_sitter import Language, Node, Parser
from tree_sitter_typescript import language_typescript

LONGEST_SCRIPT = 2_000_000
UNKNOWN = "\0"
"""Stands in a string for a part that only running would tell."""

_HERE = "\1"
"""Stands for the page's own address, or for a part of it."""
_MOST_STEPS = 300_000
_DEEPEST = 150
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CONDITIONS = ("if_statement", "ternary_expression", "switch_statement", "catch_clause", "while_statement")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_OWN_ADDRESS = re.compile(r"URL|location(?:\.(?:href|host|hostname|origin))?")
_STAYS = re.compile(r"(?:https?:(?://)?)?\x01")
_ALIASED = re.compile(r"window|document|self|top|location|atob|unescape|eval|String(?:\.fromCharCode)?")
_GLOBAL = re.compile(r"^(?:(?:window|self|top|parent|this|globalThis|document)\.)+")
_LOCATION = ("location", "location.href")
_GOES = ("location.replace", "location.assign", "open", "navigate", "app.launchURL", "getURL", "submitForm")
_RUNS_TEXT = ("eval", "Function", "setTimeout", "setInterval", "execScript")
_RUNS_SOON = re.compile(r"set(?:Timeout|Interval)|requestAnimationFrame|\$|jQuery|.*\.(?:ready|then|forEach|load)")
_BY_ITSELF = re.compile(
    r"(?:on)?(?:load|DOMContentLoaded|pageshow|readystatechange|error|begin|toggle|mousemove|animation\w+)"
)
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-3]?[0-7]{1,2})|(.))", re.DOTALL
)

Value = str | int | list["Value"] | dict[str, "Value"]


class Effect(NamedTuple):
    """What a script does: it `goes` to an address, `writes` markup, or `hides` code that it then runs."""

    what: str
    text: str
    by_itself: bool
    """Whether it happens without a click."""
    is_certain: bool
    """Whether no condition stands before it."""
    is_encoded: bool


class _When(NamedTuple):
    by_itself: bool
    is_certain: bool = True
    repeats: bool = False


def runs_by_itself(event: str) -> bool:
    """Tell whether an event, such as `onload`, comes without a click."""
    return bool(_BY_ITSELF.fullmatch(event))


class Scripts:
    """`add` the scripts of one document in order. They share their names.

    `targets` says where a `click` or a `submit` leads when the script does not.
    """

    def __init__(self, targets: dict[str, str] | None = None) -> None:
        self._targets = targets or {}
        self.effects: list[Effect] = []
        self.is_whole = True
        """False if a script was too long, or too tangled, to be read to its end."""
        self._parser = Parser(Language(language_typescript()))
        self._values: dict[str, Value] = {}
        self._functions: dict[str, Node] = {}
        self._aliases: dict[str, str] = {}
        self._running: list[int] = []
        self._encoded: set[str] = set()
        self._steps = self._depth = 0

    def add(self, source: str, *, by_itself: bool = True) -> None:
        """Take a script, or a handler."""
        self._read(source, _When(by_itself))

    def _read(self, source: str, when: _When) -> None:
        if len(source) > LONGEST_SCRIPT:
            self.is_whole = False
        else:
            self._value(self._parser.parse(source.encode("utf-8", "replace")).root_node, when)

    def _value(self, node: Node | None, when: _When) -> Value:
        """Go through a node as if it ran, both ways at each condition, and return what is known of its value."""
        self._steps += 1
        if node is None:
            return UNKNOWN
        if self._steps > _MOST_STEPS or self._depth > _DEEPEST:
            self.is_whole = False
            return UNKNOWN
        self._depth += 1
        value = (getattr(self, f"_of_{node.type}", None) or self._of_other)(node, when)
        self._depth -= 1
        self._steps += len(value) // 100 if isinstance(value, str | list) else 0
        return UNKNOWN if isinstance(value, str) and len(value) > LONGEST_SCRIPT else value

    def _of_other(self, node: Node, when: _When) -> Value:
        if node.type in _FUNCTIONS:  # Unless a call says otherwise, it waits for a click.
            self._enter(node, [], _When(False, False))
            return UNKNOWN
        children = node.named_children
        for child in children:
            if child.type == "function_declaration":
                self._functions[_text(child.child_by_field_name("name"))] = child
        inner = when._replace(is_certain=False) if node.type in _CONDITIONS else when
        inner = inner._replace(repeats=True) if node.type in _LOOPS else inner
        values = []
        for child in (each for each in children if each.type != "comment"):
            values.append(self._value(child, inner))
            if child.type == "if_statement" and b"return" in (child.text or b""):
                inner = inner._replace(is_certain=False)
        if node.type == "array":
            return values
        is_passed_on = node.type in (
            "parenthesized_expression",
            "return_statement",
            "statement_block",
            "spread_element",
        )
        return values[-1] if values and is_passed_on else UNKNOWN

    def _of_string(self, node: Node, when: _When) -> Value:
        return self._noting(
            _ESCAPE.sub(_unescaped, _text(node)[1:-1]), bool(re.search(r"\\[xu]00?6|\\x6", _text(node)))
        )

    def _of_template_string(self, node: Node, when: _When) -> Value:
        return "".join(
            _string(self._value(each.named_children[0], when))
            if each.type == "template_substitution" and each.named_children
            else _ESCAPE.sub(_unescaped, _text(each))
            for each in node.named_children
        )

    def _of_number(self, node: Node, when: _When) -> Value:
        return int(_text(node), 0) if re.fullmatch(r"0x[0-9a-fA-F]{1,8}|[1-9]\d{0,9}|0", _text(node)) else UNKNOWN

    def _of_regex(self, node: Node, when: _When) -> Value:
        """Only one that stands for plain text is known, with its flags."""
        plain = re.fullmatch(r"/((?:[^\\.*+?()\[\]{}|^$]|\\\W)+)/(\w*)", _text(node))
        return [re.sub(r"\\(.)", r"\1", plain[1]), plain[2]] if plain else UNKNOWN

    def _of_identifier(self, node: Node, when: _When) -> Value:
        return self._values.get(_text(node), _HERE if _text(node) == "location" else UNKNOWN)

    def _of_object(self, node: Node, when: _When) -> Value:
        pairs = (
            (each.child_by_field_name("key"), each.child_by_field_name("value") or each) for each in node.named_children
        )
        return {_text(key).strip("'\""): self._value(value, when) for key, value in pairs}

    def _of_member_expression(self, node: Node, when: _When) -> Value:
        name, key = self._name(node, when), _text(node.child_by_field_name("property"))
        if name in self._values or _OWN_ADDRESS.fullmatch(name):
            return self._values.get(name, _HERE)
        owner = self._value(node.child_by_field_name("object"), when)
        return owner.get(key, UNKNOWN) if isinstance(owner, dict) else owner if key == "href" else UNKNOWN

    def _of_subscript_expression(self, node: Node, when: _When) -> Value:
        items, index = (self._value(node.child_by_field_name(name), when) for name in ("object", "index"))
        if isinstance(items, dict):
            return items.get(_string(index), UNKNOWN)
        return items[index] if isinstance(items, list) and isinstance(index, int) and index < len(items) else UNKNOWN

    def _of_binary_expression(self, node: Node, when: _When) -> Value:
        operands: list[Node | None] = []
        first: Node | None = node
        while first and first.type == "binary_expression" and _text(first.child_by_field_name("operator")) == "+":
            operands.append(first.child_by_field_name("right"))
            first = first.child_by_field_name("left")
        if not operands:
            return self._of_other(node, when._replace(is_certain=False))
        return "".join(_string(self._value(each, when)) for each in (first, *reversed(operands)))

    def _of_variable_declarator(self, node: Node, when: _When) -> Value:
        return self._assign(_text(node.child_by_field_name("name")), node.child_by_field_name("value"), when)

    def _of_assignment_expression(self, node: Node, when: _When) -> Value:
        name = self._name(node.child_by_field_name("left"), when)
        right = node.child_by_field_name("right")
        if right and name.startswith("on") and runs_by_itself(name):
            return self._call_back(right, when)
        value = self._assign(name, right, when)
        if name in _LOCATION:
            self._note("goes", _string(value), when)
        elif name.startswith(UNKNOWN):
            self._note("hides", "", when)
        elif name.endswith((".innerHTML", ".outerHTML", ".srcdoc")):
            self._note("writes", _string(value), when)
        return value

    def _of_augmented_assignment_expression(self, node: Node, when: _When) -> Value:
        name, added = self._name(node.child_by_field_name("left"), when), node.child_by_field_name("right")
        more = _string(self._value(added, when))
        if name.endswith(".innerHTML"):
            self._note("writes", more, when)
        self._values[name] = _string(self._values.get(name, UNKNOWN)) + (UNKNOWN if when.repeats else more)
        return self._values[name]

    def _of_new_expression(self, node: Node, when: _When) -> Value:
        return self._of_call_expression(node, when)

    def _of_call_expression(self, node: Node, when: _When) -> Value:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        while callee and callee.type == "parenthesized_expression" and callee.named_children:
            callee = callee.named_children[-1]
        given = node.child_by_field_name("arguments")
        nodes = given.named_children if given else []
        subject, name = self._callee(callee, when)
        method = name.rpartition(".")[2]
        if method in ("map", "forEach") and isinstance(subject, list) and nodes and nodes[0].type in _FUNCTIONS:
            return [self._enter(nodes[0], [each], when) for each in subject]
        when = when._replace(repeats=True) if method == "forEach" else when
        is_listener = name.endswith(("addEventListener", ".on")) and nodes and runs_by_itself(_text(nodes[0])[1:-1])
        evaluate = self._call_back if is_listener or _RUNS_SOON.fullmatch(name) else self._value
        arguments = [evaluate(each, when) for each in nodes]
        if function := callee if callee and callee.type in _FUNCTIONS else self._functions.get(name):
            return self._enter(function, arguments, when)
        if method in ("attr", "prop") and len(arguments) == 2 and re.search(r"location\s*\)\.\w+$", _text(callee)):
            self._note("goes", _string(arguments[1]), when)
        self._act(name, arguments[-1 if name == "Function" else 0] if arguments else "", when)
        decoded = _decoded(name, arguments)
        return _method(subject, method, arguments) if decoded is None else self._noting(decoded, True)

    def _act(self, name: str, argument: Value, when: _When) -> None:
        first = _string(argument.get("cURL", UNKNOWN) if isinstance(argument, dict) else argument)
        owner, _, method = name.rpartition(".")
        if name in _GOES:
            self._note("goes", first, when)
        elif method in ("click", "submit") and owner and argument == "":
            target = self._values.get(f"{owner}.{'href' if method == 'click' else 'action'}")
            self._note("goes", _string(target or self._targets.get(method, "")), when)
        elif name in ("write", "writeln"):
            self._note("writes", first, when)
        elif name in _RUNS_TEXT and first.strip(UNKNOWN):
            self._read(first.replace(UNKNOWN, "_"), when)
        elif name in ("eval", "Function") or name.startswith(UNKNOWN):
            self._note("hides", "", when)

    def _callee(self, node: Node | None, when: _When) -> tuple[Value, str]:
        """Return the value that a method is called on, and the whole name."""
        if node is None or node.type in _FUNCTIONS:
            return UNKNOWN, ""
        subject = node.child_by_field_name("object")
        if subject is None or subject.type not in ("identifier", "member_expression", "subscript_expression", "this"):
            alias = self._aliases.get(_text(node)) if node.type == "identifier" else None
            return self._value(subject or node, when), alias or self._name(node, when, alone=True)
        return self._value(subject, when), self._name(node, when)

    def _name(self, node: Node | None, when: _When, *, alone: bool = False) -> str:
        """Return a dotted name without `window.` and the like, also where it is written as `a["b"]`."""
        names: list[str] = []
        while node and node.type in ("member_expression", "subscript_expression") and not (alone and names):
            index = node.child_by_field_name("index")
            names.append(_string(self._value(index, when)) if index else _text(node.child_by_field_name("property")))
            node = node.child_by_field_name("object")
        first = _text(node) if node and node.type in ("identifier", "this") else "?"
        first = self._aliases.get(first, first) if names else first
        return _GLOBAL.sub("", ".".join([first, *reversed(names)]))

    def _assign(self, name: str, node: Node | None, when: _When) -> Value:
        if node and node.type in _FUNCTIONS:
            self._functions[name] = node
        is_named = node and node.type in ("identifier", "member_expression", "subscript_expression")
        if is_named and _ALIASED.fullmatch(other := self._name(node, when)):
            self._aliases[name] = other
        else:
            self._aliases.pop(name, None)
        value = self._value(node, when)
        if name not in _LOCATION:
            grows = when.repeats and node and node.type == "binary_expression"
            self._values[name] = UNKNOWN if grows else value
        return value

    def _call_back(self, node: Node, when: _When) -> Value:
        function = node if node.type in _FUNCTIONS else self._functions.get(_text(node))
        return (self._enter(function, [], when) and UNKNOWN) if function else self._value(node, when)

    def _enter(self, function: Node, arguments: list[Value], when: _When) -> Value:
        if function.id in self._running or (self._running and not when.by_itself and arguments):
            return UNKNOWN
        given = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
        names = [_text(each) for each in (given.named_children or [given])] if given else []
        outer = {name: self._values.get(name, UNKNOWN) for name in names}
        self._values.update(dict.fromkeys(names, UNKNOWN) | dict(zip(names, arguments, strict=False)))
        self._running.append(function.id)
        value = self._value(function.child_by_field_name("body"), when)
        self._running.pop()
        self._values.update(outer)
        return value

    def _noting(self, text: str, is_encoded: bool) -> str:
        if is_encoded and len(text) > len("https") and len(self._encoded) < _DEEPEST:
            self._encoded.add(text)
        return text

    def _note(self, what: str, text: str, when: _When) -> None:
        if not (what == "goes" and _STAYS.match(text)):
            is_encoded = any(each in text for each in self._encoded)
            text = text.replace(_HERE, UNKNOWN)
            self.effects.append(Effect(what, text, when.by_itself, when.is_certain, is_encoded))


def _text(node: Node | None) -> str:
    return node.text.decode("utf-8", "replace") if node and node.text else ""


def _string(value: Value) -> str:
    return UNKNOWN if isinstance(value, list | dict) else str(value)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[5]:
        return {"n": "\n", "r": "\r", "t": "\t", "\n": ""}.get(escape[5], escape[5])
    return _character(int(escape[4], 8) if escape[4] else int(escape[1] or escape[2] or escape[3], 16))


def _character(code: Value) -> str:
    return chr(code) if isinstance(code, int) and (code < 0xD800 or 0xE000 <= code < 0x110000) else UNKNOWN


def _flat(values: list[Value]) -> Iterator[Value]:
    for value in values:
        yield from value if isinstance(value, list) else [value]


def _from_base64(text: str) -> str:
    digits = re.sub(r"[\s=]", "", text.partition(UNKNOWN)[0])
    is_valid = re.fullmatch(r"[A-Za-z0-9+/]+", digits) and len(digits) % 4 != 1
    return (
        base64.b64decode(digits + "==").decode("utf-8", "replace") + UNKNOWN * (UNKNOWN in text)
        if is_valid
        else UNKNOWN
    )


_DECODERS: dict[str, Callable[[str], str]] = {
    "atob": _from_base64,
    "unescape": lambda text: unquote(re.sub(r"%u([0-9a-fA-F]{4})", lambda code: _character(int(code[1], 16)), text)),
    "decodeURI": unquote,
    "decodeURIComponent": unquote,
}


def _decoded(name: str, arguments: list[Value]) -> str | None:
    if name.startswith(("String.fromCharCode", "String.fromCodePoint")):
        return "".join(map(_character, _flat(arguments[name.endswith((".apply", ".call")) :])))
    return _DECODERS[name](_string(arguments[0])) if name in _DECODERS and arguments else None


def _method(subject: Value, name: str, arguments: list[Value]) -> Value:
    first = _string(arguments[0]) if arguments else ","
    if isinstance(subject, list):
        is_joined = name == "join" and len(first) * len(subject) < LONGEST_SCRIPT
        return first.join(map(_string, subject)) if is_joined else subject[::-1] if name == "reverse" else UNKNOWN
    text = _string(subject)
    if name == "URL" or re.fullmatch(r"get(?:Full)?Year|to(?:Locale\w*|Date)String", name):
        return first if name == "URL" else "1"  # A date is no address and no markup.
    if text == _HERE:
        stays = name != "split" and all(re.fullmatch(r"(?:https?:?/*)?", _string(each)) for each in arguments[1:])
        return _HERE if stays else UNKNOWN
    if name == "split" and first != UNKNOWN:
        return list(text.split(first) if first else text)
    if name == "concat":
        return text + "".join(map(_string, arguments))
    if name in ("replace", "replaceAll") and len(arguments) == 2:
        old, flags = map(_string, [*_flat(arguments[:1]), "", ""][:2])
        new = _string(arguments[1])
        is_small = old and text.count(old) * len(new) < LONGEST_SCRIPT
        return text.replace(old, new, -1 if "g" in flags or name == "replaceAll" else 1) if is_small else UNKNOWN
    return text.strip() if name in ("trim", "toString") else UNKNOWN
