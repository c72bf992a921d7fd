// Letting debye fill the example table.

import { ask } from "./api.js";
import { columnOf, everyRow, holdsRows, walk } from "./columns.js";
import { part } from "./dom.js";
import { edit } from "./history.js";
import { unnest } from "./nesting.js";
import { toast } from "./popups.js";
import { AT_REST, emptyCell } from "./rows.js";
import { sheetOf, state } from "./state.js";

/** The pages stay, and columns that keep their names keep the query and the agent's link.
 * @param {Sheet} sheet @param {Desk} desk @param {Sheet} offered @returns {Cursor} */
export function replaceTable(sheet, desk, { columns, rows, rejected, base, locale, base_url }) {
  const [old, followed] = [walk(sheet), desk.current === 0 && columnOf(sheet, desk.way.follow)];
  Object.assign(sheet, { columns, rows, rejected, base, dismissed: [] });
  Object.assign(sheet, { locale: locale || sheet.locale, base_url: base_url || sheet.base_url });
  if (desk.current === 0) desk.way.follow = "";
  for (const { column, names } of walk(sheet)) {
    const before = old.find((own) => `${own.names}` === `${names}`)?.column;
    column.ask = before?.ask ?? "";
    if (before && before === followed) desk.way.follow = column.id;
  }
  return AT_REST;
}

/** @param {string} action @param {object} more */
async function offered(action, more = {}) {
  const before = JSON.stringify(sheetOf());
  part("examples").ariaBusy = "true";
  const answer = await ask(action, state.desk, more).finally(() => part("examples").removeAttribute("aria-busy"));
  if (before !== JSON.stringify(sheetOf())) throw new Error("The table changed meanwhile, so it is left as it is.");
  return answer;
}

export async function suggestStructure() {
  /** @type {Sheet} */
  const found = await offered("structure");
  found.rejected = sheetOf()
    .rejected.map((row) => renested(row, sheetOf(), found))
    .filter((row) => row !== null);
  const isLost = found.rejected.length < sheetOf().rejected.length;
  edit((sheet, desk) => {
    const old = walk(sheet).map(({ column }) => column);
    for (const { column } of walk(found)) {
      const { type = "", mandatory = false } = old.find(({ name }) => name === column.name) ?? {};
      Object.assign(column, { type, mandatory, origin: "" });
    }
    return replaceTable(sheet, desk, found);
  });
  const lost = isLost ? " “Not a record” is taken back where its values are now items of a list." : "";
  toast(`This is how your values nest on the pages. Revise the table, or undo.${lost}`, isLost);
}

/** A rejected record in the columns of another sheet. Null if it would mean more there, as the owner of a list.
 * @param {Row} row @param {Sheet} old @param {Sheet} found */
function renested(row, old, found) {
  const filled = everyRow([row]).flatMap((own) => Object.entries(own).filter(([, cell]) => cell.values.length));
  const cells = new Map(filled.map(([id, cell]) => [columnOf(old, id).name, { ...cell, was: columnOf(old, id).kind }]));
  if (walk(found).some(({ column }) => column.kind === "list" && cells.get(column.name)?.was === "text")) return null;
  const isAlone = Object.values(row).some((cell) => cell.alone);
  /** @param {Column[]} columns @returns {Row} */
  const inside = (columns) =>
    Object.fromEntries(
      columns.flatMap(({ id, name, kind, columns: inner }) => {
        const { values, pointed } = (!holdsRows(kind) && cells.get(name)) || emptyCell();
        const rows = [inside(inner)].filter((own) => Object.keys(own).length);
        return values.length || rows.length ? [[id, { ...emptyCell(), values, pointed, alone: isAlone, rows }]] : [];
      }),
    );
  const own = inside(found.columns);
  return Object.keys(own).length ? own : null;
}

/** Rules that were found or opened cannot always be learned again. @param {string} id */
export async function unnestKeepingRules(id) {
  const hasRules = !!sheetOf().base && !state.problem;
  /** @type {Sheet | null} */
  const flat = hasRules ? await offered("unnest", { text: id }) : null;
  edit((sheet, desk) => (flat ? replaceTable(sheet, desk, flat) : unnest(sheet, id)));
  if (!hasRules || flat) return;
  toast("The rules had to be learned anew, so check the records. Or undo: CSV and Excel files are flat anyway.", true);
}

/** @param {object} which @param {() => boolean} isStillWanted */
export async function takeFound(which, isStillWanted) {
  /** @type {{sheet: Sheet, notes: string[]}} */
  const { sheet: found, notes } = await offered("discover", which);
  if (!isStillWanted()) return;
  edit((sheet, desk) => replaceTable(sheet, desk, found));
  part("examples").scrollTo(0, 0);
  toast(["Rename the columns that you want, and remove the rest.", ...notes].join(" "), notes.length > 0);
}
