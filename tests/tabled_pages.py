"""Pages with tables that cannot be mistaken: one in HTML, and one in JSON-LD."""

import json

PORTS = {"Aberlour": "Ada Quill", "Brindisi": "Mei Harrow", "Cartagena": "Obi Nwosu", "Dunedin": "Runa Solberg"}
OPENINGS = {"Regatta": "North pier", "Fish market": "Old quay", "Lantern night": "Sea wall"}


def tides(day):
    return [
        {"port": port, "height": f"{day * 4 + at + 1},{at * 25:02}", "keeper": keeper}
        for at, (port, keeper) in enumerate(PORTS.items())
    ]


def tides_table(records, caption="Tides"):
    head = "".join(f"<th>{name.title()}</th>" for name in records[0])
    rows = "".join(f"<tr>{''.join(f'<td>{value}</td>' for value in record.values())}</tr>" for record in records)
    return f"<meta charset=utf-8><table><caption>{caption}</caption><thead><tr>{head}</tr></thead>{rows}</table>"


def harbour(day):
    events = [
        {"@type": "Event", "name": f"{name} {day}", "location": place, "startDate": f"2026-0{day + 1}-1{at}"}
        for at, (name, place) in enumerate(OPENINGS.items())
    ]
    script = f'<script type="application/ld+json">{json.dumps(events)}</script>'
    return f"<!doctype html><title>Harbour</title>{script}<h1>Harbour</h1>{tides_table(tides(day))}"
