// Running the agent: its controls in the Agent tab, and its records in the Records tab.

import { ask } from "./api.js";
import { browser } from "./browser-bar.js";
import { colourOf, columnAt } from "./columns.js";
import { button, counted, fill, make, part } from "./dom.js";
import { askToDownload } from "./downloading.js";
import { grid } from "./grid.js";
import { edit } from "./history.js";
import { startOf } from "./page-uses.js";
import { attempt } from "./popups.js";
import { recordCount } from "./records-panel.js";
import { emptySheet, NO_RESULT, on, state, tell } from "./state.js";

const PAUSE = 400;
const run = {
  number: 0,
  /** @type {"" | "running" | "stopped" | "complete" | "incomplete"} */
  stage: "",
  can_resume: false,
  reason: "",
  pages: 0,
  /** @type {string[]} */
  notes: [],
  /** @type {string[]} */
  refused: [],
  result: NO_RESULT,
  /** What it was started with. */
  desk: /** @type {Desk} */ ({}),
};
export const runControls = make("div", { id: "run-controls", class: "bar" });
const banner = make("div", { id: "run-banner" });
const records = make("div", { id: "run-records" });
const panel = make("div", { id: "run", hidden: true }, banner, records);
/** The site for which the user has allowed the browser's login. It is forgotten with the tab, or the browser. */
let consent = "";
let isChosen = true;
let timer = 0;

export const withStart = () => ({ ...state.desk, way: { ...state.desk.way, start: startOf() } });

/** What decides the records that a run gives. @param {Desk} desk */
const lessonsOf = ({ way, sheets }) =>
  JSON.stringify([way, sheets.slice(0, way.follow ? 2 : 1)], (key, value) =>
    ["ask", "dismissed", "pages", "checks"].includes(key) ? undefined : value,
  );
const isOutdated = () => lessonsOf(run.desk) !== lessonsOf(withStart());
const hasWayOn = (/** @type {Desk["way"]} */ { next, more, scroll }) => !!(next.trim() || more || scroll);
const siteOf = (/** @type {string} */ address) => (URL.canParse(address) ? new URL(address).origin : "");

export const isRunShown = () => !!run.stage && isChosen;
export const downloadRun = () =>
  askToDownload(
    "download_run",
    run.stage === "complete" ? "" : ".incomplete",
    `These are the agent's records. ${progress()}`,
  );

export function startAgentRun() {
  part("records").before(panel);
  on(["desk", "typed"], () => {
    // Whoever changes the table wants to see what that does.
    if (run.stage && isOutdated()) isChosen = false;
    draw();
  });
  browser.addEventListener("change", () => {
    consent = "";
    draw();
  });
  draw();
  attempt(follow)();
}

/** @param {Desk} [sent] what a new run was started with, which the server gives back in another spelling */
async function follow(sent) {
  clearTimeout(timer);
  const known = run.result.batches.length;
  const asked = { run: run.number, known };
  const { result, desk, ...news } = await ask("agent_progress", { ...state.desk, sheets: [emptySheet([])] }, asked);
  const isOvertaken = asked.run !== run.number || known !== run.result.batches.length;
  if (isOvertaken && !sent) return;
  const hasChanged = Object.entries(news).some(([key, value]) => `${value}` !== `${Reflect.get(run, key)}`);
  Object.assign(run, news);
  if (desk) Object.assign(run, { desk: sent ?? desk, result });
  else if (result?.batches.length) run.result = { ...result, batches: [...run.result.batches, ...result.batches] };
  if (desk) isChosen = !isOutdated();
  if (desk || hasChanged || result?.batches.length) draw();
  if (desk || result?.batches.length) drawRecords();
  if (run.stage === "running") timer = setTimeout(attempt(follow), PAUSE);
}

/** @param {boolean} resume */
async function begin(resume) {
  const desk = withStart();
  await ask("run_agent", desk, { resume, consent: consent === siteOf(startOf()) ? consent : "" });
  await follow(desk);
  /** @type {HTMLElement | null} */ (document.querySelector("[role=tab][aria-controls=records]"))?.click();
}

function progress() {
  const sum = `${counted(recordCount(run.result), "record")} from ${counted(run.pages, "page")}`;
  return {
    "": "",
    running: `The agent is running: ${sum} so far.`,
    stopped: `Stopped, so not complete: ${sum}.`,
    complete: `Complete: ${sum}.`,
    incomplete: `Not complete: ${sum}. ${run.reason}`,
  }[run.stage];
}

function stopOrResume() {
  const stop = attempt(() => ask("stop_agent", state.desk));
  const resume = attempt(() => begin(true));
  const title = "Go on with the pages that were fetched, and fetch what is missing";
  // Progress may redraw the button between the press and the release.
  if (run.stage === "running") return button("Stop", stop, { "data-key": "stop", onpointerdown: stop });
  return run.can_resume && button("Resume", resume, { title, "data-key": "stop" });
}

function draw() {
  const site = siteOf(startOf());
  const onchange = () => {
    consent = allowed.checked ? site : "";
  };
  /** @type {HTMLInputElement} */
  const allowed = make("input", { type: "checkbox", checked: consent === site, onchange, "data-key": "consent" });
  const title = "The agent gets the browser's cookies and storage, for this site alone. They are not saved anywhere";
  const afresh = attempt(() => begin(false));
  fill(
    runControls,
    run.stage !== "running" && button("Run the agent", afresh, { class: "primary", "data-key": "run" }),
    stopOrResume(),
    browser.isOpen && site && make("label", { title }, allowed, ` Use my login at ${site.replace(/^\w+:../, "")}`),
    make("p", { class: "hint" }, progress()),
  );
  panel.hidden = !run.stage;
  panel.classList.toggle("chosen", isChosen);
  panel.dataset.stage = run.stage;
  if (run.stage) drawBanner(browser.isOpen && consent !== site);
  tell("run");
}

/** @param {boolean} mayLackLogin */
function drawBanner(mayLackLogin) {
  const turn = () => {
    isChosen = !isChosen;
    draw();
  };
  const other = button(isChosen ? "Show the open pages' records" : "Show the agent's records", turn, {
    class: "quiet",
    "data-key": "turn",
  });
  const colour = { complete: "good", incomplete: "error", stopped: "error", running: "", "": "" }[run.stage];
  const remarks = [
    progress(),
    run.stage === "complete" && !hasWayOn(run.desk.way) && "It was given no link to a next page.",
    isOutdated() && "That was before your last change, so run it again.",
    run.stage === "incomplete" && mayLackLogin && "If the site needs your login, allow it in the Agent tab.",
  ];
  const text = isChosen ? remarks.filter(Boolean).join(" ") : "These are the records of the open pages.";
  const notes = run.notes.map((note) => make("li", {}, note));
  const open = banner.querySelector("details")?.open ?? true;
  fill(
    banner,
    make(
      "div",
      { class: "bar" },
      make("p", { role: "status", class: `wide ${isChosen ? colour : "hint"}` }, text),
      (isChosen || run.stage === "running") && stopOrResume(),
      other,
    ),
    isChosen &&
      notes.length > 0 &&
      make("details", { open }, make("summary", {}, counted(notes.length, "remark")), make("ul", {}, notes)),
    isChosen && run.stage !== "running" && make("div", { class: "bar" }, run.refused.slice(0, 3).map(allowing)),
  );
}

/** Many sites get their data from a second address. @param {string} site */
function allowing(site) {
  const allow = attempt(() => {
    edit((_, { way }) => Object.assign(way, { allow: [...new Set([...way.allow, site])] }));
    return begin(false);
  });
  return button(`Let it ask ${site}, and run again`, allow, {
    title: "Your cookies are not sent there. The page's scripts send it what they do in your browser",
  });
}

function drawRecords() {
  const colour = (/** @type {string[]} */ names) =>
    `colour-${colourOf(run.desk.sheets.map((sheet) => columnAt(sheet, names)).find(Boolean))}`;
  fill(records, grid(run.result, "The agent's records", colour));
}
