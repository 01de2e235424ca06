import numpy as np
import pytest

from gitblame_attrib.model import activity, priors
from gitblame_attrib.model.calibration import Calibrator, fit_coefficients
from gitblame_attrib.model.holdout import GAP_SECONDS, KnownSamples, splits_by_time
from gitblame_attrib.model.trials import Trials, _shortlist

DAY, HOUR = 86_400, 3_600


@pytest.mark.parametrize("seed", range(3))
def test_a_held_out_account_is_hidden_with_the_two_weeks_before_it(seed):
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(12), generator.integers(2, 60, 12))
    times = generator.integers(0, 15, len(labels)).cumsum() * float(DAY)  # some just 14 days apart
    splits = splits_by_time(KnownSamples(labels, np.zeros_like(labels), times, 0 * times))
    assert len(splits) > 12
    for hidden, accounts in splits:
        own = np.flatnonzero(labels == labels[hidden[0]])
        kept = np.setdiff1d(own, hidden)
        assert 2 * len(kept) >= len(own)
        for account in accounts:
            assert set(account) <= set(hidden)
            assert times[kept].max() < times[account].min() - GAP_SECONDS


def simulated(generator, chances):
    """The author's score is normal around 2, the others' around 0: the log ratio is 2z - 2."""
    count, width = 4000, len(chances)
    stranger = np.arange(count) % 2 == 1
    kind = np.tile(np.arange(width), (count, 1))
    kind = (kind + generator.choice(width, count, p=chances)[:, None]) % width
    z = generator.normal(size=(count, width)) + 2 * np.outer(~stranger, np.arange(width) == 0)
    table = np.stack([z, np.ones_like(z), kind == 0], axis=-1).astype(np.float32)
    even, people = np.full(z.shape, 1 / width), np.arange(count)
    return table, Trials({}, kind, even, chances[kind], stranger, people, people)


@pytest.mark.parametrize("seed", range(2))
def test_the_true_ratio_is_found_and_being_asked_about_often_is_no_evidence(seed):
    table, trials = simulated(np.random.default_rng(seed), np.array([0.6, 0.1, 0.1, 0.1, 0.1]))
    found = fit_coefficients(table, trials, 0.1)
    assert found == pytest.approx([2, -2, 0], abs=0.3)


def test_the_defaults_give_way_as_the_trials_grow():
    table, trials = simulated(np.random.default_rng(0), np.full(5, 0.2))
    slopes = [
        1
        + fit_coefficients(table[:count], trials[np.arange(count)], 30, table[:count] @ [1, -1, 0])[
            0
        ]
        for count in (10, 200, 4000)
    ]
    assert slopes[0] < 1.2 < slopes[1] < 1.8 < slopes[2]


@pytest.mark.parametrize("away", [False, True])
@pytest.mark.parametrize("channels", [("code", "message"), ("code",), ("message",)])
def test_by_default_a_higher_score_is_never_less_evidence(channels, away):
    generator, calibrator = np.random.default_rng(0), Calibrator.default(channels, away=away)
    z = np.tile(np.linspace(-3, 12, 60, dtype=np.float32), (200, 1))
    found = dict.fromkeys(activity.STATISTICS, 0 * z)
    found["cohort"] = np.exp(generator.uniform(1, 7, (200, 1))) + 0 * z
    for name in channels:
        questioned, known = np.exp(generator.uniform(0, 4, (2, 200, 1))) + 0 * z
        size = questioned * np.exp(generator.uniform(4, 9, (200, 1)))
        amounts = {"questioned": questioned, "known": known, "size": size}
        found |= {f"{name} {n}": each for n, each in (amounts | {"z": z, "margin": z / 50}).items()}
    style, _ = calibrator.log_ratios(found, np.full(200, -1))
    assert (np.diff(style, axis=1) >= -1e-5).all()


@pytest.mark.parametrize("candidates", [2, 27, 28, 29, 40, 3000])
def test_a_shortlist_stands_for_every_candidate_once(candidates):
    places, stands_for = _shortlist(candidates)
    assert stands_for.sum() == candidates
    assert len(set(places[stands_for > 0])) == (stands_for > 0).sum()
    assert places.max() < candidates


def habits(offset, hour, weeks=0):
    times = (np.arange(20.0) * 7 + 7 * weeks) * DAY + hour * HOUR - 60 * offset
    return activity.histograms(times, np.full(20, float(offset))).sum(axis=0, keepdims=True)


def test_activity_has_no_calendar_and_a_hidden_offset_is_no_evidence():
    known = np.vstack([habits(60, 10), habits(120, 10), habits(-480, 10), habits(0, 9)])
    found = activity.compare(habits(60, 10), known, known)
    same, summer, far, hiding = found["offset"][0]
    assert same > summer > 0 == hiding > far
    later = activity.compare(habits(60, 10, weeks=300), known, known)
    assert all(np.allclose(found[name], later[name]) for name in found)
    hidden = activity.compare(habits(0, 9), known, known)
    assert not hidden["offset"].any() and not hidden["local hour"].any()
    assert hidden["UTC hour, no offset"][0, 0] > 0 > hidden["UTC hour, no offset"][0, 2]


@pytest.mark.parametrize("share", [0.0, 0.3, 0.9])
def test_the_prior_is_estimated_from_the_ratios(share):
    generator = np.random.default_rng(0)
    z = generator.normal(size=3000) + 3 * (generator.random(3000) < share)
    found = priors.estimate_prior(np.exp(3 * z - 4.5))
    assert found == pytest.approx(max(share, priors.LEAST_PRIOR), abs=0.03)


def test_a_chain_is_no_group():
    chain = np.array([[0, 0.99, 0.01], [0.99, 0, 0.95], [0.01, 0.95, 0]])
    assert [group.tolist() for group in priors.groups_of(chain, 0.9)] == [[0, 1]]


def test_two_accounts_do_not_both_take_a_third_unless_they_match_each_other():
    rivals = np.array([[0, 1e6, 1e4], [1e6, 0, 1e-3], [1e4, 1e-3, 0]])
    trio = np.where(rivals == 1e-3, 1e4, rivals)
    apart, together = (priors.link_probabilities(each, 0.001) for each in (rivals, trio))
    assert np.allclose(apart, apart.T)
    assert apart[0, 2] < 0.6 < together[0, 2]
