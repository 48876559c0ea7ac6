"""Rename, within one module. It keeps the module's meaning, is refused with the reason, or warns that it cannot tell.

Giving a numbered value a name closes the gap that it leaves. `reserved` has the names that mean something by
themselves, `ordinary` those that mean nothing, and `hidden_names` the places where a symbol is named without its sigil.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import digits

from irls import filecheck
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import METADATA_NAME, scan
from irls.ir.definitions import Definition, GlobalValue, Variable
from irls.ir.dialect import dialect_of
from irls.ir.instructions import BROKEN
from irls.ir.values import bare, canonical, is_numbered, spell_name, unquote
from irls.names import (
    NAMELESS,
    Occurrence,
    Symbol,
    addressed_labels,
    block_addresses,
    definition_of,
    is_type_and_local,
    occurrences,
    written_names,
)
from irls.refactor.check_lines import with_checks
from irls.refactor.editor import FunctionEditor
from irls.refactor.hidden_names import Mention, mentions, symbol_operands
from irls.refactor.numbering import close_global_gaps, number_in_doubt
from irls.refactor.ordinary import doubt
from irls.refactor.reserved import gets_a_prefix, is_misread, is_unwritable, made_from, meaning
from irls.refactor.result import Change, Refusal, checked
from irls.text import Edit, Note

_NUMBER = re.compile(r"[0-9]+")
_LONGEST_LOCAL, _LARGEST_NUMBER = 1024, 2**32 - 1
_GLOBAL_ENTRY = re.compile(r"=\s*gv\s*:")
_NO_RESULT = ("store", "fence", "ret", "br", "switch", "indirectbr", "resume", "unreachable")
_NEVER_LINK = frozenset({"opt", "llc", "llvm-as", "llvm-dis", "FileCheck", "count", "grep"})
_COFF = re.compile(r"-(?:windows|win32|mingw|cygwin|uefi)(?!.*-(?:elf|macho)$)|coff$(?<!xcoff)")


def _is_idle_main(document: Document, name: str) -> bool:
    """A reduced test often keeps its `@main`, though it only prints the module and no runtime ever calls it."""
    test = filecheck.read(document) if name == "@main" else None
    programs = {word.text for run in test.script.runs for word in run.programs} if test else set()
    return bool(programs) and programs <= _NEVER_LINK


def fixed_name(document: Document, module: Module, symbol: Symbol) -> Refusal | None:
    """Why the symbol can have no other name at all."""
    name = symbol.name
    if name == NAMELESS:
        return Refusal(f"`{name}` is no name: LLVM gives this global the next number. Write that number first.")
    if definition_of(module, symbol) is None and is_numbered(name):
        return Refusal(f"`{name}` is not defined.")
    if name[0] == "^" and (entry := module.find(name)) and _GLOBAL_ENTRY.search(entry.text):
        return Refusal(f"`{name}` is a place in LLVM's table of summaries, and LLVM 14 crashes on a gap in it.")
    if _is_idle_main(document, name):
        return None
    if symbol.function is None and (found := meaning(name, module.scope.definition(name))):
        return Refusal(f"`{name}` has a meaning to {found} that another name would not have.")
    return None


def respelled(old: str, typed: str) -> str | Refusal:
    """What the user typed, with or without the sigil and quotes, as a name of the same kind as `old`."""
    sigil = old[0]
    text = typed.strip().removeprefix(sigil)
    if sigil in "#^!" and is_numbered(old):
        if _NUMBER.fullmatch(text) and len(text) <= 10 and int(text) <= _LARGEST_NUMBER:
            return f"{sigil}{int(text)}"
        return Refusal(f"`{old}` can only be given another number.")
    if sigil == "!":
        if re.fullmatch(METADATA_NAME, sigil + text) and "\\" not in text:
            return sigil + text
        return Refusal("Named metadata takes only letters, digits and `-$._`, and no digit first.")
    if _NUMBER.fullmatch(text) and sigil != "$":
        return Refusal(f'Numbers follow from position. For a name made of digits, write `"{text}"` with the quotes.')
    new = canonical(sigil + text) if re.fullmatch(r'"[^"]*"', text) else spell_name(sigil, text)
    return new if bare(new) and "\0" not in bare(new) else Refusal("A name cannot be empty or hold a zero byte.")


def _at(document: Document, place: Occurrence | Mention, reason: str) -> Refusal:
    """`reason` ends where the line is named."""
    start, end = (document.start_of(place.entity) + offset for offset in (place.start, place.end))
    return Refusal(f"{reason} on line {document.position(start)[0] + 1}.", (Note("Here", start, end),))


def _taken(document: Document, module: Module, symbol: Symbol) -> Refusal | None:
    """A name that is only used is taken too: an undefined group is empty, and a dump leaves definitions out."""
    if defined := definition_of(module, symbol):
        return _at(document, defined, f"`{symbol.name}` is already defined,")
    if used := occurrences(module, symbol):
        return _at(document, used[0], f"`{symbol.name}` is not defined, but would change the meaning of its use")
    return None


def _replace(document: Document, occurrence: Occurrence, new: str) -> Edit:
    """What stands between a node's `!` and its number stays, since it may be a comment."""
    start, text = occurrence.start, f"comdat({new})" if occurrence.text == "comdat" else new
    if new[0] == "!" and is_numbered(new) and not occurrence.text[1].isdigit():
        start, text = start + len(occurrence.text.rstrip(digits)), new[1:]
    return Edit(start, occurrence.end, text).shifted(document.start_of(occurrence.entity))


def _mixes_addresses(module: Module, old: str, addressed: set[str]) -> bool:
    """LLVM 14 silently reads `blockaddress(@f, %a), blockaddress(@f, %1)` as one block twice, and so for functions."""
    numbered = set(filter(is_numbered, addressed))
    return {old} < numbered and not dialect_of((entity.text for entity in module.entities), module.release).captures


def _local(document: Document, module: Module, function: Entity, old: str, new: str) -> Sequence[Edit] | Refusal:
    if len(bare(new).encode(errors="replace")) > _LONGEST_LOCAL:
        return Refusal(f"LLVM allows a local name at most {_LONGEST_LOCAL} bytes.")
    if function.kind not in ("function", "declaration"):
        return Refusal("This is the label of a function that the module does not define.")
    if is_numbered(old):
        if function.header is None or number_in_doubt(document, function):
            reason = "has a number that is undefined or defined twice, so it cannot be renumbered"
            return Refusal(f"`{function.name}` {reason}.")
        if _mixes_addresses(module, old, addressed_labels(module, function)):
            return Refusal("Older LLVMs mix up named and numbered labels in `blockaddress`. Name all values at once.")
    editor = FunctionEditor(document, function)
    editor.rename(old, new)
    return editor.edits()


def keyed_comdat(module: Module, name: str) -> str | None:
    """The comdat that is named after this global and holds it. A bare `comdat` and COFF both rely on that name."""
    definition, comdat = module.scope.definition(name), "$" + name[1:]
    if isinstance(definition, Variable) and definition.kind == "alias":
        return comdat if module.find(comdat) else None
    return comdat if isinstance(definition, GlobalValue) and definition.words.get("comdat") == comdat else None


def _is_coff(module: Module) -> bool:
    layout = getattr(module.scope.definition("datalayout"), "value", "")
    return bool(_COFF.search(module.scope.triple) or re.search(r"\bm:[wx]", layout))


def _private_key(module: Module, key: str, comdat: str) -> Iterator[Refusal]:
    """Of a global and a comdat, by their names before the rename, that would come to share one."""
    if _is_coff(module) and module.find(comdat) and getattr(module.scope.definition(key), "linkage", "") == "private":
        yield Refusal(f"On COFF, a comdat such as `{comdat}` cannot share its name with the private `{key}`.")


def _hidden(document: Document, module: Module, old: str, new: str) -> Iterator[Edit | Refusal]:
    for found in mentions(module, old):
        if not found.follows:
            yield _at(document, found, f"irls cannot carry the new name of `{old}` into {found.holder},")
        yield Edit(found.start, found.end, _quoted(bare(new))).shifted(document.start_of(found.entity))
    for found in mentions(module, new, besides=old):
        yield _at(document, found, f"`{new}` would be taken to be what is named in {found.holder},")


def _quoted(name: str) -> str:
    spelled = spell_name("", name)
    return spelled if spelled[0] == '"' else f'"{spelled}"'


def _sections(module: Module) -> Iterator[tuple[str, str]]:
    """Those that the text may name, each with what is in it. After a `!`, `!pcsections` has options."""
    has_places = bool(module.containing("!pcsections"))
    for entity in module.entities:
        found = entity.definition if "section" in entity.text else None
        if isinstance(found, GlobalValue) and (section := found.words.get("section")):
            yield section, found.name
        for sign, string in pairwise(scan(entity.text)) if has_places and '!"' in entity.text else ():
            if sign.text == "!" and string.kind == "string":
                yield unquote(string.text).partition("!")[0], "!pcsections"


def _is_code(definition: Definition | None) -> bool:
    return definition.kind == "ifunc" if isinstance(definition, Variable) else isinstance(definition, GlobalValue)


def _made_symbols(module: Module, old: str, new: str) -> Iterator[Refusal]:
    """Where a code generator defines a symbol for a section or a function of this module."""
    definition, symbol = module.scope.definition(old), bare(new).removeprefix("\x01")
    for section, holder in () if gets_a_prefix(bare(new), definition) else _sections(module):
        if section == symbol:
            yield Refusal(f"`{holder}` is in a section named `{symbol}`, and on ELF a section's name is a symbol too.")
    pairs = [(new, spell_name("@", stem)) for stem in sorted(made_from(bare(new)))]
    pairs = [(made, base) for made, base in pairs if base != old and _is_code(module.scope.definition(base))]
    if _is_code(definition):
        others = (name for name in module.symbols if name[0] == "@" and name != old)
        pairs += [(name, new) for name in others if symbol in name and symbol in made_from(bare(name))]
    for made, base in pairs:
        yield Refusal(f"`{made}` is a name that a code generator makes from `{base}`.")


def _unspellable(document: Document, module: Module, old: str, new: str) -> Iterator[Refusal]:
    """Where the name goes through assembly text even on the way to an object file."""
    definition = module.scope.definition(old)
    if is_unwritable(bare(new), definition, module.scope.triple):
        yield Refusal("In PTX, an external name takes only letters, digits, `_` and `$`, and no digit first.")
    for found, bare_registers in symbol_operands(module):
        if is_misread(bare(new), definition, bare_on=module.scope.triple if bare_registers else None):
            yield _at(document, found, f"`{new}` may be read as a register, an operator or a number by {found.holder},")


def _global(document: Document, module: Module, old: str, new: str) -> Iterator[Edit | Refusal]:
    yield from _hidden(document, module, old, new)
    yield from _unspellable(document, module, old, new)
    yield from _made_symbols(module, old, new)
    yield from _private_key(module, old, "$" + new[1:])
    if is_numbered(old):
        if _mixes_addresses(module, old, {owner for owner, _ in block_addresses(module)}):
            yield Refusal("Older LLVMs mix up named and numbered functions in `blockaddress`.")
        later = close_global_gaps(document, module, [module.symbols[old]])
        yield from [later] if isinstance(later, Refusal) else later
    elif comdat := keyed_comdat(module, old):
        if module.find(renamed := "$" + new[1:]):
            yield Refusal(f"The comdat `{comdat}` would be renamed too, but `{renamed}` exists already.")
        found = occurrences(module, Symbol(comdat))
        yield from (_replace(document, each, renamed) for each in found if each.text != "comdat")


def _comdat(document: Document, module: Module, old: str, new: str) -> Iterator[Edit | Refusal]:
    if _is_coff(module) and keyed_comdat(module, "@" + new[1:]) is None and module.find(key := "@" + old[1:]):
        yield Refusal(f"On COFF a comdat has the name of a global in it. Rename `{key}`, and the comdat follows.")
    yield from _private_key(module, "@" + new[1:], old)
    yield from _hidden(document, module, old, new)


def _guesses(module: Module, symbol: Symbol) -> Iterator[tuple[Occurrence, str]]:
    """The statements that do not parse, where only their grammar could tell what the rename has to change.

    A `%name` there may be a type or a local, if the module has both. A result may take a number that is not written.
    """
    name, owner = symbol
    renumbers = owner is not None and is_numbered(name)
    for function in () if name[0] != "%" else [owner] if owner else module.functions:
        if function.kind != "function" or not (body := function.body).broken:
            continue
        for index, instruction in enumerate(body.instructions):
            if instruction.form is not BROKEN:
                continue
            start, end = body.span(index)
            for found in written_names(module, function, (start, end)):
                written = found.symbol.name
                changes = written == name or (renumbers and is_numbered(written))
                if changes and is_type_and_local(module.scope, function, written):
                    yield found, f"`{written}` may be the type or the local"
            if renumbers and instruction.name is None and next(scan(function.text, start)).text not in _NO_RESULT:
                yield Occurrence(symbol, function, start, end), "A number may be taken"


def _top_level(document: Document, module: Module, old: str, new: str) -> Sequence[Edit] | Refusal:
    if found := meaning(new, module.scope.definition(old), arriving=True):
        return Refusal(f"Names such as `{new}` belong to {found}.")
    if new[0] == "!" and any(name[0] == "!" and unquote(f'"{name}"') == new for name in module.symbols):
        return Refusal(f"`{new}` is already defined, with an escape in its name.")
    edits = [_replace(document, each, new) for each in occurrences(module, Symbol(old))]
    for further in {"@": _global, "$": _comdat}[old[0]](document, module, old, new) if old[0] in "@$" else ():
        if isinstance(further, Refusal):
            return further
        edits.append(further)
    return edits


def linked_refusals(
    document: Document, module: Module, old: str, new: str, *, keyed: bool, follows: bool
) -> Iterator[Refusal]:
    """What a linked module has against the rename of an external global, beyond its own rename if it `follows`.

    `keyed` says that some module's comdat is renamed along with it. The linker keeps one comdat of each name.
    An internal global of either name excuses nothing: assembly may export it, and a string does not mean it.
    """
    for name in (old, new):
        if not follows:
            for found in mentions(module, name):
                yield _at(document, found, f"`{name}` may be named in {found.holder},")
            for use in () if module.find(name) or is_numbered(name) else occurrences(module, Symbol(name)):
                yield _at(document, use, f"`{name}` is used without a declaration,")
        if keyed and module.find(comdat := "$" + name[1:]) and not (follows and comdat == keyed_comdat(module, old)):
            yield Refusal(f"The comdat of `{old}` would be renamed too, and `{comdat}` here holds something else.")


def linked_comdat_refusals(document: Document, module: Module, old: str, new: str) -> Iterator[Refusal]:
    """What a linked module has against a comdat's rename in one other. Assembly can make a comdat too."""
    for comdat in ("$" + old[1:], "$" + new[1:]):
        if module.find(comdat):
            yield Refusal(f"has a comdat `{comdat}` too, and the linker keeps one.")
        for found in mentions(module, comdat):
            yield _at(document, found, f"may have a comdat `{comdat}` too, in {found.holder},")


def rename_symbol(document: Document, module: Module, symbol: Symbol, typed: str) -> Change | Refusal:
    old, function = symbol
    new = old if typed.strip() in (old, old[1:]) else fixed_name(document, module, symbol) or respelled(old, typed)
    if isinstance(new, Refusal):
        return new
    if new == old:
        return Change(f"Rename {old}", ())
    if taken := _taken(document, module, Symbol(new, function)):
        return taken
    for place, guess in _guesses(module, symbol):
        return _at(document, place, f"{guess} in the statement that does not parse,")
    edits = _local(document, module, function, old, new) if function else _top_level(document, module, old, new)
    if isinstance(edits, Refusal):
        return edits
    change = with_checks(document, module, symbol, new, Change(f"Rename {old} to {new}", tuple(edits)))
    if _is_idle_main(document, old) and not change.caveat:
        change = change._replace(
            caveat="A few passes treat `@main` apart. Run the test to see whether it still passes."
        )
    warning = "" if function else doubt(module, old, new)
    # A comdat's name is printed as it is, even where the private global that it follows gets a prefix.
    is_comdat = new[0] == "$" or (new[0] == "@" and keyed_comdat(module, old))
    if new[0] in "@$" and is_misread(bare(new), None if is_comdat else module.scope.definition(old)):
        warning = f"An ELF assembler cannot read the name `{new}`, so `llc` needs `-filetype=obj`."
    return checked(document, change._replace(caveat=f"{change.caveat} {warning}".strip()))
