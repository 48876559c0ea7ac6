import pytest

from irls.ir.dialect import Dialect, dialect_of

CURRENT, OLD = Dialect(), Dialect(captures=False, memory=False)
BETWEEN, TYPED = Dialect(captures=False), Dialect(typed_pointers=True, captures=False, memory=False)


@pytest.mark.parametrize(
    ("texts", "dialect"),
    [
        (["declare void @f(ptr)"], CURRENT),
        (["declare void @f(ptr readonly, ptr dereferenceable(4) readonly %p, ptr align(4) writeonly)"], CURRENT),
        (["declare void @f(ptr nocapture, ptr captures(none))"], CURRENT),
        (['declare void @nocapture(ptr %argmemonly) "i8*" ; CHECK: i8* nocapture\n/* readonly */'], CURRENT),
        (["declare void @f(i32)", '!0 = !{!"clang version 21.1.0"}'], CURRENT),
        (["declare void @f(ptr)", '!0 = !{!"clang version 18.1.3"}'], BETWEEN),
        (["declare void @f(ptr nocapture)", "attributes #0 = { memory(none) }"], BETWEEN),
        (["declare void @f(ptr)", '!0 = !{!"clang version 15.0.7"}'], OLD),
        (["declare void @f(ptr nocapture) ; CHECK: captures(none) memory(none)"], OLD),
        (["declare void @f(ptr) nounwind readonly\n"], OLD),
        (["declare void @f(ptr) #0", "attributes #0 = { readnone }"], OLD),
        (["declare void @f(ptr) argmemonly"], OLD),
        (["declare void @f(i32)"], OLD),
        (["declare void @f(i8*)"], TYPED),
    ],
)
def test_dialect(texts, dialect):
    assert dialect_of(texts) == dialect
