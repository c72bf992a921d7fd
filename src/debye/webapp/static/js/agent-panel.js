// Making an agent: where to start, the way to the next page, and a column of links to follow.

import { runControls, withStart } from "./agent-run.js";
import { ask } from "./api.js";
import { columnOf, holdsRows, walk } from "./columns.js";
import { button, choice, field, fill, hint, make, part } from "./dom.js";
import { edit } from "./history.js";
import { collapsed } from "./page-text.js";
import { shelve, startOf } from "./page-uses.js";
import { awaitPoint } from "./pointer-bar.js";
import { attempt, tellSkipped, toast } from "./popups.js";
import { AT_REST } from "./rows.js";
import { askToSave } from "./saving.js";
import { emptySheet, on, pagesAt, state } from "./state.js";

const REQUEST = "Click the link to the next page.";

export function startAgentPanel() {
  on(["desk"], draw);
  draw();
}

/** @param {"start" | "next" | "more"} name @param {string} text @param {string} placeholder */
function typed(name, text, placeholder) {
  function oninput() {
    const isPointing = name === "start" && part("pointer").textContent?.includes(REQUEST);
    edit((_, desk) => Object.assign(desk.way, { [name]: input.value }), `way ${name}`);
    if (isPointing) askForNext();
  }
  /** @type {HTMLInputElement} */
  const input = make("input", { value: text, placeholder, oninput, "data-key": name });
  return input;
}

function draw() {
  const { way, sheets, current } = state.desk;
  // The id of a column that is gone is given to the next new one, which nobody chose to follow.
  if (!columnOf(sheets[0], way.follow)) way.follow = "";
  const columns = walk(sheets[0]).filter(({ column }) => !holdsRows(column.kind));
  /** @type {[string, string][]} */
  const options = columns.map(({ column, names }) => [column.id, names.join(".")]);
  const follow = choice([["", "none"], ...options], way.follow);
  follow.dataset.key = "follow";
  follow.addEventListener(
    "change",
    attempt(() => followColumn(follow)),
  );
  const other = current
    ? button("Back to the list pages", () => switchTo(0))
    : button("Teach the linked pages", attempt(teachLinked), { disabled: !follow.value });
  const point = button("Point at it", askForNext, { disabled: !!current });
  const tryIt = attempt(() => {
    const [first] = pagesAt(sheets[0].pages);
    if (!first || !state.desk.way.next.trim()) throw new Error("Open a page, and type the link's text or point at it.");
    return preview(state.desk.way.next, current ? first.number : state.page).then(toast);
  });
  const forbid = button("Forbid that", () => edit((_, desk) => Object.assign(desk.way, { allow: [] })), {
    class: "quiet",
  });
  fill(
    part("agent"),
    hint("An agent fetches all of a site's pages and extracts them, whenever you run it."),
    make("div", { class: "bar" }, field("First page on the web", typed("start", startOf(), "https://…"))),
    make(
      "div",
      { class: "bar" },
      field("Link to the next page", typed("next", way.next, "none")),
      point,
      button("Try it", tryIt),
    ),
    make("div", { class: "bar" }, field("Column of links to follow", follow), other),
    loadingMore(),
    way.allow.length > 0 && make("div", { class: "bar" }, hint(`It may also ask ${way.allow.join(", ")}.`), forbid),
    runControls,
    button("Save the agent…", () => askToSave("save_agent", withStart)),
  );
}

/** For a list that grows in place, and has no next page. */
function loadingMore() {
  const { more, scroll } = state.desk.way;
  const onchange = () => edit((_, desk) => Object.assign(desk.way, { scroll: !scroll }));
  const scrolls = make("input", { type: "checkbox", checked: scroll, onchange, "data-key": "scroll" });
  const text = field("Button that loads more", typed("more", more, "none"));
  return make("div", { class: "bar" }, text, make("label", {}, scrolls, " Scroll to the end"));
}

const askForNext = () => awaitPoint(REQUEST, takeNext);

/** @param {string} text @param {number | null} page */
const preview = async (text, page) =>
  `From this page, the agent goes on to ${await ask("next_link", withStart(), { page, text })}`;

/** @param {Pointed} pointed */
function takeNext({ node }) {
  // It goes on waiting until a link is taken.
  askForNext();
  return attempt(async () => {
    const text = await nameOfLink(/** @type {Element} */ (node.nodeType === Node.TEXT_NODE ? node.parentNode : node));
    const leadsTo = await preview(text, state.page);
    edit((_, desk) => Object.assign(desk.way, { next: text }));
    toast(leadsTo);
  })();
}

/** Its text, or in JSON and XML its key. @param {Element} element */
function nameOfLink(element) {
  const name = element.getAttribute("data-debye-name");
  if (name !== null) return ask("next_key", withStart(), { page: state.page, name, text: element.textContent });
  const link = element.closest("a");
  const address = link?.getAttribute("data-debye-href");
  if (!link || !address || /^(#|javascript:)/i.test(address))
    throw new Error(
      "That is not a link to another page. If it is a button that loads more, type its text in the Agent tab.",
    );
  return collapsed(link.textContent ?? "") || address;
}

/** Pages that were taught for another column must not stand for this one's. @param {HTMLSelectElement} list */
async function followColumn(list) {
  const [follow, wanted] = [list.value, withStart()];
  list.ariaBusy = "true";
  const isTaught = !!follow && wanted.sheets.length > 1;
  const asking = isTaught && ask("leads_to_linked", { ...wanted, way: { ...wanted.way, follow } }).catch(() => false);
  const isStale = isTaught && !(await asking);
  edit((_, desk) => {
    desk.way.follow = follow;
    if (isStale) desk.sheets.length = 1;
    if (!desk.current || (follow && !isStale)) return null;
    desk.current = 0;
    return AT_REST;
  });
  if (isStale) toast("This column leads to other pages, so teach them anew. Undo brings the earlier ones back.");
}

/** @param {number} current */
function switchTo(current) {
  edit((_, desk) => {
    desk.current = current;
    return AT_REST;
  });
}

async function teachLinked() {
  const { sheets, way } = state.desk;
  if (sheets[1]?.columns.length) return switchTo(1);
  /** @type {Source[]} */
  const tried = await ask("linked_pages", withStart());
  const sources = tried.filter(({ pages }) => pages.length);
  for (const source of sources) shelve(source);
  if (state.desk.way.follow !== way.follow) return;
  // Two links may lead to one page.
  const pages = [...new Map(sources.map((own) => [own.pages[0].url, own.location])).values()];
  edit((sheet, desk) => {
    desk.sheets[1] = { ...emptySheet(pages), locale: sheet.locale };
    desk.current = 1;
    return AT_REST;
  });
  tellSkipped(tried);
}
