"""Graphs over blocks: order, dominators, cycles and loops. Block 0 is the entry. Nothing here recurses.

Dominators are by Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators and Related Problems", 2005).
"""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from irls.lazy import cached_property

Edges = Sequence[Sequence[int]]


def _search(successors: Edges, root: int) -> tuple[list[int], list[int], list[int]]:
    """Depth-first preorder, postorder, and each node's parent (-1 if not reached)."""
    parent = [-1] * len(successors)
    parent[root] = root
    preorder, postorder, stack = [root], [], [(root, iter(successors[root]))]
    while stack:
        node, rest = stack[-1]
        for following in rest:
            if parent[following] < 0:
                parent[following] = node
                preorder.append(following)
                stack.append((following, iter(successors[following])))
                break
        else:
            postorder.append(node)
            stack.pop()
    return preorder, postorder, parent


def reverse(successors: Edges) -> list[list[int]]:
    predecessors: list[list[int]] = [[] for _ in successors]
    for node, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(node)
    return predecessors


def reach(successors: Edges, roots: Iterable[int], avoiding: int = -1) -> set[int]:
    """The roots and all that they lead to, never entering `avoiding`."""
    seen = set(roots) - {avoiding}
    stack = list(seen)
    while stack:
        for following in successors[stack.pop()]:
            if following not in seen and following != avoiding:
                seen.add(following)
                stack.append(following)
    return seen


def components(successors: Edges) -> list[list[int]]:
    """Strongly connected components (Tarjan), each after all that it leads to."""
    done = len(successors) + 1
    low, count = [0] * len(successors), 0
    found: list[list[int]] = []
    open_nodes: list[int] = []
    for root in range(len(successors)):
        if low[root]:
            continue
        low[root] = count = count + 1
        stack = [(root, count, len(open_nodes), iter(successors[root]))]
        open_nodes.append(root)
        while stack:
            node, number, depth, rest = stack[-1]
            for following in rest:
                if not low[following]:
                    low[following] = count = count + 1
                    stack.append((following, count, len(open_nodes), iter(successors[following])))
                    open_nodes.append(following)
                    break
                if low[following] < low[node]:
                    low[node] = low[following]
            else:
                stack.pop()
                if low[node] == number:
                    found.append(open_nodes[depth:][::-1])
                    del open_nodes[depth:]
                    for member in found[-1]:
                        low[member] = done
                elif low[node] < low[stack[-1][0]]:
                    low[stack[-1][0]] = low[node]
    return found


def components_from(
    roots: Iterable[str], successors: Callable[[str], Iterable[str]], done: Container[str]
) -> list[tuple[list[str], list[str]]]:
    """The same for names, of all that the roots lead to short of `done`. Each comes with its edges to others."""
    names = [name for name in dict.fromkeys(roots) if name not in done]
    number, following = {name: index for index, name in enumerate(names)}, []
    for name in names:
        following.append(edges := list(successors(name)))
        for each in edges:
            if each not in number and each not in done:
                number[each] = len(names)
                names.append(each)
    found = []
    for members in components([[number[each] for each in edges if each in number] for edges in following]):
        inside = dict.fromkeys(names[index] for index in members)
        leaving = dict.fromkeys(each for index in members for each in following[index] if each not in inside)
        found.append((list(inside), list(leaving)))
    return found


class Dominators:
    """`parent` is the immediate dominator, or -1. A node that the root does not reach dominates only itself, and is
    dominated by every node, as in LLVM."""

    def __init__(self, successors: Edges, predecessors: Edges, root: int = 0) -> None:
        size = len(successors)
        self.parent, self.enter, self.leave = [-1] * size, [-1] * size, [-1] * size
        if size < 2:
            self.enter, self.leave = [0] * size, [1] * size
            return
        order, _, above = _search(successors, root)
        number = [-1] * size
        for index, node in enumerate(order):
            number[node] = index
        idom = [number[above[node]] for node in order]
        ancestor, semi, label = idom[:], list(range(len(order))), list(range(len(order)))
        for index in range(len(order) - 1, 0, -1):
            for source in predecessors[order[index]]:
                best = number[source]
                if best > index:
                    path, step = [], best
                    while ancestor[step] > index:
                        path.append(step)
                        step = ancestor[step]
                    for step in reversed(path):
                        label[step] = min(label[step], label[ancestor[step]])
                        ancestor[step] = ancestor[ancestor[step]]
                    best = label[best]
                if 0 <= best < semi[index]:
                    semi[index] = best
            label[index] = semi[index]
        for index in range(1, len(order)):
            while idom[index] > semi[index]:
                idom[index] = idom[idom[index]]
            self.parent[order[index]] = order[idom[index]]
        weight = [1] * len(order)
        for index in range(len(order) - 1, 0, -1):
            weight[idom[index]] += weight[index]
        free = [0] * len(order)
        for index, node in enumerate(order):
            self.enter[node] = start = free[idom[index]]
            self.leave[node] = free[idom[index]] = start + weight[index]
            free[index] = start + 1

    def reaches(self, node: int) -> bool:
        return self.enter[node] >= 0

    def dominates(self, one: int, other: int) -> bool:
        return self.enter[other] < 0 or self.enter[one] <= self.enter[other] < self.leave[one]

    def common(self, one: int, other: int) -> int:
        """The nearest dominator of two reachable nodes."""
        while not self.dominates(one, other):
            one = self.parent[one]
        return one


class Loops(NamedTuple):
    """Natural loops, each known by its header."""

    header: list[int]
    """For each block, the innermost loop that holds it, or -1. A header is its own."""
    outer: dict[int, int]
    """For each loop, the one around it, or -1."""
    latches: dict[int, list[int]]
    irreducible: list[tuple[int, int]]
    """The edges that close a cycle but are no loop's back edge."""


class Graph:
    def __init__(self, successors: list[list[int]]) -> None:
        self.successors = successors

    @cached_property
    def predecessors(self) -> list[list[int]]:
        return reverse(self.successors)

    @cached_property
    def order(self) -> list[int]:
        """The reachable blocks in reverse postorder."""
        return _search(self.successors, 0)[1][::-1] if len(self.successors) > 1 else [0] * len(self.successors)

    @cached_property
    def dominators(self) -> Dominators:
        return Dominators(self.successors, self.predecessors)

    @cached_property
    def post_dominators(self) -> Dominators:
        """The root is one more node, after every block without a successor and every cycle without an exit."""
        end = len(self.successors)
        forward = [list(targets) for targets in self.successors]
        for component in components(self.successors):
            inside = set(component)
            if all(target in inside for node in component for target in forward[node]):
                for node in component:
                    forward[node].append(end)
        forward.append([])
        return Dominators(reverse(forward), forward, end)

    @cached_property
    def retreating_edges(self) -> list[tuple[int, int]]:
        """Every reachable cycle holds at least one."""
        rank = {block: index for index, block in enumerate(self.order)}
        return [(a, b) for a in self.order for b in self.successors[a] if rank[b] <= rank[a]]

    @cached_property
    def cycle(self) -> list[int]:
        """For each block, the number of the largest cycle that it lies on, or -1."""
        found = [-1] * len(self.successors)
        for number, component in enumerate(components(self.successors)):
            if len(component) > 1 or component[0] in self.successors[component[0]]:
                for block in component:
                    found[block] = number
        return found

    @cached_property
    def loops(self) -> Loops:
        loops = Loops([-1] * len(self.successors), {}, {}, [])
        for source, target in self.retreating_edges:
            if self.dominators.dominates(target, source):
                loops.latches.setdefault(target, []).append(source)
            else:
                loops.irreducible.append((source, target))
        # Inner loops first. A finished loop is merged into its header, so no block is walked twice.
        merged = list(range(len(self.successors)))
        for header in reversed(self.order):
            if header not in loops.latches:
                continue
            loops.header[header], loops.outer[header] = header, -1
            stack = list(loops.latches[header])
            while stack:
                block = stack.pop()
                while merged[block] != block:
                    merged[block] = merged[merged[block]]
                    block = merged[block]
                if block == header or not self.dominators.reaches(block):
                    continue
                merged[block] = header
                if block in loops.outer:
                    loops.outer[block] = header
                else:
                    loops.header[block] = header
                stack += self.predecessors[block]
        return loops
