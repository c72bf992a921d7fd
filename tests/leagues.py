"""Invented football pages, each of which needs one of the published wrapper classes."""

import debye
from tests.sites import each

CLUBS = [
    {"club": "Harbour Rovers", "town": "Saltby"},
    {"club": "Moor Athletic", "town": "Kelderwick"},
    {"club": "Ferry United", "town": "Nethercombe"},
    {"club": "Quarry Wanderers", "town": "Saltby"},
]
OTHER_CLUBS = [
    {"club": "Mill Albion", "town": "Oxlode"},
    {"club": "Dike Rangers", "town": "Fenny Cross"},
    {"club": "Beacon Town", "town": "Highfold"},
]
LEAGUES = [{"league": "Coast", "clubs": CLUBS[:3]}, {"league": "Upland"}, {"league": "Vale", "clubs": CLUBS[3:]}]
OTHER_LEAGUES = [{"league": "Fen", "clubs": OTHER_CLUBS[:1]}, {"league": "Ridge", "clubs": OTHER_CLUBS[1:]}]
ROW = "<p><b>{club}</b> of <i>{town}</i>\n"
HEADING = "<p><b>County clubs</b><hr>\n"
SPONSOR = "Advertisement\n<p><b>Drink Fizz</b>\n"


def football(body):
    return debye.Page(f"<html><body>\n{body}</body></html>\n", name="clubs.html")


def plain(clubs):
    return football(f"<h1>County clubs</h1>\n{each(ROW, clubs)}")


def headed(clubs):
    """The heading stands as a club's name does."""
    return football(HEADING + each(ROW, clubs))


def _sponsored_rows(clubs):
    return "".join(f"<li>No. {at}\n{ROW.format(**club)}{SPONSOR * (at == 2)}" for at, club in enumerate(clubs, 1))


def sponsored(clubs):
    """Something between two records stands as a club's name does."""
    return football(_sponsored_rows(clubs))


def headed_and_sponsored(clubs):
    """The legend and the closing note are each marked up as a whole record."""
    legend, note = (_sponsored_rows([{"club": a, "town": b}]) for a, b in [("Name", "Place"), ("Printed", "today")])
    return football(f"{legend}<hr>\n{_sponsored_rows(clubs)}<form></form>\n{note}")


def _leagues(leagues):
    return "".join(f"<h2>{league['league']}</h2>\n{each(ROW, league.get('clubs', ()))}" for league in leagues)


def nested(leagues):
    return football(_leagues(leagues))


def nested_and_headed(leagues):
    return football(f"<h2>All leagues</h2><hr>\n{_leagues(leagues)}<form></form>\n{SPONSOR}")


def redesigned(clubs):
    rows = each("<tr><td>{club}</td><td>{town}</td></tr>\n", clubs)
    return football(f"<h1>County clubs</h1>\n<table>\n{rows}</table>\n<b>Last modified</b>: <i>March 2004</i>\n")
