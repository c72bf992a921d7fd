"""Small invented pages for the tests."""

import debye

NAV = '<nav><ul><li><a href="/">Home</a></li><li><a href="/about">About us</a></li><li><a href="/help">Help</a></li></ul></nav>'

BOOKS = [
    {"title": "The Salt Ledger", "author": "Ada Quill", "price": "9.99"},
    {"title": "Glass Meadow", "author": "Ines Kaltenbach", "price": "10.40"},
    {"title": "Paper Engines", "author": "Mei Harrow", "price": "11.25"},
    {"title": "Seven Ferries", "author": "Obi Marsh", "price": "9.20"},
    {"title": "The Long Thaw", "author": "Runa Solberg", "price": "7.80"},
    {"title": "Below the Dike", "author": "Piet van Lune", "price": "16.00"},
    {"title": "Rain on the Plata", "author": "Tomas Vereda", "price": "114.00"},
    {"title": "Harmattan Post", "author": "Obi Marsh", "price": "9.20"},
]
CARD = '<li class="book"><h3>{title}</h3> <span class="by">{author}</span> <b>${price}</b></li>'


def markup(body, head=""):
    return f"<!doctype html><html><head><title>Shop</title>{head}</head><body>{NAV}{body}</table><footer><p>Made up</p></footer>"


def page(body, head="", name="page"):
    return debye.Page(markup(body, head), name=name)


def each(template, records):
    return "".join(template.format(**record) for record in records)


def book_list(records=BOOKS):
    return f"<ul>{each(CARD, records)}</ul>"


def only(records, *names):
    return [{name: record[name] for name in names if name in record} for record in records]
