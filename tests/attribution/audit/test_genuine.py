import numpy as np
import pytest

from gitblame_attrib.model.genuine import GenuineChanges


def genuine(scores, samples=1, known=30):
    """Each by an author of its own."""
    count, zeros = len(scores), np.zeros(len(scores))
    sizes = np.full(count, samples), np.full(count, known)
    return np.array([np.arange(count), zeros, zeros, zeros, *sizes, scores, zeros])


@pytest.mark.parametrize("seed", range(3))
def test_p_values_of_new_genuine_changes_keep_the_false_alarm_rate(seed):
    draw = np.random.default_rng(seed)
    changes = GenuineChanges.of([genuine(draw.normal(-3, 2, 2000)), genuine(np.full(500, 9), 8)])
    found = changes.p_values(draw.normal(-3, 2, 20_000), np.ones(20_000, int), -1, 30)
    assert (found <= 0.02).mean() == pytest.approx(0.02, abs=0.01)


def test_only_changes_of_like_size_by_authors_as_well_known_count():
    others = GenuineChanges.of([genuine(np.full(500, -9), 8), genuine(np.full(500, -9), known=5)])
    asked = np.array([-8.0, -2, 0, 9]), np.ones(4, int), -1, 30
    found = others.p_values(*asked)
    assert np.array_equal(found, GenuineChanges.of().p_values(*asked))
    assert found[0] < 0.02 < found[1] < found[2] < found[3] == 1
