from datetime import date

import pytest

from tests.support.home import itako
from tui.schedule.public_holidays import holiday_test

ROYAL_QUEENSLAND_SHOW = date(2026, 8, 12)


@pytest.mark.parametrize("place", ["AU-Brisbane", "au-brisbane", "AU-BRISBANE"])
def test_a_region_whose_code_is_a_name_is_known_in_any_case(place):
    itako("config", "schedule.holidays", place)
    assert holiday_test(place)(ROYAL_QUEENSLAND_SHOW)
    assert not holiday_test("AU")(ROYAL_QUEENSLAND_SHOW)


def test_an_unknown_region_is_refused():
    assert "not a known country or region" in itako("config", "schedule.holidays", "AU-Atlantis", status=1).stderr
