"""Sequences are written a letter for each value, and schemes as in the dissertation."""

import random
import re

import pytest

from debye.model.records import texts
from debye.model.scheme import scheme_of
from debye.structuring.hot_cycles import Occurrence, assemble


def sequences(*pages):
    """A digit before a letter is the depth at which the markup joins it to the one before."""
    found = [re.findall(r"(\d?)([A-Za-z])", page) for page in pages]
    return [[Occurrence(s, f"{s}{n}", int(depth or 0)) for n, (depth, s) in enumerate(page)] for page in found]


def scheme(*pages):
    spelled = str(scheme_of(record for page in assemble(sequences(*pages)) for record in page))
    return re.sub(r"(\w): \{text\}", r"{\1}", re.sub(r": text|items\w*: ", "", spelled)).replace(" ", "")


def test_figure_4_9():
    assert assemble(sequences("S IB IB IBT IBT IBT S IAK IAK IAAK IAK S")) == [
        [
            {
                "S": "S0",
                "items": [
                    {"I": "I1", "B": "B2"},
                    {"I": "I3", "B": "B4"},
                    {"I": "I5", "B": "B6", "T": "T7"},
                    {"I": "I8", "B": "B9", "T": "T10"},
                    {"I": "I11", "B": "B12", "T": "T13"},
                ],
            },
            {
                "S": "S14",
                "items": [
                    {"I": "I15", "A": ["A16"], "K": "K17"},
                    {"I": "I18", "A": ["A19"], "K": "K20"},
                    {"I": "I21", "A": ["A22", "A23"], "K": "K24"},
                    {"I": "I25", "A": ["A26"], "K": "K27"},
                ],
            },
            {"S": "S28"},
        ]
    ]


def rows(letters):
    return [letters * 3], f"({','.join(letters)})"


TABLE_5_5 = {
    1: (["ATPD ATP ATPD ATPD"], "(A,T,P,D)"),
    2: rows("DLTC"),
    3: (["TAPR TPR TAPR TAP"], "(T,A,P,R)"),
    4: (["TAI TAAI TAAAI TAI"], "(T,{A},I)"),
    5: rows("PNR"),
    6: (["NLCADWPT", "NLCADPT", "NLCADWP"], "(N,L,C,A,D,W,P,T)"),
    7: rows("BMDPTEHSR"),
    8: rows("TAP"),
    9: rows("CDHILM"),
    10: (["YP S TAG TAAG S TAAAG TAG TAG", "YP S TAG TAG S TAAG TAG"], "(Y,P,(S,(T,{A},G)))"),
    11: (["TAPJN TAAPR TAPJN TAAPJN TAPR"], "(T,{A},P,J,N,R)"),
    12: (["A TP TP TP A TP TP A UTTT UTT"], "(A,(T,P,U))"),
    13: rows("SNEF"),
    14: rows("NACSRP"),
    15: (["NEKUOP NEUOP NEKUP NEKUOP"], "(N,E,K,U,O,P)"),
    16: (["NAPRCC NAPRC NAPRCCC NAPR"], "(N,A,P,R,{C})"),
    17: (["HT MBP MBP MBP", "HT MBP MBP"], "(H,T,(M,B,P))"),
    18: (["PORSATLN PORSATLN PORATLN"], "(P,O,R,S,A,T,L,N)"),
    19: (["C PVLMR PVLMR C PVLMR PVLMR PVLMR"], "(C,(P,V,L,M,R))"),
    20: (["N RDT RDT RDT", "N RDT RDT"], "(N,(R,D,T))"),
    21: (["P RDT RDT P RDT P RDT RDT"], "(P,(R,D,T))"),
    22: (["CAFUIPGOH"] * 2, "(C,A,F,U,I,P,G,O,H)"),
    23: (["CPPPP", "CPPP"], "(C,{P})"),
    24: rows("FUTACZPOHXRDB"),
}


@pytest.mark.parametrize("row", TABLE_5_5)
def test_table_5_5(row):
    pages, expected = TABLE_5_5[row]
    assert scheme(*pages) == expected


def test_an_optional_column_rarer_than_its_absence_is_not_stranded():
    assert scheme("IB IB IBT IB IBT IB IBT IB IBT IB") == "(I,B,T)"


def test_the_markup_tells_a_badge_from_a_heading():
    assert scheme("1B2T2P 1T2P 1B2T2P 1T2P") == "(B,T,P)"
    assert scheme("1B1T3P 2T3P 1B1T3P 2T3P") == "(B,(T,P))"


def test_a_value_set_among_the_items_of_a_list_heads_those_after_it():
    assert assemble(sequences("1T 1I2I 2G2I2I 1S")) == [
        [{"T": "T0", "items": [{"I": ["I1", "I2"]}, {"G": "G3", "I": ["I4", "I5"]}], "S": "S6"}]
    ]


def test_variants_with_no_column_in_common_stay_apart():
    assert scheme("1S 1A3B 2A3B 1S 1C3D 2C3D 1S 1A3B") == "(S,(A,B),(C,D))"


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_are_recovered_from_their_values(seed):
    rng = random.Random(seed)
    levels = ["ABC", "DEF", "GHI"][: rng.randint(1, 3)]
    page = []

    def table(level):
        for _ in range(rng.randint(2, 4)):
            record = {}
            for rank, symbol in enumerate(levels[level]):
                if rank < 2 or rng.random() < 0.5:
                    record[symbol] = str(len(page))
                    page.append(Occurrence(symbol, record[symbol], 2 * level + bool(rank)))
            if level + 1 < len(levels):
                first = len(page)
                record[("items", "items_2")[len(levels) - level - 2]] = list(table(level + 1))
                page[first] = page[first]._replace(depth=2 * level + 1)
            yield record

    records = list(table(0))
    assert assemble([page]) == [records]


@pytest.mark.parametrize("seed", range(60))
def test_any_sequence_ends_and_invents_no_value(seed):
    rng = random.Random(seed)
    page = [Occurrence(rng.choice("ABCDEF"), str(n), rng.randrange(3)) for n in range(rng.randint(1, 60))]
    found = list(texts(assemble([page])))
    assert "0" in found
    assert len(set(found)) == len(found)
    assert set(found) <= {occurrence.value for occurrence in page}
