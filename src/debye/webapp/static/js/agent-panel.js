// Making an agent: where to start, the way to the next page, and a column of links to follow.

import { ask } from "./api.js";
import { holdsRows, walk } from "./columns.js";
import { button, choice, field, fill, hint, make, part } from "./dom.js";
import { askToSave } from "./export.js";
import { edit } from "./history.js";
import { collapsed } from "./page-text.js";
import { awaitPoint } from "./pointer-bar.js";
import { attempt, toast } from "./popups.js";
import { AT_REST } from "./rows.js";
import { addSource, emptySheet, on, pagesAt, state } from "./state.js";

/** Until one is typed, the first page's own address. */
const startOf = () => state.desk.way.start || (pagesAt(state.desk.sheets[0].pages)[0]?.url ?? "");
const withStart = () => ({ ...state.desk, way: { ...state.desk.way, start: startOf() } });

export function startAgentPanel() {
  on(["desk"], draw);
  draw();
}

/** @param {"start" | "next"} name @param {string} value @param {string} placeholder */
function typed(name, value, placeholder) {
  const oninput = () => edit((_, desk) => Object.assign(desk.way, { [name]: input.value }), `way ${name}`);
  /** @type {HTMLInputElement} */
  const input = make("input", { value, placeholder, oninput, "data-key": name });
  return input;
}

function draw() {
  const { way, sheets, current } = state.desk;
  const columns = walk(sheets[0]).filter(({ column }) => !holdsRows(column.kind));
  /** @type {[string, string][]} */
  const options = columns.map(({ column, names }) => [column.id, names.join(".")]);
  const follow = choice([["", "none"], ...options], way.follow);
  follow.dataset.key = "follow";
  follow.addEventListener("change", () => edit((_, desk) => Object.assign(desk.way, { follow: follow.value })));
  const other = current
    ? button("Back to the list pages", () => switchTo(0))
    : button("Teach the linked pages", attempt(teachLinked), { disabled: !follow.value });
  const point = button("Point at it", askForNext, {
    disabled: !!current,
  });
  fill(
    part("agent"),
    hint("An agent fetches all of a site's pages and extracts them, whenever you run it."),
    make("div", { class: "bar" }, field("First page on the web", typed("start", startOf(), "https://…"))),
    make("div", { class: "bar" }, field("Link to the next page", typed("next", way.next, "none")), point),
    make("div", { class: "bar" }, field("Column of links to follow", follow), other),
    button("Save the agent…", () => askToSave("save_agent", withStart), { class: "primary" }),
  );
}

const askForNext = () => awaitPoint("Click the link to the next page.", takeNext);

/** @param {Pointed} pointed */
function takeNext({ node }) {
  // It goes on waiting until a link is taken.
  askForNext();
  return attempt(async () => {
    const link = (node.nodeType === Node.TEXT_NODE ? node.parentElement : /** @type {Element} */ (node))?.closest("a");
    const address = link?.getAttribute("data-debye-href");
    if (!link || !address) throw new Error("That is not a link. Point at the one that leads to the next page.");
    const text = collapsed(link.textContent ?? "") || address;
    const leadsTo = await ask("next_link", withStart(), { page: state.page, text });
    edit((_, desk) => Object.assign(desk.way, { next: text }));
    toast(`From this page, the agent goes on to ${leadsTo}`);
  })();
}

/** @param {number} current */
function switchTo(current) {
  edit((_, desk) => {
    desk.current = current;
    return AT_REST;
  });
}

async function teachLinked() {
  const { sheets } = state.desk;
  if (sheets[1]?.columns.length) return switchTo(1);
  /** @type {Source[]} */
  const sources = await ask("linked_pages", withStart());
  for (const source of sources) addSource(source);
  edit((sheet, desk) => {
    desk.sheets[1] = { ...emptySheet(sources.map(({ location }) => location)), locale: sheet.locale };
    desk.current = 1;
    return AT_REST;
  });
}
