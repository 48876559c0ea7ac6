"""What a file's own header of a function asks of its calls, which the definition in another file cannot waive.

A declaration's promises give way to the definition's. But the file may be compiled alone, and then a value that misses
a `nonnull` of the declaration is poison, whatever the definition says.
"""

from dataclasses import replace

from irls.analysis import meanings
from irls.analysis.attributes.known import DEMANDED
from irls.ir.definitions import Header
from irls.ir.instructions import Attributes

_POISONING, _DEFINED, _FILLING = (
    meanings.words("facts", rule, "parameter") for rule in ("poisoning", "defined", "fills")
)
_OF_AN_ARGUMENT = _POISONING | _FILLING


def _further(defined: Attributes, declared: Attributes, words: frozenset[str]) -> Attributes:
    def is_met(word: str) -> bool:
        return word in defined and (
            defined[word] >= declared[word] if word == "align" else defined[word] == declared[word]
        )

    return {word: value for word, value in declared.items() if word in words and not is_met(word)}


def _argument(defined: Attributes, declared: Attributes) -> Attributes:
    if not (further := _further(defined, declared, _OF_AN_ARGUMENT)) or "byval" in declared:
        return defined
    return {**{word: value for word, value in declared.items() if word in _DEFINED}, **defined, **further}


def _result(defined: Attributes, declared: Attributes) -> Attributes:
    """Under the declaration's `noundef`, a result that misses them would be undefined, and so they are promises."""
    if not (further := _further(defined, declared, _POISONING)) or not _DEFINED.isdisjoint(declared):
        return defined
    return {**{word: value for word, value in defined.items() if word not in _DEFINED}, **further, DEMANDED: ""}


def with_demands(definition: Header, declaration: Header) -> Header:
    """The definition itself, where the declaration asks no more."""
    pairs = zip(definition.parameters, declaration.parameters, strict=False)
    arguments = [_argument(defined.attributes, declared.attributes) for defined, declared in pairs]
    result = _result(definition.result, declaration.result)
    if result is definition.result and all(
        new is old.attributes for new, old in zip(arguments, definition.parameters, strict=False)
    ):
        return definition
    parameters = tuple(
        [old._replace(attributes=new) for new, old in zip(arguments, definition.parameters, strict=False)]
    )
    return replace(definition, text=definition.text + declaration.text, result=result, parameters=parameters)
