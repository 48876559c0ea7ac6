"""The fuzzer still runs, and what it has found stays mended. Missed errors are among the verifier's filetests."""

from random import Random

from fuzz import mutations, using, valid
from irls import api

ALIASED_CALL = """%Sink = type void (ptr)
declare void @use(ptr)
define i32 @f(ptr %p) {
  call %Sink @use(ptr %p)
  %1 = add i32 1, 2
  add i32 %1, 3
  ret i32 %2
}
"""


def test_gentle_changes_reach_every_stage_and_rough_ones_do_no_harm():
    tour, chance, reached = (mutations.PROJECT / "examples" / "tour.ll").read_text("utf-8"), Random(1), set()
    for _ in range(25):
        reached |= using.use(valid.gently(valid.gently(tour, tour, chance), tour, chance))
        using.use(mutations.roughly(ALIASED_CALL, tour, chance))
    assert reached >= {"+valid", "+warned", "+moved", "+cut", "+renamed", "+fixed", "+read as a test"}


def test_a_call_through_the_name_of_a_void_signature_takes_no_number():
    assert api.fix(ALIASED_CALL, only=["renumber"]).count("%1 = add") == 1
    named = api.fix(ALIASED_CALL, only=["names"])
    assert "  call %Sink @use(ptr %p)\n  %v1 = add i32 1, 2\n  %v2 = add i32 %v1, 3\n  ret i32 %v2" in named
