"""Each limit of the memory model ends in "may": a pointer that is published past it is still captured."""

from itertools import product

import pytest

import irls
from irls.analysis.memory import calls, graph, transfer

HEAD = "@sink = global ptr null\ndeclare ptr @malloc(i64)\n"


def many_targets(n, last):
    lines = [f"%m{i} = call ptr @malloc(i64 8)\n%s{i + 1} = select i1 %c, ptr %s{i}, ptr %m{i}" for i in range(n)]
    body = ["%s0 = call ptr @malloc(i64 8)", *lines, f"%all = select i1 %c, ptr %s{n}, ptr %p", last.format("%all")]
    return "", body


def many_cells(n, last):
    lines = [f"%f{i} = getelementptr ptr, ptr %s, i64 {i}\nstore ptr %s, ptr %f{i}" for i in range(n)]
    callee = f"define void @g(ptr %s) {{\n%f = getelementptr ptr, ptr %s, i64 {n}\n%x = load ptr, ptr %f\n"
    body = [f"%s = alloca [{n + 1} x ptr]", *lines, f"%f = getelementptr ptr, ptr %s, i64 {n}", "store ptr %p, ptr %f"]
    return callee + last.format("%x") + "\nret void\n}\n", [*body, "call void @g(ptr %s)"]


def many_nodes(n, last):
    loads = "".join(f"%f{i} = getelementptr ptr, ptr %s, i64 {i}\n%x{i} = load ptr, ptr %f{i}\n" for i in range(n))
    callee = f"define void @g(ptr %s) {{\n{loads}{last.format(f'%x{n - 1}')}\nret void\n}}\n"
    body = [f"%s = alloca [{n} x ptr]", f"%f = getelementptr ptr, ptr %s, i64 {n - 1}", "store ptr %p, ptr %f"]
    return callee, [*body, "call void @g(ptr %s)"]


def many_callbacks(n, last):
    uses = "".join(f"call void %f(ptr {'%p' if i == n - 1 else 'null'})\n" for i in range(n))
    callee = f"define void @g(ptr %f, ptr %p) {{\n{uses}ret void\n}}\n"
    callee += f"define void @h(ptr %x) {{\n{last.format('%x')}\nret void\n}}\n"
    return callee, ["call void @g(ptr @h, ptr %p)"]


def captures(shape, n, last):
    others, body = shape(n, last)
    text = HEAD + others + "define void @f(ptr %p, i1 %c) {\n" + "\n".join(body) + "\nret void\n}\n"
    return irls.facts(text)[-1]["parameters"][0]["captures"]


@pytest.mark.parametrize(
    ("shape", "limit"),
    [
        (many_targets, graph.MOST_TARGETS),
        (many_cells, graph.MOST_CELLS),
        (many_nodes, graph.MOST_LOADED),
        (many_nodes, transfer.MOST_NODES),
        (many_callbacks, calls.MOST_DEFERRED),
    ],
)
def test_a_limit_loses_no_pointer(shape, limit):
    assert captures(shape, 3, "%v = load i8, ptr {}") == "none"
    for n in (3, limit - 2, limit - 1, limit, limit + 1, limit * 2):
        assert captures(shape, n, "store ptr {}, ptr @sink") == "address, provenance", n


def test_no_pointer_is_lost_wherever_the_work_runs_out(monkeypatch):
    monkeypatch.setattr(graph, "STEPS_AN_EVENT", 0)
    read = set()
    for steps, shape in product(range(1, 20), (many_targets, many_cells, many_nodes, many_callbacks)):
        monkeypatch.setattr(graph, "FEWEST_STEPS", steps)
        assert captures(shape, 3, "store ptr {}, ptr @sink") == "address, provenance", steps
        read.add(captures(shape, 3, "%v = load i8, ptr {}"))
    assert read == {"none", "address, provenance"}


def merged_after_a_capture_for_reading(n, last):
    body = [*(f"%m{i} = alloca i8" for i in range(n)), "store ptr %p, ptr @sink, !captures !0", "br label %b0"]
    body += [f"b{i}:\nbr i1 %c, label %end, label %b{i + 1}" for i in range(n)]
    merged = "".join(f"[ %m{i}, %b{i} ], " for i in range(n))
    body += [f"b{n}:\nbr label %end", f"end:\n%all = phi ptr {merged}[ %p, %b{n} ]", last.format("%all")]
    return '!0 = !{!"read_provenance"}\n', body


def test_a_pointer_that_has_escaped_already_is_lost_at_the_limit_too():
    shape, write = merged_after_a_capture_for_reading, "store i8 1, ptr {}"
    assert captures(shape, 3, write) == "read_provenance"
    assert captures(shape, graph.MOST_TARGETS, write) == "address, provenance"


@pytest.mark.parametrize(("fields", "is_followed"), [(4, True), (24, False)])
def test_a_summary_with_too_many_stores_is_not_replayed(fields, is_followed, monkeypatch):
    monkeypatch.setattr(transfer, "MOST_STORES", 500)
    parameters = ", ".join(f"ptr %p{n}" for n in range(24))
    lines = [f"define void @spread(ptr %out, i1 %c, {parameters}) {{", "%s0 = freeze ptr %p0"]
    lines += [f"%s{n} = select i1 %c, ptr %s{n - 1}, ptr %p{n}" for n in range(1, 24)]
    lines += [
        f"%q{n} = getelementptr inbounds ptr, ptr %out, i64 {n}\nstore ptr %s23, ptr %q{n}" for n in range(fields)
    ]
    lines += ["ret void\n}\ndefine void @f(ptr %p, i1 %c) {", "%out = alloca [24 x ptr]"]
    lines += [f"call void @spread(ptr %out, i1 %c, {', '.join(['ptr %p'] * 24)})", "ret void\n}\n"]
    assert ("@f(ptr captures(none)" in irls.fix("\n".join(lines))) == is_followed
