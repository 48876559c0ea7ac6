"""What a released version offers to Python callers stays as it is."""

import inspect

from irls import api

POSITIONAL = {
    "Settings": """analyse_when whole_program heap_limit hint_captures hint_nofree hint_align hint_memory hint_function
        hint_replaceable remark_heap_to_stack remark_heap_to_stack_missed remark_deduced_attributes
        remark_raise_alignment remark_limit llvm_as""",
    "Diagnostic": "place severity code message notes",
    "Place": "line column end_line end_column source",
}


def test_no_positional_argument_or_field_has_moved():
    for name, wanted in POSITIONAL.items():
        parameters = inspect.signature(getattr(api, name)).parameters.values()
        assert [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY] == wanted.split()
