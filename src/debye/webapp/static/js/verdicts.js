// The corrections that can be made to a value or record of the result, wherever it was pointed at.

import { columnAt } from "./columns.js";
import { adopt, apart, correct, lineageOf, reject, valueAt } from "./corrections.js";
import { button } from "./dom.js";
import { edit } from "./history.js";
import { attempt } from "./popups.js";
import { AT_REST } from "./rows.js";
import { recordsOn, sheetOf, state } from "./state.js";

/** @param {string} label @param {(sheet: Sheet) => unknown} change @param {string} title */
export function correction(label, change, title = "") {
  const apply = () => {
    if (state.isLearning) throw new Error("The records are about to change. Try again in a moment.");
    edit(change);
  };
  return button(label, attempt(apply), { title });
}

/** @param {Target} target of a record */
export function onRecord({ page, route }) {
  const lineage = lineageOf(sheetOf(state.learned), recordsOn(page), route);
  return {
    lineage,
    confirm: (/** @type {Sheet} */ sheet) => void adopt(sheet, lineage),
    reject: (/** @type {Sheet} */ sheet) => reject(sheet, lineage),
  };
}

/** @param {Target} target of a value, which the record need not have */
export function onValue({ page, route }) {
  const record = onRecord({ page, route: apart(route)[0] });
  const column = /** @type {Column} */ (columnAt(sheetOf(state.learned), route));
  /** @param {string | null} value @returns {(sheet: Sheet) => Cursor} */
  const becomes = (value) => (sheet) => {
    const cursor = correct(sheet, record.lineage, column.id, value);
    return value === "" ? cursor : AT_REST;
  };
  return { ...record, column, becomes, value: valueAt(recordsOn(page), route) };
}

/** @param {Target} target */
export function verdictsOn(target) {
  const { value, becomes, confirm, reject } = onValue(target);
  return [
    correction(value ? "This is wrong" : "This was missed", becomes(""), "Then point at the right value"),
    correction("Absent here", becomes(null), "This record has no such value"),
    correction("Not a record", reject, "The whole record should not be there"),
    correction("Use as example", confirm, "This record is right"),
  ];
}
