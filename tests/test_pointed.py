"""Examples, rejections and questions that are tied to their places, and what a change is said to have done."""

import random

import pytest

from debye import Page
from debye.learning.examples.lessons import Pointed
from debye.learning.learn import learn
from debye.webapp.advice import plainly
from debye.webapp.changes import Change, changes
from debye.webapp.desk import Cell, Column, Sheet
from debye.webapp.questions import questions
from debye.webapp.teaching import teach
from debye.wrapper.extractor import Extractor
from debye.wrapper.wrapper import contents_of
from tests.sites import BOOKS, markup


@pytest.mark.parametrize("seed", range(6))
def test_each_example_is_read_where_it_was_pointed_at(seed):
    chance = random.Random(seed)
    rows = [[book["title"], *map(str, chance.sample(range(10, 99), 3))] for book in BOOKS]
    shown, column = chance.sample(range(len(rows)), 2), chance.randint(1, 3)
    for at in shown:
        rows[at][1:] = ["55"] * 3
    page = Page(markup("<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)))
    examples = [{"title": rows[at][0], "count": "55"} for at in shown]
    leads = [{"count": ["".join(rows[at][: column + 1])]} for at in shown]
    wrapper = learn(page, examples, pointed=Pointed(leads))
    assert wrapper.extract(page) == [{"title": row[0], "count": row[column]} for row in rows]


def test_an_absent_value_is_absent_in_the_record_that_was_pointed_at():
    cards = [("Saltby", "Agent", "pay", "$10"), ("Oxlode", "Porter", "", ""), ("Fenwick", "Porter", "fee", "$3")]
    cards += [("Marsh", "Baker", "fee", "$4"), ("Dike", "Driver", "pay", "$12")]
    card = "<li><i>{}</i> <h3>{}</h3> <b class='{}'>{}</b></li>"
    page = Page(markup(f"<ul>{''.join(card.format(*own) for own in cards)}</ul>"))
    examples = [{"title": "Agent", "pay": "$10"}, {"title": "Porter", "pay": None}]
    wrapper = learn(page, examples, pointed=Pointed([{}, {"title": ["FenwickPorter"]}]))
    assert [record.get("pay") for record in wrapper.extract(page)] == ["$10", None, None, None, "$12"]


def test_a_question_is_about_its_own_record_and_not_an_earlier_one_with_its_values():
    card = "<li class=book><h3>{title}</h3> <b>{price}</b></li>"
    hidden = card.replace("<li ", "<li hidden ").format(**BOOKS[2])
    page = Page(markup(f"<ul>{''.join(card.format(**book) for book in BOOKS[:5])}{hidden}</ul>"))
    row = {"c1": Cell(values=[BOOKS[0]["title"]]), "c2": Cell(values=[BOOKS[0]["price"]])}
    sheet = Sheet(columns=[Column("c1", "title"), Column("c2", "price")], rows=[row])
    taught = teach(sheet, [page], None)
    asked = questions(taught, sheet, {1: Extractor(contents_of(taught.wrapper)).texts(page)})
    assert [(own.about, own.route) for own in asked] == [("record", (5,))]


def test_changes_are_found_by_columns_ids_and_leave_out_the_record_that_was_taught():
    def sheet(name, rows):
        return Sheet(columns=[Column("c1", "shelf"), Column("c2", "books", "table", [Column("c3", name)])], rows=rows)

    def row(title):
        return {"c1": Cell(values=["A"]), "c2": Cell(rows=[{"c3": Cell(values=[title])}])}

    def records(name, *shelves):
        return {7: [{"shelf": own, "books": [{name: title} for title in titles]} for own, *titles in shelves]}

    old = records("title", ("A", "dune", "Emma"), ("B", "kim"), ("C", "Ulysses"))
    new = records("name", ("A", "Dune", "Emma", "Nana"), ("B", "Kim"))
    found = changes(sheet("title", [row("dune")]), old, sheet("name", [row("Dune")]), new)
    assert sorted(found, key=lambda own: own.deed) == [
        Change("added", "c2", [(7, (0, "books", 2))]),
        Change("changed", "c3", [(7, (1, "books", 0, "name"))]),
        Change("removed", "", [(7, (2,))]),
    ]


def test_advice_for_the_command_line_is_left_out():
    assert plainly('Is "a. B --c" a record? It has others. `debye classify` sorts them. Use --pin.') == (
        'Is "a. B --c" a record? It has others.'
    )
