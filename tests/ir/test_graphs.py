"""The graph algorithms against their definitions, on random graphs."""

import random

import pytest

from irls.ir.cfg import Graph, components, reach


def graphs(seed):
    chance = random.Random(seed)
    for _ in range(150):
        size = chance.randint(1, 12)
        yield Graph(
            [[chance.randrange(1, size) for _ in range(chance.randint(0, 3) * (size > 1))] for _ in range(size)]
        )


@pytest.mark.parametrize("seed", range(3))
def test_a_dominator_lies_on_every_path(seed):
    for graph in graphs(seed):
        blocks = range(len(graph.successors))
        for one in blocks:
            without = reach(graph.successors, [0], avoiding=one)
            assert [graph.dominators.dominates(one, other) for other in blocks] == [b not in without for b in blocks]


def test_components_are_mutually_reachable_and_come_callees_first():
    for graph in graphs(3):
        after = [reach(graph.successors, [block]) for block in range(len(graph.successors))]
        done = set()
        for component in components(graph.successors):
            assert set(component) == {block for block in after[component[0]] if component[0] in after[block]}
            done |= set(component)
            assert after[component[0]] <= done


def test_a_loop_holds_what_reaches_its_latches_without_its_header():
    for graph in graphs(4):
        loops = graph.loops
        for header, latches in loops.latches.items():
            members = set()
            for block, inner in enumerate(loops.header):
                while inner not in (-1, header):
                    inner = loops.outer[inner]
                members |= {block} if inner == header else set()
            assert members == ({header} | reach(graph.predecessors, latches, avoiding=header)) & set(graph.order)
