"""A second place for a column fills in, and contradicts."""

import json

import pytest

import debye
from tests.sites import BOOKS

PLACES = {
    "title": lambda name: f"<title>{name} | The Daily Tide</title>",
    "meta": lambda name: f'<meta name="author" content="{name}">',
    "JSON-LD": lambda name: (
        f'<script type="application/ld+json">{json.dumps({"@type": "Article", "creator": name})}</script>'
    ),
    "label": lambda name: f"<table><tr><th>Written by:<td>{name}<tr><th>Desk:<td>News</table>",
}


def article(book, place, seen=None, stated=None):
    """Either of the two names may be another, or False."""
    seen, stated = (book["author"] if own is None else own for own in (seen, stated))
    byline = f"<p class=byline>{seen}</p>" if seen else ""
    return debye.Page(
        f"{place(stated) if stated else ''}<h1>{book['title']}</h1>{byline}<p>It was a long day.</p>", name="new"
    )


@pytest.fixture(params=PLACES.values(), ids=PLACES)
def place(request):
    return request.param


@pytest.fixture
def wrapper(place, tmp_path):
    debye.learn(article(BOOKS[0], place), {"title": BOOKS[0]["title"], "who": BOOKS[0]["author"]}).save(
        tmp_path / "w.json"
    )
    return debye.load(tmp_path / "w.json")


@pytest.mark.parametrize("lost", ["seen", "stated"])
def test_either_place_is_enough(wrapper, place, lost):
    new = article(BOOKS[1], place, **{lost: False})
    assert wrapper.extract(new) == [{"title": "Glass Meadow", "who": "Ines Kaltenbach"}]
    assert wrapper.extract(new, places=True)[0]["who"]["text"] == "Ines Kaltenbach"
    assert debye.check(wrapper, new).findings == ()


def test_disagreement_is_a_finding(wrapper, place):
    (finding,) = debye.check(wrapper, article(BOOKS[1], place, seen="Share This")).findings
    assert (finding.kind, finding.column, finding.page) == ("disputed", "who", "new")
    assert ('"Share This"' in finding.message, '"Ines Kaltenbach"' in finding.message) == (True, True)


@pytest.mark.parametrize("seen", ["INES KALTENBACH", "Ines Kaltenbach, in Oslo"])
def test_another_spelling_is_no_disagreement(wrapper, place, seen):
    assert debye.check(wrapper, article(BOOKS[1], place, seen=seen)).findings == ()


def test_a_value_that_both_places_lack_is_a_finding(wrapper, place):
    report = debye.check(wrapper, article(BOOKS[1], place, seen=False, stated=False))
    assert [(finding.kind, finding.column) for finding in report.findings] == [("emptied", "who")]


def test_a_witness_survives_a_correction_of_another_column(wrapper, place):
    revised = debye.learn(
        article(BOOKS[0], place), {"title": "The Salt Ledger", "text": "It was a long day."}, base=wrapper
    )
    new = [article(BOOKS[1], place, **{lost: False}) for lost in ("seen", "stated")]
    assert [record["who"] for record in revised.extract(new)] == ["Ines Kaltenbach"] * 2


def test_words_before_a_single_value_are_not_taken_for_its_label():
    def story(desk, title):
        return debye.Page(f"<nav><a>World</a> <a>Sport</a></nav><p>{desk}</p><h1>{title}</h1>")

    wrapper = debye.learn(story("World", "Tide turns"), {"title": "Tide turns"})
    assert debye.check(wrapper, story("Sport", "Rovers win")).findings == ()


@pytest.mark.parametrize(
    ("seen", "stated", "agree"),
    [
        ("15.00", "5.00", False),
        ("1.29", "12.9", False),
        ("120", "12", False),
        ("12.99", "12", False),
        ("1,299.50", "1299.5", True),
        ("1.299,00", "1299", True),
        ("100.00", "100", True),
        ("2010年5月23日", "2010年05月23日", True),
        ("第71回優駿牝馬(G1)", "優駿牝馬", True),
    ],
)
def test_numbers_and_words_are_compared_whole(seen, stated, agree):
    def offer(seen, stated):
        return debye.Page(f'<meta property="price" content="{stated}"><h1>Urn</h1><p class=price>{seen}</p>')

    wrapper = debye.learn(offer("24.90", "24.90"), {"name": "Urn", "price": "24.90"})
    report = debye.check(wrapper, [*[offer("7.10", "7.10")] * 7, offer(seen, stated)])
    assert ("disputed" not in [finding.kind for finding in report.findings]) == agree


def test_a_witness_survives_a_repair_of_another_column(wrapper, place):
    moved = [debye.Page(article(book, place).content.replace("h1>", "h2>")) for book in BOOKS]
    repaired = debye.repair(wrapper, moved, [{"title": book["title"], "who": book["author"]} for book in BOOKS])
    assert repaired.extract(moved[1]) == [{"title": "Glass Meadow", "who": "Ines Kaltenbach"}]
    assert repaired.describe().partition("  who:")[2] == wrapper.describe().partition("  who:")[2]
