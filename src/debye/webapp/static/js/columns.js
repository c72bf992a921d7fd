// The example table's columns. These functions change the sheet that they are given.

const COLOURS = 10;

/** Every column, outer before inner, with its full name and the column or sheet that holds it.
 * @param {Sheet | Column} holder @param {string[]} above
 * @returns {{column: Column, names: string[], holder: Sheet | Column}[]} */
export const walk = (holder, above = []) =>
  holder.columns.flatMap((column) => {
    const names = [...above, column.name];
    return [{ column, names, holder }, ...walk(column, names)];
  });

/** @param {Sheet} sheet @param {string} id */
export const find = (sheet, id) => walk(sheet).find(({ column }) => column.id === id);

/** @param {Sheet} sheet @param {string} id */
export const columnOf = (sheet, id) => /** @type {Column} */ (find(sheet, id)?.column);

/** @param {Sheet} sheet @param {Route} route of a value, or just its names */
export function columnAt(sheet, route) {
  const wanted = route.filter((step) => typeof step === "string").join("\n");
  return walk(sheet).find(({ names }) => names.join("\n") === wanted)?.column;
}

/** @param {Column | undefined} column */
export const colourOf = (column) => (Number(column?.id.slice(1)) || 0) % COLOURS;

/** @param {Kind} kind */
export const holdsRows = (kind) => kind === "table" || kind === "record";

/** @param {string} wanted @param {Column[]} siblings */
export function freeName(wanted, siblings) {
  let name = wanted;
  for (let number = 2; siblings.some((column) => column.name === name); number++) name = `${wanted}_${number}`;
  return name;
}

/** Why a column cannot have this name, or nothing. @param {string} name @param {Column[]} others */
export function nameProblem(name, others) {
  if (!name) return "A column needs a name.";
  if (name.includes(".")) return "A name cannot have a dot, which stands between a table and its columns.";
  return others.some((column) => column.name === name) ? `There is a column “${name}” here already.` : "";
}

/** @param {Sheet} sheet @param {Sheet | Column} holder @param {string} name @param {Kind} kind */
export function addColumn(sheet, holder, name, kind = "text") {
  const id = `c${1 + Math.max(0, ...walk(sheet).map(({ column }) => Number(column.id.slice(1)) || 0))}`;
  const plain = { columns: [], mandatory: false, type: "", count: 0, origin: "", ask: "" };
  /** @type {Column} */
  const column = { id, name: freeName(name, holder.columns), kind, ...plain };
  holder.columns.push(column);
  return column;
}

/** @param {Row[]} rows @returns {Row[]} */
export const everyRow = (rows) =>
  rows.flatMap((row) => [row, ...Object.values(row).flatMap((cell) => everyRow(cell.rows))]);

/** @param {Sheet} sheet @param {string} id */
export function removeColumn(sheet, id) {
  const holder = find(sheet, id)?.holder;
  if (holder) holder.columns = holder.columns.filter((column) => column.id !== id);
  // Without its inner record, a rejection would mean the outer one.
  sheet.rejected = sheet.rejected.filter((rejected) => !everyRow([rejected]).some((row) => row[id]?.rows.length));
  for (const row of everyRow([...sheet.rows, ...sheet.rejected])) delete row[id];
}

/** @template T @param {T[]} items @param {number} at @param {number} by */
export function shift(items, at, by) {
  if (at + by >= 0 && at + by < items.length) items.splice(at + by, 0, ...items.splice(at, 1));
}

/** @param {Sheet} sheet @param {string} id @param {Kind} kind */
export function setKind(sheet, id, kind) {
  Object.assign(columnOf(sheet, id), { kind, origin: "" });
  for (const cell of everyRow(sheet.rows).flatMap((row) => row[id] ?? [])) {
    if (cell.kind === kind) cell.kind = "";
    if ((cell.kind || kind) === "text") cell.values.splice(1);
  }
}
