"""Forms and links give the requests that a browser makes. Chromium is held to the same values."""

import re

import pytest

import debye
from debye.collecting.forms import submission
from debye.collecting.links import links_on
from debye.pages.document import Document
from tests.shop_server import DETAILS, STOCK, listing

HOME = "http://127.0.0.1"
URL = f"{HOME}/shop/find?old=1"
Q, GO = "<input name=q>", "<button id=go>Go</button>"
PART = '--B\r\nContent-Disposition: form-data; name="{}\r\n\r\n{}\r\n'
# The markup, its encoding, and the request for q=Köln. A browser's user clicks #go.
FORMS = {
    "formaction": (f"<form action=/a>{Q}<button id=go formaction=b formmethod=POST name=n value=1>Go</button></form>", "utf-8", "POST /shop/b q=K%C3%B6ln&n=1"),
    "empty formaction": (f"<base href=/x/><form action=/a method=post>{Q}<button id=go formaction='' formmethod=''>Go</button></form>", "utf-8", "GET /shop/find?q=K%C3%B6ln"),
    "no action": (f"<base href=/x/><form method=post>{Q}{GO}</form>", "utf-8", "POST /shop/find?old=1 q=K%C3%B6ln"),
    "table": (f"<table><form action=/a><input type=hidden name=t value=1><tr><td>{Q}<!-- </form> --><script>'</form>'</script><td>{GO}</tr></form><tr><td><input name=no></table>", "utf-8", "GET /a?t=1&q=K%C3%B6ln"),
    "two in a table": (f"<p>😀\r\n\r\n<table><form action=/no><tr><td><input name=no></tr></form><form action=/a><tr><td>{Q}{GO}</tr></form></table>", "utf-8", "GET /a?q=K%C3%B6ln"),
    "closed by a div": (f"<div><form action=/a><input name=t value=1></div>{Q}{GO}</form><input name=no>", "utf-8", "GET /a?t=1&q=K%C3%B6ln"),
    "nested": (f"<form action=/a><div><form action=/no><input name=t></form>{Q}{GO}</div></form>", "utf-8", "GET /a?t=&q=K%C3%B6ln"),
    "form attribute": ("<input name=q form=f><form id=f action=/a><input name=no form=g><input name=t value=1></form><button id=go form=f name=n>Go</button>", "utf-8", "GET /a?q=K%C3%B6ln&t=1&n="),
    "disabled": (f"<form action=/a><button name=no disabled>No</button><fieldset disabled><legend><input name=t></legend><input name=no><input type=submit name=no></fieldset>{Q}<input name=q disabled>{GO}</form>", "utf-8", "GET /a?t=&q=K%C3%B6ln"),
    "image": (f"<form action=/a><input type=image id=go name=go alt=Go>{Q}</form>", "utf-8", "GET /a?go.x=0&go.y=0&q=K%C3%B6ln"),
    "image with a value": (f"<form action=/a>{Q}<input type=image id=go name=go value=1></form>", "utf-8", "GET /a?q=K%C3%B6ln&go.x=0&go.y=0"),
    "nameless image": (f"<form action=/a>{Q}<input type=image id=go></form>", "utf-8", "GET /a?q=K%C3%B6ln&x=0&y=0"),
    "presets": (f"<form action=/a>{Q}<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><textarea name=t>\n\na\nb</textarea><select name=s multiple><option selected>1<option selected>2</select><input type=file name=f><input type=reset name=no><input type=submit id=go name=n></form>", "utf-8", "GET /a?q=K%C3%B6ln&r=2&t=%0D%0Aa%0D%0Ab&s=1&s=2&f=&n=Submit"),
    "latin": (f"<form action='/ö?ö' method=post>{Q}<input type=hidden name=_charset_><input name=t value='&euro;&#x4e2d;'>{GO}</form>", "iso-8859-1", "POST /%C3%B6?%F6 q=K%F6ln&_charset_=windows-1252&t=%80%26%2320013%3B"),
    "accept-charset": (f"<form action=/a accept-charset='nonsense latin2'>{Q}{GO}</form>", "utf-8", "GET /a?q=K%F6ln"),
    "blank accept-charset": (f"<form action=/a accept-charset=' '>{Q}{GO}</form>", "windows-1252", "GET /a?q=K%F6ln"),
    "utf-16": (f"<form action=/a>{Q}{GO}</form>", "utf-16le", "GET /a?q=K%C3%B6ln"),
    "plain text": (f"<form action=/a method=post>{Q}<button id=go formenctype=text/plain>Go</button></form>", "windows-1252", "POST /a q=Köln\r\n"),
    "multipart": (
        f"<form action=/a method=post enctype=multipart/form-data>{Q}<input name='ä\"' value=&#x4e2d;><input type=file name=f>{GO}</form>",
        "windows-1252",
        "POST /a " + PART.format('q"', "Köln") + PART.format('ä%22"', "&#20013;") + PART.format('f"; filename=""\r\nContent-Type: application/octet-stream', "") + "--B--\r\n",
    ),
}  # fmt: skip
LINKS = {
    "latin": ("?q=Köln&amp;p=2#ö", "windows-1252", "/shop/find?q=K%F6ln&p=2"),
    "lacking": ("/a?q=&#x4e2d;%F6&euro;", "iso-8859-1", "/a?q=%26%2320013%3B%F6%80"),
    "cyrillic": ("/a?q=Чай", "koi8-r", "/a?q=%FE%C1%CA"),
    "japanese": ("/a?q=東京&#x2460;&#x9ad9;", "shift_jis", "/a?q=%93%8C%8B%9E%87@%FB%FC"),
    "a byte like #": ("/a?q=Ａ", "iso-2022-jp", "/a?q=%1B$B%23A%1B(B"),
    "big5": ("/a?q=十", "big5", "/a?q=%A4Q"),
    "backslashes": (" ..\\b\\c\n?x=\\ ", "utf-8", "/b/c?x=\\"),
}


def page_of(markup, charset="utf-8"):
    return debye.Page(markup.encode(charset), url=URL, content_type=f"text/html; charset={charset}")


def spelled(method, url, body, kind):
    text = (body or b"").decode("latin-1")
    text = text.replace(boundary[1], "B") if (boundary := re.search("boundary=(.*)", kind)) else text
    return f"{method} {url.removeprefix(HOME).replace('ö', '%C3%B6')} {text}".rstrip(" ")


def sent(markup, values, charset="utf-8"):
    ask = submission(page_of(markup, charset), values)
    return spelled(ask.method, ask.url, ask.body, ask.headers.get("Content-Type", ""))


@pytest.mark.parametrize("case", FORMS)
def test_a_form(case):
    markup, charset, request = FORMS[case]
    assert sent(markup, {"q": "Köln"}, charset) == request


@pytest.mark.parametrize("case", LINKS)
def test_a_link(case):
    href, charset, address = LINKS[case]
    assert [link.url for link in links_on(Document(page_of(f"<a href='{href}'>a</a>", charset)))] == [HOME + address]


def test_chromium_sends_the_same(browser):
    def answer(route):
        request = route.request
        if request.method == "GET" and request.url == URL:
            route.fulfill(body=page.content, content_type=page.content_type)
        else:
            route.fulfill(status=204)

    with browser.new_page() as tab:
        tab.route("**", answer)
        for markup, charset, wanted in FORMS.values():
            page = page_of(markup, charset)
            tab.goto(URL)
            with tab.expect_request(lambda request: request.is_navigation_request()) as expected:
                tab.evaluate("document.querySelector('[name=q]').value = 'Köln'; document.querySelector('#go').click()")
            got = expected.value
            assert spelled(got.method, got.url, got.post_data_buffer, got.headers.get("content-type", "")) == wanted
        for href, charset, address in LINKS.values():
            page = page_of(f"<a href='{href}'>a</a>", charset)
            tab.goto(URL)
            assert tab.evaluate("document.links[0].href").partition("#")[0] == HOME + address


def test_a_label_picks_among_fields_of_one_name_and_a_value_picks_the_button():
    form = """<form action=/a><label>From <input name=d></label><label>To <input name=d></label>
    <button name=do value=save>Save</button><button name=do value=find formaction=/b>Search</button></form>"""
    assert sent(form, {"From": "1", "To": "2", "do": "Search"}) == "GET /b?d=1&d=2&do=find"


def test_a_button_that_a_script_would_enable():
    assert sent(f"<form action=/a>{Q}<button name=n value=1 disabled></button></form>", {"q": "a"}) == "GET /a?q=a&n=1"


@pytest.mark.parametrize(
    ("markup", "value", "message"),
    [
        ("<form><input name=q disabled>", "a", "The field q is disabled"),
        ("<form><select name=q><option>a<option disabled>b</select>", "b", "has disabled the choice 'b'. It has a."),
        ("<form><select name=q></select>", "b", "has no choice 'b'. It has none."),
        ("<form><input name=q type=number>", "1,5", "takes a number such as 1299.5, not '1,5'"),
        ("<form><input name=q type=range max=10>", "11", "takes a number on its scale"),
        ("<form><input name=q type=date>", "2024-02-30", "takes a date such as 2024-03-05"),
        ("<form><input name=q type=file>", "a", "takes a file"),
        ("<form action='javascript:go()'><input name=q>", "a", "is sent by a script"),
        ("<form method=dialog><input name=q>", "a", "is sent by a script"),
    ],
)
def test_a_value_that_would_not_arrive_is_refused(markup, value, message):
    with pytest.raises(debye.AgentError, match=message):
        sent(markup, {"q": value})


LATIN = {"Content-Type": "text/html; charset=windows-1252"}


@pytest.mark.parametrize(("example", "render"), [("On", False), ("/books?q=Köln&page=3", False), ("On", True)])
def test_the_next_page_of_a_search_in_another_encoding(site, collect, example, render, request):
    if render:
        request.getfixturevalue("browser")
    first = listing(STOCK, "/books", 1) + "<a href='/books?q=Köln&page=3'>On</a>"
    site.troubles = {"/first": [(200, first.encode("windows-1252"), LATIN)]}
    assert collect("/first", next=example, render=render) == (STOCK[:3] + STOCK[6:], [])
    assert site.seen[-1].path == "/books?q=K%F6ln&page=3"


def test_a_followed_link_in_another_encoding(site, collect):
    book = STOCK[0] | {"url": STOCK[0]["url"] + "?in=Köln"}
    site.troubles = {"/first": [(200, listing([book], "/books", 1).encode("windows-1252"), LATIN)]}
    assert collect("/first", follow={"url": "detail.json"})[0] == [book | DETAILS[STOCK[0]["url"]]]
    assert site.seen[-1].path == STOCK[0]["url"] + "?in=K%F6ln"


def test_a_rendered_form_in_a_table(site, collect, browser):
    site.troubles = {"/form": [(200, f"<table><form action=/books><tr><td>{Q}</tr></form></table>", LATIN)]}
    assert collect("/form", form={"q": "Köln"}, render=True) == (STOCK[:3], [])
    assert site.seen[-1].path == "/books?q=K%F6ln"
