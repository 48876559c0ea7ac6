"""What the names of standard libraries tell: which routines allocate out of view, and for which kind of owner.

This only chooses lines and words for the report. No verdict rests on it.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto

from irls.explain.demangling import plain_name


class Owner(Enum):
    """What the source holds the memory in."""

    RAW = auto()
    BOX = auto()
    SHARED = auto()
    VECTOR = auto()
    STRING = auto()
    NODES = auto()
    CLOSURE = auto()


_OWNERS = {
    Owner.BOX: r"::make_unique|::unique_ptr::|^alloc::boxed::(Box::|box_new_uninit)|^alloc::alloc::exchange_malloc",
    Owner.SHARED: r"::(make|allocate)_shared|::(__)?shared_ptr::|^alloc::(rc|sync)::",
    Owner.STRING: r"::basic_string::|^std::(\w+::)?to_string|^alloc::(string|str|fmt)::|\bToString\b|^strn?dup$",
    Owner.VECTOR: r"^std::(\w+::)?(vector|_Vector_base)::|^alloc::(vec|raw_vec|slice)::",
    Owner.NODES: r"^std::(\w+::)?((unordered_)?(multi)?(map|set)|(forward_)?list|deque|_Rb_tree|_Hashtable)::"
    r"|^(hashbrown|std::collections|alloc::collections)::",
    Owner.CLOSURE: r"^std::(\w+::)?function::",
}
_GROWS = re.compile(
    r"\b(push|push_back|push_str|push_mut|emplace_back|insert|append|extend\w*|operator\+=|grow_one|_M_realloc_\w+)$"
)
_CHANGES = re.compile(
    r"::(operator=|operator\[\]|\w*emplace\w*|push_\w+|entry|assign|replace|\w*reserve\w*|resize|_M_\w+)$"
)
_CONSTRUCTS = re.compile(r"\b(\w+)::\1$")
_DESTROYS = re.compile(r"::~\w+$|^core::ptr::drop_in_place$|^core::mem::drop$")
_TYPES = {
    Owner.BOX: ("unique_ptr<", "alloc::boxed::Box<"),
    Owner.SHARED: ("shared_ptr<", "Rc<", "Arc<"),
    Owner.VECTOR: ("vector<", "Vec<"),
    Owner.STRING: ("basic_string<", "String"),
}
_RUST_MODULES = re.compile(r"^(alloc|core|std)::([a-z_]+::)+(?=[A-Z]\w*::)")
_FILLS_FIRST = "posix_memalign asprintf vasprintf getline getdelim".split()
_ALLOCATES = re.compile(
    rf"""({"|".join(_FILLS_FIRST)}|reallocarray|valloc|wcsdup|operator\ new(\[\])?)$
    | std::(\w+::)?basic_string::(append|assign|insert|replace|reserve|resize|push_back|substr|operator\+?=|basic_string
        |_M_(construct|create|append|assign|replace|mutate)\w*|__(init|grow_by|assign_)\w*)$
    | std::(\w+::)?(to_string|operator\+)$
    | alloc::(fmt::format::format_inner|string::String::(clone|from_utf8_lossy)|str::str::(to_\w+case|repeat))$
    | alloc::(raw_vec|vec)::.*::(try_allocate_in|grow_\w+|finish_grow|do_reserve_and_handle|reserve|reserve_exact)$
    | hashbrown::.*::(reserve_rehash|fallible_with_capacity)$""",
    re.VERBOSE,
)
_EMPTY_OR_MOVED = re.compile(r"@_ZNSt.*(C[12]|aS)E(v|OS\d*_|RKS3_)$")
"""The members of a string that take nothing, another string to move from, or only an allocator."""


def may_allocate(callee: str) -> bool:
    """For a function that is only declared."""
    return bool(_ALLOCATES.match(plain_name(callee))) and not _EMPTY_OR_MOVED.match(callee)


def owner_among(names: Iterable[str]) -> Owner:
    """By the first of these plain names that tells."""
    found = (owner for name in names for owner, pattern in _OWNERS.items() if re.search(pattern, name))
    return next(found, Owner.RAW)


def grows(names: Iterable[str]) -> bool:
    """Whether one of these plain names adds to a container, as against making it."""
    return any(map(_GROWS.search, names))


def fills_first_argument(name: str) -> bool:
    """Whether what the function of this plain name allocates goes to its first argument, `this` or `self`."""
    changes = (_GROWS.search(name) or _CHANGES.search(name)) and is_container(name)
    return name in _FILLS_FIRST or bool(changes or _CONSTRUCTS.search(name))


def is_container(name: str) -> bool:
    """Whether it is a function of one of the library's owning types."""
    return owner_among([name]) is not Owner.RAW


def destroys(name: str) -> bool:
    return bool(_DESTROYS.search(name))


def is_type_of(owner: Owner, type_name: str) -> bool:
    return type_name.startswith(_TYPES.get(owner, ()))


def familiar(name: str) -> str:
    """A plain name as the library's users write it."""
    return _RUST_MODULES.sub("", name).replace("basic_string", "string")
