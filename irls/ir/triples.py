"""The data layout that a triple implies, which `opt` and `llc` take where a file states none.

The rows agree with `Triple::computeDataLayout` of LLVM 22 in all that bears on sizes, alignments and address spaces.
LLVM does not normalise a triple first, so `i686-windows` has the vendor `windows` and no operating system.
"""

import re

_DARWIN = r"(?:darwin|macos|ios|tvos|watchos|bridgeos|driverkit|xros|visionos)"
_WINDOWS = r"(?:windows|win32)"
_OTHER_FORMAT = r"[^-]*-.*(?:elf|[cg]off|wasm|spirv)$"
_MACH_O = rf"(?=.*-.*macho$|{_DARWIN}(?!{_OTHER_FORMAT}))"
_ARM_VERSION = r"v(?:4t?|5(?:t|te|tej)?|6(?:k|kz|t2|j|hl|m|sm)?|7(?:a|ve|r|m|em|s|k|l|hl)?|[89](?:\.\d)?a|8[lr]?)"
_M_PROFILE = r"v(?:6s?m|7e?m|8m\.(?:base|main)|8\.1m\.main)"
_ARM = rf"(?:xscale|arm|thumb)(?:eb)?(?:{_ARM_VERSION}|{_M_PROFILE})?(?:eb)?"
_AARCH64 = r"aarch64|arm64(?:e|ec)?"
_X86_64 = r"x86_64h?|amd64"
ANY_X86 = r"x86_64|amd64|i[3-9]86"
"""How a triple of the family starts."""
_MIPS64 = r"mips(?:64|n32|isa64(?=r6))(?:r6)?(?:el)?|mips64eb"
_PPC, _PPC64 = r"powerpc(?:spe)?|ppc(?:32)?", r"powerpc64|ppc64|ppu"
_SPIRV64 = r"spirv64(?:v1\.\d)?"

_WIDE = "i64:64-i128:128"
_NARROW = "p:32:32-i64:64"
_AAPCS, _APCS = f"{_NARROW}-v128:64", "p:32:32-f64:32-v64:32-v128:32"
_X86_SPACES = "p270:32:32-p271:32:32-p272:64:64"
_X86 = f"p:32:32-{_X86_SPACES}"
_GPU = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
_NVPTX = f"p6:32:32-{_WIDE}-i256:256-v16:16-v32:32"
_WASM = f"p10:8:8-p20:8:8-{_WIDE}"
_MATRICES = "v256:256-v512:512"

_LAYOUTS = [
    # The architecture, the start of what follows the vendor, and the layout. The first row that fits counts.
    (_X86_64, r"[^-]*-(?:gnu|musl)x32", f"{_X86}-{_WIDE}-f80:128"),
    (_X86_64, "", f"{_X86_SPACES}-{_WIDE}-f80:128"),
    (r"i[3-9]86", rf"{_WINDOWS}[^-]*-(?:gnu|cygnus|itanium|coreclr|eabi|musl|android)", f"{_X86}-{_WIDE}-f80:32"),
    (r"i[3-9]86", _WINDOWS, f"{_X86}-{_WIDE}-f80:128"),
    (r"i[3-9]86", "elfiamcu", f"{_X86}-f64:32-f128:32"),
    (r"i[3-9]86", _DARWIN, f"{_X86}-i128:128-f64:32-f80:128"),
    (r"i[3-9]86", "", f"{_X86}-i128:128-f64:32-f80:32"),
    (r"aarch64_32|arm64_32", _MACH_O, f"{_X86}-{_WIDE}-Fn32"),
    (rf"{_AARCH64}|aarch64_32|arm64_32", rf"{_DARWIN}|{_WINDOWS}|uefi", f"{_X86_SPACES}-{_WIDE}-Fn32"),
    (rf"{_AARCH64}|aarch64_be|aarch64_32|arm64_32", r"[^-]*-gnu_ilp32", f"{_X86}-{_WIDE}-Fn32"),
    (rf"{_AARCH64}|aarch64_be|aarch64_32|arm64_32", "", f"{_X86_SPACES}-{_WIDE}-Fn32"),
    (rf"(?:arm|thumb){_M_PROFILE}", _MACH_O, _AAPCS),
    (_ARM, rf"{_MACH_O}(?:[^-]*-eabi(?!hf)|(?:none|unknown)?-)", _AAPCS),
    (r"(?:arm|thumb)v7k", _MACH_O, _NARROW),
    (r"(?!.*eb)" + _ARM, _MACH_O, _APCS),
    (_ARM, r"netbsd(?![^-]*-(?:(?:gnu|musl)?eabi|android|ohos))", _APCS),
    (_ARM, "", _AAPCS),
    (_PPC64, "aix", f"Fi64-{_WIDE}-f64:32-{_MATRICES}"),
    (_PPC64, "lv2", f"p:32:32-Fi64-{_WIDE}"),
    (_PPC64, r"linux[^-]*-(?:musl|ohos)", f"Fn32-{_WIDE}-{_MATRICES}"),
    (_PPC64, r"freebsd(?!(?:[1-9]|1[0-2])(?!\d))|openbsd|[^-]*-(?:musl|ohos)", f"Fn32-{_WIDE}"),
    (_PPC64, "linux", f"Fi64-{_WIDE}-{_MATRICES}"),
    (_PPC64, "", f"Fi64-{_WIDE}"),
    (r"(?:powerpc|ppc)64le", "linux", f"Fn32-{_WIDE}-{_MATRICES}"),
    (r"(?:powerpc|ppc)64le", "(?!aix|lv2)", f"Fn32-{_WIDE}"),
    (_PPC, "aix", f"{_NARROW}-Fi32-f64:32"),
    (rf"{_PPC}|(?:powerpc|ppc|ppc32)le", "(?!aix)", f"{_NARROW}-Fn32"),
    (rf"{_MIPS64}|mips(?:el)?", r"[^-]*-(?:gnu|musl)abin32", f"p:32:32-{_WIDE}"),
    (_MIPS64, "", _WIDE),
    (r"mips(?:eb|(?:allegrex|isa32r6|r6)?(?:el)?)", "", _NARROW),
    (r"riscv32(?:be)?|loongarch32|lanai|xtensa", "", _NARROW),
    (r"riscv64(?:be)?|loongarch64|bpf(?:e[bl]|_[bl]e)?|sparcv9|sparc64", "", _WIDE),
    (r"sparc(?:el)?", "", f"p:32:32-{_WIDE}-f128:64"),
    (r"s390x|systemz", "zos", "p1:32:32-i64:64-f128:64-v128:64"),
    (r"s390x|systemz", "", "i64:64-f128:64-v128:64"),
    ("wasm32", "emscripten", f"p:32:32-{_WASM}-f128:64"),
    ("wasm64", "emscripten", f"{_WASM}-f128:64"),
    ("wasm32", "", f"p:32:32-{_WASM}"),
    ("wasm64", "", _WASM),
    ("nvptx", "", f"p:32:32-p7:32:32-{_NVPTX}"),
    ("nvptx64", "", _NVPTX),
    ("r600", "", f"p:32:32-{_GPU}-v2048:2048-A5-G1"),
    (
        "amdgcn",
        "",
        "p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-"
        f"{_GPU}-v2048:2048-A5-G1",
    ),
    (r"spirv(?:1\.\d)?", "", f"{_GPU}-G10"),
    (r"spirv32(?:v1\.\d)?", "", f"p:32:32-{_GPU}-G1"),
    (_SPIRV64, "(?<=-amd-)amdhsa", f"{_GPU}-G1-P4"),
    (_SPIRV64, "(?<=-intel-)", f"{_GPU}-G1-P9"),
    (rf"{_SPIRV64}|spir64", "", f"{_GPU}-G1"),
    (r"dxil(?:v1\.\d)?", "", f"{_NARROW}-i1:32-v48:16-v96:32-v192:64"),
    ("hexagon", "", f"{_NARROW}-v32:32-v512:512-v1024:1024-v2048:2048"),
    ("ve", "", "i64:64-" + "-".join(f"v{64 << shift}:64" for shift in range(9))),
    ("arc|xcore", "", "p:32:32-f64:32"),
    ("csky", "", "p:32:32-f64:32-v64:32-v128:32-Fi32"),
    ("m68k", "", "p:32:16-i32:16"),
    ("msp430", "", "p:16:16-i32:16-i64:16-f32:16-f64:16"),
    ("avr", "", "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8"),
]
_BARE_N32 = re.compile(r"mipsn32[^-]*")


def implied_layout(triple: str) -> str | None:
    """None for a triple that LLVM has no layout for. No triple at all means the LangRef's defaults."""
    if _BARE_N32.fullmatch(triple):
        triple += "---gnuabin32"
    parts = triple.split("-", 2)
    full, system = "-".join(parts + [""] * (3 - len(parts))), sum(map(len, parts[:2])) + 2
    for architecture, rest, layout in _LAYOUTS if parts[0] not in ("", "unknown") else ():
        if re.fullmatch(architecture, parts[0]) and re.compile(rest).match(full, system):
            return layout
    return "" if parts[0] in ("", "unknown") else None
