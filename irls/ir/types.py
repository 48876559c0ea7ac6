"""Types, interned so that equal types are one object and compare with `is`.

A typed pointer such as `i8*` is the same type as `ptr`, as it is to every LLVM since 17. A named type stays a name:
`Lookup.resolve` gives its body.
"""

import re
from threading import Lock
from typing import Literal
from weakref import WeakValueDictionary

Kind = Literal[
    "void", "int", "byte", "float", "ptr", "label", "metadata", "token", "x86_amx", "x86_mmx",
    "array", "vector", "struct", "function", "named", "target", "opaque",
]  # fmt: skip


class Type:
    """
    `size` is the bits of an int, byte or float, the address space of a pointer, or the length of an array or vector.
    `parts` holds the element type, a struct's fields, or a function's result and then its parameters.
    `flag` means scalable for a vector, packed for a struct, and variadic for a function.
    """

    __slots__ = ("__weakref__", "flag", "kind", "parts", "size", "text")

    def __init__(self, kind: Kind, text: str, size: int, parts: tuple["Type", ...], flag: bool) -> None:
        self.kind, self.text, self.size, self.parts, self.flag = kind, text, size, parts, flag

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, ...]:
        """Another process interns it again."""
        return make, (self.kind, self.text, self.size, self.parts, self.flag)

    @property
    def scalar(self) -> "Type":
        """A vector's element type, or the type itself."""
        return self.parts[0] if self.kind == "vector" else self

    def with_scalar(self, scalar: "Type") -> "Type":
        return vector(self.size, scalar, self.flag) if self.kind == "vector" else scalar

    def with_parts(self, parts: tuple["Type", ...]) -> "Type":
        if parts == self.parts:
            return self
        match self.kind:
            case "array":
                return array(self.size, parts[0])
            case "vector":
                return vector(self.size, parts[0], self.flag)
            case "struct":
                return struct(parts, self.flag)
            case "function":
                return function(parts[0], parts[1:], self.flag)
        before, _, after = self.text.rpartition(f'", {_list(self.parts)}')
        return make("target", f'{before}", {_list(parts)}{after}', 0, parts)


_interned: WeakValueDictionary[str, Type] = WeakValueDictionary()
_lock = Lock()


def make(kind: Kind, text: str, size: int = 0, parts: tuple[Type, ...] = (), flag: bool = False) -> Type:
    if (known := _interned.get(text)) is not None:
        return known
    with _lock:
        return _interned.setdefault(text, Type(kind, text, size, parts, flag))


def _list(parts: tuple[Type, ...]) -> str:
    return ", ".join(part.text for part in parts)


def integer(bits: int) -> Type:
    return make("int", f"i{bits}", bits)


def byte(bits: int) -> Type:
    """Raw memory, which keeps the provenance of a pointer that it holds."""
    return make("byte", f"b{bits}", bits)


def symbolic_space(name: str) -> int:
    """A negative number that stands for `addrspace("name")`, which only the data layout can resolve."""
    return -int.from_bytes(b"\1" + name.encode("utf-8", "surrogatepass"))


def space_name(space: int) -> str:
    """The inverse of `symbolic_space`."""
    return (-space).to_bytes((space.bit_length() + 7) // 8)[1:].decode("utf-8", "surrogatepass")


def pointer(space: int = 0) -> Type:
    spelling = f'"{space_name(space)}"' if space < 0 else space
    return make("ptr", f"ptr addrspace({spelling})" if space else "ptr", space)


def array(length: int, element: Type) -> Type:
    return make("array", f"[{length} x {element}]", length, (element,))


def vector(length: int, element: Type, scalable: bool = False) -> Type:
    return make("vector", f"<{'vscale x ' * scalable}{length} x {element}>", length, (element,), scalable)


def struct(fields: tuple[Type, ...], packed: bool = False) -> Type:
    text = f"{{ {_list(fields)} }}" if fields else "{}"
    return make("struct", f"<{text}>" if packed else text, len(fields), fields, packed)


def function(result: Type, parameters: tuple[Type, ...], variadic: bool = False) -> Type:
    listed = ", ".join(filter(None, [_list(parameters), "..." * variadic]))
    return make("function", f"{result} ({listed})", len(parameters), (result, *parameters), variadic)


def named(name: str) -> Type:
    return make("named", name)


def target(name: str, parts: tuple[Type, ...], numbers: tuple[int, ...]) -> Type:
    return make("target", f"target({', '.join([name, *map(str, parts), *map(str, numbers)])})", 0, parts)


SIZED_NAME = re.compile(r"[ib][0-9]+")
"""The spelling of an integer or a byte type."""
VOID = make("void", "void")
LABEL = make("label", "label")
METADATA = make("metadata", "metadata")
TOKEN = make("token", "token")
OPAQUE = make("opaque", "opaque")
PTR = pointer()
I1, I8, I32, I64 = map(integer, (1, 8, 32, 64))
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}
PRIMITIVES = {
    **{known.text: known for known in (VOID, LABEL, METADATA, TOKEN)},
    **{name: make("float", name, bits) for name, bits in _FLOAT_BITS.items()},
    "x86_amx": make("x86_amx", "x86_amx", 8192),
    "x86_mmx": make("x86_mmx", "x86_mmx", 64),
}
