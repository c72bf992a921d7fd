// Opening pages and wrappers.

import { ask, upload } from "./api.js";
import { openBrowser } from "./browser-bar.js";
import { button, field, hint, make } from "./dom.js";
import { edit } from "./history.js";
import { numbersIn, putToUse, shelve } from "./page-uses.js";
import { attempt, dialog, tellSkipped, toast } from "./popups.js";
import { AT_REST } from "./rows.js";
import { emptySheet, sheetOf, showPage, state } from "./state.js";
import { replaceTable } from "./suggestions.js";

/** @typedef {import("./page-uses.js").Use} Use */
/** @typedef {{source?: Source, sheet?: Sheet}} Opened */

/** With `afresh`, the table is cleared and the other pages are set aside, in the same step.
 * @param {Opened} opened @param {Use} use */
export function take({ source, sheet: wrapper }, use, afresh = false) {
  if (source) shelve(source);
  const learnedFrom = numbersIn(sheetOf(), "pages");
  // Taking it away from the examples would leave nothing to check with.
  if (use === "checks" && source?.pages.every(({ number }) => learnedFrom.has(number)))
    throw new Error(`${source.name} is what the wrapper is learned from. Give newer pages.`);
  let isNewerCopy = false;
  edit((before, desk) => {
    const way = { start: "", next: "", follow: "", more: "", scroll: false, allow: [] };
    if (afresh) Object.assign(desk, { sheets: [emptySheet(source ? [] : before.pages)], current: 0, way });
    if (wrapper) return replaceTable(sheetOf(desk), desk, wrapper);
    if (source) isNewerCopy = putToUse(sheetOf(desk), source, use);
    return afresh && AT_REST;
  });
  if (!source) return;
  if (use === "pages") showPage(source.pages[0].number);
  if (isNewerCopy) toast("This takes the place of the earlier copy of that address. Pages… can bring that back.");
  tellSkipped([source]);
}

/** What arrives after Cancel is given back, unless it was open before. @param {Opened} opened */
async function giveBack({ source }) {
  if (!source) return;
  if (state.sources.some(({ location }) => location === source.location)) shelve(source);
  else await ask("remove", { ...state.desk, sheets: [emptySheet([])] }, { text: source.location });
}

/** One that fails does not keep the others out. @param {Iterable<File>} files @param {Use} use */
export async function openFiles(files, use, afresh = false, isWanted = () => true) {
  const failures = [];
  let isFirst = true;
  for (const file of [...files]) {
    try {
      const opened = await upload(file);
      if (!isWanted()) return await giveBack(opened);
      take(opened, use, afresh && isFirst);
      isFirst = false;
    } catch (error) {
      failures.push(/** @type {Error} */ (error).message);
    }
  }
  if (failures.length && isWanted()) throw new Error(failures.slice(0, 3).join(" "));
}

/** @param {Use} use */
export function askToOpen(use) {
  const location = make("input", { placeholder: "https://… or pages/", autofocus: true });
  const afresh = make("input", { type: "checkbox" });
  const onchange = attempt(async () => {
    await openFiles(files.files ?? [], use, afresh.checked, () => shown.open);
    shown.close();
  });
  const files = make("input", { type: "file", multiple: true, onchange });
  const inBrowser = attempt(async () => {
    await openBrowser(location.value, use, afresh.checked, () => shown.open);
    shown.close();
  });
  const content = [
    field("Address or path", location, "A page on the web, or a file or folder on this computer."),
    field("Or choose files", files, "HTML, MHTML, text, an archive of pages, or a wrapper."),
    use === "pages" &&
      sheetOf().pages.length > 0 &&
      field("Another site", afresh, "Clear the table, and set the other pages aside."),
    make(
      "div",
      { class: "bar" },
      button("Open in a browser", inBrowser),
      hint("For a site with a login, or pages that scripts fill in."),
    ),
  ];
  async function open() {
    const opened = await ask("open", state.desk, { text: location.value }).catch((error) => {
      if (shown.open) throw error;
      return {};
    });
    if (shown.open) take(opened, use, afresh.checked);
    else await giveBack(opened);
  }
  const shown = dialog(use === "pages" ? "Open pages" : "Add new pages to check", content, ["Open", open]);
}
