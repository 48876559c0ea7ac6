"""The generator uses all its features, and the monitor notices a wrong fact that no optimiser has exploited."""

import pytest
from differential.programs import generate
from differential.trial import NORMAL_ENDS, observe
from differential.watch import VIOLATION
from differential.writer import FEATURES

import irls


def test_every_feature_is_used():
    unused, seeds = set(FEATURES), list(range(1000))
    while unused and seeds:
        unused -= generate(seeds.pop(0)).used
    assert unused == set()


def test_a_seed_gives_one_program():
    assert generate(7) == generate(7)


@pytest.mark.parametrize("seed", range(6))
def test_optimising_a_program_changes_nothing(tools, seed):
    text = generate(seed, FEATURES).text
    plain = observe(tools, text)
    assert plain[0] in NORMAL_ENDS, plain
    assert observe(tools, text, optimised=True) == plain


def _of_each(key, **claim):
    return lambda function: [each.update(claim) for each in function[key]]


LIES = {
    "outlives the call, though local": (_of_each("allocations", local=True), {"keep"}),
    "after the return, against captures": (_of_each("parameters", captures="address"), {"store_integer"}),
    "compares parameter": (_of_each("parameters", captures="provenance"), {"compare"}),
    "frees through parameter": (_of_each("parameters", nofree=True), {"free_wrapper"}),
    "writes through parameter": (_of_each("parameters", access="read"), set()),
    "reads through parameter": (_of_each("parameters", access="write"), set()),
    "not aligned": (_of_each("parameters", align=16), set()),
    "not dereferenceable": (_of_each("parameters", dereferenceable=64), set()),
    "against memory": (lambda function: function.update(memory="read, argmem: readwrite"), set()),
    "against nofree": (lambda function: function["attributes"].append("nofree"), {"free_wrapper"}),
    "against nounwind": (lambda function: function["attributes"].append("nounwind"), {"exceptions"}),
    "against norecurse": (lambda function: function["attributes"].append("norecurse"), {"swapping_recursion"}),
}


@pytest.mark.parametrize("symptom", LIES)
def test_the_monitor_notices_a_wrong_fact(tools, symptom):
    lie, features = LIES[symptom]

    def noticed(seed):
        text = generate(seed, features).text
        facts = irls.facts(text)
        for function in facts:
            lie(function)
        status, output = observe(tools, text, facts=facts)
        return status == VIOLATION and symptom in output

    assert any(map(noticed, range(20)))


HANDED_BACK = """@box = global ptr null
declare ptr @malloc(i64)
define void @make(ptr %out) {
  %new = call ptr @malloc(i64 8)
  store ptr %new, ptr %out
  ret void
}
define ptr @f(ptr %older) {
  %slot = alloca ptr
  call void @make(ptr %slot)
  %made = load ptr, ptr %slot
  ENDING
}
define i32 @main() {
  %older = alloca ptr
  %unused = call ptr @f(ptr %older)
  ret i32 0
}
"""


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("ret ptr null", 0),
        ("ret ptr %made", VIOLATION),
        ("store ptr %made, ptr @box\n  ret ptr null", VIOLATION),
        ("store ptr %made, ptr %older\n  ret ptr null", VIOLATION),
    ],
)
def test_an_object_within_reach_is_not_local_though_nothing_uses_it(tools, ending, status):
    text = HANDED_BACK.replace("ENDING", ending)
    facts = irls.facts(text)
    [allocation] = facts[1]["allocations"]
    allocation["local"] = True
    assert observe(tools, text, facts=facts)[0] == status
