"""Top-level definitions: linkage, function headers, variables, aliases, types and directives."""

import re

from irls.grammar.lexer import SKIP
from irls.ir import types, words
from irls.ir.definitions import (
    Definition,
    Directive,
    GlobalValue,
    Header,
    MetadataDefinition,
    TypeDefinition,
    Variable,
    is_declaration,
)
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Const, Typed, Value, canonical, integer_value, is_global, is_local, leaves
from irls.verify.attributes import attribute_faults, group_faults
from irls.verify.constants import metadata_faults, value_fault
from irls.verify.faults import Fault, Faults, describe, lately, quote, undefined
from irls.verify.intrinsics import RESERVED_KINDS, is_foreign, is_intrinsic, is_known
from irls.verify.metadata.attachments import global_attachment_faults
from irls.verify.metadata.module_metadata import named_metadata_faults
from irls.verify.module.layout import layout_faults
from irls.verify.operations import alignment_faults
from irls.verify.types import contents, is_sized, is_unknown, space_fault, type_fault
from irls.verify.use_lists import order_faults

_LONGEST_ALIAS_CYCLE = 32
"""Every alias follows its own chain, which without a limit would be quadratic."""
_SUMMARISED = re.compile(SKIP.join(["", r"\^\d++", "=", "gv:", r"\(", "name:", '("[^"]*+")']))
_INTERPOSABLE = ("weak", "linkonce")
_DECLARED = ("external", "extern_weak")
_NOT_FOR_ALIASES = ("common", "appending", "extern_weak")
_RETURN_NOTHING = ("amdgpu_kernel", "spir_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve")
_NEVER_VARIADIC = (*_RETURN_NOTHING, "fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device")
_NOT_IN_KERNELS = dict.fromkeys(
    (f"amdgpu_{stage}" for stage in "kernel cs cs_chain cs_chain_preserve gs hs ps vs".split()),
    ("sret", "byval", "preallocated", "inalloca"),
) | {"spir_kernel": ("sret",)}
_STRUCTORS, _KEPT = ("@llvm.global_ctors", "@llvm.global_dtors"), ("@llvm.used", "@llvm.compiler.used")


def _linkage(message: str, word: str = "") -> Fault:
    return Fault("linkage", message, word)


def _symbol_faults(scope: Lookup, value: GlobalValue) -> Faults:
    written = value.words
    yield from alignment_faults(written.get("align"))
    yield from alignment_faults(written.get("prefalign"), "prefalign")
    yield from filter(None, [space_fault(scope, written.get("addrspace", 0))])
    if "\\00" in value.name:
        yield Fault("syntax", "A name cannot hold a NUL character", value.name)
    for word in ("hidden", "protected", "dllimport"):
        if word in written and value.is_local:
            yield _linkage(f"A symbol that is `{value.linkage}` cannot be `{word}`", word)
    if "dllexport" in written and "hidden" in written:
        yield lately(_linkage("A `hidden` symbol cannot be `dllexport`", "dllexport"), 16)
    if "dllimport" in written and not value.is_local:
        if not is_declaration(value) and value.linkage != "available_externally":
            yield _linkage("A symbol that this module defines cannot be `dllimport`", "dllimport")
        elif word := next((word for word in ("hidden", "protected") if word in written), ""):
            fault = _linkage(f"A `{word}` symbol cannot be `dllimport`", "dllimport")
            yield lately(fault, 16) if value.linkage == "extern_weak" else fault
    if "dllimport" in written and "dso_local" in written:
        yield _linkage("`dso_local` and `dllimport` exclude each other", "dllimport")
    if comdat := written.get("comdat"):
        if scope.definition(comdat) is None:
            yield undefined(comdat)
        elif is_declaration(value) or value.linkage in ("common", "available_externally"):
            yield _linkage("Only a definition that this module emits can be in a comdat", "comdat")
    yield from global_attachment_faults(scope, value)


def _signature_faults(scope: Lookup, header: Header) -> Faults:
    result, *_ = parts = header.type.parts
    if special := next((part for part in parts if part.kind in RESERVED_KINDS), None):
        yield Fault("invalid-type", f"Only an intrinsic can take or return {quote(special)}", special.text)
    parameters = [parameter.attributes for parameter in header.parameters]
    for fault in attribute_faults(scope, header.type, header.attributes, header.result, parameters):
        yield fault._replace(slot=None)
    for word in ("immarg", "elementtype"):
        if any(word in attributes for attributes in parameters):
            yield Fault("invalid-attribute", f"`{word}` is only for the arguments of intrinsics", word)
    merged, convention = scope.attributes(header.attributes), header.convention
    if "builtin" in merged:
        yield Fault("invalid-attribute", "`builtin` applies to a call, not to a function", "builtin")
    if "jumptable" in merged and "unnamed_addr" not in header.words:
        yield Fault("invalid-attribute", "`jumptable` needs `unnamed_addr`", "jumptable")
    if result is not types.VOID and any("sret" in attributes for attributes in parameters[:2]):
        yield Fault("invalid-attribute", f"A function with `sret` returns `void`, found {quote(result)}", "sret")
    if convention in _RETURN_NOTHING and result is not types.VOID:
        yield Fault("invalid-type", f"A function of `{convention}` returns `void`, found {quote(result)}", convention)
    if convention in _NEVER_VARIADIC and header.type.flag:
        yield Fault("invalid-type", f"A function of `{convention}` cannot be variadic", convention)
    for word in _NOT_IN_KERNELS.get(convention, ()):
        if any(word in attributes for attributes in parameters):
            yield Fault("invalid-attribute", f"A function of `{convention}` takes no `{word}` parameter", word)
    if convention == "x86_intrcc" and parameters and "byval" not in parameters[0]:
        yield Fault("invalid-attribute", "The first parameter of `x86_intrcc` must be `byval`", convention)


class _Signature:
    """A header but for its name. Templates give thousands of equal ones."""

    def __init__(self, header: Header) -> None:
        self.header, self._key = header, (header.text.replace(header.name, "@", 1), header.taken)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Signature) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key[0])


def _faults_of_signature(scope: Scope, signature: _Signature) -> tuple[Fault, ...]:
    return tuple(_signature_faults(scope, signature.header))


def _header_faults(scope: Lookup, header: Header) -> Faults:
    linkage = header.linkage
    if linkage in _NOT_FOR_ALIASES if header.is_definition else linkage not in _DECLARED:
        kind = "definition" if header.is_definition else "declaration"
        yield _linkage(f"A function {kind} cannot be `{linkage}`", linkage)
    if not is_intrinsic(header.name):
        yield from scope.ask(_faults_of_signature, _Signature(header))
    elif header.is_definition:
        # LLVM replaces an intrinsic's attributes with its own, so those of a declaration do not matter.
        yield Fault("intrinsic", "A name that starts with `llvm.` is an intrinsic's, and has no body", header.name)
    elif is_foreign(header.name):
        parameters = [parameter.attributes for parameter in header.parameters]
        for fault in attribute_faults(scope, header.type, header.attributes, header.result, parameters):
            yield fault._replace(slot=None)
    if "personality" in header.data and not header.is_definition:
        yield Fault("exception-handling", "A declaration cannot have a `personality`", "personality")
    if not header.is_definition and any(kind == "!prof" for kind, _ in header.attachments):
        yield Fault("invalid-metadata", "A declaration cannot have `!prof`", "!prof")
    yield from filter(None, [scope.ask(value_fault, value, type_) for type_, value in header.data.values()])


def _target(value: Value | None) -> Value | None:
    while isinstance(value, Const) and value.op in ("bitcast", "addrspacecast", "getelementptr"):
        value = value.operands[0].value
    return value


def _alias_faults(scope: Lookup, alias: Variable) -> Faults:
    if alias.linkage in _NOT_FOR_ALIASES and alias.kind == "alias":
        yield _linkage(f"An alias cannot be `{alias.linkage}`", alias.linkage)
    if alias.initializer_type and alias.initializer_type.kind != "ptr":
        yield Fault("type-mismatch", f"Expected a pointer as the target, found {quote(alias.initializer_type)}")
    target = _target(alias.initializer)
    found = scope.definition(str(target)) if target and is_global(target) else None
    if is_declaration(found) and alias.kind == "alias":
        yield Fault("linkage", f"An alias needs a definition, but {quote(target)} is only declared", see=str(target))
    elif alias.kind == "alias" and isinstance(found, GlobalValue) and found.name != alias.name:
        if found.linkage == "available_externally" != alias.linkage:
            yield Fault("linkage", f"An alias needs a definition, but {quote(target)} is not emitted", see=found.name)
        elif isinstance(found, Variable) and found.kind == "alias" and found.linkage in _INTERPOSABLE:
            message = f"An alias cannot lead to {quote(target)}, a `{found.linkage}` alias that may be replaced"
            yield Fault("linkage", message, see=found.name)
    for _ in range(_LONGEST_ALIAS_CYCLE):
        if not isinstance(found, Variable) or found.kind != "alias" or found.name == alias.name:
            break
        found = scope.definition(str(_target(found.initializer)))
    if found and found.name == alias.name:
        yield _linkage(f"{quote(alias.name)} leads back to itself", alias.name)
    elif alias.kind == "ifunc":
        yield from _resolver_faults(alias, found)


def _resolver_faults(ifunc: Variable, found: Definition | None) -> Faults:
    """`found` is what its target leads to."""
    target = ifunc.initializer
    is_computed = isinstance(target, Const) and (
        target.op == "inttoptr" or (target.op == "getelementptr" and any(integer_value(v) for _, v in target.operands))
    )
    if isinstance(found, Variable) and found.kind in ("global", "constant"):
        yield Fault("linkage", f"An ifunc's resolver is a function, but {quote(found.name)} is not", see=found.name)
    elif is_computed:
        yield lately(_linkage("An ifunc's resolver is a function, not an address that is computed"), 14)
    elif isinstance(found, Header) and (not found.is_definition or found.linkage == "available_externally"):
        yield lately(
            Fault("linkage", f"The resolver {quote(found.name)} needs a body in this module", see=found.name), 15
        )
    elif isinstance(found, Header) and found.type.parts[0].kind != "ptr":
        yield lately(Fault("linkage", f"The resolver {quote(found.name)} must return a pointer", see=found.name), 14)
    if ifunc.linkage in (*_NOT_FOR_ALIASES, "available_externally"):
        yield lately(_linkage(f"An ifunc cannot be `{ifunc.linkage}`", ifunc.linkage), 15)


def _reserved_faults(scope: Lookup, variable: Variable) -> Faults:
    """Of the names in an initializer that have no address."""
    for name in leaves(variable.initializer) if variable.initializer and "@llvm." in variable.text[1:] else ():
        if name in _STRUCTORS + _KEPT:
            yield lately(Fault("linkage", f"{quote(name)} is for LLVM alone, and has no address", name), 17)
        elif is_intrinsic(name) and scope.header(name):
            fault = Fault("intrinsic", f"{quote(name)} is an intrinsic: it can be called, but has no address", name)
            yield fault if is_known(name) else lately(fault, 15)


def _special_faults(scope: Lookup, variable: Variable, held: Type) -> Faults:
    """Of the arrays that LLVM itself reads."""
    if variable.initializer is not None and variable.linkage != "appending":
        yield _linkage(f"{quote(variable.name)} must be `appending`", variable.name)
    elif held.kind == "array":
        element = scope.resolve(held.parts[0])
        kinds = [part.kind for part in element.parts] if element.kind == "struct" else element.kind
        wanted, spelling = ("ptr", "ptr") if variable.name in _KEPT else (["int", "ptr", "ptr"], "{ i32, ptr, ptr }")
        if kinds != wanted and not is_unknown(scope, held.parts[0]):
            yield Fault("invalid-type", f"{quote(variable.name)} holds `{spelling}`, found {quote(held.parts[0])}")
        elif variable.name in _KEPT and variable.initializer == "zeroinitializer" and held.size:
            yield Fault("invalid-constant", f"{quote(variable.name)} lists named globals", "zeroinitializer")
        elif variable.name in _KEPT and isinstance(variable.initializer, Const):
            for _, member in variable.initializer.operands:
                if _target(member) in words.SIMPLE_CONSTANTS:
                    yield Fault("invalid-constant", f"Expected a named global, found {describe(member)}", str(member))


def _variable_faults(scope: Lookup, variable: Variable) -> Faults:
    held, linkage, initializer = variable.type, variable.linkage, variable.initializer
    yield from group_faults(scope, variable.attributes)
    if held.kind in ("void", "function", "label", "metadata", "token", "x86_amx"):
        yield Fault("invalid-type", f"A global variable cannot hold {quote(held)}")
    elif "scalable" in scope.ask(contents, held):
        yield Fault("invalid-type", f"A global variable cannot be scalable, found {quote(held)}")
    elif initializer is not None and not is_sized(scope, held):
        yield lately(Fault("invalid-type", f"A global with an initializer needs a size, found {quote(held)}"), 21)
    if (initializer is None) != (linkage in variable.words and linkage in _DECLARED):
        needs = "Expected an initializer, or `external` before the type"
        yield _linkage(needs if initializer is None else f"A global that is `{linkage}` takes no initializer")
    if linkage == "appending" and held.kind != "array":
        yield _linkage(f"Only an array can be `appending`, found {quote(held)}", linkage)
    if linkage == "common" and (variable.kind == "constant" or integer_value(initializer, held.size or None)):
        yield _linkage("A `common` global starts as zero and is not `constant`", linkage)
    if variable.name in _STRUCTORS + _KEPT:
        yield from _special_faults(scope, variable, held)


def _global_faults(scope: Lookup, value: GlobalValue) -> Faults:
    if fault := scope.ask(type_fault, value.type):
        yield fault
        return
    yield from _symbol_faults(scope, value)
    if isinstance(value, Header):
        yield from _header_faults(scope, value)
    elif isinstance(value, Variable):
        yield from (_alias_faults if value.kind in ("alias", "ifunc") else _variable_faults)(scope, value)
        yield from _reserved_faults(scope, value)
        if value.initializer and value.initializer_type:
            yield from filter(None, [value_fault(scope, value.initializer, value.initializer_type)])
        elif isinstance(target := value.initializer, Const) and target.operands:
            own = target.operands[0].type if target.op == "getelementptr" else target.type
            yield from filter(None, [own and value_fault(scope, target, own)])


def _directive_faults(scope: Lookup, directive: Directive) -> Faults:
    if directive.name == "datalayout":
        yield from layout_faults(directive.value)
    elif found := _SUMMARISED.match(directive.text):
        name = canonical("@" + found[1])
        if scope.definition(name) is None and not scope.is_unknown(name):
            yield Fault("linkage", f"This summarises {quote(name)}, which the module does not have", found[1])
    if not directive.name.startswith("uselistorder"):
        return
    yield from order_faults(directive.indices)
    first, *rest = directive.operands
    if isinstance(first, Typed):
        yield from filter(None, [scope.ask(value_fault, first.value, first.type)])
    elif is_global(first) and scope.definition(str(first)) is None:
        yield undefined(str(first))
    elif not ((header := scope.header(first)) and header.is_definition and is_local(rest[0])):
        yield Fault("use-list-order", "Expected a function that has a body, and then one of its labels")


def _holds_itself(scope: Lookup, definition: TypeDefinition) -> bool:
    """Only directly: following every name from every definition would be quadratic."""
    return any(part.text == definition.name for part in definition.type.parts)


def definition_faults(scope: Lookup, definition: Definition) -> Faults:
    if isinstance(definition, GlobalValue):
        yield from _global_faults(scope, definition)
    elif isinstance(definition, TypeDefinition):
        if fault := scope.ask(type_fault, definition.type):
            yield fault
        elif _holds_itself(scope, definition):
            yield lately(Fault("invalid-type", f"{quote(definition.name)} holds itself", definition.name), 20)
    elif isinstance(definition, MetadataDefinition):
        yield from metadata_faults(scope, definition.node)
        yield from named_metadata_faults(scope, definition)
    elif isinstance(definition, Directive):
        yield from _directive_faults(scope, definition)
