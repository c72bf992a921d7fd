// Which record of the result a row of the example table is of. Equal values do not say: their places do.

import { IN_TAG } from "./page-text.js";

/** @param {Route} route @param {Route} start */
export const startsWith = (route, start) => start.every((step, at) => route[at] === step);

/** The route of the table's record that a value is in, if any. @param {Route} route @param {string[]} table */
export function recordAround(route, table) {
  const names = route.flatMap((step, at) => (typeof step === "string" ? at : []));
  const isInside = names.length > table.length && table.every((name, at) => route[names[at]] === name);
  return isInside ? route.slice(0, names[table.length]) : undefined;
}

/** @param {Node} one @param {Node} other */
export function commonAncestor(one, other) {
  let node = one;
  while (node.parentNode && !node.contains(other)) node = node.parentNode;
  return node;
}

/** Where a record is in the page. @param {Sight} sight @param {Route} route of the record */
export function placeOf({ matches, text }, route) {
  const own = matches.filter((match) => startsWith(match.route, route));
  /** @param {Match[]} some @param {number[]} ends */
  const hasEnd = (some, ends) => some.some(({ start, end }) => ends.some((at) => start < at && at <= end));
  return {
    /** The leads of a column's values. @param {string} name @param {string[]} values of the whole cell */
    leads: (name, values) =>
      own.flatMap(({ route: steps, start, end }) => {
        const [column, item = 0, ...deeper] = steps.slice(route.length);
        const value = column === name && !deeper.length && end > start && values[Number(item)];
        return (value && text?.leadTo(start, value)) || [];
      }),
    /** Whether what was pointed at is all in this record. Undefined if the page does not tell. @param {string[]} leads */
    holds(leads) {
      if (!text || !own.length) return undefined;
      const places = leads.filter((lead) => !lead.includes(IN_TAG)).map((lead) => endsOf(lead, text.text));
      if (places.some((ends) => !hasEnd(own, ends) && (!ends.length || hasEnd(matches, ends)))) return false;
      return places.some((ends) => hasEnd(own, ends)) || undefined;
    },
  };
}

/** A lead has one end, unless the page has changed or it reaches the top. @param {string} lead @param {string} text */
function endsOf(lead, text) {
  if (text.startsWith(lead)) return [lead.length];
  const ends = [];
  for (let at = text.indexOf(lead); at >= 0; at = text.indexOf(lead, at + 1)) ends.push(at + lead.length);
  return ends;
}

/** Those of its inner rows too. @param {Row} row @returns {string[]} */
export const leadsIn = (row) =>
  Object.values(row).flatMap((cell) => [...(cell.values.length ? cell.pointed : []), ...cell.rows.flatMap(leadsIn)]);

/** Whether the record has the row's values, and one at least. With `isLenient` it may have none in some columns.
 * @param {Row} row @param {Extracted} record @param {Column[]} columns @param {string} ignored a column's id */
export function agrees(row, record, columns, ignored = "", isLenient = false) {
  const pairs = columns.flatMap(({ id, name }) => {
    const shown = row[id]?.values.map((text) => text.trim()).filter(Boolean) ?? [];
    const found = Object.hasOwn(record, name) ? [record[name]].flat() : [];
    return id === ignored || !shown.length || (isLenient && !found.length) ? [] : { shown, found };
  });
  return pairs.length > 0 && pairs.every(({ shown, found }) => shown.every((text) => found.includes(text)));
}
