"""The search's pruning and symmetries lose no tiling: it agrees with trying everything."""

from collections import Counter
from random import Random

from patchwork_ref import Quilt, load_ruleset
from patchwork_ref.game.quilt import CELLS
from patchwork_ref.proofs import cover

PATCHES = load_ruleset().patches


def can_cover(quilt, groups, leather, target):
    bare = [cell for cell in target if not quilt.covers(cell)]
    if len(bare) <= leather:
        return True
    return (leather > 0 and can_cover(quilt.covering((bare[0],)), groups, leather - 1, target)) or any(
        can_cover(quilt.covering(cells), [other for other in groups if other is not group], leather, target)
        for group in groups
        for patch in group
        for cells in quilt.placements(patch.shape)
        if bare[0] in cells
    )


def block(top, left, rows, columns):
    return tuple(cell for cell in CELLS if 0 <= cell.row - top < rows and 0 <= cell.column - left < columns)


def question(rng):
    """Often in the middle of the quilt, where it has symmetries, and often with room to stick out."""
    room = rng.choice([block(3, 2, 3, 5), block(2, 2, 5, 5), block(0, 0, 4, 4), block(3, 1, 3, 7)])
    room = rng.sample(room, len(room) - rng.choice([0, 0, 1, 2]))
    quilt = Quilt().covering(tuple(cell for cell in CELLS if cell not in room))
    targets = rng.choice([[CELLS], [CELLS], [block(3, 3, 3, 3)], [block(2, 2, 3, 4), block(4, 3, 3, 4)]])
    groups = [[patch] for patch in rng.sample(PATCHES, rng.randint(2, 6))]
    if rng.random() < 0.3:
        groups[0] += groups.pop()
    return quilt, groups, rng.choice([0, 0, 1, 2, 3]), targets


def test_it_agrees_with_trying_everything(monkeypatch):
    # So that searches are paused, and fresh tries made.
    monkeypatch.setattr(cover, "SPELL", 2)
    answers = Counter()
    for seed in range(300):
        quilt, groups, leather, targets = question(Random(seed))
        found = cover.find_cover(quilt, groups, leather, targets, float("inf"))
        assert bool(found) == any(can_cover(quilt, groups, leather, target) for target in targets), seed
        answers[bool(found)] += 1
        if found:
            tiling, target = found
            for group in groups:
                used = [patch for patch in group if patch.id in tiling]
                assert len(used) <= 1
                quilt = quilt.sew(used[0].shape, tiling[used[0].id]) if used else quilt
            assert sum(not quilt.covers(cell) for cell in target) <= leather
    assert min(answers[True], answers[False]) > 60
