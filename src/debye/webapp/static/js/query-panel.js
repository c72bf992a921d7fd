// Query by example: conditions are written into the table's empty skeleton.

import { ask } from "./api.js";
import { colourOf, columnOf, walk } from "./columns.js";
import { button, counted, fill, hint, make, part } from "./dom.js";
import { askToDownload } from "./downloading.js";
import { grid } from "./grid.js";
import { edit } from "./history.js";
import { attempt } from "./popups.js";
import { colourClass, recordCount } from "./records-panel.js";
import { on, sheetOf, state } from "./state.js";

const HELP =
  "To keep only some records, type under a column: a value, “< 20”, “between 5 and 9”, “contains sea” or “absent”. " +
  "Type “show” to pick columns, “sort desc” to sort, and “count”, “sum” or “avg” for a total. Put ; between two.";
const skeleton = make("div", { class: "skeleton" });
const answer = make("div", { class: "answer" });
let timer = 0;

export function startQueryPanel() {
  fill(part("query"), skeleton, answer);
  on(["desk", "result"], draw);
  on(["desk", "typed", "result"], () => {
    clearTimeout(timer);
    timer = setTimeout(query, 250);
  });
  draw();
  query();
}

function draw() {
  if (!skeleton.contains(document.activeElement) || !isAsTyped()) fill(skeleton, sheetOf().columns.map(box));
}

const isAsTyped = () =>
  [...skeleton.querySelectorAll("input")].every((own) => own.value === columnOf(sheetOf(), own.name)?.ask);

/** @param {Column} column @returns {HTMLElement} */
function box({ id, name, ask: value, columns }) {
  const oninput = () => edit((sheet) => Object.assign(columnOf(sheet, id), { ask: input.value }), `ask ${id}`);
  /** @type {HTMLInputElement} */
  const input = make("input", { name: id, value, oninput, "aria-label": `Ask of ${name}`, "data-key": id });
  return make(
    "div",
    { class: `colour-${colourOf(columnOf(sheetOf(), id))}` },
    make("label", {}, make("b", {}, name), input),
    columns.length > 0 && make("div", { class: "skeleton" }, columns.map(box)),
  );
}

async function query() {
  const { desk } = state;
  if (!walk(sheetOf()).some(({ column }) => column.ask.trim())) {
    return fill(answer, hint(sheetOf().columns.length ? HELP : "Once there are records, you can ask about them here."));
  }
  /** @type {{result: Result, notes: string[]} | Error} */
  const found = await ask("query", desk).catch((error) => error);
  if (desk !== state.desk) return;
  if (found instanceof Error)
    return fill(answer, make("p", { class: "error", role: "alert" }, found.message), hint(HELP));
  const summary = [`${counted(recordCount(found.result), "record")} in the answer.`, ...found.notes].join(" ");
  const download = button(
    "Download the answer…",
    attempt(() => askToDownload("download_answer", "-answer")),
  );
  fill(
    answer,
    make("div", { class: "bar" }, make("span", { class: "wide", role: "status" }, summary), download),
    grid(found.result, "Answer", colourClass),
  );
}
