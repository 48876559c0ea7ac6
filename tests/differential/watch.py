"""Rewrites a program so that monitor.c sees all that it does, and knows what irls says of each function.

It reads the text that `opt -S` prints, so it sees the module that LLVM built and owes nothing to irls's parser.
"""

import re
from itertools import count, pairwise
from pathlib import Path

MONITOR = Path(__file__).with_name("monitor.c")
READ, WRITE, FREE, ADDRESS, KEEP, RETURN, UNWIND, EXIT, RECURSE = (1 << bit for bit in range(9))
PLAIN, TAIL, GUARANTEED_TAIL = range(3)
VIOLATION = 97
ACCESSES = {"none": 0, "read": READ, "write": WRITE, "readwrite": READ | WRITE}
RULED_OUT_BY = {"nofree": FREE, "nounwind": UNWIND, "willreturn": EXIT, "norecurse": RECURSE}
UNKNOWN_FUNCTION = {"attributes": [], "memory": "readwrite", "parameters": [], "return": {}, "allocations": []}
UNKNOWN_PARAMETER = {"captures": "address, provenance", "nofree": False, "access": "readwrite"}

ENTRY_POINTS = re.findall(r"(?m)^\w+ \*?((?:watch|library)_\w+)\(", MONITOR.read_text())
REPLACED = {name.removeprefix("library_"): name for name in ENTRY_POINTS if name.startswith("library_")} | {
    "_Znwm": "library_malloc",
    "_ZdlPv": "library_free",
    "memcpy": "library_memmove",
    "llvm.memcpy.p0.p0.i64": "library_memmove",
    "llvm.memmove.p0.p0.i64": "library_memmove",
    "llvm.memset.p0.i64": "library_memset",
    "llvm.lifetime.start.p0": "watch_lifetime",
    "llvm.lifetime.end.p0": "watch_lifetime",
}
UPDATES = ("atomicrmw", "cmpxchg")
GARBAGE = {"ptr": "inttoptr (i64 u0xA5A5A5A5A5A5A5A5 to ptr)", "i32": "u0xA5A5A5A5"}
CALL = re.compile(r"\s*(%\S+ = )?(\w*tail )?(call|invoke) (?!void @llvm.dbg)")
FUNCTION = re.compile(r"(?ms)^(define [^@]*@([\w.]+)\()([^\n]*)\n(.*?)^}")


def _items(text):
    """Splits at the commas outside brackets, up to a bracket that closes none. Also returns the rest."""
    depth, cuts, end = 0, [-1], len(text)
    for mark in re.finditer(r"[,()\[\]{}<>]", text):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if depth < 0:
            end = mark.start()
            break
        if depth == 0 and mark[0] == ",":
            cuts.append(mark.start())
    return [text[start + 1 : stop].strip() for start, stop in pairwise([*cuts, end])], text[end:]


def _leading_type(text):
    if text[0] not in "[{<":
        return text.split()[0]
    return text[: len(text) - len(_items(text[1:])[1]) + 1]


def _size(type_, number="i64 1"):
    number = number.split()[1]
    return f"i64 ptrtoint (ptr getelementptr ({type_}, ptr null, i64 {number}) to i64)"


def _with_garbage(line):
    if phi := re.search(r"= phi (ptr|i32) ", line):
        return re.sub(r"(?<=\[ )(undef|poison)\b", GARBAGE[phi[1]], line)
    return re.sub(r"\b(ptr|i32) (undef|poison)\b(?![^<]*>)", lambda found: f"{found[1]} {GARBAGE[found[1]]}", line)


def _parameter_may(facts, can_follow_result):
    always, _, returned = facts["captures"].partition("ret:")
    may = ACCESSES[facts["access"]] | FREE * (not facts["nofree"]) | KEEP * ("provenance" in always)
    may |= ADDRESS * bool(re.search(r"address\b", facts["captures"]))
    return may | ("provenance" in returned) * (RETURN if can_follow_result else KEEP)


def _memory_may(memory):
    """The accesses to argument memory, and to the rest."""
    kinds = dict(part.rpartition(": ")[::2] for part in memory.split(", "))
    other = ACCESSES[kinds.get("", "none")]
    return ACCESSES[kinds["argmem"]] if "argmem" in kinds else other, other


def _local_calls(facts, source):
    """The calls whose new objects are said to be local, by their place among the function's calls."""
    return {
        sum(bool(CALL.match(line)) for line in source[facts["line"] : each["line"] - 1]): f"line {each['line']}"
        for each in facts["allocations"]
        if each["local"]
    }


class _Function:
    def __init__(self, facts, source, strings):
        self.facts, self.strings, self.lines, self.serial = facts, strings, [], count()
        self.local, self.calls, self.on_arrival = _local_calls(facts, source), count(), {}

    def string(self, text):
        self.strings.append(text)
        return f"ptr @watch.{len(self.strings) - 1}"

    def hook(self, name, *arguments, result=None):
        result = result or f"%watch.{next(self.serial)}"
        self.lines.append(f"  {result} = call ptr @watch_{name}({', '.join(arguments)})")
        return result

    def frame_hook(self, name, *arguments, result=None):
        return self.hook(name, "ptr %watch.frame", *arguments, result=result)

    def promise(self, pointer, align=1, nonnull=False, noundef=False, dereferenceable=0, **_):
        flags = f"i32 {nonnull:d}", f"i32 {noundef:d}"
        self.frame_hook("promise", pointer, f"i64 {align}", *flags, f"i64 {dereferenceable}")

    def promise_of_number(self, number, noundef=False, **_):
        if noundef and number.startswith("i32 "):
            self.frame_hook("defined", f"i32 {number.split()[-1]}")

    def enter(self, name, parameters, body):
        """Returns the parameters under new names: their tagged copies take the old ones."""
        facts = self.facts | self.facts.get("replaceable_body", {})
        may = sum(bit for attribute, bit in RULED_OUT_BY.items() if attribute not in facts["attributes"])
        argument, other = _memory_may(facts["memory"])
        if any(each == "..." or re.match(r"[{<\[]", each) for each in parameters):  # These pointers get no tag.
            other |= argument
        label = self.string(f"@{name}")
        self.hook("enter", label, f"i32 {may}", f"i32 {argument}", f"i32 {other}", result="%watch.frame")
        can_follow_result = "ret ptr" in body and not re.search("musttail|tailcc", body)
        for position, parameter in enumerate(parameters):
            promised = dict(enumerate(self.facts["parameters"])).get(position, {})
            self.promise_of_number(parameter, **promised)
            if parameter.startswith("ptr ") and "byval" not in parameter:
                old = parameter.split()[-1]
                known = facts["parameters"][position] if facts["parameters"] else UNKNOWN_PARAMETER
                self.promise(f"ptr {old}.bare", **promised)
                may = _parameter_may(known, can_follow_result)
                self.hook("parameter", f"ptr {old}.bare", f"i32 {position}", f"i32 {may}", result=old)
                parameter += ".bare"
            yield parameter

    def alloca(self, result, items):
        number = items[1] if items[1].startswith("i") else "i64 1"
        align = next(item for item in items if item.startswith("align")).replace("align", "i64")
        promoted = items[0] == "i8" and items[1].startswith("i64")
        self.frame_hook("slot", self.string(result), _size(items[0], number), align, f"i32 {promoted:d}", result=result)

    def access(self, line, op, items):
        value, pointer = (items[1], items[0]) if op in UPDATES else items[:2]
        pointer = pointer[pointer.index("ptr ") :]
        pointer = re.sub(r"( syncscope\S+)? (unordered|monotonic|acquire|release|acq_rel|seq_cst)$", "", pointer)
        type_ = _leading_type(re.sub(r"^(atomic )?(volatile )?", "", value))
        how = {"load": READ, "store": WRITE}.get(op, READ | WRITE)
        align = re.search(r", align (\d+)", line)[1]
        bare = self.frame_hook("access", pointer, _size(type_), f"i64 {align}", f"i32 {how}")
        if "!invariant." in line:
            self.hook("invariant", pointer, f"i32 {'!invariant.load' in line:d}")
        operand = re.compile(re.escape(pointer) + r"(?![\w.])")
        found = [*operand.finditer(line)][0 if op in UPDATES else -1]
        self.lines.append(f"{line[: found.start()]}ptr {bare}{line[found.end() :]}")

    def compare(self, result, predicate, items):
        one, other = items[0][items[0].index("ptr ") :], f"ptr {items[1]}"
        one, other = self.frame_hook("compare", one, other), self.frame_hook("compare", other, one)
        self.lines.append(f"  {result} = icmp {predicate} ptr {one}, {other}")

    def call(self, line, result, following):
        """Returns whether it is a guaranteed tail call, after which nothing may be added."""
        guaranteed = "musttail call" in line or ("tail call tailcc" in line and following.startswith("  ret"))
        how = GUARANTEED_TAIL if guaranteed else TAIL if "tail call" in line else PLAIN
        if "@llvm.dbg" in line:
            return False
        for pointer, align in re.findall(r'"align"\((ptr \S+), i64 (\d+)\)', line):
            self.promise(pointer, align)
        if found := re.search(r"@llvm.invariant.start.p0\(i64 \d+, (ptr \S+)\)", line):
            self.hook("invariant", found[1], "i32 0")
        for type_, rest, pointer in re.findall(r"byval\(([^)]+)\)([^%@]*)(%[\w.]+)", line):
            bare = self.frame_hook("access", f"ptr {pointer}", _size(type_), "i64 1", f"i32 {READ}")
            line = line.replace(f"byval({type_}){rest}{pointer}", f"byval({type_}){rest}{bare}", 1)
        if callee := re.search(r" (%[\w.]+)\(", line):
            line = line.replace(callee[0], f" {self.hook('bare', f'ptr {callee[1]}')}(")
        self.frame_hook("call", f"i32 {how}")
        if place := self.local.get(next(self.calls)):
            self.frame_hook("claim", self.string(f"the object of {place}"))
        self.lines.append(line)
        if place and not guaranteed:
            handed = f"ptr {result}" if re.search(r" ptr ([%@][\w.]+)?\(", line) else "ptr null"
            if normal := re.search(r"to label %(\S+)", line):
                self.on_arrival[normal[1]] = handed
            else:
                self.frame_hook("local", handed)
        return guaranteed

    def leave(self, line, items):
        if not items[0].startswith("ptr "):
            self.promise_of_number(items[0], **self.facts["return"])
            self.frame_hook("return", "ptr null")
            self.lines.append(line)
            return
        self.promise(items[0], **self.facts["return"])
        result = f"ptr {self.frame_hook('noalias', items[0])}" if self.facts["return"].get("noalias") else items[0]
        self.lines.append(f"  ret ptr {self.frame_hook('return', result)}")

    def body(self, lines):
        arrived, after_tail = None, False
        for line, following in pairwise([*map(_with_garbage, lines), ""]):
            if label := re.match(r"([\w.]+):", line):
                self.lines.append(line)
                arrived = self.on_arrival.get(label[1])
                continue
            result, op, rest = re.match(r"\s*(?:(%\S+) = )?(?:\w*tail )?(\S*) ?(.*)", line).groups()
            items = _items(rest)[0]
            if arrived and op != "phi":
                self.frame_hook("local", arrived)
                arrived = None
            if op == "alloca":
                self.alloca(result, items)
            elif op in ("load", "store", *UPDATES):
                self.access(line, op, items)
            elif op == "icmp" and (found := re.match(r"(?:samesign )?(\w+) ptr ", rest)):
                self.compare(result, found[1], items)
            elif op in ("call", "invoke"):
                after_tail = self.call(line, result, following)
            elif op == "ret" and not after_tail:
                self.leave(line, items)
            else:
                self.lines.append(line)
                after_tail = False
                if op == "landingpad":
                    self.frame_hook("land")
                    self.frame_hook("local", "ptr null")
                elif op == "inttoptr" and "!dereferenceable " in line:
                    self.promise(f"ptr {result}", dereferenceable=1)


def watched(text, source, facts):
    """`text` is what `opt` prints for `source`, and `facts` is what `irls.facts` says of that."""
    source = source.splitlines()
    known, strings = {function["name"]: function for function in facts}, []
    variables = re.findall(r"(?m)^(@[\w.]+) = (?:(?!extern)\w+ )*global (.*)", text)

    def rewrite(found):
        opening, name, header, body = found.groups()
        # Named values leave room for new ones. One statement takes one line.
        header, body = (re.sub(r"(?m)(%|^)(\d+)\b", r"\1n.\2", part) for part in (header, body))
        parameters, closing = _items(header)
        lines = re.sub(r"\n {10}", " ", body).splitlines()
        label = lines.pop(0) if lines[0][0] != " " else f"n.{header.count('%n.')}:"
        function = _Function(known.get(name, UNKNOWN_FUNCTION), source, strings)
        for variable, definition in variables if name == "main" else ():
            function.hook("global", f"ptr {variable}", _size(_leading_type(definition)))
        parameters = ", ".join(function.enter(name, parameters, body))
        function.body(lines)
        return "\n".join([opening + parameters + closing, label, *function.lines, "}"])

    text = FUNCTION.sub(rewrite, text)
    text = re.sub(r"(?m)^declare [^@]*@([\w.]+)\(.*", lambda found: "" if found[1] in REPLACED else found[0], text)
    text = re.sub(r"@([\w.]+)", lambda found: f"@{REPLACED.get(found[1], found[1])}", text)
    text += "".join(f"declare void @{name}()\n" for name in ENTRY_POINTS)
    return text + "".join(f'@watch.{n} = constant [{len(s) + 1} x i8] c"{s}\\00"\n' for n, s in enumerate(strings))
