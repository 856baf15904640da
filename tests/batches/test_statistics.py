import random
from itertools import product
from statistics import fmean

import pytest
from scipy import stats

from bt_ai import Error
from bt_ai.batches.seeds import Seeds
from bt_ai.batches.statistics import Mean, change_of_proportion, paired_p_value, proportion


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 20), (7, 20), (20, 20), (501, 1000)])
def test_a_win_rates_interval_is_scipys(hits, count):
    ours = proportion(hits, count)
    assert (ours.low, ours.high) == pytest.approx(stats.binomtest(hits, count).proportion_ci(method="wilson"))


def test_a_means_interval_is_scipys_in_any_order_of_the_values():
    generator = random.Random(1)
    values = [generator.gauss(1e6, 3) for _ in range(40)]
    ours = Mean(values).estimate()
    assert (ours.low, ours.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(), abs=1e-6)
    assert ours == Mean(sorted(values)).estimate()
    assert Mean([3]).estimate().low is None


def test_the_p_value_of_many_equal_steps_is_that_of_the_sign_test():
    assert paired_p_value([1] * 26 + [-1] * 14) == pytest.approx(stats.binomtest(26, 40).pvalue, abs=0.008)


def test_the_p_value_of_few_seeds_counts_every_pattern_of_signs():
    generator = random.Random(9)
    changes = [generator.gauss(0.3, 1) for _ in range(9)]
    sums = map(sum, product(*((change, -change) for change in changes)))
    assert paired_p_value(changes) == pytest.approx(fmean(abs(each) >= abs(sum(changes)) for each in sums))


def test_random_variation_is_called_real_no_more_often_than_the_level_allows():
    generator = random.Random(2)
    trials = [[generator.expovariate(1) - generator.expovariate(1) for _ in range(10)] for _ in range(1000)]
    assert 0.03 < fmean(paired_p_value(changes) < 0.05 for changes in trials) < 0.07


def test_a_sampled_p_value_is_repeatable_and_rounding_errors_break_no_tie():
    changes = [1 / 3] * 12 + [-2 / 3] * 4 + [-1, 1]
    assert paired_p_value(changes) == paired_p_value(changes) < 1
    assert paired_p_value([0.1, 0.2, -0.3]) == paired_p_value([0, 5]) == paired_p_value([]) == 1


def test_equal_wins_on_a_few_seeds_still_leave_room_for_a_change():
    estimate = change_of_proportion([0] * 10)
    assert estimate.low < -0.2 and estimate.value == 0 and estimate.high > 0.2


def test_seeds_are_ranges_and_single_ones():
    seeds = Seeds(" 9, 2 - 4,0")
    assert (list(seeds), len(seeds), str(seeds)) == ([0, 2, 3, 4, 9], 5, "0,2-4,9")


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "no seed"), ("1..5", "no seed"), ("5-1", "backwards"), ("1-5,5", "twice"), ("1-99999999999", "limit")],
)
def test_bad_seeds_are_refused(text, words):
    with pytest.raises(Error, match=words):
        Seeds(text)
