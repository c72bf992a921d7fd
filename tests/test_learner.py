"""The learner as a whole: its weights, its account of itself, and its limits."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import debye
from debye.indexing import time_limit
from debye.learning.choosing import learn_tree_rules
from debye.learning.learn import learn
from debye.learning.ranking.evidence import Weights, shipped_weights
from debye.wrapper.conditions import Condition, judge, label
from tests.kinds import Site, draw
from tests.sites import BOOKS, book_list, each, page

ROOT = Path(__file__).parent.parent
SALE = page(each("<div class=offer><h3>{title}</h3><p><b class=cost>{price}</b></div>", BOOKS[:3]) + "<div class=offer><h3>Atlas</h3><p><del><b class=cost>30.00</b></del> <b class=cost>25.00</b></div>")  # fmt: skip
OFFER = {"title": "The Salt Ledger", "price": "9.99"}


def learned_with(table, pages, example):
    return learn(
        pages, example, learner=lambda documents, lessons: learn_tree_rules(documents, lessons, Weights(table))
    )


def test_the_weights_decide():
    table = shipped_weights().table
    fond = {name: {"all": 20.0} if name == "cells: struck out" else row for name, row in table.items()}
    assert learned_with(table, SALE, OFFER).extract(SALE)[-1] == {"title": "Atlas", "price": "25.00"}
    assert learned_with(fond | {"cells: with something struck out": {}, "cells: with something struck out (log count)": {}}, SALE, OFFER).extract(SALE)[-1] == {"title": "Atlas", "price": "30.00"}  # fmt: skip


def test_an_example_comes_back_whatever_the_weights():
    assert OFFER in learned_with({}, SALE, OFFER).extract(SALE)


def test_explanation_names_each_rule_its_rival_and_the_evidence(run, tmp_path):
    (tmp_path / "sale.html").write_text(SALE.content)
    arguments = ["learn", tmp_path / "sale.html", "-e", "title=The Salt Ledger", "-e", "price=9.99"]
    wrapper = debye.learn(tmp_path / "sale.html", OFFER)
    assert wrapper.explanation in run(*arguments, "--explain").stdout
    assert "chosen:" not in run(*arguments).stdout
    lines = wrapper.explanation.splitlines()
    assert [line for line in lines if not line.startswith(" ")] == ["records", "title", "price"]
    chosen, rival, ahead, *reasons = lines[lines.index("price") + 1 :]
    assert chosen == "  chosen: " + wrapper.describe().splitlines()[-1].removeprefix("  price: ")
    assert (rival[:10], ahead[:11]) == ("  rival:  ", "  ahead by ")
    assert reasons
    assert {reason.split(None, 1)[1] for reason in reasons} <= shipped_weights().table.keys()


def test_explanation_says_what_was_kept():
    shop = page(book_list())
    lines = debye.learn(shop, BOOKS[3], base=debye.learn(shop, BOOKS[0])).explanation.splitlines()
    assert lines[2::3] == ["  kept from the earlier wrapper, since nothing that was said is against it"] * 4


def test_explain_is_refused_for_a_published_method(run):
    done = run("learn", ROOT / "demo/pages", "-e", "title=The Salt Ledger", "--method", "lr", "--explain")
    assert done.returncode == 2
    assert "--explain works only with examples and the default method" in " ".join(
        done.stderr.replace("│", " ").split()
    )


def test_a_value_that_a_page_states_twice_is_kept_when_one_place_goes():
    def article(book, with_byline):
        data = json.dumps({"@type": "Book", "author": {"name": book["author"]}})
        byline = f"<p class=author>{book['author']}</p>" * with_byline
        return page(f"<h1>{book['title']}</h1>{byline}<script type=application/ld+json>{data * (not book['price'].startswith('11'))}</script>")  # fmt: skip

    wrapper = debye.learn(article(BOOKS[0], True), {"title": BOOKS[0]["title"], "author": BOOKS[0]["author"]})
    assert [record["author"] for record in wrapper.extract([article(BOOKS[1], False), article(BOOKS[2], True)])] == ["Ines Kaltenbach", "Mei Harrow"]  # fmt: skip


@pytest.mark.parametrize(
    ("learned", "met", "is_same"),
    [
        ("Country", "Countries", True),
        ("Autoren:", "Autor", True),
        ("Страна", "Страны", True),
        ("Main actor", "Main actors", True),
        ("Country", "Counter", False),
        ("Price", "Prime", False),
        ("Line 1", "Line 12", False),
        ("Director", "Director of music", False),
    ],
)
def test_an_inflected_label_differs_only_in_its_ending(learned, met, is_same):
    assert judge(Condition("label", learned, inflected=True))(label(met)) == is_same


def test_learning_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", -1.0)
    with pytest.raises(debye.PageError, match=r"Learning took more than .* the limit for these pages"):
        debye.learn(SALE, OFFER)


def test_every_kind_gives_the_same_bytes_under_any_hash_seed():
    code = (
        "import debye; from debye.wrapper import file, wrapper; from tests.kinds import KINDS, draw\n"
        "for seen, _, examples, reject, count in (draw(kind, 7) for kind in KINDS):\n"
        "    learned = debye.learn(debye.Page(seen.text), examples, reject=reject, count=count)\n"
        "    print(file.encode(wrapper.contents_of(learned)), ascii((learned.doubts, learned.explanation)))"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "45"]  # fmt: skip
    assert outputs[0] == outputs[1] != b""


def test_fitting_moves_a_weight_toward_what_is_right_on_unseen_pages(tmp_path):
    """Here the old price is the one that is wanted."""
    for seed in range(3):
        (folder := tmp_path / "corpus" / str(seed)).mkdir(parents=True)
        truth = ""
        for number, (text, records) in enumerate(draw("struck_out_price", seed)[:2]):
            (folder / f"{number}.html").write_text(text)
            old = iter(price.partition("<")[0] for price in text.split("class=amount>$")[1:])
            firsts = [(next(old), n % 3 == 2 and next(old))[0] for n in range(len(records))]
            wanted = [{**record, "price": price} for record, price in zip(records, firsts, strict=True)]
            truth += json.dumps({"page": f"{number}.html", "records": wanted}) + "\n"
        (folder / "truth.jsonl").write_text(truth)
        (folder / "source.json").write_text("{}")
    command = [sys.executable, ROOT / "benchmarks/fit.py", tmp_path / "corpus", "-o", tmp_path / "w.json", "--rounds", "1", "--jobs", "1"]  # fmt: skip
    subprocess.run(command, check=True, capture_output=True)
    fitted, priors = (
        json.loads(path.read_bytes()) for path in (tmp_path / "w.json", ROOT / "benchmarks/fitting/priors.json")
    )
    name = "rule: not struck out"
    assert fitted[name]["all"] < priors[name]["all"]


def test_fitting_the_doubts_lowers_the_risk_of_a_sign_that_was_never_wrong(tmp_path):
    """In these sources hidden records are wanted, which the priors do not expect."""
    for seed in range(6):
        (folder := tmp_path / "corpus" / str(seed)).mkdir(parents=True)
        site, truth = Site(Random(seed)), ""
        for number in range(2):
            offers = site.offers(9, 9)
            items = (site.offer(one).replace(">", " hidden>", n > 6) for n, one in enumerate(offers))
            (folder / f"{number}.html").write_text(site.page(site.listing(items), offers).text)
            truth += json.dumps({"page": f"{number}.html", "records": offers}) + "\n"
        (folder / "truth.jsonl").write_text(truth)
        (folder / "source.json").write_text("{}")
    for fold in range(5):
        shutil.copy(ROOT / "src/debye/learning/ranking/weights.json", tmp_path / f"{fold}.json")
    command = [sys.executable, ROOT / "benchmarks/fit_trust.py", tmp_path / "corpus", "--held-out", tmp_path, "-o", tmp_path / "w.json", "--rounds", "1", "--jobs", "1"]  # fmt: skip
    subprocess.run(command, check=True, capture_output=True)
    fitted, priors = (
        json.loads(path.read_bytes())["suspects"]["record: starts: hidden"]["all"]
        for path in (tmp_path / "w.json", ROOT / "benchmarks/fitting/trust_priors.json")
    )
    assert fitted < priors - 0.2
