"""The fields of specialised metadata such as `!DILocation`, as far as LLVM's parser insists on them.

A kind or field that irls does not know is only a warning, since most releases add some.
"""

import re
from collections import Counter
from difflib import get_close_matches

from irls.ir.values import Node, Value, integer_value
from irls.verify.faults import Fault, Faults, describe, quote
from irls.verify.metadata.debug.vocabulary import FAMILIES

# `!` marks a field that is required, and `+` one that cannot be `null`.
_TYPE = "name file line scope size align flags"
_TABLE = {
    "DILocation": "line column scope!+ inlinedAt isImplicitCode atomGroup atomRank",
    "DIAssignID": "",
    "GenericDINode": "tag! header operands",
    "DISubrange": "count+ lowerBound upperBound stride",
    "DIGenericSubrange": "count lowerBound upperBound stride",
    "DISubrangeType": f"{_TYPE} baseType lowerBound upperBound stride bias",
    "DIEnumerator": "name! value! isUnsigned",
    "DIBasicType": f"tag {_TYPE} dataSize encoding num_extra_inhabitants",
    "DIFixedPointType": f"tag {_TYPE} encoding kind factor numerator denominator",
    "DIStringType": "tag name stringLength stringLengthExpression stringLocationExpression size align encoding",
    "DIDerivedType": f"tag! {_TYPE} baseType! offset extraData dwarfAddressSpace annotations ptrAuthKey "
    "ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer ptrAuthAuthenticatesNullValues",
    "DICompositeType": f"tag! {_TYPE} baseType offset elements runtimeLang enumKind vtableHolder templateParams "
    "identifier discriminator dataLocation associated allocated rank annotations num_extra_inhabitants specification "
    "bitStride",
    "DISubroutineType": "flags cc types!",
    "DIFile": "filename! directory! checksumkind checksum source",
    "DICompileUnit": "language sourceLanguageName sourceLanguageVersion file!+ producer isOptimized flags "
    "runtimeVersion splitDebugFilename emissionKind enums retainedTypes globals imports macros dwoId "
    "splitDebugInlining debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk dialect",
    "DISubprogram": "scope name linkageName file line type isLocal isDefinition scopeLine containingType virtuality "
    "virtualIndex thisAdjustment flags spFlags isOptimized unit templateParams declaration retainedNodes thrownTypes "
    "annotations targetFuncName keyInstructions",
    "DILexicalBlock": "scope!+ file line column",
    "DILexicalBlockFile": "scope!+ file discriminator!",
    "DICommonBlock": "scope! declaration name file line",
    "DINamespace": "scope! name exportSymbols",
    "DIMacro": "type! line name! value",
    "DIMacroFile": "type line file! nodes",
    "DIModule": "scope! name! configMacros includePath apinotes file line isDecl",
    "DITemplateTypeParameter": "name type! defaulted",
    "DITemplateValueParameter": "tag name type defaulted value!",
    "DIGlobalVariable": "name scope linkageName file line type isLocal isDefinition templateParams declaration align "
    "annotations",
    "DILocalVariable": "scope!+ name arg file line type flags align annotations",
    "DILabel": "scope!+ name! file! line! column isArtificial coroSuspendIdx",
    "DIGlobalVariableExpression": "var! expr!",
    "DIObjCProperty": "name file line setter getter attributes type",
    "DIImportedEntity": "tag! scope! entity file line name elements",
}
_FIELDS = {kind: {spec.rstrip("!+"): spec for spec in row.split()} for kind, row in _TABLE.items()}
_POSITIONAL = ("", "DIExpression", "DIArgList")
_BITS = {
    **dict.fromkeys(("line", "scopeLine", "align", "runtimeVersion", "virtualIndex", "dwarfAddressSpace"), 32),
    **dict.fromkeys(("column", "arg", "tag", "language", "runtimeLang"), 16),
    **dict.fromkeys(("size", "offset", "dwoId"), 64),
    **dict.fromkeys(("encoding", "cc"), 8),
}
_SPELLINGS = {
    **dict.fromkeys(
        "name linkageName filename directory producer identifier checksum header".split(), ('".*', "a string")
    ),
    **dict.fromkeys("isLocal isDefinition isOptimized isUnsigned".split(), ("true|false", "`true` or `false`")),
    **dict.fromkeys(
        "scope file inlinedAt baseType types elements unit retainedNodes var expr entity".split(),
        ("!.*|null", "metadata"),
    ),
    **dict.fromkeys("line scopeLine column arg".split(), (r"-?\d+|[us]0x.*", "a number")),
    "emissionKind": (r"[A-Z]\w+|[0-3]", "a name such as `FullDebug`"),
    "tag": (r"DW_TAG_\w+|\d+", "a `DW_TAG_` name"),
    "language": (r"DW_LANG_\w+|\d+", "a `DW_LANG_` name"),
    "dialect": (r"DW_LLVM_LANG_DIALECT_\w+|[12]", "a `DW_LLVM_LANG_DIALECT_` name"),
    "encoding": (r"DW_ATE_\w+|\d+", "a `DW_ATE_` name"),
}
_CONSTANT = re.compile(rf"\b(({'|'.join(FAMILIES)})\w+)")


def _unknown(word: str, known: list[str], token: str) -> Fault:
    hint = "".join(f". Did you mean `{close}`?" for close in get_close_matches(word[:64], known, n=1))
    return Fault("unknown-word", f"Unknown word {quote(word)}{hint}", token, severity="warning")


def _constant_faults(value: Value) -> Faults:
    """A value may join several names with `|`."""
    if isinstance(value, str) and value[:1] == "D":
        for name, family in _CONSTANT.findall(value):
            if name not in FAMILIES[family]:
                yield _unknown(name, sorted(FAMILIES[family]), name)


def _value_message(name: str, spec: str, value: Value) -> str:
    number, (pattern, wanted) = integer_value(value), _SPELLINGS.get(name, (".*", ""))
    if isinstance(value, str) and not re.fullmatch(pattern, value, re.DOTALL):
        return f"takes {wanted}, found {describe(value)}"
    if name in _BITS and number is not None and not 0 <= number < 2 ** _BITS[name]:
        return f"takes a number from 0 to {2 ** _BITS[name] - 1}, found {describe(value)}"
    if name in ("count", "lowerBound") and number is not None and not -(2**63) <= number < 2**63:
        return f"takes a number of 64 bits, found {describe(value)}"
    return "cannot be `null`" if "+" in spec and value == "null" else ""


def _is_definition(node: Node) -> bool:
    if (flags := node.get("spFlags")) is not None:
        return "DISPFlagDefinition" in str(flags)
    return node.get("isDefinition") != "false"


def field_faults(node: Node) -> Faults:
    """Of the node itself, not of those inside it."""
    own = "!" + node.kind
    for value in node.values if node.kind else ():
        yield from _constant_faults(value)
    if node.kind == "DIExpression":
        for value in node.values:
            if not str(value).startswith("DW_") and not 0 <= (integer_value(value) or 0) < 2**64:
                yield Fault("invalid-metadata", f"Expected a number of 64 bits, found {describe(value)}", str(value))
    if node.kind in _POSITIONAL:
        return
    if node.kind not in _FIELDS:
        # Every kind that a release has added is one of debug info.
        fault = _unknown(node.kind, [*_FIELDS, *_POSITIONAL], own)
        yield fault if node.kind.startswith("DI") else fault._replace(code="invalid-metadata", severity="error")
        return
    known = _FIELDS[node.kind]
    for name, value in zip(node.fields, node.values, strict=True):
        if not name:
            yield Fault("invalid-metadata", f"Expected a field such as `line: 1`, found {describe(value)}", own)
        elif name not in known:
            yield _unknown(name, list(known), name + ":")
        elif message := _value_message(name, known[name], value):
            yield Fault("invalid-metadata", f"`{name}` {message}", name + ":")
    for name, count in Counter(node.fields).items():
        if name and count > 1:
            yield Fault("invalid-metadata", f"{quote(name)} is given {count} times", name + ":")
    if missing := [name for name, spec in known.items() if "!" in spec and name not in node.fields]:
        yield Fault("invalid-metadata", f"`{own}` needs the field `{missing[0]}`", own)
    if node.kind == "DIGlobalVariable" and node.get("name") == '""':
        yield Fault("invalid-metadata", "A variable's `name` cannot be empty; leave the field out", "name:")
    if node.kind == "DICompileUnit" and {"language", "sourceLanguageName"}.isdisjoint(node.fields):
        yield Fault("invalid-metadata", f"`{own}` needs the field `language`", own)
    if not node.distinct and (node.kind == "DICompileUnit" or (node.kind == "DISubprogram" and _is_definition(node))):
        yield Fault("invalid-metadata", f"This `{own}` must be `distinct`", own)
