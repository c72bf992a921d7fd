"""A repair says what it lost and what it is unsure of, and teaches nothing that nobody said."""

import random
from pathlib import Path

import pytest

import debye
from debye.model.records import leaves
from debye.repairing.mending import mended
from debye.webapp.sheets import row_of, sheet_of
from debye.webapp.teaching import teach
from debye.wrapper.patterns import Pattern
from debye.wrapper.wrapper import contents_of
from tests.sites import BOOKS, book_list, each, markup, only, page
from tests.test_check import OTHERS, table
from tests.test_repair import REPRICED, SHELVES, TILE, boxes, states, tiles

STEPS = {
    "Pea soup": ["Soak the peas overnight.", "Boil them with an onion.", "Blend and season well."],
    "Flat bread": ["Mix the flour with water.", "Rest the dough an hour.", "Bake on a hot stone."],
}
RECIPES = [{"title": title, "steps": steps} for title, steps in STEPS.items()]


def account(wrapper):
    return {repair.column: repair.reason for repair in wrapper.repairs}


def recipes(item, records=RECIPES):
    def steps(record):
        return "".join(item.format(number=number, text=text) for number, text in enumerate(record["steps"], 1))

    return [page(f"<h1>{record['title']}</h1><div class=method>{steps(record)}</div>") for record in records]


@pytest.fixture(scope="module")
def shelves():
    old = page("".join(f"<h2>{shelf['shelf']}</h2>{book_list(shelf['books'])}" for shelf in SHELVES))
    return debye.learn(old, SHELVES[0])


@pytest.fixture(scope="module")
def method():
    return debye.learn(recipes("<p class=step>{text}</p>"), RECIPES[0])


def test_inner_records_that_are_lost_are_named(shelves):
    repaired = debye.repair(shelves, boxes([shelf | {"books": shelf["books"][:1]} for shelf in SHELVES]), SHELVES)
    assert account(repaired)["books.title"] == (
        "low confidence: 2 of 2 known records agree, but records of books number 2 where the known records had 8"
    )


def test_an_inner_table_that_one_record_loses_is_named(shelves):
    repaired = debye.repair(shelves, boxes([SHELVES[0] | {"books": []}, SHELVES[1]]), SHELVES)
    assert account(repaired)["books.price"] == (
        "low confidence: 5 of 5 known records agree, but records of books are missing in 1 of 2 records"
    )


@pytest.mark.parametrize("known", [RECIPES, []], ids=["known", "examples only"])
def test_a_list_gains_no_numbering(method, known):
    new = recipes("<section><span>Step {number}</span><span>{text}</span></section>")
    assert debye.repair(method, new, known).extract(new) == RECIPES


def test_lists_that_are_shorter_are_named(method):
    new = recipes("<li>{text}", [recipe | {"steps": recipe["steps"][:2]} for recipe in RECIPES])
    assert account(debye.repair(method, new, RECIPES))["steps"].endswith("but its lists have 2 items where they had 3")


def test_a_table_that_became_a_grid_is_read_by_its_old_headers():
    def grid(records, *names):
        rows = [dict(zip(names, names, strict=True)), *records]
        return page(
            f"<div>{each('<div>' + ''.join(f'<span>{{{name}}}</span>' for name in names) + '</div>', rows)}</div>"
        )

    old, new = (
        [book | {"editor": own[-n]["author"]} for n, book in enumerate(own, 2) if n < 6] for own in (BOOKS, OTHERS)
    )
    wrapper = debye.learn(table(old, "title", "author", "editor"), only(old[:2], "title", "author", "editor"))
    changed = grid(new, "title", "editor", "author")
    assert debye.repair(wrapper, changed).extract(changed) == only(new, "title", "author", "editor")


def test_examples_hold_only_what_known_records_vouch_for(books):
    new = tiles(REPRICED[1::2] + OTHERS)
    assert debye.repair(books, new, BOOKS).examples == only(BOOKS[1::2], "title", "author")[:2]
    assert debye.repair(books, tiles(OTHERS), BOOKS).examples == []


def test_a_value_that_was_not_found_is_no_absent_one(books):
    new = page(f"<section>{each(TILE, BOOKS[:5])}{each(TILE.replace('{author}', ''), BOOKS[5:])}</section>")
    examples = debye.repair(books, new, BOOKS).examples
    assert examples
    assert [name for example in examples for name, value in leaves(example) if value is None] == []


def test_what_is_unsure_is_saved_and_asked_until_it_is_answered(books, tmp_path):
    new = tiles(OTHERS)
    (repaired := debye.repair(books, new)).save(tmp_path / "w.json")
    unsure = {name for name, (_, confidence) in states(repaired).items() if confidence != "high"}
    wrapper = debye.learn(new, base=tmp_path / "w.json")
    assert {"title", "author"} <= unsure == {doubt.column for doubt in wrapper.doubts}
    assert {name for name, chance in wrapper.confidence.columns.items() if chance < 0.97} == unsure
    doubt = next(doubt for doubt in wrapper.doubts if doubt.column == "title")
    assert (doubt.kind, doubt.record, doubt.choices[0]) == ("value", OTHERS[0], "A Year of Moths")
    answered = debye.answer(wrapper, doubt, {"title": "A Year of Moths"})
    assert answered.extract(tiles(BOOKS)) == BOOKS
    assert {doubt.column for doubt in answered.doubts} >= unsure - {"title"}


def test_the_command_says_how_to_answer(shop, books, run):
    books.save("w.json")
    Path("new.html").write_text(markup(each(TILE, OTHERS)))
    assert run("repair", "w.json", "new.html", "--overwrite").stderr.splitlines()[0] == (
        "The new wrapper has open questions. To answer, run: debye learn PAGES --from w.json --ask -o w.json"
    )


def test_a_correction_in_the_studio_keeps_the_other_repaired_columns(books):
    repaired = debye.repair(books, new := tiles(OTHERS))
    sheet = sheet_of(contents_of(repaired))
    sheet.rows.append(row_of({"title": "Tide Tables"}, sheet.columns))
    assert teach(sheet, [new], repaired).wrapper.extract(new) == OTHERS


def test_the_pin_of_a_repaired_column_is_dropped():
    wrapper = debye.learn(page(book_list()), BOOKS[0], pins={"author": "span.by"})
    repaired = debye.repair(wrapper, tiles(BOOKS), BOOKS)
    assert debye.learn(tiles(BOOKS), BOOKS[3], base=repaired).extract(tiles(OTHERS)) == OTHERS


def test_mended_selectors():
    assert {name: own.select for name, (own,) in mended((Pattern('#main > td.cost a[href$=".pdf"]'),))} == {
        "nesting": '#main td.cost a[href$=".pdf"]',
        "classes": '* > td a[href$=".pdf"]',
        "tags": '#main > .cost [href$=".pdf"]',
    }


@pytest.mark.parametrize("seed", range(12))
def test_known_records_are_found_in_any_card(books, seed):
    rng = random.Random(seed)

    def boxed(text):
        for tag in rng.sample(["div", "span", "em", "section", "u"], rng.randint(1, 2)):
            text = f"<{tag} class={rng.choice(['kq', 'zed', 'unit', 'mk'])}>{text}</{tag}>"
        return text

    parts = rng.sample(["{title}", "{author}", "${price}", "In stock"], 4)
    card = f"<article>{' '.join(map(boxed, parts))}</article>"
    assert debye.repair(books, tiles(BOOKS[3:] + OTHERS[:2], card), BOOKS).extract(tiles(OTHERS, card)) == OTHERS


def test_known_records_that_are_on_the_pages_and_left_out_are_a_loss(books):
    tile = "<div class=tile><a href=#>{title}</a><em>{author}</em><p class=cost>${price}</p></div>"
    sentence = "<p>We also stock {title}, by {author}, which sells at ${price} while stocks last.</p>"
    new = page(f"<section>{each(tile, BOOKS[:6])}</section><aside>{each(sentence, BOOKS[6:])}</aside>")
    repaired = debye.repair(books, new, BOOKS)
    assert repaired.extract(new) == BOOKS[:6]
    assert repaired.repairs[0].reason == (
        "low confidence: 6 of 6 known records agree, but the records leave out 2 of 8 known records seen on the pages"
    )
