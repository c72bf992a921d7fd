// Opening pages and wrappers, and saying what each set of pages is for.

import { ask, upload } from "./api.js";
import { button, choice, counted, field, hint, make } from "./dom.js";
import { edit } from "./history.js";
import { attempt, dialog, toast } from "./popups.js";
import { AT_REST } from "./rows.js";
import { addSource, emptySheet, sheetOf, showPage, state } from "./state.js";
import { replaceTable } from "./suggestions.js";

/** @typedef {"pages" | "checks"} Use */
/** @type {[string, string][]} */
const USES = [
  ["pages", "Learn and extract"],
  ["checks", "Only check"],
  ["", "Set aside"],
];

/** @param {Sheet} sheet @param {string} location @param {string} use */
function setUse(sheet, location, use) {
  for (const name of /** @type {Use[]} */ (["pages", "checks"])) {
    if (name !== use) sheet[name] = sheet[name].filter((own) => own !== location);
    else if (!sheet[name].includes(location)) sheet[name].push(location);
  }
}

/** @param {{source?: Source, sheet?: Sheet}} opened @param {Use} use */
function take({ source, sheet: wrapper }, use) {
  if (wrapper) edit((sheet, desk) => replaceTable(sheet, desk, wrapper));
  if (!source) return;
  addSource(source);
  const isLearnedFrom = use === "checks" && sheetOf().pages.includes(source.location);
  // Taking it away from the examples would leave nothing to check with.
  if (isLearnedFrom) throw new Error(`${source.name} is what the wrapper is learned from. Give newer pages.`);
  edit((sheet) => setUse(sheet, source.location, use));
  if (use === "pages") showPage(source.pages[0].number);
  if (source.problems.length) toast(`Skipped: ${source.problems.slice(0, 3).join(" ")}`, true);
}

/** One that fails does not keep the others out. @param {Iterable<File>} files @param {Use} use */
export async function openFiles(files, use) {
  const failures = [];
  for (const file of [...files]) {
    try {
      take(await upload(file), use);
    } catch (error) {
      failures.push(/** @type {Error} */ (error).message);
    }
  }
  if (failures.length) throw new Error(failures.slice(0, 3).join(" "));
}

/** @param {Use} use */
export function askToOpen(use) {
  const location = make("input", { placeholder: "https://… or pages/", autofocus: true });
  const afresh = make("input", { type: "checkbox" });
  const before = sheetOf().pages;
  const clear = () =>
    afresh.checked &&
    edit((sheet, desk) => {
      const pages = sheet.pages.filter((own) => !before.includes(own));
      const way = { start: "", next: "", follow: "" };
      Object.assign(desk, { sheets: [emptySheet(pages.length ? pages : before)], current: 0, way });
      return AT_REST;
    });
  const onchange = attempt(async () => {
    await openFiles(files.files ?? [], use);
    clear();
    shown.close();
  });
  const files = make("input", { type: "file", multiple: true, onchange });
  const content = [
    field("Address or path", location, "A page on the web, or a file or folder on this computer."),
    field("Or choose files", files, "HTML, MHTML, text, an archive of pages, or a wrapper."),
    use === "pages" &&
      before.length > 0 &&
      field("Another site", afresh, "Clear the table, and set the other pages aside."),
    hint("A saved page keeps its styles and images if you give its path, or if it is an MHTML file."),
  ];
  async function open() {
    take(await ask("open", state.desk, { text: location.value }), use);
    clear();
  }
  const shown = dialog(use === "pages" ? "Open pages" : "Add new pages to check", content, ["Open", open]);
}

export function listSources() {
  const { pages, checks } = sheetOf();
  const lines = state.sources.map(({ location, name, pages: own, problems }) => {
    const use = choice(USES, pages.includes(location) ? "pages" : checks.includes(location) ? "checks" : "");
    use.addEventListener("change", () => edit((sheet) => setUse(sheet, location, use.value)));
    return field(name, use, [counted(own.length, "page"), ...problems.slice(0, 3)].join(". "));
  });
  const more = button("Open more…", () => {
    shown.close();
    askToOpen("pages");
  });
  const shown = dialog("Pages", [make("div", { class: "sources" }, lines), more]);
}
