"""The studio in a small window."""

import random

from playwright.sync_api import expect

from tests.sites import BOOKS
from tests.studio_user import shop

_IS_CUT = "all => all.filter((own) => own.scrollWidth > own.clientWidth).map((own) => own.textContent)"


def small(user):
    user.tab.set_viewport_size({"width": 1280, "height": 800})
    return user


def wide_table(columns):
    titles = (f"{book['title']} and Other Long Stories {n}" for n, book in enumerate(BOOKS * 10))
    cells = ("".join(f"<td class={own}>{own * 9}{n}" for own in columns) for n in range(80))
    rows = (f"<tr><td><a href=/{n}>{title}</a>{own}" for n, (title, own) in enumerate(zip(titles, cells, strict=True)))
    return shop(f"<table width=900>{''.join(rows)}</table>")


def test_the_page_the_tools_the_choices_and_the_columns_fit(studio):
    user = small(studio(wide_table("abcd")))
    user.point("The Salt Ledger")
    assert user.tab.locator("#pointer button").evaluate_all(_IS_CUT) == []
    user.point(*(f"{own * 9}0" for own in "abcd"))
    assert user.tab.locator("#page > .bar:visible").bounding_box()["height"] < 50
    assert user.tab.locator("#records .grid, #examples").evaluate_all(_IS_CUT) == []
    assert user.tab.frame_locator("#frame").locator("html").evaluate("(own) => own.scrollWidth <= innerWidth")
    user.tab.get_by_label("Zoom").select_option("150%")
    assert round(user.tab.locator("#viewport").bounding_box()["width"] / 1.5) == user.tab.evaluate("frame.offsetWidth")
    user.point("ddddddddd3")
    assert user.lit()["chosen"] == ["ddddddddd3"]


def test_the_grid_stays_where_it_was_after_a_correction(studio):
    user = small(studio(wide_table("abcdefgh")))
    user.point("The Salt Ledger", *(f"{own * 9}0" for own in "abcdefgh"))
    grid = user.tab.locator("#records .grid")
    grid.evaluate("(own) => own.scrollTo(120, 1400)")
    user.tab.locator("#Records-55-7").click()
    user.press("Use as example")
    expect(user.tab.locator("#Records-55-7")).to_have_class("first chosen")
    assert grid.evaluate("(own) => [own.scrollLeft, own.scrollTop]") == [120, 1400]


def test_the_repair_and_its_review_are_in_view(studio):
    user = studio("demo/pages")
    user.tab.set_viewport_size({"width": 1280, "height": 480})
    user.point("The Salt Ledger", "£9.99")
    user.press("Check", role="tab")
    user.open("demo/redesign", "Add new pages…")
    expect(user.tab.get_by_role("button", name="Repair…")).to_be_in_viewport(ratio=1)
    user.press("Repair…")
    expect(user.tab.get_by_role("heading", name="Review the repair")).to_be_in_viewport(ratio=1)
    expect(user.tab.get_by_role("button", name="Accept the repair")).to_be_in_viewport(ratio=1)


def test_the_widest_columns_give_way_until_all_fit(studio):
    chance = random.Random(1)
    cases = [
        [[chance.randint(30, 600) for _ in range(chance.randint(1, 9))], chance.randint(800, 1500)] for _ in range(300)
    ]
    fit = "async (cases) => { const { fitted } = await import(new URL('js/column-widths.js', location)); return cases.map((own) => fitted(...own)); }"
    for (wanted, room), widths in zip(cases, studio().tab.evaluate(fit, cases), strict=True):
        assert widths == [min(own, max(widths)) for own in wanted]
        assert min(sum(wanted), room - len(wanted)) <= sum(widths) <= room


def test_a_nested_table_of_long_names_fits_and_shows_each_confidence(studio):
    names = ["team_of_riders", "country_code", "rider_s_name", "starting_number", "bicycle_maker", "reason_for_leaving"]
    cells = ["".join(f"<td class={own}>{own * 12}{n}" for own in "cdef") for n in range(12)]
    teams = (
        f"<h2>Team of the north {n}</h2><i>Far away land {n}</i><table><tr>{'<tr>'.join(cells[n::3])}" for n in range(3)
    )
    user = small(studio(shop("".join(f"<div>{team}</table></div>" for team in teams))))
    user.point("Team of the north 0", "Far away land 0", *(f"{own * 12}0" for own in "cdef"))
    for heading, name in zip(user.tab.locator("#examples th input").all(), names, strict=True):
        heading.fill(name)
        heading.blur()
    user.menu("Column rider_s_name", "Nest into an inner table…")
    user.press("Nest")
    assert user.tab.locator("#records .grid, #examples, #records th").evaluate_all(_IS_CUT) == []
    inside = "(own) => own.getBoundingClientRect().right <= own.closest('th').getBoundingClientRect().right"
    assert [own.evaluate(inside) for own in user.tab.locator("#records th .sureness").all()] == [True] * 7
