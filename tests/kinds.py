"""Kinds of trouble, each as a maker of invented sites: other markup and other data for every seed."""

import json
import string
from random import Random
from typing import NamedTuple


class Labelled(NamedTuple):
    text: str
    records: list


class Drawn(NamedTuple):
    seen: Labelled
    unseen: Labelled
    examples: list
    reject: list = ()
    count: int | None = None


class Site:
    """Draws a template once, and data as often as it is asked."""

    def __init__(self, rng):
        self.rng = rng
        self.card = rng.choice(["div", "li", "article"])
        self.kind = rng.choice(["item", "entry", "result", "card", "tile"])
        self.heading = rng.choice(["h2", "h3", "a", "strong"])
        self.field = rng.choice(["span", "div", "p"])
        self.menu = rng.choice(["", "<nav><ul><li><a href=/>Home</a><li><a href=/about>About us</a></ul></nav>"])

    def word(self):
        syllables = (self.rng.choice("bdfgklmnprstv") + self.rng.choice("aeiou") for _ in range(self.rng.randint(3, 4)))
        return "".join(syllables).title()

    def words(self, least=1, most=3):
        return " ".join(self.word() for _ in range(self.rng.randint(least, most)))

    def sentence(self):
        return self.words(4, 8).capitalize() + "."

    def price(self):
        return f"{self.rng.randint(2, 140)}.{self.rng.randint(10, 99)}"

    def hash(self):
        letters = self.rng.choices(string.ascii_letters, k=4)
        return "".join([*letters[:2], str(self.rng.randint(0, 9)), *letters[2:]])

    def some(self, least=4, most=8):
        return range(self.rng.randint(least, most))

    def page(self, body, records):
        return Labelled(f"<!doctype html><title>Site</title>{self.menu}<main>{body}</main>", records)

    def item(self, title, rest, extra=""):
        return f'<{self.card} class="{self.kind}{extra}"><{self.heading}>{title}</{self.heading}> {rest}</{self.card}>'

    def listing(self, items):
        tag = "ul" if self.card == "li" else "div"
        return f"<{tag}>{''.join(items)}</{tag}>"

    def offers(self, least=4, most=8):
        return [{"name": self.words(), "price": self.price()} for _ in self.some(least, most)]

    def offer(self, record, extra=""):
        return self.item(record["name"], f"<{self.field} class=cost>${record['price']}</{self.field}>", extra)


KINDS = {}


def kind(maker):
    KINDS[maker.__name__] = maker
    return maker


def draw(name, seed):
    return KINDS[name](Site(Random(f"{name} {seed}")))


def two_pages(make, shown=(0,)):
    """`make` is told whether its page is the one that the learner sees."""
    seen = make(True)
    return Drawn(seen, make(False), [seen.records[number] for number in shown])


def rows_of(records, head=""):
    return f"<table>{head}" + "".join("<tr><td>" + "<td>".join(row.values()) for row in records) + "</table>"


@kind
def classes_end_in_a_hash(site):
    glue, parts = site.rng.choice(["__", "-", "___"]), ("root", "title", "firm", "place")

    def make(is_seen):
        name = {part: f"JobCard_{part}{glue}{site.hash()}" for part in parts}
        records = [{part: site.words() for part in parts[1:] if n != 2 or part != "firm"} for n in site.some()]
        cards = ("".join(f"<div class={name[key]}>{value}</div>" for key, value in one.items()) for one in records)
        return site.page("".join(f"<div class={name['root']}>{card}</div>" for card in cards), records)

    return two_pages(make)


@kind
def classes_name_the_values(site):
    names = site.rng.sample(["venue", "host", "town", "trade", "motto"], 3)
    classes = dict(zip(names, site.rng.choice([names, ["fact-a", "fact-b", "fact-c"]]), strict=True))

    def make(is_seen):
        records = [{name: site.words() for name in names if is_seen or name != names[n % 3]} for n in site.some()]
        cards = (
            "".join(f"<{site.field} class={classes[k]}>{v}</{site.field}> " for k, v in one.items()) for one in records
        )
        return site.page(
            site.listing(f"<{site.card} class={site.kind}>{card}</{site.card}>" for card in cards), records
        )

    return two_pages(make)


@kind
def last_row_is_a_sum_by_chance(site):
    def make(is_seen):
        counts = [site.rng.randint(1, 40) for _ in site.some(3, 5)]
        records = [{"town": site.word(), "shops": str(count)} for count in [*counts, sum(counts) if is_seen else 7]]
        return site.page(rows_of(records, "<tr><th>Town<th>Shops"), records)

    return two_pages(make)


@kind
def last_row_is_a_total(site):
    def make(_):
        records = [{"name": site.words(), "price": f"{site.rng.randint(20, 90)}.{n}1"} for n in site.some(4, 7)]
        total = {"name": "All", "price": f"{sum(float(one['price']) for one in records):.2f}"}
        return site.page(rows_of([*records, total], "<tr><th>Name<th>Price"), records)

    return two_pages(make)


@kind
def equal_values_in_the_example(site):
    names = ["club", "games", *site.rng.choice([("wins", "losses"), ("gold", "silver"), ("made", "missed")]), "points"]
    head = "<tr><th>" + "<th>".join(name[0].upper() for name in names)

    def make(is_seen):
        records = []
        for n in site.some():
            first, second = site.rng.sample(range(2, 20), 2)
            figures = [
                site.rng.randint(40, 60),
                first,
                first if is_seen and not n else second,
                site.rng.randint(70, 99),
            ]
            records.append(dict(zip(names, [site.word(), *map(str, figures)], strict=True)))
        return site.page(rows_of(records, head), records)

    return two_pages(make)


@kind
def struck_out_price(site):
    old = site.rng.choice(["<del>{}</del>", "<s>{}</s>", '<span style="text-decoration: line-through">{}</span>'])
    new, amount = site.rng.choice(["<ins>{}</ins>", "{}"]), "<span class=amount>${}</span>"

    def make(_):
        records, items = site.offers(5), []
        for n, one in enumerate(records):
            price = amount.format(one["price"])
            sale = f"{old.format(amount.format(site.price()))} {new.format(price)}"
            items.append(site.item(one["name"], f"<p>{sale if n % 3 == 2 else price}</p>"))
        return site.page(site.listing(items), records)

    return two_pages(make)


@kind
def copy_in_a_hidden_pop_up(site):
    hiding = site.rng.choice(["hidden", 'style="display:none"', 'aria-hidden="true"'])
    title = site.rng.choice(["<div id=popup-title>{}</div>", "<h5 class=popup-title>{}</h5>"])

    def make(is_seen):
        records = [{"name": site.words(2), "ref": f"Q-{site.rng.randint(10, 999)}"} for _ in site.some()]
        tags = "<div class=tags><span class='tag me-1'>{}</span><span class=tag>Civil</span></div>"
        popup = f"<div class=popup {hiding}>{title}</div>" * is_seen
        return site.page(
            site.listing(site.item(r["name"], (tags + popup).format(r["ref"], r["ref"])) for r in records), records
        )

    return two_pages(make)


@kind
def price_shown_twice(site):
    buy = "<span class=buy><button><span class=cost>${price}</span></button></span>"
    card = f"<div class=info><a class=name>{{name}}</a><div class=by>{buy}</div></div><div class=foot>{buy}</div>"

    def make(_):
        records = site.offers()
        return site.page(
            site.listing(f"<{site.card} class={site.kind}>{card.format(**r)}</{site.card}>" for r in records), records
        )

    return two_pages(make)


@kind
def record_of_two_like_rows(site):
    # One example alone could mean the winner as well as the first row.
    states, shown = site.rng.choice([(("up", "down"), (0, 1)), (("winner", "loser"), (0, 1)), (("", ""), (0,))])

    def make(_):
        records, body = [], ""
        for n in site.some():
            one = dict(away=site.word(), away_pts=str(50 + 2 * n), home=site.word(), home_pts=str(81 + 2 * n))  # noqa: C408
            rows = (f"<tr class='{states[(n + k) % 2]}'><td><a href=/t>{one[side]}</a><td class=n>{one[side + '_pts']}" for k, side in enumerate(("away", "home")))  # fmt: skip
            records, body = [*records, one], f"{body}<div class=match><table>{''.join(rows)}</table></div>"
        return site.page(body, records)

    return two_pages(make, shown)


@kind
def replies_nest_to_any_depth(site):
    def make(_):
        records = []

        def thread(depth, must):
            records.append(one := {"author": site.word().lower(), "text": site.sentence()})
            replies = "".join(thread(depth + 1, must and not n) for n in site.some(must, 2)) if depth < 3 else ""
            own = "<div class=meta><a class=user>{author}</a></div><div class=body><p>{text}</p></div>".format(**one)
            return f"<li class=comment>{own}{f'<ol class=replies>{replies}</ol>' * bool(replies)}</li>"

        return site.page(f"<ol class=thread>{''.join(thread(0, not n) for n in range(3))}</ol>", records)

    return two_pages(make, site.rng.choice([(0,), (0, 1), (0, 1, 2)]))


@kind
def like_list_beside_the_one_shown(site):
    def make(_):
        records, items = [], []
        for _ in site.some():
            records.append(one := {"dish": site.words(), "allergens": [site.word() for _ in site.some(2, 3)]})
            lists = {"extra": [site.word() for _ in site.some(1, 2)], "allergen": one["allergens"]}
            flags = (f"<span class='flag flag--{name}'>{item}</span> " for name, own in lists.items() for item in own)
            items.append(site.item(one["dish"], "".join(flags)))
        return site.page(site.listing(items), records)

    return two_pages(make, site.rng.choice([(0,), (0, 1)]))


@kind
def label_of_a_list_recurs(site):
    row = site.rng.choice(["<tr><td>{}:<td>{}", "<tr><th>{}<td>{}"])

    def make(is_seen):
        facts = [{"name": site.word(), "users": [site.word() for _ in site.some(2, 4)]} for _ in range(2 - is_seen)]
        tables = (
            f"<table>{row.format('Name', one['name'])}{row.format('Users', ', '.join(one['users']))}</table>"
            for one in facts
        )
        return site.page("".join(tables), facts[:1])

    return two_pages(make)


@kind
def first_item_holds_a_style(site):
    def make(_):
        steps = [site.sentence() for _ in site.some(4, 6)]
        items = (
            f"<li><i></i>{'<style>.b{top:0}</style>' * (not n)}<b>Step {n + 1}</b><i></i>{step}"
            for n, step in enumerate(steps)
        )
        title = site.words()
        return site.page(f"<h1>{title}</h1><ol>{''.join(items)}</ol>", [{"title": title, "steps": steps}])

    drawn = two_pages(make)
    return drawn._replace(examples=[{**one, "steps": one["steps"][1::2]} for one in drawn.examples])


@kind
def suggestions_follow_the_results(site):
    layout, rejected = site.rng.choice(["notice", "heading", "section"]), []

    def make(_):
        records, further = site.offers(3, 6), site.offers(3, 7)
        results, suggestions = ([site.offer(one) for one in own] for own in (records, further))
        rejected.append(site.rng.choice(further))
        if layout == "notice":
            return site.page(
                site.listing([*results, f"<{site.card} class=notice><h4>Also</h4></{site.card}>", *suggestions]),
                records,
            )
        more = f"<h4>Suggestions</h4>{site.listing(suggestions)}"
        return site.page(
            site.listing(results) + (more if layout == "heading" else f"<div class=more>{more}</div>"), records
        )

    return two_pages(make)._replace(reject=rejected[:1])


@kind
def hidden_panes_hold_like_tables(site):
    hiding, rejected = (
        site.rng.choice(["class=pane hidden", 'class=pane style="display:none"', "class='pane hide'"]),
        [],
    )

    def make(_):
        panes = [
            [{"rank": str(n + 1), "runner": site.word(), "time": site.price()} for n in site.some()]
            for _ in site.some(2, 4)
        ]
        rejected.append(panes[1][site.rng.randrange(3)])
        head = "<tr><th>Pos<th>Runner<th>Time"
        body = (f"<div {hiding if n else 'class=pane'} data-id={site.rng.randint(1000, 9999)}>{rows_of(own, head)}</div>" for n, own in enumerate(panes))  # fmt: skip
        return site.page("".join(body), panes[0])

    return two_pages(make)._replace(reject=rejected[:1])


@kind
def ordinary_row_is_rejected(site):
    seen, unseen = site.offers(8, 14), site.offers()
    for one in [*seen[1:], *unseen]:
        one["name"] = f"Blue {one['name']}"
    unwanted = site.rng.choice([seen[-1], seen[2], seen[5]])
    kept = [one for one in seen if one is not unwanted]
    pages = (
        site.page(site.listing(map(site.offer, seen)), kept),
        site.page(site.listing(map(site.offer, unseen)), unseen),
    )
    return Drawn(*pages, kept[:1], [unwanted])


@kind
def advertisement_is_rejected(site):
    rejected = []

    def make(_):
        records, paid = site.offers(5), site.offers(1, 2)
        rejected.append(paid[0])
        items = list(map(site.offer, records))
        for one in paid:
            items.insert(site.rng.randint(1, len(items)), site.offer(one, " paid"))
        return site.page(site.listing(items), records)

    return two_pages(make)._replace(reject=rejected[:1])


@kind
def label_turns_plural(site):
    labels = site.rng.choice(
        [("Country", "Countries"), ("Autor", "Autoren"), ("Страна", "Страны"), ("Regista", "Registi")]
    )
    row = site.rng.choice(["<p><b>{}:</b> {}</p>", "<dl><dt>{}<dd>{}</dl>", "<table><tr><th>{}<td>{}</table>"])

    def make(is_seen):
        one = {"film": site.words(), "made": [site.word() for _ in range(1 if is_seen else 3)]}
        facts = [(labels[not is_seen], one["made"]), ("Stars", [site.words(2)]), ("Music", [site.words(2)])]
        rows = [row.format(label, ", ".join(f"<a href=/p>{name}</a>" for name in names)) for label, names in facts]
        return site.page(f"<h1>{one['film']}</h1>{''.join(rows if is_seen else rows[::-1])}", [one])

    return two_pages(make)


@kind
def one_page_offers_passing_names(site):
    def make(_):
        one = {"title": site.words(3, 5), "author": site.words(2, 2), "summary": site.sentence()}
        data = json.dumps({"@type": "NewsArticle", "headline": one["title"]})
        teasers = "".join(f"<p>{site.sentence()}</p>" for _ in site.some(0, 3))
        body = (
            f"{teasers}<article id=post-{site.rng.randint(100, 9999)}><h1 class=css-{site.hash()}>{one['title']}</h1>"
            f"<p class='lead t{site.hash()}'>{one['summary']}</p><span itemprop=author class=x{site.hash()}>{one['author']}</span>"
            f"<p>{site.sentence()}</p></article><script type=application/ld+json>{data}</script>"
        )
        return site.page(body, [one])

    return two_pages(make)


@kind
def count_picks_one_of_two_lists(site):
    def make(_):
        records = site.offers(3, 4)
        lists = (site.listing(map(site.offer, own)) for own in (records, site.offers(6, 9)))
        return site.page("<div id=new>{}</div><div id=old>{}</div>".format(*lists), records)

    drawn = two_pages(make)
    return drawn._replace(count=len(drawn.seen.records))


@kind
def count_picks_one_of_two_text_blocks(site):
    def make(_):
        records = [{"name": site.word(), "price": site.price()} for _ in site.some(3, 4)]
        others = [{"name": site.word(), "price": site.price()} for _ in site.some(7, 9)]
        blocks = ("".join("  {name:14}{price}\n".format(**one) for one in own) for own in (records, others))
        return Labelled("Open orders\n{}Closed orders\n{}".format(*blocks), records)

    drawn = two_pages(make)
    return drawn._replace(count=len(drawn.seen.records))


@kind
def blocks_of_text_hold_tables(site):
    def make(_):
        records = [{"zone": site.word(), "owner": site.word(), "goods": site.offers(2, 4)} for _ in site.some(3, 5)]
        rows = ["".join("  {name:32}{price:>7}\n".format(**row) for row in one["goods"]) for one in records]
        blocks = (
            f"Zone {one['zone']} (owner {one['owner']})\n  {'Name':32}  Price\n{own}\n"
            for one, own in zip(records, rows, strict=True)
        )
        return Labelled("".join(blocks), records)

    drawn = two_pages(make)
    return drawn._replace(examples=[{**one, "goods": one["goods"][:2]} for one in drawn.examples])


def shelved(site):
    return [{"shelf": shelf, **one} for _ in site.some(2, 4) for shelf in [site.word()] for one in site.offers(2, 4)]


@kind
def heading_is_carried_into_its_records(site):
    def make(_):
        records = shelved(site)
        shelves = dict.fromkeys(one["shelf"] for one in records)
        lists = (site.listing(site.offer(one) for one in records if one["shelf"] == shelf) for shelf in shelves)
        return site.page("".join(f"<h4>{shelf}</h4>{own}" for shelf, own in zip(shelves, lists, strict=True)), records)

    return two_pages(make, site.rng.choice([(0,), (1,)]))


@kind
def cell_stands_for_the_rows_below(site):
    is_merged, names = site.rng.random() < 0.5, site.rng.choice([["name"], ["name", "price"]])
    head = site.rng.choice(["", "<tr><th>Shelf<th>" + "<th>".join(names)])

    def make(_):
        records, rows = [{name: one[name] for name in ["shelf", *names]} for one in shelved(site)], ""
        for number, one in enumerate(records):
            size = sum(other["shelf"] == one["shelf"] for other in records)
            is_first = not number or records[number - 1]["shelf"] != one["shelf"]
            first = f"<td{f' rowspan={size}' * is_merged}>{one['shelf']}" if is_first else "<td>" * (not is_merged)
            rows += f"<tr>{first}" + "".join(f"<td>{one[name]}" for name in names)
        return site.page(f"<table>{head}{rows}</table>", records)

    return two_pages(make, site.rng.choice([(0,), (1,)] if is_merged else [(1,), (0, 1)]))


@kind
def few_records_have_a_badge(site):
    def make(_):
        records = [{"badge": "New", **one} if n % 3 == 1 else one for n, one in enumerate(site.offers(6, 9))]
        items = (site.offer(one).replace(">", ">" + "<em>New</em>" * ("badge" in one), 1) for one in records)
        return site.page(site.listing(items), records)

    return two_pages(make, (1,))


@kind
def labels_tell_like_inner_tables_apart(site):
    def make(_):
        records, body = [], ""
        for number in site.some(3, 5):
            one, lists = {"name": site.word()}, ""
            for name, label in (("arguments", "Takes:"), ("errors", "Raises:")):
                if not number or site.rng.random() < 0.7:
                    one[name] = [{"word": site.word(), "means": site.sentence()} for _ in site.some(1, 2)]
                    lists += f"<dt>{label}" + "".join(
                        "<dd><code>{word}</code> - {means}".format(**row) for row in one[name]
                    )
            records, body = [*records, one], f"{body}<section><h3>{one['name']}</h3><dl>{lists}</dl></section>"
        return site.page(body, records)

    return two_pages(make)


@kind
def one_column_of_items_laid_out_in_rows(site):
    row, item = site.rng.choice([("<tr>{}", "<td>{}"), ("<tr><td>Tags: {}", "<a>{}</a> ")])

    def make(_):
        rows = [[site.words(2, 3) for _ in range(2)] for _ in site.some()]
        body = "".join(row.format("".join(map(item.format, own))) for own in rows)
        return site.page(f"<table>{body}</table>", [{"title": title} for own in rows for title in own])

    return two_pages(make)


@kind
def one_column_of_a_table(site):
    head = site.rng.choice(["", "<tr><th>Book<th>By<th>Cost"])

    def make(_):
        rows = [{**one, "by": site.words(), "cost": site.price()} for one in site.offers()]
        rows = [
            {name: one[name] for name in (("name", "by", "cost") if head else ("name", "price", "cost"))}
            for one in rows
        ]
        return site.page(rows_of(rows, head), [{"x": one["name"]} for one in rows])

    return two_pages(make)


@kind
def last_row_is_a_pager(site):
    def make(_):
        records = [{**one, "by": site.words()} for one in site.offers()]
        return site.page(
            rows_of(records).replace("</table>", "<tr><td colspan=3><a href=?p=2>Next page</a></table>"), records
        )

    return two_pages(make)


@kind
def short_blocks_of_text_among_long_ones(site):
    def make(_):
        records, text = [], ""
        for number in site.some(5, 8):
            records.append(one := {"port": f"Gi0/{number}", "state": "down" if number % 3 else "up"})
            text += "{port} is {state}, line checked\n".format(**one)
            if one["state"] == "up":
                one |= {"address": f"10.0.{number}.1", "mtu": str(1400 + number), "owner": site.word()}
                text += "  Address is {address}\n  MTU is {mtu} bytes\n  Owner is {owner}\n".format(**one)
        return Labelled(text, records)

    return two_pages(make)


@kind
def values_of_keys_have_any_number_of_words(site):
    sign = site.rng.choice([": ", " : ", "...... ", " = "])

    def make(is_seen):
        records = [
            {
                "guest": site.words(1, 1 if is_seen and not n else 3),
                "room": str(n + 3),
                "note": site.words(1, 1 if is_seen else 3),
            }
            for n in site.some(2, 4)
        ]
        blocks = ("".join(f"{name.title()} entry{sign}{value}\n" for name, value in one.items()) for one in records)
        return Labelled("\n".join(blocks), records)

    return two_pages(make)


@kind
def values_stand_in_sentences(site):
    line = site.rng.choice(
        ["<p>“{name}” was made by {by} and costs {price} euros.</p>", "{name}, sold by {by} for {price} each\n"]
    )

    def make(is_seen):
        records = [
            {
                "name": site.words(2, 2) if is_seen else site.words(1, 4),
                "by": site.words(2, 2) if is_seen else site.words(),
                "price": site.price(),
            }
            for _ in site.some()
        ]
        text = "".join(line.format(**one) for one in records)
        return site.page(text, records) if "<p>" in line else Labelled(text, records)

    return two_pages(make)


@kind
def paragraphs_whose_keys_change_places(site):
    def make(_):
        records = [{"name": site.words(), "phone": f"555-{n}", "city": site.word()} for n in site.some(3, 6)]
        del records[1]["phone"]
        lines = [[f"{name.title()}: {value}\n" for name, value in one.items()] for one in records]
        lines[2][:2] = lines[2][1::-1]
        return Labelled("\n".join(map("".join, lines)), records)

    return two_pages(make)


@kind
def only_a_later_item_is_shown(site):
    def make(_):
        records = [{"shelf": site.word(), "titles": [site.words() for _ in site.some(2, 4)]} for _ in site.some(3, 4)]
        lists = ("".join(f"<li><a>{title}</a> ${site.price()}" for title in one["titles"]) for one in records)
        return site.page(
            "".join(f"<h2>{one['shelf']}</h2><ul>{own}</ul>" for one, own in zip(records, lists, strict=True)), records
        )

    drawn = two_pages(make, (1,))
    return drawn._replace(examples=[{**one, "titles": one["titles"][-1:]} for one in drawn.examples])


@kind
def records_lack_any_of_their_columns(site):
    names = site.rng.sample(["name", "town", "trade", "motto", "ship"], site.rng.randint(2, 5))

    def make(_):
        records = [
            {name: site.word() for name in names if not n or name == names[0] or site.rng.random() < 0.7}
            for n in site.some(7, 9)
        ]
        cards = (
            "".join(f"<{site.field} class={name}>{value}</{site.field}> " for name, value in one.items())
            for one in records
        )
        return site.page("".join(f"<section>{card}</section>" for card in cards), records)

    return two_pages(make)


@kind
def hidden_panes_are_left_out_unasked(site):
    return hidden_panes_hold_like_tables(site)._replace(reject=[])


@kind
def old_price_is_struck_out(site):
    def make(_):
        records = [one | ({} if n % 3 else {"was": site.price()}) for n, one in enumerate(site.offers(6))]
        amount = "<span class=amount>${}</span>".format
        prices = (
            f"<del>{amount(one['was'])}</del> <ins>{amount(one['price'])}</ins>"
            if "was" in one
            else amount(one["price"])
            for one in records
        )
        items = (site.item(one["name"], f"<p>{price}</p>") for one, price in zip(records, prices, strict=True))
        return site.page(site.listing(items), records)

    return two_pages(make)


@kind
def leader_was_first_before_too(site):
    def make(_):
        records = [{"place": str(n + 1), "rider": site.words(2, 2)} for n in site.some(8, 12)]
        before = [1, *site.rng.sample(range(2, 20), len(records) - 1)]
        rows = [{"a": one["place"], "b": str(old), "c": one["rider"]} for one, old in zip(records, before, strict=True)]
        return site.page(rows_of(rows, "<tr><th>#<th>Prev.<th>Rider"), records)

    return two_pages(make)


@kind
def cell_has_its_value_with_or_without_emphasis(site):
    tag = site.rng.choice(["b", "font", "a", "span"])

    def make(_):
        records = [{"share": site.word(), "change": site.price()} for _ in site.some(7, 9)]
        rows = [
            one if n % 4 == 3 else one | {"change": f"<{tag}>{one['change']}</{tag}>"} for n, one in enumerate(records)
        ]
        return site.page(rows_of(rows, "<tr><th>Share<th>%"), records)

    return two_pages(make)


@kind
def headers_stand_in_plain_cells(site):
    def make(_):
        records = [{"first": site.words(), "second": site.word()} for _ in site.some()]
        return site.page(rows_of(records, "<tr><td><b>Parkhaus</b><td><b>Stadtteil</b>"), records)

    return two_pages(make)


@kind
def lines_of_a_form_are_all_sentences(site):
    def make(_):
        records = [
            {"port": f"eth{n}", "size": str(site.rng.randint(900, 9000)), "list": site.word()} for n in site.some()
        ]
        chatter = "".join(f"  {name} mode is disabled\n" for name in ("Proxy", "Local proxy", "Split", "Fast", "Flow"))
        block = (
            "{port} is up, line is up\n  Frame size is {size} bytes\n" + chatter + "  Inbound access list is {list}\n"
        )
        return Labelled("".join((block + chatter).format(**one) for one in records), records)

    return two_pages(make)
