"""What the front end can ask about the agent: trying its way, fetching linked pages to teach, and running it."""

from threading import Lock
from typing import Any

from debye.collecting.addresses import site_of
from debye.collecting.messages import Login
from debye.formats.output import format_of
from debye.model import records
from debye.model.errors import AgentError, PageError
from debye.model.layout import Layout
from debye.webapp import agents
from debye.webapp.agent_run import AgentRun
from debye.webapp.desk import Desk, walk
from debye.webapp.downloads import Plan, file_of
from debye.webapp.live_browser import LiveBrowser
from debye.webapp.orders import Order
from debye.webapp.results import Batch, Result, headings
from debye.webapp.run_records import converted, with_full_links, with_pages
from debye.webapp.shelf import Source
from debye.webapp.studio import Studio

_LINKED_PAGES = 4
_MOST_TRIED = 12


class AgentActions:
    def __init__(self, studio: Studio, browser: LiveBrowser) -> None:
        self._studio, self._browser = studio, browser
        # What a site shows to a stranger must not stand in for what it shows to a member.
        self._journals = {False: studio.work.folder / "agent.resume", True: studio.work.folder / "member.resume"}
        self._starting, self._runs, self._desk = Lock(), 0, Desk()
        self._run: AgentRun | None = None
        self.all = (
            *(self.next_link, self.next_key, self.linked_pages, self.leads_to_linked),
            *(self.run_agent, self.stop_agent, self.agent_progress, self.plan_run, self.download_run),
        )

    def next_link(self, order: Order) -> str:
        return agents.next_link(self._studio.held(order.page).page, agents.start_of(order.desk), order.text)

    def next_key(self, order: Order) -> str:
        return agents.next_key(self._studio.held(order.page).page, agents.start_of(order.desk), order.name, order.text)

    def linked_pages(self, order: Order) -> list[dict[str, Any]]:
        """The first few that can be had. One that cannot is listed with its problem and no page."""
        desk, shelf, found = order.desk, self._studio.shelf, list[Source]()
        if not (addresses := self._linked_addresses(desk)):
            column, site = agents.followed_column(desk), site_of(agents.start_of(desk))
            raise AgentError(f"The column {column!r} has no link to a page of {site}. Choose a column of links.")
        for address in addresses[:_MOST_TRIED]:
            try:
                is_live = agents.is_live(desk)
                found.append(shelf.add_taken(*self._browser.visit(address)) if is_live else shelf.open(address))
            except PageError as error:
                found.append(Source(address, address, problems=[str(error)]))
            if sum(bool(source.pages) for source in found) == _LINKED_PAGES:
                break
        if not any(source.pages for source in found):
            raise PageError(f"None of the first linked pages could be had. {found[0].problems[0]}")
        return [source.listed() for source in found]

    def leads_to_linked(self, order: Order) -> bool:
        """Whether the followed column leads to the pages that were taught as the linked ones."""
        pages = [held.page for held in self._studio.shelf.pages(order.desk.sheets[-1].pages)]
        known = {address for page in pages for address in (page.name, page.url)}
        return not known.isdisjoint(self._linked_addresses(order.desk))

    def run_agent(self, order: Order) -> None:
        desk, studio, start = order.desk, self._studio, agents.start_of(order.desk)
        login = self._login(order, start)
        linked = [sheet for sheet in desk.sheets[1:] if sheet.columns and agents.followed_column(desk)]
        # A followed column that has a namesake in the list is named after its wrapper, as by the saved agent.
        agent = agents.agent_of(desk, ["", *[f"{desk.name.strip().replace('.', '-')}-linked"] * len(linked)])
        wrappers = [
            with_full_links(studio.wrapper_of(sheet), [held.page for held in studio.shelf.pages(sheet.pages)], start)
            for sheet in (desk.sheets[0], *linked)
        ]
        shown = {page.url or "": len(records) for page, records in studio.texts_of(desk.sheets[0])}
        run = AgentRun(agent, wrappers, self._journals[bool(order.consent)], shown)
        with self._starting:
            if self._run and self._run.stage == "running":
                raise AgentError("The agent is running already. Stop it first.")
            self._journals[not order.consent].unlink(missing_ok=True)
            self._run, self._runs, self._desk = run, self._runs + 1, desk
            run.start(login, order.resume)

    def stop_agent(self, _: Order) -> None:
        if self._run:
            self._run.stop()

    def agent_progress(self, order: Order) -> dict[str, Any]:
        """With the records that the front end does not have yet, and the desk that they were collected by."""
        with self._starting:
            run, number, desk = self._run, self._runs, self._desk
        if run is None:
            return {"number": 0, "stage": "", "can_resume": self._has_journal()}
        # Asked first, so that an ended run has all its records.
        stage, is_known = run.stage, order.run == number
        batches = [Batch(None, own.records) for own in run.batches[order.known if is_known else 0 :]]
        return {
            "number": number,
            "stage": stage,
            "can_resume": stage != "running" and self._has_journal(),
            "reason": "" if stage == "running" else run.reason,
            "pages": run.summary.pages,
            "notes": run.notes,
            "refused": run.refused,
            "result": Result(headings(run.layout), batches),
            "desk": None if is_known else desk,
        }

    def plan_run(self, order: Order) -> Plan:
        """A run has its links in full already."""
        return Plan(values=self._collected(order)[2])

    def download_run(self, order: Order) -> bytes:
        batches, layout, _ = self._collected(order)
        if order.page_columns:
            batches, layout = with_pages(batches, layout)
        return file_of(batches, layout, order.format)

    def _collected(self, order: Order) -> tuple[list[records.Batch], Layout, dict[str, str]]:
        if (run := self._run) is None:
            raise AgentError("The agent has not run since the studio was started. Run it first.")
        if order.as_written or format_of(None, order.format) != "xlsx":
            return list(run.batches), run.layout, {}
        typed = {column.name for sheet in self._desk.sheets for _, column in walk(sheet.columns) if column.type}
        return converted(list(run.batches), run.layout, self._desk.sheets[0].locale, typed)

    def _login(self, order: Order, start: str) -> Login:
        if order.consent and site_of(order.consent) != site_of(start):
            raise AgentError(f"You have allowed your login for {site_of(order.consent)}, not for {site_of(start)}.")
        if order.resume and not order.consent and self._journals[True].exists():
            raise AgentError("That run used your login. Log in in the browser, and tick Use my login in the Agent tab.")
        return self._browser.login(start) if order.consent else Login()

    def _has_journal(self) -> bool:
        return any(path.exists() for path in self._journals.values())

    def _linked_addresses(self, desk: Desk) -> list[str]:
        return agents.linked_addresses(desk, self._studio.texts_of(desk.sheets[0]))
