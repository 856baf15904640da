"""The Python expressions for a node's scripts, its ports and the call of its code."""

from typing import Any

from bt_ai.engine.code_writer import CodeWriter
from bt_ai.engine.port_handles import port_converter
from bt_ai.engine.slots import Slots
from bt_ai.literal_text import WrittenLiteral, plain
from bt_ai.nodes.conversion import bare
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.ports import Port
from bt_ai.plan.binding import literal_for
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Constant, Source
from bt_ai.script.codegen import Known, PythonExpression, as_truth, assignment, literal, translate
from bt_ai.script.parser import Script
from bt_ai.trace import READ

# A sense that is declared as float may return an int, so it counts as a number of either kind.
_SENSE_TYPES: dict[Any, Known] = {bool: "bool", int: "int", float: "number"}


class Expressions:
    def __init__(self, plan: Plan, node: PlanNode, writer: CodeWriter, slots: Slots, probed: bool) -> None:
        self._initial = plan.initial
        self._node, self._writer, self._slots, self._probed = node, writer, slots, probed

    def script(self, script: Script) -> PythonExpression:
        return translate(script.term, self)

    def write_statements(self, script: Script) -> None:
        """Write a script whose value is not used. Assigning the type that a key already has skips `assign`."""
        line = self._writer.line
        for term in script.term.parts if script.term.form == "statements" else [script.term]:
            if term.form != "assignment" or self._probed:
                line(translate(term, self).text)
                continue
            name, value, create = assignment(term, translate(term.parts[0], self), self)
            address = self._address(name)
            key, entries = self.constant(address.key), "board" if address.top else "local"
            alike = f"type(value := {value}) is type({entries}.get({key}, program)) and {key} in {entries}_writes"
            line(f"if {alike}: {entries}[{key}] = value; {entries}_writes[{key}] += 1")
            line(f"else: {self.assign(name, 'value', create)}")

    def test(self, script: Script) -> str:
        return as_truth(self.script(script))

    def call(self) -> str:
        """The call of the node's own code, with the agent or the children, and then its ports."""
        node, declared = self._node, self._node.type
        if declared.style == "behaviour":
            return f"state[{self._slots.own[node.index, '_instance']}]()"
        arguments = [self._kept("_children", "children") if node.children else "agent"]
        ports = {port.parameter: port for port in declared.ports.values()}
        for name, by_keyword in declared.parameters:
            value = self._port(ports[name]) if name in ports else "brain"
            arguments.append(f"{name}={value}" if by_keyword else value)
        if declared.style == "class":
            return f"{self._kept('_instance', 'instance')}({', '.join(arguments)})"
        return f"{self._writer.constant(declared.code, getattr(declared.code, '__name__', ''))}({', '.join(arguments)})"

    def _kept(self, purpose: str, maker: str, extra: str = "") -> str:
        return f"(state[{self._slots.own[self._node.index, purpose]}] or {maker}(brain, {self._node.index}{extra}))"

    def _port(self, port: Port) -> str:
        if port.form != "value":
            return self._kept(port.name, "handle", f", {self.constant(port.name)}")
        binding = self._node.bindings.get(port.name)
        if binding is None:
            return literal(port.default, self).text
        assert isinstance(binding, Constant | Address | Sense)
        if isinstance(binding, Constant):
            return self._fixed(binding)
        value = self._source(binding).text
        if isinstance(binding, Address) and isinstance(given := self._initial.get(binding), WrittenLiteral):
            fixed, otherwise = self._fixed(literal_for(port, given)), self._converted(port, "value")
            return f"({fixed} if (value := {value}) is {self.constant(given)} else {otherwise})"
        return self._converted(port, value)

    def _fixed(self, constant: Constant) -> str:
        value = literal(constant.value, self).text
        return f"{self._writer.constant(constant.copier, 'copy')}({value})" if constant.copier else value

    def _converted(self, port: Port, value: str) -> str:
        if bare(port.type) in (Any, object):
            return f"{self._writer.constant(plain, 'plain')}({value})" if self._initial else value
        convert = self._writer.constant(port_converter(port), "convert")
        if not isinstance(bare(port.type), type) or bare(port.type) is not port.type:
            return f"{convert}({value})"
        kind = self._writer.constant(port.type, port.type.__name__)
        return f"(value if type(value := {value}) is {kind} else {convert}(value))"

    def _source(self, source: Source) -> PythonExpression:
        if isinstance(source, Constant):
            return literal(source.value, self)
        if isinstance(source, Sense):
            name, known = source.name, _SENSE_TYPES.get(source.type, "any")
            text = f"{self._writer.constant(source.code, name)}(agent)"
        else:
            name, known = source.key, "any"
            text = f"{'board' if source.top else 'local'}[{self.constant(name)}]"
        if self._probed:
            kept = f"value if type(value := {text}) in PLAIN else capture(value)"
            text = f"(log.append(({READ}, {self.constant(name)}, {kept})) or value)"
        return PythonExpression(text, known)

    def read(self, name: str) -> PythonExpression:
        code = self._source(source := self._node.scope.find_in_script(name))
        if isinstance(source, Address) and isinstance(given := self._initial.get(source), WrittenLiteral):
            ordinary = literal(given.plain, self).text  # the short cuts that follow test for Python's own types
            return PythonExpression(f"({ordinary} if (value := {code.text}) is {self.constant(given)} else value)")
        return code

    def assign(self, name: str, value: str, create: bool) -> str:
        address = self._address(name)
        store = "brain._top" if address.top else "brain._local"
        return f"assign(brain, {store}, {self.constant(address.key)}, {value}, {create})"

    def _address(self, name: str) -> Address:
        address = self._node.scope.find(name)
        assert isinstance(address, Address)
        return address

    def constant(self, value: Any) -> str:
        return "None" if value is None else self._writer.constant(value)

    def extract(self, expression: str) -> str:
        name = f"part_{len(self._writer.lines)}"
        with self._writer.function(name):
            self._writer.line(f"return {expression}")
        return f"{name}(brain)"
