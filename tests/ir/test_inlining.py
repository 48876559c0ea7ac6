"""The frames of deeply inlined code."""

import pytest

from benchmarks import shapes
from irls.document import Document
from irls.ir import debug


def lines(text, location):
    return [place.line for place in debug.places(Document.parse(text).modules[0].scope, location)]


def test_all_frames_up_to_the_limit():
    assert lines(shapes.inlined(99), "!199") == [*range(99, 0, -1), 1]


@pytest.mark.parametrize("own", [20, 120, 280])
def test_beyond_the_limit_both_ends_and_the_users_frame_stay(own):
    text = shapes.inlined(300) + '!5 = !DIFile(filename: "/usr/include/a.h", directory: "")\n'
    text += "!6 = !DILexicalBlockFile(scope: !3, file: !5, discriminator: 0)\n"
    text = text.replace("scope: !3, inlinedAt", "scope: !6, inlinedAt").replace(
        f" {own}, scope: !6", f" {own}, scope: !3"
    )
    found = lines(text, "!1300")
    assert (len(found), found[0], found[-3:]) == (debug.MOST_FRAMES, 300, [2, 1, 1])
    assert own in found


def test_a_cycle_reads_the_same_from_wherever_it_was_first_entered():
    scope = Document.parse(shapes.inlined(2).replace("inlinedAt: !10", "inlinedAt: !12")).modules[0].scope
    assert [[place.line for place in debug.places(scope, each)] for each in ("!11", "!12")] == [[1, 2], [2, 1]]
