// Where a record is that the wrapper may have left out, and making it an example.

import { shown } from "./frame.js";
import { squeezed } from "./page-text.js";

/** @param {Row} row @returns {Row} */
function innermost(row) {
  const inner = Object.values(row).find((cell) => cell.rows.length)?.rows[0];
  return inner ? innermost(inner) : row;
}

/** @param {Landmark} landmark */
function elementAt({ tag, text, twins }) {
  const all = [...(shown.frame.contentDocument?.getElementsByTagName(tag) ?? [])];
  return all.filter((own) => squeezed(own.textContent ?? "") === text)[twins];
}

/** The place of one of the record's values. It may share those that are lit with another record, so they come last.
 * Of the others, the longest in its landmark is taken, or else the longest after it.
 * @param {Row[]} rows @param {Landmark | null} landmark */
export function placeOfLeftOut(rows, landmark) {
  const { text, matches } = shown;
  if (!text) return null;
  const element = landmark && elementAt(landmark);
  const isLit = (/** @type {number} */ at) => matches.some(({ start, end }) => start === at && end > start);
  const places = Object.values(innermost(rows[rows.length - 1])).flatMap((cell) =>
    cell.values.flatMap((value) => {
      const wanted = squeezed(value);
      let at = wanted ? text.text.indexOf(wanted, element ? text.placeOf(element) : 0) : -1;
      while (!element && at >= 0 && isLit(at)) at = text.text.indexOf(wanted, at + 1);
      const match = at >= 0 && text.find(value, -1, at);
      const rank = isLit(at) ? 2 : element && landmark.text.includes(wanted) ? 0 : 1;
      return match ? { match: { route: [], ...match }, cell, value, rank } : [];
    }),
  );
  const [best] = places.sort((one, other) => one.rank - other.rank || other.value.length - one.value.length);
  return best ? { ...best, lead: element ? text.leadTo(best.match.start, best.value) : undefined } : null;
}

/** The example is tied to its place, since the page may have its values elsewhere too.
 * @param {Sheet} sheet @param {Question} question */
export function teachLeftOut(sheet, question) {
  const rows = structuredClone(question.rows);
  const place = placeOfLeftOut(rows, question.landmark);
  if (place?.lead) place.cell.pointed = [place.lead];
  sheet.rows.push(...rows);
}
