"""`!DIExpression`: whether its operations have their operands and their place. Follows `DIExpression::isValid`."""

import re

from irls.ir.values import Node, integer_value
from irls.verify.metadata.debug.vocabulary import FAMILIES

_OPERANDS = {
    **dict.fromkeys("LLVM_convert LLVM_fragment LLVM_extract_bits_sext LLVM_extract_bits_zext bregx".split(), 2),
    **dict.fromkeys("constu consts deref_size plus_uconst regx LLVM_tag_offset LLVM_entry_value LLVM_arg".split(), 1),
    **dict.fromkeys(
        """abs and deref div dup eq ge gt le lt minus mod mul ne neg not or over plus push_object_address rot shl shr
        shra stack_value swap xderef xor LLVM_implicit_pointer""".split(),
        0,
    ),
    **{f"lit{number}": 0 for number in range(32)},
}
_REGISTER = re.compile(r"b?reg\d+")
_LOWEST_CODE = 6


def expression_message(node: Node) -> str:
    """What is wrong, or "". LLVM stops reading at a register and an entry value, and irls at an unknown word."""
    words = [str(value) for value in node.values]
    at = 0
    while at < len(words):
        word = words[at]
        name = word.removeprefix("DW_OP_")
        if (code := integer_value(word)) is not None:
            return f"Expected an operation such as `DW_OP_deref`, found `{word}`" if code < _LOWEST_CODE else ""
        if word not in FAMILIES["DW_OP_"] or _REGISTER.fullmatch(name):
            return ""
        if name not in _OPERANDS:
            return f"LLVM's expressions have no `{word}`"
        start, at = at, at + 1 + _OPERANDS[name]
        if at > len(words):
            return f"`{word}` needs {'a number' if _OPERANDS[name] == 1 else 'two numbers'} after it"
        if name == "LLVM_entry_value":
            is_first = words[:start] in ([], ["DW_OP_LLVM_arg", "0"])
            return "" if is_first and integer_value(words[start + 1]) == 1 else f"`{word}, 1` can only come first"
        if name == "LLVM_fragment" and at < len(words):
            return f"`{word}` can only come last"
        if name == "stack_value" and at < len(words) and words[at] != "DW_OP_LLVM_fragment" and words[at][0] == "D":
            return f"Only a fragment can follow `{word}`"
        if name == "swap" and len(words) == 1:
            return f"`{word}` needs two values on the stack"
    return ""


def fragment(node: Node | None) -> tuple[int, int] | None:
    """The offset and the size, in bits, of the part of a variable that an expression describes."""
    if node is None or node.values[-3:-2] != ("DW_OP_LLVM_fragment",):
        return None
    offset, size = map(integer_value, node.values[-2:])
    return None if offset is None or size is None else (offset, size)
