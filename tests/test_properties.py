"""Seeded property tests of the algorithms."""

import html
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debye
from debye.indexing import css
from debye.indexing.bitsets import Segments, at_least, members, to_mask
from debye.learning.candidates.cuts import Cutter
from debye.learning.ranking.evidence import shipped_weights
from debye.pages.document import Document
from debye.pages.html import parse_html
from debye.wrapper.cuts import (
    After,
    Before,
    Lines,
    Match,
    Only,
    Pieces,
    Words,
    all_values,
    cut_values,
    first_values,
    pad,
    word_spans,
)

seeded = settings(derandomize=True, max_examples=200, deadline=None)
TEXTS = st.text("ab1,:( )", max_size=20).map(lambda text: " ".join(text.split()))
MARKS = st.sampled_from([" ", ",", "a", ", ", "ab", ":"])
COUNTS = st.sampled_from([1, 2, -1, -2])
CUTS = st.one_of(
    st.builds(After, MARKS, COUNTS, st.booleans(), st.booleans()),
    st.builds(Before, MARKS, COUNTS, st.booleans(), st.booleans()),
    st.builds(Words, COUNTS, COUNTS),
    st.builds(Match, st.sampled_from(["number", "a9"]), COUNTS),
    st.builds(Pieces, st.tuples(MARKS)),
    st.builds(Lines, COUNTS, COUNTS),
    st.just(Only(("word", "number"))),
)
POSITIONS = st.sets(st.integers(0, 99))


@settings(seeded, max_examples=1000)
@given(st.lists(CUTS, max_size=3), st.lists(st.lists(TEXTS, max_size=4).map(" \n ".join), max_size=3))
def test_cutting_a_column_at_once_equals_cutting_each_text(cuts, texts):
    assert all_values(cuts, texts) == [cut_values(cuts, text) for text in texts]
    assert first_values(cuts, texts) == [[*cut_values(cuts, text), ""][0] for text in texts]


@seeded
@given(TEXTS.filter(bool), st.data())
def test_a_cut_is_found_for_any_run_of_words(text, data):
    words = word_spans(pad(text), 0, len(text) + 2)
    first = data.draw(st.integers(0, len(words) - 1))
    span = words[first][0], words[data.draw(st.integers(first, len(words) - 1))][1]
    programs = Cutter(text, [span], ("value",), shipped_weights().scale()).single(span)
    assert {cut_values(program.cuts, text)[0] for program in programs} == {pad(text)[span[0] : span[1]]}


@seeded
@given(POSITIONS, POSITIONS, st.randoms(use_true_random=False))
def test_firsts_are_the_lowest_members_of_each_segment(edges, chosen, rng):
    edges = sorted(edges)
    ranges = [pair for pair in pairwise(edges) if rng.random() < 0.7]
    inside = [[at for at in sorted(chosen) if start <= at < end] for start, end in ranges]
    assert members(Segments(ranges).firsts(to_mask(chosen))) == [found[0] for found in inside if found]
    held = [end - 1 for (_, end), found in zip(ranges, inside, strict=True) if found]
    assert members(Segments(ranges).holding(to_mask(chosen))) == held


@seeded
@given(st.lists(POSITIONS, max_size=6), st.integers(1, 6))
def test_positions_in_at_least_so_many_sets(sets, count):
    expected = [at for at in range(100) if sum(at in one for one in sets) >= count]
    assert members(at_least(count, list(map(to_mask, sets)))) == expected


@seeded
@given(st.text(st.characters(exclude_categories=["Cs", "Z"], exclude_characters="\0\t\n\f\r"), min_size=1, max_size=6))
def test_any_class_or_attribute_value_can_be_selected(word):
    tree = parse_html(f'<!doctype html><p>no<p class="{html.escape(word)}" title="{html.escape(word)}">yes')
    assert [found.text for found in tree.select(f".{css.name(word)}{css.attribute('title', '=', word)}")] == ["yes"]


@seeded
@given(st.lists(st.text("ab1 -|<&:", max_size=24), max_size=6))
def test_the_tree_of_a_plain_text_keeps_every_word(lines):
    document = Document(debye.Page("\n".join(lines), name="a.txt"))
    rows = document.tree.select("body > *")[1:]
    assert len(rows) == max(1, len(lines))
    for row, line in zip(rows, lines, strict=False):
        assert row.tag == "rule" or row.text.split() == line.split()


@pytest.mark.parametrize("seed", range(25))
def test_a_random_template_is_learned_from_its_fullest_record(seed):
    rng = random.Random(seed)
    names = rng.sample(["name", "town", "trade", "motto", "ship"], rng.randint(2, 5))
    tags = {name: rng.choice(["span", "div", "p", "b"]) for name in names}

    def word():
        return "".join(rng.choices("aeioulmnrst", k=7)).title()

    def records(count):
        return [{name: word() for name in names if name == names[0] or rng.random() < 0.8} for _ in range(count)]

    def page(rows):
        cards = ("".join(f"<{tags[n]} class={n}>{v}</{tags[n]}> " for n, v in row.items()) for row in rows)
        return debye.Page(f"<h1>{word()}</h1>" + "".join(f"<section>{card}</section>" for card in cards))

    example, unseen = {name: word() for name in names}, records(8)
    seen = [*records(3), example, *records(4)]
    assert debye.learn(page(seen), example).extract(page(unseen)) == unseen


@seeded
@given(st.sets(st.integers(0, 60)) | st.sets(st.integers(0, 5000)))
def test_sparse_and_dense_sets_become_their_bits_and_come_back(positions):
    assert to_mask(positions) == sum(1 << position for position in positions)
    assert members(to_mask(positions)) == sorted(positions)
