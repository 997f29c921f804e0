"""Random plans on random data give what a plain evaluation gives, on every engine."""

from random import Random

import pytest

from tests.compiler.agreement import open_shop
from tests.compiler.random_plans import RandomPlans
from tests.compiler.shop import random_data

PLANS = 50


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_gives_what_it_means(warehouse_url, seed, tmp_path):
    with open_shop(warehouse_url, random_data(seed), tmp_path) as shop:
        for number in range(PLANS):
            shop.check(RandomPlans(Random(f"{seed} {number}")).plan())
