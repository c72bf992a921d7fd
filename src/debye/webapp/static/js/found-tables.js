// "Find data for me": every table of the pages, each lit in the page while it is looked at.

import { ask } from "./api.js";
import { button, counted, fill, hint, make, part, quoted } from "./dom.js";
import { lightInstead, relight } from "./frame.js";
import { lessonsOf } from "./learning.js";
import { attempt } from "./popups.js";
import { on, showPage, state } from "./state.js";
import { takeFound } from "./suggestions.js";

/** @type {{[kind: string]: string}} */
const KINDS = {
  list: "Repeated items",
  table: "Table",
  page: "Each page as a record",
  labels: "Labels and values",
  "JSON-LD": "JSON-LD data",
  microdata: "Microdata",
  JSON: "JSON data",
  XML: "XML data",
};
const COLUMNS_PREVIEWED = 5;
const COLUMNS_NAMED = 20;
// A pointer that only crosses an entry should not move the page.
const PAUSE_IN_HOVERING = 90;

const panel = part("found");
/** `asked` says which list a request is about, and `subject` what it was made for.
 * @type {{tables: FoundTable[], asked: object, subject: string, lights: Map<string, Promise<Lights>>} | null} */
let list = null;
let current = 0;
let timer = 0;

const subject = () => `${state.desk.current} ${lessonsOf(state.desk)}`;

export function startFoundTables() {
  on(["desk"], () => list && list.subject !== subject() && close());
  on(["lit"], attempt(light));
  panel.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") close();
    if (!step) return;
    event.preventDefault();
    takers()[current + step]?.focus();
  });
}

export async function findData(allColumns = false) {
  const [before, earlier] = [subject(), list];
  /** @type {Listing} */
  const listing = await ask("tables", state.desk, { all_columns: allColumns });
  if (earlier && !list) return;
  if (before !== subject()) throw new Error("The table changed meanwhile. Press “Find data for me” again.");
  const asked = { all_columns: allColumns, listed: listing.pages };
  list = { tables: listing.tables, asked, subject: before, lights: new Map() };
  const everything = make("input", { type: "checkbox", checked: allColumns });
  const relist = async () => {
    panel.ariaBusy = "true";
    await findData(everything.checked).finally(() => panel.removeAttribute("aria-busy"));
  };
  everything.addEventListener("change", attempt(relist));
  const title = "Keep pieces of texts, values that are said twice, and the like";
  fill(
    panel,
    make(
      "div",
      { class: "bar" },
      make("h2", { class: "wide" }, headline(listing)),
      make("label", { title }, everything, " All columns"),
      button("Cancel", close),
    ),
    hint(advice(listing)),
    make("ol", { class: "cards" }, listing.tables.map(entry)),
  );
  panel.hidden = false;
  takers()[0].focus();
}

function close() {
  const hadFocus = panel.contains(document.activeElement);
  clearTimeout(timer);
  list = null;
  panel.hidden = true;
  panel.removeAttribute("aria-busy");
  fill(panel);
  relight();
  if (hadFocus) part("discover").focus();
}

const takers = () => /** @type {HTMLElement[]} */ ([...panel.querySelectorAll("li > button")]);

/** @param {Listing} listing */
const headline = ({ tables, pages, sampled }) =>
  `${counted(tables.length, "table")} on ${sampled < pages.length ? `${sampled} of ` : ""}${counted(pages.length, "page")}`;

/** @param {Listing} listing */
function advice({ templates, alike }) {
  const mixed = ` The pages have ${templates} templates, and these tables are of the commonest, which ${counted(alike, "page")} had.`;
  return `The best comes first. Move over one to see it in the page, and click to take it.${templates > 1 ? mixed : ""}`;
}

/** @param {FoundTable} table @param {number} rank */
function entry(table, rank) {
  const { kind, title, size, columns, more_columns: more } = table;
  const name = `${rank + 1}. ${KINDS[kind] ?? kind}${title && ` ${quoted(title)}`}: ${counted(size, "record")}`;
  const take = attempt(async () => {
    if (!list || panel.ariaBusy) return;
    const taken = list;
    const card = takers()[rank].parentElement;
    panel.ariaBusy = "true";
    card?.classList.add("taken");
    await takeFound({ ...taken.asked, table: rank }, () => list === taken).finally(() => {
      panel.removeAttribute("aria-busy");
      card?.classList.remove("taken");
    });
    if (list === taken) close();
  });
  // Given the event, it would mark the button as busy, and the click that brought the focus would be lost.
  const look = attempt(() => lookAt(rank));
  const hover = () => {
    clearTimeout(timer);
    if (rank !== current) timer = setTimeout(() => takers()[rank]?.focus({ preventScroll: true }), PAUSE_IN_HOVERING);
  };
  const names = `${columns.slice(0, COLUMNS_NAMED).join(", ")}${columns.length > COLUMNS_NAMED ? ", …" : ""}`;
  return make(
    "li",
    { onpointermove: hover, onpointerleave: () => clearTimeout(timer) },
    button(name, take, { onfocus: () => look() }),
    make("small", { class: "sight", role: "status" }),
    make("small", { class: "learning" }, "Learning its rules…"),
    hint(`${counted(columns.length, "column")}: ${names}${more ? ` (${more} more with “All columns”)` : ""}`),
    preview(table),
  );
}

/** Its colours are those of the values in the page. @param {FoundTable} table */
function preview({ columns, preview: rows }) {
  const ranks = [...columns.keys()].filter((at) => rows.some((row) => row[at])).slice(0, COLUMNS_PREVIEWED);
  const headings = ranks.map((at) => make("th", { class: `colour-${colourAt(at)}` }, columns[at]));
  const lines = rows.map((row) => ranks.map((at) => make("td", {}, row[at])));
  return make(
    "table",
    {},
    [headings, ...lines].map((cells) => make("tr", {}, cells)),
  );
}

/** @param {number} rank */
const colourAt = (rank) => (rank + 1) % 10;

/** @param {number} rank */
function lookAt(rank) {
  if (!list) return;
  current = rank;
  for (const [at, taker] of takers().entries()) taker.parentElement?.classList.toggle("current", at === rank);
  const { pages } = list.tables[rank];
  // The other page asks for its lights once it is there.
  if (!pages.some((page) => page === state.page)) return showPage(pages[0]);
  return light();
}

async function light() {
  const [own, rank, { page }] = [list, current, state];
  if (!own) return;
  for (const note of panel.querySelectorAll(".sight")) note.textContent = "";
  const key = `${rank} ${page}`;
  const asking = own.lights.get(key) ?? ask("table_lights", state.desk, { ...own.asked, table: rank, page });
  own.lights.set(key, asking);
  /** @type {Lights} */
  const { starts, values } = await asking;
  const isWanted = () => own === list && rank === current && page === state.page;
  const spots = values.map(([column, ...spot]) => /** @type {ColouredSpot} */ ([colourAt(column), ...spot]));
  const seen = await lightInstead(spots, starts, isWanted);
  if (!isWanted()) return;
  const isHere = own.tables[rank].pages.some((number) => number === page);
  const unseen = spots.length ? "Not in view: the page hides it." : "Not in view: it is in the page's code.";
  const note = panel.querySelectorAll(".sight")[rank];
  note.textContent = seen ? "Lit in the page." : isHere ? unseen : "Not lit: it was found on other pages.";
}
