"""Other ways to write the same module. Each takes a source of chance and the text, and returns a text."""

import re

from differential.writer import FEATURES

TRIPLE = 'target triple = "x86_64-unknown-linux-gnu"\n'
LAYOUT = 'target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\n'
TYPE_NAMES = {"ptr": "%Ref", "i1": "%Flag", "i8": "%Byte", "i32": "%Int", "i64": "%Long"}


def _sometimes(chance, pattern, replace, text):
    share = chance.choice([0.1, 0.5, 1])
    return re.sub(pattern, lambda found: replace(found[0]) if chance.random() < share else found[0], text)


def named_types(chance, text):
    types = chance.sample(list(TYPE_NAMES), chance.randint(1, 3))
    text = _sometimes(chance, rf"(?<![\w.])({'|'.join(types)})\b", TYPE_NAMES.get, text)
    return "".join(f"{TYPE_NAMES[type_]} = type {type_}\n" for type_ in types) + text


def undefined_groups(chance, text):
    """A group that is not defined is empty."""
    return _sometimes(chance, r"(?m)^  (%\S+ = )?call .*\)$", lambda call: f"{call} #70", text)


def groups_defined_twice(chance, text):
    """Only the last definition counts."""
    text = _sometimes(
        chance, r"(?m)^(declare (?!.*@llvm)|define weak ).*\)(?= \{$|$)", lambda head: f"{head} #71", text
    )
    return text + "attributes #71 = { nounwind willreturn nofree memory(none) }\nattributes #71 = { cold }\n"


def comment_headings(chance, text):
    """They look like the headings of a file that holds several modules."""
    heading = chance.choice([";--- part", ";--- Helpers.", "; ModuleID = 'part'"])
    starts = [found.start() for found in re.finditer(r"(?m)^define", text)]
    at = chance.choice([starts[-1], chance.choice(starts)])
    return f"{text[:at]}{heading}\n{text[at:]}"


def target(chance, text):
    """A triple implies its layout, and of two layouts the last counts."""
    return chance.choice([TRIPLE, LAYOUT + TRIPLE, 'target datalayout = "e-p:32:32"\n' + LAYOUT + TRIPLE]) + text


SPELLINGS = [undefined_groups, groups_defined_twice, named_types, comment_headings, target]
FEATURES.update(spelling.__name__ for spelling in SPELLINGS)
