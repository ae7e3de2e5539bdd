"""Writes machine code in the manner of Python, on top of `llvmlite.ir`.

Every number is unsigned. An operator on a `Value` computes nothing: it adds an instruction.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeAlias

from llvmlite import ir

WORD = ir.IntType(64)

Operand: TypeAlias = "Value | int"


def _operator(instruction: str, *leading: str) -> Callable[["Value", Operand], "Value"]:
    def apply(self: "Value", other: Operand) -> "Value":
        build = getattr(self.code.builder, instruction)
        return Value(self.code, build(*leading, self.raw, self.alike(other).raw))

    return apply


class Value:
    """A number, a truth value, or a vector of either whose lanes are computed at once."""

    def __init__(self, code: "Code", raw: Any) -> None:
        self.code, self.raw = code, raw

    __add__, __sub__, __mul__, __mod__ = map(_operator, ("add", "sub", "mul", "urem"))
    __floordiv__ = _operator("udiv")
    __and__, __or__, __xor__ = map(_operator, ("and_", "or_", "xor"))
    __lshift__, __rshift__ = map(_operator, ("shl", "lshr"))
    __lt__, __gt__, equals, differs = (
        _operator("icmp_unsigned", o) for o in ["<", ">", "==", "!="]
    )

    def __invert__(self) -> "Value":
        return self ^ -1

    def alike(self, other: Operand) -> "Value":
        """`other` in this value's type. A single number is copied to every lane of a vector."""
        kind = self.raw.type
        if isinstance(other, int):
            return Value(self.code, kind(other))
        return other if other.raw.type == kind else other.repeated(kind.count)

    def repeated(self, lanes: int) -> "Value":
        """A vector with this number in each lane."""
        blank = ir.VectorType(self.raw.type, 1)(None)
        single = self.code.builder.insert_element(blank, self.raw, WORD(0))
        return Value(self.code, single).shuffled([0] * lanes)

    def shuffled(self, lanes: Sequence[int]) -> "Value":
        """A vector of these lanes of this one."""
        order = ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))
        return Value(self.code, self.code.builder.shuffle_vector(self.raw, self.raw, order))

    def choose(self, then: "Value", otherwise: Operand) -> "Value":
        """`then` where this truth value holds, and `otherwise` elsewhere."""
        chosen = self.code.builder.select(self.raw, then.raw, then.alike(otherwise).raw)
        return Value(self.code, chosen)

    def as_word(self) -> "Value":
        """A narrower number, or a vector of truth values with a bit for each lane, in 64 bits."""
        raw, builder = self.raw, self.code.builder
        if isinstance(raw.type, ir.VectorType):
            raw = builder.bitcast(raw, ir.IntType(raw.type.count))
        return Value(self.code, builder.zext(raw, WORD))

    def as_flags(self) -> "Value":
        """A truth value for each bit of a word, lowest first."""
        flags = ir.VectorType(ir.IntType(1), 64)
        return Value(self.code, self.code.builder.bitcast(self.raw, flags))

    def any(self) -> "Value":
        """Whether any lane of a vector is other than zero."""
        return self.differs(0).as_word().differs(0)

    def shifted_left(self, incoming: Operand, bits: Operand) -> "Value":
        """Shifted by 0 to 63 `bits`, with the top of `incoming` entering on the right."""
        return self._intrinsic("fshl", self.alike(incoming), self.alike(bits))

    def shifted_right(self, incoming: Operand, bits: Operand) -> "Value":
        """Shifted by 0 to 63 `bits`, with the bottom of `incoming` entering on the left."""
        return self.alike(incoming)._intrinsic("fshr", self, self.alike(bits))

    def at_most(self, limit: Operand) -> "Value":
        return self._intrinsic("umin", self.alike(limit))

    def bit_count(self) -> "Value":
        return self._intrinsic("ctpop")

    def trailing_zeros(self) -> "Value":
        return self._intrinsic("cttz", Value(self.code, ir.IntType(1)(0)))

    def bytes_reversed(self) -> "Value":
        return self._intrinsic("bswap")

    def sum_of_lanes(self) -> "Value":
        return self._intrinsic("vector.reduce.add", result=WORD)

    def _intrinsic(self, name: str, *more: "Value", result: Any = None) -> "Value":
        kind, arguments = self.raw.type, [self.raw, *(value.raw for value in more)]
        name = f"{name}.{f'v{kind.count}' if isinstance(kind, ir.VectorType) else ''}i64"
        return self.code.intrinsic(name, result or kind, arguments)


class Array:
    """Numbers of `bits` each, from an address on. No index is checked."""

    def __init__(self, address: Value, bits: int = 64) -> None:
        self.address, self._element = address, ir.IntType(bits)
        self._code, self._builder = address.code, address.code.builder
        self._start = self._builder.inttoptr(address.raw, ir.PointerType())

    def __add__(self, offset: Value) -> "Array":
        return Array(self.address + offset * (self._element.width // 8), self._element.width)

    def __getitem__(self, index: Operand) -> Value:
        return self._load(index, self._element).as_word()

    def __setitem__(self, index: Operand, value: Operand) -> None:
        """Store a number, or the lanes of a vector from `index` on."""
        raw = WORD(value) if isinstance(value, int) else value.raw
        if not isinstance(raw.type, ir.VectorType):
            raw = self._builder.trunc(raw, self._element)
        self._builder.store(raw, self._pointer(index), align=1)

    def vector(self, index: Operand, lanes: int) -> Value:
        return self._load(index, ir.VectorType(self._element, lanes))

    def prefetch(self, index: Operand) -> None:
        """Have the processor start fetching an element that will soon be read."""
        # For reading, into the nearest cache, as data.
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]
        self._code.intrinsic("prefetch.p0", ir.VoidType(), [self._pointer(index), *hints])

    def _load(self, index: Operand, kind: Any) -> Value:
        return Value(self._code, self._builder.load(self._pointer(index), align=1, typ=kind))

    def _pointer(self, index: Operand) -> Any:
        offset = self.address.alike(index).raw
        return self._builder.gep(self._start, [offset], source_etype=self._element)


class Variable:
    """A place whose `value` may change in a loop or a branch."""

    def __init__(self, initial: Value) -> None:
        self._code, builder = initial.code, initial.code.builder
        with builder.goto_entry_block():
            self._place = builder.alloca(initial.raw.type)
        self.value = initial

    @property
    def value(self) -> Value:
        return Value(self._code, self._code.builder.load(self._place))

    @value.setter
    def value(self, value: Value) -> None:
        self._code.builder.store(value.raw, self._place)


class Code:
    """One function that is being written. It takes 64-bit numbers and returns one."""

    def __init__(self, name: str, arguments: int) -> None:
        function = ir.Function(ir.Module(), ir.FunctionType(WORD, [WORD] * arguments), name)
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.callees: list[object] = []
        """What must outlive this function."""
        self.arguments = [Value(self, argument) for argument in function.args]

    def constant(self, number: int | Sequence[int], bits: int = 64) -> Value:
        """A number, or a vector of them."""
        kind = ir.IntType(bits)
        kind = kind if isinstance(number, int) else ir.VectorType(kind, len(number))
        return Value(self, kind(number))

    def when(self, condition: Value) -> AbstractContextManager[None]:
        """Write the body of an `if`."""
        body: AbstractContextManager[None] = self.builder.if_then(condition.raw)
        return body

    @contextmanager
    def loop_while(self, condition: Callable[[], Value]) -> Iterator[None]:
        test, body, after = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(test)
        self.builder.position_at_end(test)
        self.builder.cbranch(condition().raw, body, after)
        self.builder.position_at_end(body)
        yield
        self.builder.branch(test)
        self.builder.position_at_end(after)

    @contextmanager
    def loop(self, stop: Value, step: Operand = 1, start: Operand = 0) -> Iterator[Value]:
        """Write the body of a `for` over a range, and get its index."""
        index = Variable(stop.alike(start))
        with self.loop_while(lambda: index.value < stop):
            yield index.value
            index.value += step

    def call(self, function: int, *arguments: Value) -> None:
        """Write a call to the compiled function at an address."""
        signature = ir.FunctionType(WORD, [WORD] * len(arguments))
        target = self.builder.inttoptr(WORD(function), signature.as_pointer())
        self.builder.call(target, [argument.raw for argument in arguments])

    def intrinsic(self, name: str, result: Any, arguments: list[Any]) -> Value:
        """Write a call to one of LLVM's own operations."""
        name, module = f"llvm.{name}", self.builder.module
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        function = module.globals.get(name) or ir.Function(module, signature, name)
        return Value(self, self.builder.call(function, arguments))

    def give(self, result: Value) -> None:
        """Write a `return`."""
        self.builder.ret(result.raw)
