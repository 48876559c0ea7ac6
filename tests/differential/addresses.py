"""Ways to spell the address that lies a constant number of bytes after another."""

from differential.writer import Choices

OFFSET = Choices()
"""Takes a base and an offset within the base's object."""


@OFFSET.add(3, basic=True)
def byte_offset(w, base, offset):
    return w.value(f"getelementptr inbounds i8, ptr {base}, i64 {offset}") if offset else base


@OFFSET.add(2)
def struct_field(w, base, offset):
    if offset % 8:
        return byte_offset(w, base, offset)
    return w.value(f"getelementptr {{ ptr, ptr, ptr, ptr }}, ptr {base}, i32 0, i32 {offset // 8}")


@OFFSET.add()
def variable_index(w, base, offset):
    stride = 1 if offset % 8 else 8
    return w.value(f"getelementptr i{8 * stride}, ptr {base}, i32 {w.hidden(offset // stride)}")


@OFFSET.add()
def wrapping_offset(w, base, offset):
    """The index times its stride passes 2 ** 64."""
    stride, back = w.chance.choice([4, 8, 16]), w.chance.randrange(2)
    beyond = w.value(f"getelementptr i8, ptr {base}, i64 {offset + back * stride}")
    return w.value(f"getelementptr [{stride} x i8], ptr {beyond}, i64 {2**64 // stride - back}")


@OFFSET.add()
def narrow_index(w, base, offset):
    """An index is signed, however it is written."""
    bits, back = w.chance.choice([8, 8, 16, 32]), w.chance.randint(1, 16)
    beyond = w.value(f"getelementptr i8, ptr {base}, i64 {offset + back}")
    return w.value(f"getelementptr i8, ptr {beyond}, i{bits} {2**bits - back}")
