import pytest

import debye
from tests.sites import BOOKS, book_list, markup, page

TOWNS = {
    "windows-1251": ["Москва", "Самара", "Казань"],
    "shift_jis": ["東京", "大阪", "名古屋"],
    "gbk": ["北京", "上海", "广州"],
    "euc-kr": ["서울", "부산", "대구"],
    "iso-8859-2": ["Łódź", "Plzeň", "Győr"],
}


def towns(names, charset=""):
    meta = f'<meta charset="{charset}">' if charset else ""
    return f"<html>{meta}<ul>{''.join(f'<li>{name}' for name in names)}</ul>"


@pytest.mark.parametrize(("charset", "names"), TOWNS.items())
def test_declared_encoding(charset, names):
    encoded = debye.Page(towns(names, charset).encode(charset))
    assert debye.learn(encoded, {"town": names[0]}).extract(encoded) == [{"town": name} for name in names]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", [".html", ".txt"])
def test_undeclared_encoding(codec, ending, tmp_path):
    names = ["Besançon", "Orléans", "Nîmes", "Saint-Étienne"]
    path = tmp_path / f"towns{ending}"
    path.write_bytes((towns(names) if ending == ".html" else "\r\n".join(names)).encode(codec))
    assert debye.learn(path, {"town": "Orléans"}).extract(path) == [{"town": name} for name in names]


def test_files_folders_and_globs_in_natural_order(shop):
    (shop / "pages/style.css").write_text("li {}")
    wrapper = debye.learn("pages", BOOKS[0])
    assert wrapper.extract("pages") == BOOKS
    assert wrapper.extract("**/*.html") == BOOKS
    assert wrapper.extract([shop / "pages/10.html", "pages/2.html"]) == BOOKS[5:] + BOOKS[:5]


def test_example_on_a_late_page_of_many():
    pages = [page(book_list(BOOKS[1:4]))] * 60 + [page(book_list(BOOKS[:2]))]
    assert debye.learn(pages, BOOKS[0]).extract(pages[-1]) == BOOKS[:2]


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ("absent.html", "Cannot read absent.html: No such file"),
        ("absent/*.html", r"No file matches absent/\*.html"),
        ("<p>markup</p>", r"Pass markup as debye.Page\(markup\)"),
        (b"<p>markup</p>", "not bytes"),
        ([], "no pages to learn from"),
        ("empty", "empty holds no .html or .txt pages"),
        ("image.html", "image.html is a binary file"),
    ],
)
def test_pages_that_cannot_be_read(pages, message, shop):
    (shop / "empty").mkdir()
    (shop / "image.html").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    with pytest.raises(debye.PageError, match=message):
        debye.learn(pages, BOOKS[0])


def test_text_with_terminal_colours_or_no_break_spaces():
    plain = "Town   Low\nOslo   3\nBern   4\n"
    wrapper = debye.learn(debye.Page(plain), {"town": "Oslo", "low": "3"})
    for text in (plain.replace(" ", "\xa0"), plain.replace("Town", "\x1b[1mTown\x1b[0m")):
        assert wrapper.extract(debye.Page(text)) == [{"town": "Oslo", "low": "3"}, {"town": "Bern", "low": "4"}]


def test_very_deep_page():
    deep = debye.Page("<div>" * 3000 + book_list())
    assert debye.learn(page(book_list()), BOOKS[0]).extract(debye.Page("<div>" * 300 + book_list())) == BOOKS
    assert debye.learn(deep, {"title": "Glass Meadow"}).extract(deep)[:2] == [{"title": b["title"]} for b in BOOKS[:2]]


def test_empty_page_has_no_records():
    assert debye.learn(page(book_list()), BOOKS[0]).extract([debye.Page(""), debye.Page(b"", name="a.html")]) == []


def test_template_content_is_no_record():
    body = f"{book_list()}<template>{book_list([{'title': '{t}', 'author': '{a}', 'price': '{p}'}])}</template>"
    assert debye.learn(page(body), BOOKS[0]).extract(page(body)) == BOOKS


def spelled(source, value):
    return source[value["start"] : value["end"]]


def test_places_point_into_the_source():
    source = markup("<p><a href='/a?x=1&amp;y=2'>Ice &amp;\n<b>Iron</b></a> 25/25</p>\n<p><a href=/b>Thaw</a> 3/4</p>")
    example = {"link": "/a?x=1&y=2", "title": "Ice & Iron"}, {"link": "/b", "title": "Thaw", "of": "4"}
    first, _ = debye.learn(debye.Page(source), example).extract(debye.Page(source, name="s.html"), places=True)
    assert [spelled(source, value) for value in first.values()] == ["/a?x=1&amp;y=2", "Ice &amp;\n<b>Iron", "25"]
    start = source.index("/25") + 1
    assert first["of"] == {"text": "25", "page": "s.html", "line": 2, "column": 20, "start": start, "end": start + 2}


@pytest.mark.parametrize(
    "source",
    [
        "Town   Low  High\nOslo   3    7\nBern   4    4\nRiga   4    4\n",
        "<pre>Town   Low  High\nOslo   3    7\nBern   4    4\nRiga   4    4\n</pre>",
        "<p>Oslo: 3 to 7<br>Bern: 4 to 4<br>Riga: 4 to 4<br></p>",
        "<table><td>Oslo<td>3<td>7<tr><td>Bern<td>4<td>4<tr><td>Riga<td>4<td>4</table>",
        '<script>x = [{"t": "Oslo", "l": 3, "h": 7}, {"t": "Bern", "l": 4, "h": 4}, {"t": "Riga", "l": 4, "h": 4}]</script>',
    ],
)
def test_places_tell_equal_values_apart(source):
    wrapper = debye.learn(debye.Page(source), {"town": "Oslo", "low": "3", "high": "7"})
    records = wrapper.extract(debye.Page(source), places=True)
    starts = [record[name]["start"] for record in records[1:] for name in ("low", "high")]
    assert starts == [at for at, sign in enumerate(source) if sign == "4"]
