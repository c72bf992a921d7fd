import json
import random
from pathlib import Path

import pytest
from msgspec.structs import replace

import debye
from debye.wrapper.wrapper import contents_of
from tests.sites import BOOKS, book_list, each, markup, only, page


def found(layout, *parts):
    """Discovered on these parts of the books, and applied to them all."""
    return debye.discover([page(layout(part)) for part in parts]).extract(page(layout(BOOKS)))


def cards(books):
    return "<ul>" + each("<li><h3>{title}</h3><span class=writer>{author}</span> <b>${price}</b>", books) + "</ul>"


CARDS = [{"title": b["title"], "writer": b["author"], "price": f"${b['price']}", "amount": b["price"]} for b in BOOKS]


@pytest.mark.parametrize("parts", [[BOOKS[:3], BOOKS[3:6]], [BOOKS[:5]], [BOOKS[:5]] * 2], ids=["two", "one", "copies"])
def test_a_list_without_its_menu_and_footer(parts):
    assert found(cards, *parts) == CARDS


def test_names_from_table_headers():
    def table(books):
        return "<table><tr><th>Book<th>Written by<th>Cost" + each("<tr><td>{title}<td>{author}<td>{price}", books)

    assert found(table, BOOKS[:5]) == [
        {"book": b["title"], "written_by": b["author"], "cost": b["price"]} for b in BOOKS
    ]


def test_names_from_microdata():
    def items(books):
        return each("<article><p itemprop=name>{title}</p><p itemprop=creator>{author}</p></article>", books)

    assert found(items, BOOKS[:5]) == [{"name": b["title"], "creator": b["author"]} for b in BOOKS]


def test_one_record_pages_with_labelled_rows_that_move():
    def detail(book, number):
        rows = [f"<tr><th>Author:<td>{book['author']}", f"<tr><th>Price:<td>{book['price']}"]
        return page(f"<h1>{book['title']}</h1><table>{''.join(rows[:: 1 if number % 3 else -1])}</table>")

    pages = [detail(book, number) for number, book in enumerate(BOOKS)]
    assert debye.discover(pages[:5]).extract(pages[5:]) == BOOKS[5:]


def test_texts_are_split_at_constant_words():
    records = found(lambda books: "<ul>" + each("<li>{title} by {author}", books) + "</ul>", BOOKS[:6])
    assert [list(record.values())[1:] for record in records] == [[b["title"], b["author"]] for b in BOOKS]


def test_a_figure_of_one_shape_is_split_from_its_words():
    rows = ["Morning talks 09:00-10:30", "Lunch 12:00-13:00", "Posters and demos 14:00-16:00", "Dinner 19:00-21:00"]
    listing = page(f"<ul><li>{'<li>'.join(rows)}</ul>")
    assert [list(record.values())[1:] for record in debye.discover(listing).extract(listing)] == [
        row.rsplit(" ", 1) for row in rows
    ]


def test_inner_links_make_a_table_unless_they_only_repeat_their_texts():
    def paper(number, book):
        words = book["title"].lower().split()
        people = "".join(f"<a href=/p/{number}{n}>{name}</a> " for n, name in enumerate(book["author"].split() + words))
        tags = "".join(f"<a href=/tag/{word}>{word}</a> " for word in ["sea", "maps", "wind"][number % 2 :])
        return (
            f"<article><h3>{book['title']}</h3><div class=people>{people}</div><div class=tags>{tags}</div></article>"
        )

    listing = page("".join(paper(*pair) for pair in enumerate(BOOKS)))
    first = debye.discover(listing).extract(listing)[0]
    assert (first["tags"], first["people"][0]) == (["sea", "maps", "wind"], {"url": "/p/00", "title": "Ada"})


def test_alternatives_fill_one_column():
    def offers(books):
        forms = ["<b class=price>{price}</b>", "<em class=sale><u>{price}</u></em>"]
        return (
            "<ul>"
            + "".join(f"<li><h3>{{title}}</h3>{forms[n % 3 == 1]}".format(**b) for n, b in enumerate(books))
            + "</ul>"
        )

    wrapper = debye.discover(page(offers(BOOKS)))
    assert wrapper.extract(page(offers(BOOKS[::-1]))) == only(BOOKS[::-1], "title", "price")
    assert "( <b.price> #price </b> | <em.sale> <u> #price </u> </em> )" in wrapper.describe(as_grammar=True)


def test_nested_repetitions_and_their_grammar(tmp_path):
    def shelves(*groups):
        return page("".join(f"<section><h2>{name}</h2>{cards(books)}</section>" for name, books in groups))

    debye.discover(shelves(("Sea", BOOKS[:3]), ("Travel", BOOKS[3:5]), ("Letters", BOOKS[5:]))).save(tmp_path / "w")
    wrapper = (
        debye.load(tmp_path / "w").rename({"section": "shelf", "items": "books"}).drop(["books.writer", "books.price"])
    )
    assert wrapper.extract(shelves(("Poems", BOOKS[:1]), ("Plays", BOOKS[1:3]))) == [
        {"shelf": "Poems", "books": only(CARDS[:1], "title", "amount")},
        {"shelf": "Plays", "books": only(CARDS[1:3], "title", "amount")},
    ]
    template = " ".join(wrapper.describe(as_grammar=True).partition("\n\n")[0].split())
    assert template == (
        "<body> ( <section> <h2> #shelf </h2> <ul> ( <li> <h3> #books.title </h3> <span.writer> … </span> "
        '<b> "$" #books.amount </b> </li> )+ </ul> </section> )+ </body>'
    )


def test_the_wrapper_can_be_refined():
    listing = page(cards(BOOKS[:5]))
    refined = debye.learn(listing, {"title": "The Salt Ledger", "surname": "Quill"}, base=debye.discover(listing))
    assert refined.extract(listing) == [{**card, "surname": card["writer"].split()[1]} for card in CARDS[:5]]


@pytest.mark.parametrize("content", [markup("<h1>About us</h1><p>We sell books."), "", "<div id=app></div>"])
def test_a_page_with_no_records(content):
    with pytest.raises(debye.PageError, match=r"about\.html has no repeated records"):
        debye.discover(debye.Page(content, name="about.html"))


def test_plain_text():
    text = debye.Page(f"{'Title':22}{'Author':20}Price\n" + each("{title:22}{author:20}{price}\n", BOOKS))
    assert debye.discover(text).extract(text) == BOOKS


@pytest.mark.parametrize("seed", range(40))
def test_random_markup_gives_a_wrapper_that_loads_or_a_clear_error(seed, tmp_path):
    rng = random.Random(seed)
    tags = [
        "div",
        "p",
        "li",
        "ul",
        "a href=/x",
        "b",
        "span class='a:b 1'",
        "table",
        "tr",
        "td",
        "br",
        "o:p",
        "h2",
        "dt",
    ]
    words = ["Price:", "9.99", "Ada", "by", "(", ")", ",", '"', "\\", "Quill", "日本", "a.b"]

    def block(depth):
        tag = rng.choice(tags)
        inside = "".join(block(depth - 1) if rng.random() < 0.6 else "{} " for _ in range(depth and rng.randint(1, 3)))
        return f"<{tag}>{inside or '{} {}'}</{tag.split()[0]}>" * rng.choice([1, 1, 3])

    form = block(3)
    pages = [page(form.format(*rng.choices(words, k=form.count("{}")))) for _ in range(rng.randint(1, 3))]
    try:
        wrapper = debye.discover(pages)
    except debye.PageError as error:
        assert "records" in str(error)
    else:
        wrapper.save(tmp_path / "w.json")
        assert debye.load(tmp_path / "w.json").extract(pages) == wrapper.extract(pages) != []


@pytest.fixture
def mixed(shop):
    for number, book in enumerate(BOOKS[:3]):
        story = each("<div id=top><div class=story><h1>{title}</h1><p class=byline><i>{author}</i></div></div>", [book])
        (shop / f"pages/story-{number}.html").write_text(story)
    (shop / "pages/3.html").write_text(markup(book_list(BOOKS[2:6])))
    (shop / "pages/4.html").write_text(markup(book_list(BOOKS[:1])))
    return [[f"pages/{n}.html" for n in (2, 3, 4, 10)], [f"pages/story-{n}.html" for n in range(3)]]


def test_classify(mixed, run):
    assert debye.classify("pages") == mixed
    done = run("classify", "pages", "--into", "sorted")
    assert done.stdout.splitlines() == [f"{n}\t{name}" for n, names in enumerate(mixed, 1) for name in names]
    assert done.stderr == "7 pages with 2 templates.\n"
    assert sorted(path.name for path in Path("sorted/class-2").iterdir()) == [Path(name).name for name in mixed[1]]
    assert "sorted exists already" in run("classify", "pages", "--into", "sorted").stderr


def test_mixed_pages_are_not_blended(mixed, run):
    done = run("discover", "pages", "-o", "w.json")
    assert "The pages have 2 templates. This wrapper is for the 4 like pages/2.html" in done.stderr
    assert debye.load("w.json") == debye.discover(mixed[0])
    assert len(json.loads(run("extract", "w.json", "pages", "--format", "json").stdout)) == 13


def test_templates_that_share_a_menu_come_apart():
    bodies = {"list": cards(BOOKS), "table": "<table>" + each("<tr><td>{title}<td>{price}", BOOKS)}
    pages = [page(body, name=f"{kind}-{n}") for kind, body in bodies.items() for n in (1, 2)]
    assert debye.classify(pages) == [["list-1", "list-2"], ["table-1", "table-2"]]


def test_paragraphs_are_no_records():
    with pytest.raises(debye.PageError, match="has no repeated records"):
        debye.discover(page("<h1>About us</h1><p>We sell books.<p>We have done so for years."))


def test_table_columns_that_change_places():
    def table(books, names):
        cells = "".join(f"<td>{{{name}}}" for name in names)
        return page(f"<table><tr><th>{'<th>'.join(names)}{each('<tr>' + cells, books)}")

    pages = [table(BOOKS[:4], ["title", "author", "price"]), table(BOOKS[4:], ["author", "title", "price"])]
    assert debye.discover(pages).extract(pages) == BOOKS


def test_a_cell_that_spans_rows_serves_them_all():
    rows = (
        f"<tr><td rowspan=2>Shelf {n}" + each("<tr><td>{title}<td>{price}", BOOKS[n : n + 2])[4:] for n in (0, 2, 4, 6)
    )
    listing = page(f"<table><tr><th>Place<th>Title<th>Price{''.join(rows)}")
    assert only(debye.discover(listing).extract(listing), "place", "title", "price") == [
        {"place": f"Shelf {n - n % 2}", "title": book["title"], "price": book["price"]} for n, book in enumerate(BOOKS)
    ]


def test_headers_in_any_script_and_years_are_names():
    listing = page("<table><tr><th>Prénom<th>नाम<th>2024" + each("<tr><td>{author}<td>{title}<td>{price}", BOOKS))
    assert list(debye.discover(listing).extract(listing)[0]) == ["prénom", "नाम", "2024"]


def test_equally_many_headings_on_each_page_are_a_list():
    def shelves(*names):
        parts = {name: BOOKS[len(name) - 3 : len(name) - 1] for name in names}
        return page("".join(f"<h2>{name}</h2>{cards(books)}" for name, books in parts.items()))

    pages = [shelves("Sea", "Travel"), shelves("Plays", "Letters"), shelves("Maps", "Memories")]
    assert debye.discover(pages).extract(pages[0]) == [
        {"section": "Sea", "items": CARDS[:2]},
        {"section": "Travel", "items": CARDS[3:5]},
    ]


def test_refining_keeps_the_rules_that_no_example_contradicts():
    def offers(books):
        forms = ["<span class=price>{price}</span>", "<del class=old>{price}</del> <span class=sale>1{price}</span>"]
        return "".join(f"<li><h3>{{title}}</h3>{forms[n % 3 == 1]}".format(**b) for n, b in enumerate(books))

    listing = page(f"<h2>Bargains</h2><ul>{offers(BOOKS)}</ul>")
    found = debye.discover(listing)
    assert found.examples[0] == {"title": "The Salt Ledger", "price": "9.99", "sale": None}
    refined = debye.learn(listing, {"title": "Paper Engines", "shelf": "Bargains"}, base=found)
    assert refined.extract(listing) == [{**record, "shelf": "Bargains"} for record in found.extract(listing)]


def test_a_rejection_keeps_a_column_that_no_example_has():
    cards = [f"<li><h3>{{title}}</h3><i>{{author}}</i>{'<u>Last {price}</u>' * (n in (5, 6))}</li>" for n in range(8)]
    listing = page("<ul>" + "".join(card.format(**book) for card, book in zip(cards, BOOKS, strict=True)))
    contents = contents_of(debye.discover(listing))
    records = debye.Wrapper(contents).extract(listing)
    assert [len(record) for record in records[4:6]] == [2, 3]
    found = debye.Wrapper(replace(contents, examples=(records[0],)))
    assert debye.learn(listing, reject=[records[2]], base=found).extract(listing) == records[:2] + records[3:]
