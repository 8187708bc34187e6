"""What recall adds to a typed answer, with a year and with ten years of history."""

import random
from datetime import timedelta
from itertools import islice

from tests.benchmarks.harness import Row, side_by_side
from tests.support.year import PER_YEAR, RARE, _chart
from tui.base import clock
from tui.companion.recalling import Recall

TYPED = f"the cache looked slow again after the retry change。{RARE}を入れたら再試行の間隔がおかしくなりました"


def rows(home):
    for years, most in ((1, 50), (10, 200)):
        now, number = clock.now(), PER_YEAR["check-ins"] * years
        talks = [now - timedelta(days=365 * years * back / number) for back in range(number, 0, -1)]
        recall = Recall(_chart(home / str(years), talks, now, random.Random(7)))

        def cold(recall=recall):
            recall.release()
            recall.read()

        reading, ranking = side_by_side(
            cold, lambda recall=recall: list(islice(recall.bearing_on(TYPED, "Write the retry tests"), 8)), rounds=5
        )
        yield Row(f"recall over {years} years: added to an answer", ranking, most=most)
        yield Row(f"recall over {years} years: reading, while the user types", reading)
