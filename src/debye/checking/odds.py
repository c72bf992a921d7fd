"""How surprising a count is, given an earlier one."""

from math import exp, lgamma

# The records of one page are much alike, so a page counts as only so many.
_WITNESSES_A_PAGE = 4
_MOST_WITNESSES = 40
# Most columns are always filled, and most pages have records.
EMPTY_PRIOR = (0.15, 1.5)


def chance_of_as_many(now: tuple[int, int, int], then: tuple[int, int, int], prior: tuple[float, float]) -> float:
    """Each count is of hits, trials and pages. The rate has a beta prior, of hits and misses."""
    (hits, trials), (old_hits, old_trials) = _discounted(*now), _discounted(*then)
    a, b = prior[0] + old_hits, prior[1] + old_trials - old_hits

    def chance(k: int) -> float:
        ways = lgamma(trials + 1) - lgamma(k + 1) - lgamma(trials - k + 1)
        return exp(ways + _log_beta(a + k, b + trials - k) - _log_beta(a, b))

    return sum(map(chance, range(int(hits), trials + 1)))


def chance_of_as_many_gaps(now: tuple[int, int], then: tuple[int, int]) -> float:
    """Each count is of pages that lack something, and of all pages."""
    return chance_of_as_many((*now, now[1]), (*then, then[1]), EMPTY_PRIOR)


def _discounted(hits: int, trials: int, pages: int) -> tuple[float, int]:
    witnesses = min(trials, _WITNESSES_A_PAGE * pages, _MOST_WITNESSES)
    return min(hits, trials) * witnesses / max(1, trials), witnesses


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
