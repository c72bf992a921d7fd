// Which table a new column belongs in: the one whose records its values vary with.

import { holdsRows, walk } from "./columns.js";
import { shown } from "./frame.js";
import { commonAncestor, recordAround } from "./places.js";

const KIN_JUDGED = 30;

/** The inner table that the value belongs in, or null for the outermost. Undefined if the records cannot tell.
 * @param {Pointed} pointed @param {Sheet} learned @param {Match[]} matches @returns {Column | null | undefined} */
export function homeTable(pointed, learned, matches) {
  const tables = walk(learned).filter(({ column }) => column.kind === "table");
  if (!matches.length) return undefined;
  if (!tables.length) return null;
  const kin = kinOf(pointed.node);
  const places = kin.map((node) => ({ node, at: shown.text?.placeOf(node) ?? 0 }));
  const judged = places.filter((_, at) => at % Math.ceil(places.length / KIN_JUDGED) === 0);
  const fitting = tables.map(({ column, names }) => {
    const records = matches.map(({ route }) => recordIn(route, names));
    const inside = judged.filter((place) => isInsideOne(place, matches, records)).length;
    const outer = matches.map(({ route }) => recordIn(route, names.slice(0, -1)));
    // Where records have no element of their own, the values are many and stand among the records' values.
    const among = judged.filter((place) => isAmong(place, matches, records)).length;
    // What only ever follows the last of them, as a team's directors do its riders, is the outer record's.
    const isBetween = places.some(({ at }) => {
      const index = indexAt(matches, at);
      return records[index] && records[index + 1] && outer[index] === outer[index + 1];
    });
    const varies = kin.length > countOf(outer) && among * 2 > judged.length && isBetween;
    const near = [...records.slice(Math.max(0, indexAt(matches, pointed.at))).slice(0, 2)].some(Boolean);
    return { column, depth: names.length, fits: inside * 2 > judged.length || varies, near };
  });
  const ranked = fitting.filter(({ fits }) => fits);
  ranked.sort((one, other) => Number(other.near) - Number(one.near) || other.depth - one.depth);
  return ranked[0]?.column ?? null;
}

/** A row of a table: the cursor's as far as it leads there, and then the first.
 * @param {Sheet} sheet @param {Column | null} table @param {RowPath} from @returns {RowPath} */
export function rowIn(sheet, table, from) {
  const holds = (/** @type {Column} */ own) =>
    [{ column: own }, ...walk(own)].some(({ column }) => column.id === table?.id);
  const ids = walk(sheet).flatMap(({ column }) => (holds(column) ? column.id : []));
  const isOnTheWay = (/** @type {number} */ depth) =>
    ids.slice(0, depth + 1).every((id, at) => from[2 * at + 1] === id);
  return [from[0], ...ids.flatMap((id, depth) => [id, isOnTheWay(depth) ? from[2 * depth + 2] : 0])];
}

/** @param {Sheet} sheet @returns {Column[]} */
export const innerTables = (sheet) => walk(sheet).flatMap(({ column }) => (holdsRows(column.kind) ? column : []));

/** As a key, which is "" if the value is in no record of the table. @param {Route} route @param {string[]} table */
const recordIn = (route, table) => JSON.stringify(recordAround(route, table)) ?? "";

/** @param {string[]} records */
const countOf = (records) => new Set(records.filter(Boolean)).size;

/** @param {Match[]} matches @param {number} at */
const indexAt = (matches, at) => matches.findLastIndex(({ start }) => start <= at);

/** Whether an element joins the node to a record's value, and holds no value from outside that record.
 * @param {{node: Node, at: number}} place @param {Match[]} matches @param {string[]} records */
function isInsideOne({ node, at }, matches, records) {
  const before = indexAt(matches, at);
  return [before, before + 1].some((index) => {
    if (!records[index]) return false;
    const joint = commonAncestor(node, matches[index].node);
    const [first, last] = [records.indexOf(records[index]), records.lastIndexOf(records[index])];
    return ![matches[first - 1], matches[last + 1]].some((own) => own && joint.contains(own.node));
  });
}

/** @param {{at: number}} place @param {Match[]} matches @param {string[]} records */
const isAmong = ({ at }, matches, records) => !!records[indexAt(matches, at)];

/** The nodes that stand as this one does, in elements of the same kinds and after the same kind. @param {Node} node */
function kinOf(node) {
  const page = /** @type {Document} */ (node.ownerDocument);
  const isText = node.nodeType === Node.TEXT_NODE;
  const element = /** @type {Element} */ (isText ? node.parentElement : node);
  /** @param {Element | null} own @returns {string} */
  const pathOf = (own) => (own ? `${pathOf(own.parentElement)}>${own.localName}` : "");
  /** @param {Node} own */
  const kindOf = (own) => {
    const holder = /** @type {Element} */ (isText ? own.parentElement : own);
    const column = holder.closest("td")?.cellIndex;
    return `${pathOf(holder)} ${holder.classList[0]} ${column} ${isText && own.previousSibling?.nodeName}`;
  };
  const alike = [...page.getElementsByTagName(element.localName)];
  const nodes = isText
    ? alike.flatMap((own) => [...own.childNodes].filter(({ nodeValue }) => nodeValue?.trim()))
    : alike;
  const kind = kindOf(node);
  return nodes.filter((own) => kindOf(own) === kind);
}
