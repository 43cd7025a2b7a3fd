"""A kaiseki plugin that finds dates, in either calendar, and gives each in ISO 8601."""

import datetime
import re
from collections.abc import Iterator

from kaiseki import Document
from kaiseki.plugin import Layer, NewSpan, serve

YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
YEAR_BEFORE_ERA |= dict(zip("MTSHR", YEAR_BEFORE_ERA.values()))
DATE = re.compile(
    rf"(?:(?<![A-Za-z])(?P<era>{'|'.join(YEAR_BEFORE_ERA)})(?P<regnal>元|\d\d?)|(?<!\d)(?P<year>\d{{4}}))"
    r"[年./／．-](?P<month>\d\d?)[月./／．-](?P<day>\d\d?)(?!\d)日?"
)

dates = Layer("dates", iso=str)


def find_dates(doc: Document) -> Iterator[NewSpan]:
    """dates in either calendar, with their ISO 8601 form"""
    for match in DATE.finditer(doc.text):
        year = int(match["year"] or YEAR_BEFORE_ERA[match["era"]] + int(match["regnal"].replace("元", "1")))
        try:
            date = datetime.date(year, int(match["month"]), int(match["day"]))
        except ValueError:
            continue  # no such day, so it is some other number
        yield dates(*match.span(), iso=date.isoformat())


def main() -> None:
    serve("dates", find_dates, makes=[dates])
