"""Command output and other plain text, learned from one example unless a test says otherwise."""

import pytest

import debye


def learned(text, *examples):
    page = debye.Page(text, name="output.txt")
    return debye.learn(page, list(examples)).extract(page)


def records(names, *rows):
    return [{name: value for name, value in zip(names.split(), row, strict=True) if value} for row in rows]


CASES = {
    "a heading and a footer are carried into rows without a header": (
        """Contents of disk0

   12  -rw-      2048  Mar 3 2021 10:11:12  notes.txt
  130  drwx         0  Jan 14 2019 08:00:59  logs
    7  -rw-  91827364  Oct 9 2020 23:15:00  image-4.2.bin

512000 bytes total (3000 bytes free)
""",
        records(
            "disk size changed name free",
            ("disk0", "2048", "Mar 3 2021 10:11:12", "notes.txt", "3000"),
            ("disk0", "0", "Jan 14 2019 08:00:59", "logs", "3000"),
            ("disk0", "91827364", "Oct 9 2020 23:15:00", "image-4.2.bin", "3000"),
        ),
    ),
    "a long first cell pushes its row to the next line": (
        """Station      Track   Wait   Operator
Aldersey     4       12     North Rail
Llanfairfechan-on-the-Water
             11      3      Coastal
Brill        2       40     North Rail
""",
        records(
            "station track operator",
            ("Aldersey", "4", "North Rail"),
            ("Llanfairfechan-on-the-Water", "11", "Coastal"),
            ("Brill", "2", "North Rail"),
        ),
    ),
    "a header of two tiers follows another table": (
        """Bank   Spare
-----  -----
1      40.0
Socket  State  Draw     Device
               (Watts)
------- ------ -------- -----------
S1      on     6.3      Desk lamp
S2      off    0.0
S3      on     15.4     Fan
Total sockets in use: 2
""",
        records(
            "socket state draw device",
            ("S1", "on", "6.3", "Desk lamp"),
            ("S2", "off", "0.0", ""),
            ("S3", "on", "15.4", "Fan"),
        ),
    ),
    "two lists share a wrapped cell": (
        """Team  Members
----  ------------------------
red   ann(P)   bo(D)    cy(P)
      dee(s)
blue  eve(D)
gold  flo(P)   gus(P)
""",
        records(
            "team members states",
            ("red", ["ann", "bo", "cy", "dee"], ["P", "D", "P", "s"]),
            ("blue", ["eve"], ["D"]),
            ("gold", ["flo", "gus"], ["P", "P"]),
        ),
    ),
    "optional parts of a sentence": (
        """Rule set outer
    10 allow tcp from 10.0.0.1 port 22 log (31 hits)
    20 block udp from 10.0.0.2 port 53
    30 allow icmp from 10.0.7.9 (4 hits)
Rule set inner
    10 block tcp from 172.16.0.5 port 443 log
    20 allow icmp from 172.16.0.6
""",
        records(
            "set action source port log hits",
            ("outer", "allow", "10.0.0.1", "22", "log", "31"),
            ("outer", "block", "10.0.0.2", "53", "", ""),
            ("outer", "allow", "10.0.7.9", "", "", "4"),
            ("inner", "block", "172.16.0.5", "443", "log", ""),
            ("inner", "allow", "172.16.0.6", "", "", ""),
        ),
    ),
    "lists of whole lines go by the line above": (
        """recipe soup, serves 4
  Needs:
    two leeks
    salt
  Steps:
    chop finely
  Rated by 3 cooks
recipe tea, serves 1
  Needs:
    tea leaves
  Steps:
  Rated by 9 cooks
recipe toast, serves 2
  Needs:
  Steps:
    slice
    grill for 3 minutes
  Rated by 5 cooks
""",
        records(
            "name needs steps",
            ("soup", ["two leeks", "salt"], ["chop finely"]),
            ("tea", ["tea leaves"], ""),
            ("toast", "", ["slice", "grill for 3 minutes"]),
        ),
    ),
    "dotted leaders, and an empty value": (
        """Guest Name............ Okafor
Room Number........... 12
Late Checkout Note.... after lunch

Guest Name............ de la Cruz
Room Number........... 7
Late Checkout Note....

Guest Name............ Ito
Room Number........... 31
Late Checkout Note.... noon
""",
        records("guest room note", ("Okafor", "12", "after lunch"), ("de la Cruz", "7", ""), ("Ito", "31", "noon")),
    ),
    "equal values go by their labels": (
        """Pump: p1
Mode: auto
Wanted Mode: auto
Flow 0 litres, 0 leaks

Pump: p2
Mode: off
Wanted Mode: manual
Flow 40 litres, 2 leaks
""",
        records(
            "pump wanted_mode mode leaks flow", ("p1", "auto", "auto", "0", "0"), ("p2", "manual", "off", "2", "40")
        ),
    ),
    "values inside one word": (
        "09:15:02 %DOOR-3-OPEN: front\n09:16:40 %HEAT_PUMP-5-IDLE: cellar\n11:02:09 %DOOR-4-JAMMED: back\n",
        records("unit level event", ("DOOR", "3", "OPEN"), ("HEAT_PUMP", "5", "IDLE"), ("DOOR", "4", "JAMMED")),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_one_example_is_enough(case):
    text, expected = CASES[case]
    assert learned(text, expected[0]) == expected


def test_a_null_makes_a_placeholder_no_value():
    text = "".join(
        f"Gate {gate} is open\n  Inner guard is {inner}\n  Outer guard is {outer}\n"
        for gate, inner, outer in [
            ("1", "Ames", "Bly"),
            ("2", "not set", "Cho"),
            ("3", "Dunn", "Eze"),
            ("4", "not set", "Fay"),
        ]
    )
    expected = records(
        "gate inner outer", ("1", "Ames", "Bly"), ("2", "", "Cho"), ("3", "Dunn", "Eze"), ("4", "", "Fay")
    )
    assert learned(text, expected[0], {**expected[1], "inner": None}) == expected


def test_places_count_the_lines_of_a_wrapped_row():
    text, expected = CASES["a long first cell pushes its row to the next line"]
    page = debye.Page(text, name="output.txt")
    found = debye.learn(page, expected[0]).extract(page, places=True)
    assert [(record["track"]["line"], record["track"]["column"]) for record in found] == [(2, 14), (4, 14), (5, 14)]
