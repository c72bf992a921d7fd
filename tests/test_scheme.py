import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debye
from debye.model.records import clean_records
from debye.model.scheme import coerce, scheme_of, type_of

TEXT = st.just("x")
VALUES = st.recursive(
    TEXT | st.none() | st.lists(TEXT, max_size=2),
    lambda inner: (
        (records := st.dictionaries(st.sampled_from("ABCDE"), inner, min_size=1, max_size=3))
        | st.lists(records, max_size=3)
    ),
    max_leaves=8,
)
TYPES = VALUES.map(type_of)
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def test_figure_2_9_of_the_dissertation():
    rows = [
        {"A": "a", "B": "b", "C": [{"F": "f", "G": "g"}]},
        {"A": "a", "B": ["b", "b"], "C": [{"H": "h", "G": "g"}]},
        {"A": "a", "B": [{"D": "d", "E": "e"}], "C": [{"I": "i", "J": "j"}]},
    ]
    assert str(scheme_of(rows)) == (
        "(A: text, B: [{text}; (D: text, E: text)], C: [(F: text, G: text, H: text); (I: text, J: text)])"
    )


def test_a_row_that_links_two_variants_joins_them():
    rows = [{"A": "a", "B": "b"}, {"C": "c", "D": "d"}, {"B": "b", "C": "c"}]
    assert str(scheme_of([{"T": rows}])) == "(T: (A: text, B: text, C: text, D: text))"


def test_nulls_and_empty_lists_say_nothing_of_type():
    assert str(scheme_of([{"A": None, "B": []}, {"A": {"C": "c"}, "B": "b"}])) == "(A: <C: text>, B: text)"


@seeded
@given(TYPES, TYPES)
def test_coercion_is_commutative(first, second):
    assert coerce(first, second) == coerce(second, first)


@seeded
@given(TYPES, TYPES, TYPES)
def test_coercion_is_associative(first, second, third):
    assert coerce(coerce(first, second), third) == coerce(first, coerce(second, third))


@seeded
@given(TYPES)
def test_coercion_is_idempotent(only):
    assert coerce(only, only) == only


def test_examples_are_brought_to_text():
    given = {"n": 3, "ok": True, "t": " a\n b ", "none": "", "l": ("x", None)}
    assert clean_records(given) == [{"n": "3", "ok": "true", "t": "a b", "none": None, "l": ["x"]}]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        (7, "must be a list of records"),
        (["Dune"], "Example 1 is not a record"),
        ([{"a": [["x"]]}], "column 'a' holds a list inside a list"),
        ([{"a": ["x", {"b": "y"}]}], "mixes text and records"),
        ([{1: "x"}], "has a column named 1"),
        ([{"a": b"x"}], "holds a bytes"),
        ([{"a": None}], "no example with a value"),
    ],
)
def test_malformed_examples_are_refused(examples, message):
    with pytest.raises(debye.ExampleError, match=message):
        debye.learn(debye.Page("<p>x"), examples)


def test_examples_past_the_depth_limit_are_refused():
    example = {"a": "x"}
    for _ in range(40):
        example = {"a": example}
    with pytest.raises(debye.ExampleError, match="more than 32 levels"):
        debye.learn(debye.Page("<p>x"), example)
