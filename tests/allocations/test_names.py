"""Mangled names as the report gives them, and which of them allocate out of view."""

import pytest

from irls.explain.allocations.library import may_allocate
from irls.explain.demangling import plain_name

STRING = "@_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("@malloc", "malloc"),
        ("@_Znam", "operator new[]"),
        ("@_ZN12_GLOBAL__N_15parseEPKc", "parse"),
        ("@_ZNSt3__16vectorIiNS_9allocatorIiEEE9push_backB8ne180100EOi", "std::vector::push_back"),
        ("@_ZNK3app6ParserltERKS0_", "app::Parser::operator<"),
        ("@_ZN1SlsEi", "S::operator<<"),
        ("@_ZN1SptEv", "S::operator->"),
        ("@_ZN1SplIiEEvT_", "S::operator+"),
        ("@_ZNSt3mapIiiSt4lessIiESaISt4pairIKiiEEEixERS3_", "std::map::operator[]"),
        ("@_Z3sumIiET_i", "sum"),
        ("@_Z3runv.cold.1", "run"),
        ("@_ZN1c4norm17h4d797192278db1ecE", "c::norm"),
        ('@"_ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h0aca85c5cc70d765E"', "alloc::raw_vec::RawVec::grow_one"),
        (
            '@"_ZN60_$LT$alloc..string..String$u20$as$u20$core..clone..Clone$GT$5clone17h0aca85c5cc70d765E"',
            "alloc::string::String::clone",
        ),
        ('@"_ZN5alloc3str21_$LT$impl$u20$str$GT$6repeat17h0aca85c5cc70d765E"', "alloc::str::str::repeat"),
        ("@_RNvNvNtCslNYArtu3iFV_5alloc3fmt6format12format_inner", "alloc::fmt::format::format_inner"),
        ('@"??_Gfoo@@UEAAPEAXI@Z"', "foo::`scalar deleting dtor'"),
        ("@_ZNK3foocvjEv", "foo::operator unsigned int"),
    ],
)
def test_plain_names(name, plain):
    assert plain_name(name) == plain


@pytest.mark.parametrize("name", [f"{STRING}C1ERKS4_", f"{STRING}pLEPKc", "@_ZnwmRKSt9nothrow_t", "@asprintf"])
def test_these_may_allocate(name):
    assert may_allocate(name)


@pytest.mark.parametrize("name", [f"{STRING}C1Ev", f"{STRING}C1EOS4_", f"{STRING}D1Ev", "@_ZdlPv", "@my_asprintf"])
def test_these_do_not(name):
    assert not may_allocate(name)
