"""How the studio shows a stranger's page: as it looks, and with nothing run or fetched."""

import base64
from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.sites import BOOKS, book_list, markup

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="37" height="11"/>'
RED, BLACK = "rgb(255, 0, 0)", "rgb(0, 0, 0)"


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def in_frame(user, expression):
    return user.tab.evaluate(
        f"() => {{ const page = document.getElementById('frame').contentDocument; return {expression}; }}"
    )


def colour(user, selector="h3"):
    return in_frame(user, f"getComputedStyle(page.querySelector('{selector}')).color")


def widths(user):
    return in_frame(user, "[...page.images].map((image) => image.naturalWidth)")


def active(site):
    """Each part would rename the books, or call the server, if it ran."""
    act = f"document.querySelectorAll('h3').forEach((own) => own.append('RAN')); fetch('{site.url}/ran')"
    head = f'<meta http-equiv=refresh content="0;url={site.url}/moved"><script src="{site.url}/own.js"></script>'
    body = f"""{book_list()}<script>{act}</script><img src=none onerror="{act}"><svg onload="{act}"></svg>
        <a href="javascript:{act}" onclick="{act}">A scripted link</a> <a href="{site.url}/away" ping="{site.url}/ping">Away</a>
        <form action="{site.url}/sent"><button>Send it</button></form><iframe src="{site.url}/framed"></iframe>
        <object data="{site.url}/object"></object><noscript><p title="</noscript><img src=x onerror=&quot;{act}&quot;>"></noscript>"""
    return markup(body, head)


def test_a_page_whose_script_must_not_run(site, studio, browser):
    write({"shop.html": active(site)})
    user = studio("shop.html")
    user.tab.get_by_label("Load from the web").check()
    user.wait()
    user.point("A scripted link", "Away", "Send it")
    user.press("Undo", "Undo", "Undo")
    user.point("The Salt Ledger")
    assert user.lit()["c1"] == [book["title"] for book in BOOKS]
    assert (
        in_frame(user, "page.querySelectorAll('script, iframe, object, meta, [onerror], [onload], [onclick]').length")
        == 0
    )
    assert site.seen == []

    # Outside the studio, the same page does run.
    site.troubles["/plain"] = [(200, active(site).replace("http-equiv=refresh", ""))]
    with browser.new_page() as tab:
        tab.goto(f"{site.url}/plain")
        assert tab.locator("h3").first.inner_text().startswith("The Salt LedgerRAN")


def test_a_script_that_got_past_the_sanitiser_would_not_run_either(studio):
    user = studio("demo/pages")
    in_frame(user, "page.body.append(Object.assign(page.createElement('script'), {text: 'top.ran = true'}))")
    assert user.tab.evaluate("window.ran") is None
    assert user.tab.locator("#frame").get_attribute("sandbox") == "allow-same-origin"
    policy = user.tab.request.get(in_frame(user, "page.URL")).headers["content-security-policy"]
    assert policy.startswith("sandbox allow-same-origin; default-src 'none';") and "script" not in policy


def test_markup_in_values_and_names_stays_text(studio):
    titles = [f"<img src=x onerror=alert({n})> {book['title']}" for n, book in enumerate(BOOKS)]
    write({"<b>.html": markup(book_list([{**BOOKS[0], "title": own.replace("<", "&lt;")} for own in titles]))})
    user = studio("<b>.html")
    user.point("The Salt Ledger")
    user.type("Name of column name", "<i>name")
    assert user.lines() == [[title] for title in titles]
    assert user.records()[1] == {"<i>name": titles[1]}
    assert user.tab.locator("main :is(img, i)").count() == 0


def test_nothing_is_loaded_from_the_web_until_that_is_allowed(site, studio):
    site.troubles["/shop.css"] = [(200, "h3 { color: red }", {"Content-Type": "text/css"})]
    site.troubles["/cover.svg"] = [(200, PICTURE, {"Content-Type": "image/svg+xml"})]
    head = f'<link rel=stylesheet href=shop.css><link rel=prefetch href="{site.url}/more">'
    site.troubles["/shelf"] = [(200, markup(f"{book_list()}<img src=cover.svg>", head))]
    user = studio(f"{site.url}/shelf")
    assert (colour(user), widths(user), site.counts()) == (BLACK, [0], {"/shelf": 1})
    user.tab.get_by_label("Load from the web").check()
    user.wait()
    assert (colour(user), widths(user)) == (RED, [37])
    assert site.counts() == {"/shelf": 1, "/shop.css": 1, "/cover.svg": 1}
    assert [seen.headers["Referer"] for seen in site.seen] == [None] * 3


def test_saved_styles_and_pictures_are_shown_and_styles_can_be_turned_off(studio):
    write(
        {
            "site/list/shop.html": markup(
                f"{book_list()}<img src='shop_files/a b.svg'>", "<link rel=stylesheet href=/css/all.css?v=2>"
            ),
            "site/list/shop_files/a b.svg": PICTURE,
            "site/css/all.css": "@import 'parts/books.css';",
            "site/css/parts/books.css": "h3 { color: red }",
        }
    )
    user = studio("site")
    assert (colour(user), widths(user)) == (RED, [37])
    user.tab.get_by_label("Styles").uncheck()
    user.wait()
    assert colour(user) == BLACK


def test_the_parts_of_an_mhtml_file_are_shown(studio):
    whole = EmailMessage()
    whole["MIME-Version"] = "1.0"
    page = markup(f"{book_list()}<img src=/cover.svg>", "<link rel=stylesheet href=shop.css>")
    whole.set_content(page, "html", headers=["Content-Location: https://shop.example/list/"])
    whole.add_related("h3 { color: red }", "css", headers=["Content-Location: https://shop.example/list/shop.css"])
    whole.add_related(PICTURE, "image", "svg+xml", headers=["Content-Location: https://shop.example/cover.svg"])
    write({"shop.mhtml": whole.as_bytes()})
    user = studio("shop.mhtml")
    assert (colour(user), widths(user)) == (RED, [37])


@pytest.mark.parametrize(
    "reference", ["../private.svg", "%2e%2e/private.svg", "linked.svg", "file://{here}/private.svg", "notes.json"]
)
def test_no_file_is_read_but_the_assets_in_the_folder_given(studio, reference):
    inline = f"data:image/svg+xml;base64,{base64.b64encode(PICTURE).decode()}"
    pictures = "".join(f'<img src="{own}">' for own in [reference.format(here=Path.cwd()), "own.svg", inline])
    write(
        {
            "site/shop.html": markup(pictures),
            "site/own.svg": PICTURE,
            "site/notes.json": PICTURE,
            "private.svg": PICTURE,
        }
    )
    Path("site/linked.svg").symlink_to("../private.svg")
    user = studio("site")
    assert widths(user) == [0, 37, 37]
    assert in_frame(user, "page.images[0].getAttribute('src')") == ""
    assert user.tab.request.get(in_frame(user, "page.URL").partition("?")[0] + "own.svg").status == 404
