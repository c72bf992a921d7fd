"""Seeded property tests of the studio's algorithms."""

import random
from html import escape

import pytest
import tinycss2
from hypothesis import given, settings
from hypothesis import strategies as st
from tinycss2.serializer import serialize_string_value

import debye
from debye.webapp.sheets import records_of, sheet_of
from debye.webapp.stylesheets import readdressed
from debye.wrapper.wrapper import contents_of

_NEST_AND_UNNEST = """async (cases) => {
  const { nest, unnest } = await import(new URL("js/nesting.js", location));
  const cell = (text) => ({ kind: "", values: [text], rows: [], absent: false });
  const plain = (rows) => rows.map((row) => Object.fromEntries(
    Object.entries(row).map(([id, own]) => [id, own.values[0] ?? plain(own.rows)])));
  return cases.map(([records, ids]) => {
    const columns = ["c1", "c2", "c3", "c4"].map((id) => ({ id, name: id, kind: "text", columns: [] }));
    const rows = records.map((own) => Object.fromEntries(Object.entries(own).map(([id, text]) => [id, cell(text)])));
    const sheet = { columns, rows, rejected: [] };
    const table = nest(sheet, ids, "inner");
    const nested = plain(sheet.rows);
    unnest(sheet, table.id);
    return [nested, plain(sheet.rows)];
  });
}"""


def test_nesting_groups_by_the_other_columns_and_unnesting_undoes_it(studio):
    chance, ids = random.Random(1), ["c1", "c2", "c3", "c4"]
    cases = [
        (
            [{own: chance.choice("ab") for own in ids} for _ in range(chance.randint(1, 8))],
            chance.sample(ids, chance.randint(1, 3)),
        )
        for _ in range(200)
    ]
    for (rows, inner), (nested, flat) in zip(cases, studio().tab.evaluate(_NEST_AND_UNNEST, cases), strict=True):
        groups = {}
        for row in rows:
            groups.setdefault(tuple((own, row[own]) for own in ids if own not in inner), []).append(row)
        assert nested == [
            dict(key) | {"c5": [{own: row[own] for own in inner} for row in group]} for key, group in groups.items()
        ]
        assert flat == [row for group in groups.values() for row in group]


def shelves(chance):
    """A page of nested records with optional parts, and those records."""
    words = (f"{chance.choice(['é', '𝒜', '&', 'x'])}{n}w" for n in range(10**4))
    records, parts = [], []
    for _ in range(4):
        books = [
            {"title": next(words), "tags": [next(words) for _ in range(chance.randint(1, 3))]}
            for _ in range(chance.randint(2, 3))
        ]
        records.append({"shelf": next(words), "books": books})
        parts.append(f"<section><h2>{escape(records[-1]['shelf'])}</h2><ul>")
        for book in books:
            noise = chance.choice(
                ["", "<!-- a -->", "<script>b</script>", "&nbsp;\r\n ", "<span hidden>c</span>", "𝒜 "]
            )
            tags = ", ".join(map(escape, book["tags"]))
            parts.append(
                f"<li>{noise}<b>{escape(book['title'])}</b> <i>{noise.partition('<span')[0].strip('𝒜 ')}Tags: {tags}</i>"
            )
        parts.append("</ul></section>")
    return "<!doctype html><meta charset=utf-8>" + "".join(parts), records


@pytest.mark.parametrize("seed", range(3))
def test_what_is_lit_is_what_is_extracted(studio, tmp_path, seed):
    markup, records = shelves(random.Random(seed))
    (tmp_path / "shop.html").write_bytes(markup.encode())
    debye.learn("shop.html", records).save("wrapper.json")
    user = studio("shop.html")
    user.open("wrapper.json")
    books = [book for record in records for book in record["books"]]
    assert user.lit() == {
        "c1": [record["shelf"] for record in records],
        "c3": [book["title"] for book in books],
        "c4": [tag for book in books for tag in book["tags"]],
    }


@pytest.mark.parametrize("seed", range(10))
def test_examples_come_back_from_the_table_as_they_went_in(seed):
    chance = random.Random(seed)
    markup, records = shelves(chance)
    examples = chance.sample(records, 2)
    sheet = sheet_of(contents_of(debye.learn(debye.Page(markup), examples)))
    assert records_of(sheet.rows, sheet.columns) == examples


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                [
                    '@import "{}";',
                    '@import url("{}") print;',
                    'a {{ b: URL( "{}" ) }}',
                    '@media all {{ a {{ b: f(url("{}")) }} }}',
                ]
            ),
            st.text("a/ \"'()\\\né", min_size=1),
        )
    )
)
def test_every_address_in_a_style_sheet_is_replaced(rules):
    def css(change):
        own = (rule.format(serialize_string_value(change(address))) for rule, address in rules)
        return 'q { content: "url(no)" }'.join(own)

    def addresses(text):
        found = []
        readdressed(text, lambda address, is_style: found.append((address, is_style)) or "")
        return found

    changed = readdressed(css(str), lambda address, _: f'"{address})')
    assert addresses(changed) == [(f'"{address})', rule.startswith("@import")) for rule, address in rules]
    assert len(tinycss2.parse_stylesheet(changed)) == len(tinycss2.parse_stylesheet(css(str)))
