// Which record a value belongs to that the wrapper missed.

import { columnAt, find } from "./columns.js";
import { adopt, awaitValue, lineageOf, valueAt } from "./corrections.js";
import { shown } from "./frame.js";
import { spelled } from "./lines.js";
import { IN_TAG } from "./page-text.js";
import { commonAncestor, recordAround } from "./places.js";
import { AT_REST, holderOf, nextGap, put, rowAt, rowsAround } from "./rows.js";
import { recordsOn, sheetOf, state } from "./state.js";
import { inSight } from "./verdicts.js";

/** A click changes the result at once, but what was missed is missed in the one before. */
export const asItStands = () => ({
  learned: sheetOf(state.learned),
  records: recordsOn(state.page),
  matches: state.isLearning ? [] : inSight().matches,
  text: shown.text,
});

/** The records of a table that have values on either side of the point, each with its nearest value.
 * @param {Match[]} matches @param {Pointed} pointed @param {string[]} table */
function neighbours(matches, pointed, table) {
  const inside = matches.flatMap((match) => {
    const route = recordAround(match.route, table);
    return route ? { route, match } : [];
  });
  const before = inside.findLast(({ match }) => match.start <= pointed.at);
  const after = inside.find(({ match }) => match.start > pointed.at);
  /** The markup puts the point with this record if it joins the two before any other record.
   * @param {typeof before} own */
  const holds = (own) => {
    const ancestor = own && commonAncestor(own.match.node, pointed.node);
    return !!own && !inside.some(({ route, match }) => `${route}` !== `${own.route}` && ancestor?.contains(match.node));
  };
  const isBetween = before && `${before.route}` === `${after?.route}`;
  return { before: before?.route, around: isBetween ? before.route : [before, after].find(holds)?.route };
}

/** The row for a new column's value: that of the record which it stands in, or else the cursor's.
 * @param {Sheet} sheet @param {Pointed} pointed @param {ReturnType<typeof asItStands>} result @returns {RowPath} */
export function rowFor(sheet, pointed, { learned, records, matches, text }) {
  const { row } = state.cursor;
  const holder = holderOf(sheet, row);
  const table = "id" in holder ? find(learned, holder.id)?.names : [];
  const around = table && neighbours(matches, pointed, table).around;
  if (around) return adopt(sheet, lineageOf(learned, records, around, { matches, text }));
  const leads = Object.values(rowAt(sheet, row) ?? {}).flatMap((cell) => cell.pointed);
  if (leads.length && !leads.some((lead) => shown.text?.text.includes(lead.split(IN_TAG)[0]))) {
    throw new Error("It is not clear which record this belongs to. Click it on the page of your example.");
  }
  return row;
}

/** Makes the value an example, in the record that it stands in or else in a new one.
 * @param {Sheet} sheet @param {Pointed} pointed @param {Reading} reading @param {string} id of the column
 * @param {ReturnType<typeof asItStands>} result @returns {Cursor} */
export function addMissed(sheet, pointed, reading, id, { learned, records, matches, text }) {
  const { names, column } = /** @type {{names: string[], column: Column}} */ (find(learned, id));
  const { before, around } = neighbours(matches, pointed, names.slice(0, -1));
  const hasRoom = (/** @type {Route} */ route) => column.kind === "list" || !valueAt(records, [...route, column.name]);
  const owner = around ?? (before && hasRoom(before) ? before : null);
  if (owner) {
    const items = column.kind === "list" ? spelled(valueAt(records, [...owner, column.name])) : [];
    put(sheet, awaitValue(sheet, lineageOf(learned, records, owner, { matches, text }), id, items), reading);
    return AT_REST;
  }
  const outer = names.length > 1 && neighbours(matches, pointed, names.slice(0, -2));
  const route = outer && (outer.around ?? outer.before);
  const tables = names.slice(0, -1).map((_, at) => columnAt(learned, names.slice(0, at + 1))?.id ?? "");
  /** @type {RowPath} */
  let row = [sheet.rows.length, ...tables.flatMap((table) => [table, 0])];
  if (route) {
    const above = [...adopt(sheet, lineageOf(learned, records, route, { matches, text })), tables[tables.length - 1]];
    row = [...above, rowsAround(sheet, [...above, 0]).length];
  }
  put(sheet, { row, column: id }, reading);
  return nextGap(sheet, row);
}
