"""A Scrapy spider around exported functions, which takes an agent's way through a site."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from debye.collecting.addresses import expanded, site_of
from debye.collecting.agent import Agent, LinkRule, NextRule
from debye.exporting.code import INDENT, Code, Group, affixed, call, lay_out, literal
from debye.exporting.functions import Functions, refusing
from debye.exporting.queries import Queries, Scope
from debye.exporting.samples import Samples
from debye.model.errors import AgentError

_RANGE = re.compile(r"\{(\d{1,9})\.\.(\d{1,9})(?:\.\.(\d{1,9}))?\}")
_RESPONSE = Scope("response")
_FETCH = '''async def fetch(self, response, link):
    """The page that a record links to, or None if it cannot be had."""
    try:
        page = await self.crawler.engine.download_async(scrapy.Request(address(response, link)))
    except Exception as error:
        self.logger.error("Cannot fetch %r: %r. Its record is kept without it.", link, error)
        return None
    if page.status == 200 and isinstance(page, scrapy.http.TextResponse):
        return page
    self.logger.error("Cannot read %s. Its record is kept without it.", page)
    return None'''
_ADMITS = '''def admits(self, url):
    """Whether the page is within the limit."""
    if len(self.admitted) < self.max_pages:
        self.admitted.add(url)
    return url in self.admitted'''


class Followed(NamedTuple):
    """A column of links, and how their pages are read. A list becomes the inner `table`; one record adds its columns,
    some of them `renamed`.
    """

    path: tuple[str, ...]
    is_many: bool
    functions: Functions
    encoding: str
    table: str | None
    renamed: dict[str, str]


def check_agent(agent: Agent) -> None:
    problems = [f"`{key}`" for key in ("sitemaps", "forms", "render", "more", "scroll") if getattr(agent, key)]
    if isinstance(agent.next, NextRule) and agent.next.is_for_data:
        problems.append("next page in JSON or XML")
    if any(isinstance(rule, LinkRule) and rule.key for rule in agent.links):
        problems.append("links in JSON or XML")
    examples = [own for own in (agent.next, *agent.links) if isinstance(own, str)]
    problems += [f"link {own!r}, which no page has yet made a rule" for own in examples]
    if problems:
        raise AgentError(f"Cannot export the agent's {'; '.join(problems)}.")


def spider(name: str, agent: Agent | None, main: Functions, encoding: str, followed: Sequence[Followed]) -> str:
    title = "".join(re.findall("[A-Za-z][a-z0-9]*", name.title()))
    lines = [f"name = {literal(name)}"]
    if agent is None:
        lines += ["start_urls = []  # Put the addresses of the pages here."]
        lines += ['custom_settings = {"ROBOTSTXT_OBEY": True, "DOWNLOAD_DELAY": 0.5}']
    else:
        lines += [line for setting in _settings(agent) for line in lay_out(setting, 0)]
    with refusing(", in the agent"):
        methods = _methods(agent or Agent(), _reading(main, "response", encoding), followed)
    body = "\n\n".join(["\n".join(lines), *methods]).split("\n")
    return "\n".join([f"class {title}Spider(scrapy.Spider):", *(line and INDENT + line for line in body)])


def _settings(agent: Agent) -> list[Code]:
    sites = [site_of(next(expanded(start))) for start in agent.starts]
    sites += [site_of(own if "://" in own else f"https://{own}") for own in agent.allow]
    if any(_RANGE.search(urlsplit(start).netloc) for start in agent.starts):
        raise AgentError("Cannot export the agent's range in the name of a host.")
    hosts = dict.fromkeys(site.partition(":")[0] for site in sites if site)
    options: list[Code] = [f'"ROBOTSTXT_OBEY": {not agent.ignore_robots}', f'"DOWNLOAD_DELAY": {agent.delay}']
    if agent.language:
        options.append(f'"DEFAULT_REQUEST_HEADERS": {{"Accept-Language": {literal(agent.language)}}}')
    settings: list[Code] = [
        Group("start_urls = [", list(map(_start, agent.starts)), "]"),
        Group("allowed_domains = [", list(map(literal, hosts)), "]"),
        Group("custom_settings = {", options, "}"),
    ]
    return settings + ([f"max_pages = {agent.max_pages}"] if agent.max_pages else [])


def _start(url: str) -> str:
    """A range such as {1..50} becomes a loop."""
    first, *rest = _RANGE.split(url)
    if not rest:
        return literal(url)
    template, loops = first.replace("{", "{{").replace("}", "}}"), ""
    for at in range(0, len(rest), 4):
        start, stop, step, text = rest[at : at + 4]
        variable, way = f"n{at // 4 + 1 if at else ''}", 1 if int(start) <= int(stop) else -1
        stride = way * max(1, int(step or 1))
        width = f":0{len(start)}" if start.startswith("0") and start[1:] else ""
        template += f"{{{variable}{width}}}" + text.replace("{", "{{").replace("}", "}}")
        loops += f" for {variable} in range({int(start)}, {int(stop) + way}{f', {stride}' if stride != 1 else ''})"
    return f"*(f{literal(template)}{loops})"


def _reading(functions: Functions, response: str, encoding: str) -> str:
    html = f"{response}.replace(encoding={literal(encoding)}).text" if encoding else f"{response}.text"
    return f"{functions.name}({html}{f', {response}.url' * functions.takes_url})"


def _methods(agent: Agent, reading: str, followed: Sequence[Followed]) -> list[str]:
    queries, rules = Queries(Samples()), [rule for rule in agent.links if isinstance(rule, LinkRule)]
    admitted = ["if self.admits(url):"] if agent.max_pages else []
    records = [f"for record in {reading}:"]
    records += [INDENT + line for one in followed for line in _joining(one)]
    records = [*records, f"{INDENT}yield record"] if followed else [f"yield from {reading}"]
    body = records
    if rules:
        places = [f"({queries.query(rule.select).on(_RESPONSE)}, {literal(rule.address)})" for rule in rules]
        body = lay_out(affixed("for url in ", call("linked", "response", *places), ":"), 0)
        body += _nested([*admitted, "yield response.follow(url, self.parse_linked)"], 1)
    if isinstance(rule := agent.next, NextRule):
        name = "str(number + 1)" if rule.counts else literal(rule.text)
        nodes = queries.query(rule.select).on(_RESPONSE) if rule.select else "[]"
        address = rule.address or ("" if rule.select else "/**")
        found = call("next_page", "response", "number", name, nodes, literal(address))
        body = [*body, *lay_out(affixed("if url := ", found, ":"), 0)]
        body += _nested([*admitted, 'yield response.follow(url, cb_kwargs={"number": number + 1})'], 1)
    kind = "async def" if followed else "def"
    methods = [[f"{'def' if rules else kind} parse(self, response{', number=1' * bool(agent.next)}):", *body]]
    methods += [[f"{kind} parse_linked(self, response):", *records]] if rules else []
    if agent.next or rules or agent.max_pages or len(set(agent.starts)) < len(agent.starts):
        start = ["for url in self.start_urls:", *admitted, "yield scrapy.Request(url)"]
        why = "# Unlike Scrapy's own, these requests count as seen, so that no link leads back to them."
        methods.insert(0, ["async def start(self):", why, *["self.admitted = set()"] * bool(admitted), *_nested(start)])
    written = ["\n".join([head, *(INDENT + line for line in lines)]) for head, *lines in methods]
    return written + [_FETCH] * bool(followed) + [_ADMITS] * bool(admitted)


def _nested(lines: Sequence[str], depth: int = 0) -> list[str]:
    """Each line inside the one before."""
    return [INDENT * own + line for own, line in enumerate(lines, depth)]


def _joining(followed: Followed) -> list[str]:
    link, reading = f"row[{literal(followed.path[-1])}]", _reading(followed.functions, "page", followed.encoding)
    lines = [f"for row in {call('holders', 'record', *map(literal, followed.path))}:"]
    lines += [f"for link in filter(None, {link}):"] if followed.is_many else []
    lines += [f"if page := await self.fetch(response, {'link' if followed.is_many else link}):"]
    if followed.table is not None:
        return _nested(
            [*lines, f"for found in {reading}:", f"row.setdefault({literal(followed.table)}, []).append(found)"]
        )
    names = ", ".join(f"{literal(old)}: {literal(new)}" for old, new in followed.renamed.items())
    joined = f"{{{{{names}}}.get(name, name): value for name, value in found.items()}}" if names else "found"
    return _nested([*lines, f"for found in {reading}[:1]:", f"row.update({joined})"])
