"""Plain text whose lines hold several values."""

import pytest

import debye

PORTS = [
    {"name": "wan", "mode": "static", "src_check": "on", "web_proxy": "off", "ftp_proxy": "off"},
    {"name": "lan1", "src_check": "off", "web_proxy": "off", "ftp_proxy": "on"},
    {"name": "lan2", "mode": "dhcp", "src_check": "on", "web_proxy": "off", "ftp_proxy": "off"},
    {"name": "dmz", "mode": "static", "src_check": "on", "ftp_proxy": "off"},
    {"name": "modem", "mode": "pppoe", "src_check": "on", "web_proxy": "off", "ftp_proxy": "off"},
]


@pytest.mark.parametrize(("sign", "gap"), [(": ", "   "), (": ", " "), (": ", ", "), ("=", " ")])
def test_pairs_on_one_line_go_by_their_keys_although_values_are_equal(sign, gap):
    lines = (gap.join(f"{key.replace('_', '-')}{sign}{value}" for key, value in port.items()) for port in PORTS)
    page = debye.Page("\n".join(lines), name="ports.txt")
    assert debye.learn(page, PORTS[:1]).extract(page) == PORTS


def test_a_list_of_one_item_does_not_take_the_next_columns_value():
    routes = [
        {"network": f"10.{n}.0.0", "hops": [hop], "port": f"Eth{n + 3}"}
        for n, hop in enumerate(["192.168.1.5", "192.168.7.2", "172.16.0.1", "192.168.1.9"])
    ]
    text = "\n".join(f" {r['network']} via {r['hops'][0]}, {r['port']}" for r in routes)
    page = debye.Page(text, name="routes.txt")
    assert debye.learn(page, routes[:1]).extract(page) == routes


def test_a_short_block_is_a_record_too():
    links = [{"port": f"Gi0/{n}", "state": "down" if n % 3 else "up"} for n in range(7)]
    text = ""
    for n, link in enumerate(links):
        text += f"{link['port']} is {link['state']}, line checked\n"
        if link["state"] == "up":
            link |= {"address": f"10.0.{n}.1", "mtu": str(1400 + n), "zone": f"Z{n}x", "owner": f"team{n}"}
            text += "  Address is {address}\n  MTU is {mtu} bytes\n  Zone is {zone}\n  Owner is {owner}\n".format(
                **link
            )
    page = debye.Page(text, name="links.txt")
    assert debye.learn(page, links[:1]).extract(page) == links
