"""Writes one Step of a circuit as Python: a fused loop for each plane that other cells must see."""

from .circuit import Circuit, Gate

_OPERATORS = {"and": "&", "or": "|", "xor": "^"}


def is_due(clock: Gate) -> str:
    return f"(generation + step + ONE) % parameters[{clock.value}] == ZERO"


class StepText:
    """Plane `n` is `pn`, the outputs coming first."""

    def __init__(self, circuit: Circuit) -> None:
        self._gates = circuit.gates
        self._inside = len(circuit.outputs)
        self.lines: list[str] = []
        self._stored: dict[int, int] = {}
        self._words: dict[tuple[int, int], str] = {}
        self.scratch = 0
        for index, gate in enumerate(circuit.gates):
            self._prepare(index, gate)
        self._loop(dict(enumerate(circuit.outputs)))

    def _prepare(self, index: int, gate: Gate) -> None:
        """Write whatever must happen before a loop can read `gate`."""
        match gate.op:
            case "board":
                self._stored[index] = 0
            case "inside":
                self._stored[index] = self._inside
            case "switch":
                self.lines.append(f"s{index} = parameters[{gate.value}]")
            case "clock":
                self.lines.append(f"s{index} = ALL_BITS if {is_due(gate)} else ZERO")
            case "bordered":
                plane = self._stored[index] = self._store(gate.args[0])
                self.lines.append(f"if torus: wrap(p{plane}, stride, stop, height, padding)")
            case "counterpart":
                source, target = self._store(gate.args[0]), self._new_plane()
                self._stored[index] = target
                self.lines.append(f"cross(p{source}, p{target}, partner_bits, queue, stride, stop)")

    def _new_plane(self) -> int:
        self.scratch += 1
        return self._inside + self.scratch

    def _store(self, index: int) -> int:
        plane = self._new_plane()
        self._loop({plane: index}, f" & p{self._inside}[i]")
        self._stored.setdefault(index, plane)
        return plane

    def _loop(self, gate_of_plane: dict[int, int], suffix: str = "") -> None:
        self._words = {}
        self.lines.append("for i in range(stride, stop):")
        words = {plane: self._word(index, 0) for plane, index in gate_of_plane.items()}
        self.lines += (f"    p{plane}[i] = {word}{suffix}" for plane, word in words.items())

    def _word(self, index: int, row: int) -> str:
        """The variable that holds a gate's word, `row` rows below the loop's."""
        if (index, row) not in self._words:
            expression = self._expression(index, row)
            self._words[index, row] = name = f"w{len(self.lines)}"
            self.lines.append(f"    {name} = {expression}")
        return self._words[index, row]

    def _expression(self, index: int, row: int) -> str:
        op, args, value = self._gates[index]
        at = {-1: "i - ONE", 0: "i", 1: "i + ONE"}[row]
        if index in self._stored:
            return f"p{self._stored[index]}[{at}]"
        match op:
            case "constant":
                return "ALL_BITS" if value else "ZERO"
            case "switch" | "clock":
                return f"s{index}"
            case "not":
                return f"~{self._word(args[0], row)}"
            case "above" | "below":
                return self._word(args[0], -1 if op == "above" else 1)
            case "west":
                beside = f"p{self._stored[args[0]]}[{at} - stride]"
                return f"({self._word(args[0], row)} >> ONE) | ({beside} << LAST_BIT)"
            case "east":
                beside = f"p{self._stored[args[0]]}[{at} + stride]"
                return f"({self._word(args[0], row)} << ONE) | ({beside} >> LAST_BIT)"
        return f"{self._word(args[0], row)} {_OPERATORS[op]} {self._word(args[1], row)}"
