"""The rules for one node of debug info, as tables. They follow the `visitDI...` routines of LLVM's verifier.

Each holds in LLVM 23, and takes the most lenient form that it has had since 13. A node sees another only as its *sort*:
its kind, or a narrower word where a rule needs one. So most nodes are checked without being parsed (`index.py`).
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.ir.values import Node, Typed, Value, integer_value
from irls.verify.metadata.debug.expressions import expression_message
from irls.verify.metadata.debug.vocabulary import FAMILIES


class Breach(NamedTuple):
    message: str
    word: str
    """The token to mark."""
    since: int = 13
    """The first release that has the rule."""
    see: str = ""


class Wanted(NamedTuple):
    """The sorts that may stand in a field, or with `listed` in the tuple that stands there."""

    sorts: frozenset[str]
    description: str
    listed: bool = False


_TYPES = "DIBasicType DIDerivedType DICompositeType enumeration DISubroutineType DIStringType DIFixedPointType"
_TYPES += " DISubrangeType"
_LOCAL = "definition DILexicalBlock DILexicalBlockFile"
_SCOPES = f"{_TYPES} {_LOCAL} declaration DIFile DICompileUnit DINamespace DIModule DICommonBlock"
_COMPUTED = "DILocalVariable DIGlobalVariable DIExpression"
_TEMPLATES = "DITemplateTypeParameter DITemplateValueParameter"
_ENTITIES = f"{_SCOPES} {_TEMPLATES} DILocalVariable DIGlobalVariable DILabel DIImportedEntity DIEnumerator DISubrange"
_ENTITIES += " DIGenericSubrange DIObjCProperty GenericDINode"
_CLASSES = {
    "type": (_TYPES, "a type"),
    "result": (f"{_TYPES} null", "a type or `null`"),
    "object": (_TYPES.replace("DISubroutineType", ""), "a type other than a function's"),
    "scope": (_SCOPES, "a scope such as a file, a namespace or a type"),
    "local": (_LOCAL, "a `!DISubprogram` with `DISPFlagDefinition`, or a block"),
    "owner": (f"{_LOCAL} declaration", "a `!DISubprogram` or a block"),
    "declaration": ("declaration", "a `!DISubprogram` without `DISPFlagDefinition`"),
    "enumeration": ("enumeration", "a `DW_TAG_enumeration_type`"),
    "kept": (f"{_TYPES} declaration", "a type or the declaration of a function"),
    "retained": (f"{_TYPES} DILocalVariable DILabel DIImportedEntity DIGlobalVariableExpression", "a local entity"),
    "bound": (f"{_COMPUTED} constant", "a number, a variable or an expression"),
    "template": (_TEMPLATES, "a template parameter"),
    "macro": ("DIMacro DIMacroFile", "a macro"),
    "entity": (_ENTITIES, "a declared entity"),
    "tuple": ("tuple", "a list such as `!{}`"),
}
_BOUNDS = "count:bound lowerBound:bound upperBound:bound stride:bound"
_MEMBER = "file:DIFile scope:scope baseType:type"
# For each field, the class above or the kind that it refers to. Brackets stand for a list. Any field may be `null`.
_TARGETS = {
    "DILocation": "scope:local inlinedAt:DILocation",
    "DISubrange": _BOUNDS,
    "DIGenericSubrange": _BOUNDS,
    "DISubrangeType": "baseType:type",
    "DIDerivedType": _MEMBER,
    "DICompositeType": f"{_MEMBER} elements:tuple vtableHolder:type templateParams:[template] "
    "discriminator:DIDerivedType",
    "DISubroutineType": "types:[result]",
    "DICompileUnit": "file:DIFile enums:[enumeration] retainedTypes:[kept] globals:[DIGlobalVariableExpression] "
    "imports:[DIImportedEntity] macros:[macro]",
    "DISubprogram": "scope:scope file:DIFile type:DISubroutineType containingType:type unit:DICompileUnit "
    "templateParams:[template] declaration:declaration retainedNodes:[retained] thrownTypes:[type]",
    "DILexicalBlock": "scope:local",
    "DILexicalBlockFile": "scope:local",
    "DICommonBlock": "scope:scope declaration:DIGlobalVariable",
    "DINamespace": "scope:scope",
    "DIMacroFile": "file:DIFile nodes:[macro]",
    "DITemplateTypeParameter": "type:type",
    "DITemplateValueParameter": "type:type",
    "DIGlobalVariable": "scope:scope file:DIFile type:type declaration:DIDerivedType",
    "DILocalVariable": "scope:owner file:DIFile type:object",
    "DILabel": "scope:owner file:DIFile",
    "DIGlobalVariableExpression": "var:DIGlobalVariable expr:DIExpression",
    "DIObjCProperty": "file:DIFile type:type",
    "DIImportedEntity": "scope:scope entity:entity",
}
_POINTERS = "pointer_type reference_type rvalue_reference_type"
_TAGS = {
    "DIBasicType": "base_type unspecified_type string_type",
    "DIStringType": "string_type",
    "DIDerivedType": f"{_POINTERS} typedef ptr_to_member_type const_type immutable_type volatile_type restrict_type "
    "atomic_type LLVM_ptrauth_type member variable inheritance friend set_type template_alias",
    "DICompositeType": "array_type structure_type union_type enumeration_type class_type variant_part variant namelist",
    "DITemplateValueParameter": "template_value_parameter GNU_template_template_param GNU_template_parameter_pack",
    "DIImportedEntity": "imported_module imported_declaration",
}
_ONLY_WITH_TAGS = {
    "DIDerivedType": {"dwarfAddressSpace": _POINTERS},
    "DICompositeType": {
        **dict.fromkeys(("dataLocation", "associated", "allocated", "rank"), "array_type"),
        "discriminator": "variant_part",
    },
}
_CHECKSUM_DIGITS = {"CSK_MD5": 32, "CSK_SHA1": 40, "CSK_SHA256": 64}
_DEFINITION_BIT = 8


def wanted(name: str) -> Wanted:
    inner = name.strip("[]")
    sorts, description = _CLASSES.get(inner, (inner, f"a `!{inner}`"))
    return Wanted(frozenset(sorts.split()), description, inner != name)


_WANTED = {
    kind: {field: wanted(name) for field, name in (spec.split(":") for spec in row.split())}
    for kind, row in _TARGETS.items()
}
_SORTS = frozenset(
    f"{_ENTITIES} DILocation DIExpression DIAssignID DIGlobalVariableExpression DIMacro DIMacroFile".split()
)


def flags(node: Node, field: str = "flags") -> list[str]:
    return str(node.get(field) or "").split(" | ")


def is_definition(node: Node) -> bool:
    """Of a subprogram or a global variable."""
    if "spFlags" not in node.fields:
        return node.get("isDefinition") != "false"
    words = flags(node, "spFlags")
    return "DISPFlagDefinition" in words or any((integer_value(word) or 0) & _DEFINITION_BIT for word in words)


def is_reference(value: Value | None) -> bool:
    return type(value) is str and value[0] == "!" and value[1:2] != '"'


def sort_of(value: Value) -> str | None:
    """Of anything but a reference. None for what irls does not know, which may stand anywhere."""
    if not isinstance(value, Node):
        if isinstance(value, Typed) or integer_value(value) is not None:
            return "constant"
        return "null" if value == "null" else "string" if str(value).startswith('!"') else None
    if value.kind == "DISubprogram":
        return "definition" if is_definition(value) else "declaration"
    if value.kind == "DICompositeType" and value.get("tag") in ("DW_TAG_enumeration_type", "4"):
        return "enumeration"
    return value.kind if value.kind in _SORTS else None if value.kind else "tuple"


def targets(node: Node) -> Iterator[tuple[str, Value, Wanted]]:
    """The fields that must refer to a certain sort."""
    known = _WANTED.get(node.kind, {})
    for field, value in zip(node.fields, node.values, strict=False):
        if field in known and value != "null":
            yield field, value, known[field]


def _has(node: Node, field: str) -> bool:
    return node.get(field) not in (None, "null")


def _counts(node: Node, field: str) -> bool:
    return bool(integer_value(node.get(field)))


def _both(one: str, other: str) -> Callable[[Node], bool]:
    return lambda node: {f"DIFlag{one}", f"DIFlag{other}"} <= set(flags(node))


def _has_bad_checksum(node: Node) -> bool:
    digits, checksum = _CHECKSUM_DIGITS.get(str(node.get("checksumkind"))), str(node.get("checksum") or "\\")
    return bool(digits) and "\\" not in checksum and not re.fullmatch(f'"[0-9a-fA-F]{{{digits}}}"', checksum)


class _Rule(NamedTuple):
    kinds: str
    field: str
    is_broken: Callable[[Node], bool]
    message: str
    since: int = 13


_FLAGGED, _RANGES = "DICompositeType DISubroutineType DISubprogram", "DISubrange DIGenericSubrange"
_RULES = (
    _Rule(
        _RANGES,
        "upperBound",
        lambda n: _has(n, "count") and _has(n, "upperBound"),
        "has a `count` or an `upperBound`, not both",
    ),
    _Rule("DIGenericSubrange", "", lambda n: not _has(n, "lowerBound"), "needs a `lowerBound`"),
    _Rule("DIGenericSubrange", "", lambda n: not _has(n, "stride"), "needs a `stride`"),
    _Rule("DISubrange", "count", lambda n: (integer_value(n.get("count")) or 0) < -1, "has a `count` of at least -1"),
    _Rule(_FLAGGED, "flags", _both("LValueReference", "RValueReference"), "cannot be both kinds of reference"),
    _Rule(
        _FLAGGED,
        "flags",
        _both("TypePassByValue", "TypePassByReference"),
        "is passed by value or by reference, not both",
    ),
    _Rule(
        "DICompositeType",
        "tag",
        lambda n: n.get("tag") == "DW_TAG_array_type" and not _has(n, "baseType"),
        "that is an array needs a `baseType`",
        18,
    ),
    _Rule(
        "DIFile", "checksum", _has_bad_checksum, "has a checksum of 32 hex digits for MD5, 40 for SHA1, 64 for SHA256"
    ),
    _Rule("DISubprogram", "line", lambda n: _counts(n, "line") and not _has(n, "file"), "with a `line` needs a `file`"),
    _Rule(
        "DISubprogram", "", lambda n: is_definition(n) and not _has(n, "unit"), "that is a definition needs a `unit`"
    ),
    _Rule(
        "DISubprogram",
        "unit",
        lambda n: _has(n, "unit") and not is_definition(n),
        "has a `unit` only with `DISPFlagDefinition`",
    ),
    _Rule(
        "DISubprogram",
        "declaration",
        lambda n: _has(n, "declaration") and not is_definition(n),
        "has a `declaration` only with `DISPFlagDefinition`",
        17,
    ),
    _Rule(
        "DISubprogram",
        "flags",
        lambda n: "DIFlagAllCallsDescribed" in flags(n) and not is_definition(n),
        "has `DIFlagAllCallsDescribed` only with `DISPFlagDefinition`",
    ),
    _Rule(
        "DILexicalBlock",
        "column",
        lambda n: _counts(n, "column") and not _counts(n, "line"),
        "with a `column` needs a `line`",
    ),
    _Rule(
        "DIGlobalVariable",
        "",
        lambda n: is_definition(n) and not _has(n, "type"),
        "that is a definition needs a `type`",
    ),
    _Rule("DIGlobalVariableExpression", "var", lambda n: n.get("var") == "null", "needs a variable"),
    _Rule("DIMacro DIModule", "name", lambda n: n.get("name") == '""', "needs a name"),
)
_RULES_OF = {kind: [rule for rule in _RULES if kind in rule.kinds.split()] for r in _RULES for kind in r.kinds.split()}


def own_breaches(node: Node) -> Iterator[Breach]:
    """Those that show without a look at any other node."""
    own, tag = "!" + node.kind, str(node.get("tag"))
    if node.kind == "DIExpression" and (message := expression_message(node)):
        yield Breach(message, own)
    if tag in FAMILIES["DW_TAG_"]:
        short = tag.removeprefix("DW_TAG_")
        if short not in _TAGS.get(node.kind, short).split():
            fitting = "".join(f", but a `!{kind}` can" for kind, tags in _TAGS.items() if short in tags.split())
            yield Breach(f"A `{own}` cannot be a `{tag}`{fitting}", tag)
        for field, tags in _ONLY_WITH_TAGS.get(node.kind, {}).items():
            if _has(node, field) and short not in tags.split():
                yield Breach(f"`{field}` applies to a `DW_TAG_{tags.split()[0]}`, not to a `{tag}`", field + ":")
    for _, field, is_broken, message, since in _RULES_OF.get(node.kind, ()):
        if is_broken(node):
            yield Breach(f"A `{own}` {message}", field + ":" if field else own, since)
