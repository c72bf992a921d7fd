// Putting what was pointed at into the example table, and offering what else it could mean.

import { addressLike, holderOfAddress } from "./addresses.js";
import { captioned, offer, say } from "./bar-lines.js";
import { colourOf, columnOf, everyRow, find, holdsRows, walk } from "./columns.js";
import { button, quoted } from "./dom.js";
import { amend, edit } from "./history.js";
import { homeTable, innerTables, rowIn } from "./home-table.js";
import { addMissed, asItStands, rowFor } from "./missed.js";
import { squeezed } from "./page-text.js";
import { attempt } from "./popups.js";
import { hasValues, holderOf, nextGap, put, rowAt } from "./rows.js";
import { moveCursor, on, recordsOn, sheetOf, state } from "./state.js";
import { markAbsent } from "./table-actions.js";

/** The example that was last given a value, and the page which that came from.
 * @type {{row: RowPath[0], page: number | null} | null} */
let filled = null;
/** What the bar said of the last click, and how to take another in its place.
 * @type {{said: Element, again: (pointed: Pointed) => void} | null} */
let last = null;
/** A place for a new column that the user chose, and that therefore holds. @type {Cursor | null} */
let chosenSlot = null;

export function startTaking() {
  on(["desk"], () => {
    if (filled && !hasValues(rowAt(sheetOf(), [filled.row]))) filled = null;
  });
  on(["page"], () => {
    // All the values of one example come from one page.
    const sheet = sheetOf();
    const isElsewhere = filled?.row === state.cursor.row[0] && filled.page !== state.page;
    const isHalfDone = isElsewhere && state.cursor.column && hasValues(rowAt(sheet, state.cursor.row.slice(0, 1)));
    filled = null;
    if (isHalfDone) moveCursor(nextGap(sheet, [sheet.rows.length]));
  });
}

export const hasNone = () => button("It has none", () => edit((sheet) => markAbsent(sheet, state.cursor)));

/** @param {Cursor} slot */
export function chooseSlot(slot) {
  chosenSlot = slot;
  moveCursor(slot);
}

/** As "£9" for "£12.50". @param {string} text */
const formOf = (text) =>
  squeezed(text)
    .replace(/\d+([.,]\d+)*/g, "9")
    .replace(/\p{L}+/gu, "a");

/** The reading that is written as all of a column's numbers are. @param {Reading[]} readings @param {string[]} values */
function numberLike(readings, values) {
  const [form, other] = new Set(values.map(formOf));
  return form?.includes("9") && !other
    ? readings.find((own) => !holderOfAddress(own) && formOf(own.text) === form)
    : undefined;
}

/** What a click means for the column that waits, such as a linked name's address if it holds those. @param {Pointed} pointed */
export function likeliest({ node, readings }, id = state.cursor.column) {
  const values = everyRow(sheetOf().rows).flatMap((row) => row[id]?.values ?? []);
  const names = find(sheetOf(state.learned), id)?.names ?? [];
  /** @type {unknown[]} */
  const extracted = names.reduce((rows, name) => rows.flatMap((row) => row[name] ?? []), recordsOn(state.page));
  /** @type {string[]} */
  const known = [...values, ...extracted].filter((text) => typeof text === "string").filter(Boolean);
  const page = /** @type {Document} */ (node.ownerDocument);
  return addressLike(readings, known, page) ?? numberLike(readings, known) ?? readings[0];
}

/** @typedef {ReturnType<typeof asItStands>} Before */

/** Puts a value at the cursor, or else in a new column of the table that it varies with.
 * @param {Pointed} pointed @param {Reading} reading @param {typeof edit} apply @param {Before} before
 * @param {Column | null} [table] the user's choice of that table, and null for the outermost */
export function take(pointed, reading, apply, before = asItStands(), table = undefined) {
  /** @type {Cursor} */
  let cell = state.cursor;
  let isNew = false;
  try {
    apply((sheet) => {
      isNew = !state.cursor.column;
      if (isNew) state.cursor = slotFor(sheet, pointed, before, table);
      const row = isNew ? rowFor(sheet, pointed, before) : state.cursor.row;
      const next = put(sheet, { row, column: state.cursor.column }, reading);
      cell = { row, column: state.cursor.column || (holderOf(sheet, row).columns.at(-1)?.id ?? "") };
      return `${row}` === `${state.cursor.row}` ? next : state.cursor;
    });
  } catch (error) {
    // What was taken back must be saved and shown as such.
    if (apply === amend) edit(() => {});
    // It may still be a value that a column has missed, in a record that has not been found.
    return say(/** @type {Error} */ (error).message, missedIn(pointed, reading, edit, before));
  }
  filled = { row: cell.row[0], page: state.page };
  const others = pointed.readings.filter((other) => other !== reading);
  const isFurther = (/** @type {Reading} */ other) => isNew && !!(holderOfAddress(other) || holderOfAddress(reading));
  const instead = others
    .filter((other) => !isFurther(other))
    .map((other) => offer(other, () => take(pointed, other, amend, before, table)));
  const tables = isNew ? [null, ...innerTables(sheetOf())] : [];
  const moves = tables
    .filter((own) => own?.id !== cell.row.at(-2))
    .map((own) =>
      button(
        own ? `“${own.name}”` : "The outer table",
        attempt(() => take(pointed, reading, amend, before, own)),
      ),
    );
  const next = columnOf(sheetOf(), state.cursor.column);
  const isWaiting = next && next.id !== cell.column && hasValues(rowAt(sheetOf(), state.cursor.row));
  const said = say(
    whereIs(reading, cell, isNew),
    captioned("Move it to:", moves),
    furtherColumns(others.filter(isFurther), cell.row),
    captioned("Or take:", instead),
    isNew && before.matches.length ? missedIn(pointed, reading, amend, before) : [],
    isWaiting ? captioned(`Next, click the value for “${next.name}”.`, [hasNone()]) : [],
  );
  last = { said, again: (other) => take(other, other.readings[0], amend, before, table) };
}

/** The second click of a double one replaces the first. Returns whether that was taken. @param {Pointed} pointed */
export function takeInstead(pointed) {
  if (!last?.said.isConnected) return false;
  last.again(pointed);
  return true;
}

/** @param {Sheet} sheet @param {Pointed} pointed @param {Before} before @param {Column | null | undefined} chosen */
function slotFor(sheet, pointed, { learned, matches }, chosen) {
  const { row } = state.cursor;
  const holder = holderOf(sheet, row);
  // The records say nothing of a table that is only being made.
  const isUnknown = "id" in holder && (holder.kind !== "table" || !find(learned, holder.id)?.column.columns.length);
  const isFree = !isUnknown && state.cursor !== chosenSlot;
  const table = chosen === undefined && isFree ? homeTable(pointed, learned, matches) : chosen;
  return table === undefined ? state.cursor : { row: rowIn(sheet, table, row), column: "" };
}

/** @param {Reading} reading @param {Cursor} cell @param {boolean} isNew */
function whereIs(reading, { row, column }, isNew) {
  const what = holderOfAddress(reading) ? `The ${reading.label.toLowerCase()}` : quoted(reading.text);
  const holder = holderOf(sheetOf(), row);
  const table = "name" in holder ? ` of “${holder.name}”` : innerTables(sheetOf()).length ? " of the outer table" : "";
  return `${what} is in ${isNew ? "the new column " : ""}“${columnOf(sheetOf(), column).name}”${isNew ? table : ""}.`;
}

/** Each becomes a column beside the one that was just made. @param {Reading[]} readings @param {RowPath} row
 * @returns {HTMLElement[]} */
function furtherColumns(readings, row) {
  /** @param {Reading} reading */
  function add(reading) {
    edit((sheet) => void put(sheet, { row, column: "" }, reading));
    const column = holderOf(sheetOf(), row).columns.at(-1)?.id ?? "";
    const rest = readings.filter((other) => other !== reading);
    say(whereIs(reading, { row, column }, true), furtherColumns(rest, row));
  }
  const offers = readings.map((reading) => offer(reading, () => add(reading)));
  return captioned("Also as a column:", offers);
}

/** @param {Pointed} pointed @param {Reading} reading @param {typeof edit} apply @param {Before} before */
function missedIn(pointed, reading, apply, before) {
  const columns = walk(before.learned).filter(({ column }) => !holdsRows(column.kind));
  const homes = columns.map(({ column }) => {
    const meant = () => likeliest({ ...pointed, readings: [reading, ...pointed.readings] }, column.id);
    const move = () => apply((sheet) => addMissed(sheet, pointed, meant(), column.id, before));
    return button(column.name, attempt(move), {
      class: `tag colour-${colourOf(column)}`,
      "aria-label": `Missed in ${column.name}`,
    });
  });
  return captioned("Or add it to the column:", homes);
}
