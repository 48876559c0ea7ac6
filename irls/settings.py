"""The settings under `irls.`. A bad value gives a message and the default, never an exception."""

import os
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any

OLDEST_LLVM, NEWEST_LLVM = 13, 23


def _setting(key: str, default: Any, accepts: Callable[[Any], bool], expected: str) -> Any:
    return field(default=default, metadata={"key": key, "accepts": accepts, "expected": expected})


def _switch(key: str, default: bool = True) -> Any:
    return _setting(key, default, lambda value: isinstance(value, bool), "true or false")


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_patterns(value: object) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(each, str) and each and "\0" not in each for each in value
    )


def _is_release(value: object) -> bool:
    return value is None or (type(value) is int and OLDEST_LLVM <= value <= NEWEST_LLVM)


@dataclass(frozen=True)
class Settings:
    analyse_when: str = _setting(
        "analysis.when", "save", lambda value: value in ("save", "type", "off"), '"save", "type" or "off"'
    )
    whole_program: bool = _switch("analysis.wholeProgram", False)
    heap_limit: int | None = _setting(
        "heapToStack.limit",
        128,
        lambda value: value in (None, "none") or _is_count(value),
        'a number of bytes, or "none"',
    )
    hint_captures: bool = _switch("hints.captures")
    hint_nofree: bool = _switch("hints.nofree")
    hint_align: bool = _switch("hints.align")
    hint_memory: bool = _switch("hints.memory")
    hint_function: bool = _switch("hints.functionAttributes")
    hint_replaceable: bool = _switch("hints.replaceableBodies")
    remark_heap_to_stack: bool = _switch("remarks.heapToStack")
    remark_heap_to_stack_missed: bool = _switch("remarks.heapToStackMissed")
    remark_deduced_attributes: bool = _switch("remarks.deducedAttributes")
    remark_raise_alignment: bool = _switch("remarks.raiseAlignment")
    remark_limit: int = _setting("remarks.limit", 500, _is_count, "a number")
    llvm_as: str = _setting("llvmAs", "", lambda value: isinstance(value, str), "the path of an llvm-as")
    _: KW_ONLY
    llvm_bin: str = _setting("llvmBin", "", lambda value: isinstance(value, str), "the path of a folder")
    project_files: tuple[str, ...] = _setting("project.files", (), _is_patterns, "a list of paths and globs")
    hint_nonnull: bool = _switch("hints.nonnull")
    hint_dereferenceable: bool = _switch("hints.dereferenceable")
    hint_noundef: bool = _switch("hints.noundef")
    hint_noalias: bool = _switch("hints.noalias")
    warnings_off: tuple[str, ...] = _setting("warnings.off", (), _is_patterns, "a list of codes")
    test_enable: bool = _switch("test.enable")
    test_timeout: float = _setting(
        "test.timeout", 60, lambda value: type(value) in (int, float) and value > 0, "a number of seconds"
    )
    fragment: str = _setting(
        "fragment", "auto", lambda value: value in ("auto", "always", "never"), '"auto", "always" or "never"'
    )
    llvm_version: int | None = _setting(
        "llvmVersion", None, _is_release, f"a number from {OLDEST_LLVM} to {NEWEST_LLVM}, or null"
    )

    def hides(self, severity: str, code: str) -> bool:
        """An error cannot be turned off."""
        return severity == "warning" and code in self.warnings_off


def _flatten(section: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in section.items():
        flat.update(_flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value})
    return flat


def locate(program: str, folder: str) -> str:
    """A path is absolute, from `~` or from `folder`. A bare name is left for PATH."""
    return os.path.join(folder, os.path.expanduser(program)) if os.path.dirname(program) else program


def locate_folder(path: str, folder: str) -> str:
    """A path is absolute, from `~` or from `folder`. An empty one stays empty."""
    return path and os.path.join(folder, os.path.expanduser(path))


def is_ours(section: object) -> bool:
    """Whether it is meant for irls: some clients send every server the settings of all."""
    if not isinstance(section, Mapping):
        return False
    keys = {setting.metadata["key"] for setting in fields(Settings)}
    return "irls" in section or any(key.removeprefix("irls.") in keys for key in _flatten(section))


def read_settings(section: object) -> tuple[Settings, list[str]]:
    """Settings from nested or dotted keys, with or without `irls.` in front, and a message for each bad value."""
    if not isinstance(section, Mapping):
        return Settings(), [f"The irls settings must be an object, not {section!r}."] if section else []
    given = {key.removeprefix("irls."): value for key, value in _flatten(section).items()}
    values: dict[str, Any] = {}
    complaints = []
    for setting in fields(Settings):
        key = setting.metadata["key"]
        if key not in given:
            continue
        if setting.metadata["accepts"](given[key]):
            value = given[key]
            values[setting.name] = tuple(value) if isinstance(value, list) else value
        else:
            expected = setting.metadata["expected"]
            complaints.append(f"irls.{key} must be {expected}, not {given[key]!r}; using the default.")
    if values.get("heap_limit") == "none":
        values["heap_limit"] = None
    return Settings(**values), complaints
