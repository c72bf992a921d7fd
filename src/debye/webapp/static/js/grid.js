// A nested table of any length. Only the lines in sight are in the document.

import { ADDRESS, ITEMS_SHOWN, widthsOf } from "./column-widths.js";
import { valueAt } from "./corrections.js";
import { fill, make } from "./dom.js";
import { heightOf, leaves, slotsOn, spelled } from "./lines.js";
import { isTouched, sureness } from "./marks.js";
import { lastUpTo } from "./page-text.js";

const LINE = 28;
const SPARE_LINES = 6;
// Only the first lines set the widths, so that columns do not move as one scrolls.
const LINES_MEASURED = 60;

/** Where each grid was scrolled to and which cell was chosen, by its label, since a new result makes a new grid.
 * @type {Map<string, {top: number, left: number, line: number, column: number}>} */
const views = new Map();

/** @param {Result} result @param {string} label @param {(names: string[]) => string} colour a column's class
 * @param {(target: Target, byKey: boolean) => unknown} [onChoose] */
export function grid({ headings, batches }, label, colour, onChoose) {
  const columns = leaves(headings);
  const records = batches.flatMap((batch) => batch.records.map((_, at) => ({ batch, at })));
  /** @type {number[]} */
  const tops = [];
  let height = 0;
  for (const { batch, at } of records) {
    tops.push(height);
    height += heightOf(batch.records[at], headings);
  }
  const focus = views.get(label) ?? { top: 0, left: 0, line: 0, column: 0 };
  views.set(label, focus);
  const head = make("thead", {}, headerRows(headings, colour));
  const body = make("tbody");
  const sizes = make("colgroup");
  const attributes = {
    role: "grid",
    tabindex: 0,
    "aria-label": label,
    "aria-rowcount": height,
    "data-key": "grid",
    onkeydown,
  };
  const table = make("table", attributes, sizes, head, body);
  const box = make("div", { class: "grid", onscroll }, table);
  const id = label.replace(/\W/g, "");
  new ResizeObserver(layOut).observe(box);

  function onscroll() {
    if (!box.clientHeight || !sizes.hasChildNodes()) return;
    Object.assign(focus, { top: box.scrollTop, left: box.scrollLeft });
    draw();
  }

  /** Before it is painted, a new grid goes to where the last one was. */
  function layOut() {
    if (!box.clientHeight) return;
    draw();
    const lines = Array.from({ length: Math.min(height, LINES_MEASURED) }, (_, line) => lineAt(line).values);
    const all = widthsOf(columns, lines, records.length, box.clientWidth, getComputedStyle(table).font);
    fill(
      sizes,
      all.map((width) => make("col", { style: `width: ${width}px` })),
    );
    table.style.width = `${all.reduce((sum, width) => sum + width)}px`;
    box.scrollTo(focus.left, focus.top);
    draw();
  }

  /** @param {number} line */
  function lineAt(line) {
    const number = lastUpTo(tops, line);
    const { batch, at } = records[number];
    const slots = slotsOn(batch.records[at], headings, line - tops[number], [at]);
    const values = slots.map((slot) => (slot ? spelled(valueAt(batch.converted ?? batch.records, slot.route)) : []));
    return { number, batch, slots, values };
  }

  function draw() {
    const top = Math.floor(box.scrollTop / LINE);
    const first = Math.max(0, top - SPARE_LINES);
    const end = Math.min(height, top + Math.ceil(box.clientHeight / LINE) + SPARE_LINES);
    const gap = (/** @type {number} */ lines) =>
      make("tr", { "aria-hidden": "true", style: `height: ${lines * LINE}px` });
    const rows = Array.from({ length: Math.max(0, end - first) }, (_, at) => row(first + at, first + at === top));
    fill(body, gap(first), rows, gap(height - end));
    table.setAttribute("aria-activedescendant", `${id}-${focus.line}-${focus.column}`);
  }

  /** The top line repeats its outer records' values, which have scrolled away.
   * @param {number} line @param {boolean} isTop */
  function row(line, isTop) {
    const { number, batch, slots, values } = lineAt(line);
    const cells = slots.map((slot, column) => {
      const isShown = slot && (slot.isFirst || isTop);
      const isList = slot && Array.isArray(valueAt(batch.records, slot.route));
      const unconverted = isShown && !values[column].length ? spelled(valueAt(batch.records, slot.route)) : [];
      const texts = isShown ? [...values[column], ...unconverted] : [];
      const isChosen = focus.line === line && focus.column === column;
      const classes = [slot?.isFirst && "first", isChosen && "chosen", unconverted.length && "unconverted"];
      classes.push(slot && isTouched(batch, slot.route) ? "touched" : false);
      const own = { id: `${id}-${line}-${column}`, class: classes.filter(Boolean).join(" "), title: texts.join("\n") };
      const content = isList ? texts.slice(0, ITEMS_SHOWN).map((text) => make("span", {}, text)) : texts;
      // Paths differ at their ends, so it is their starts that are cut.
      const address =
        !isList &&
        ADDRESS.test(texts[0] ?? "") &&
        !texts[0].includes("?") &&
        make("div", { class: "address" }, make("bdi", {}, texts));
      return make("td", { ...own, onmousedown: () => moveTo(line, column, true) }, address || content);
    });
    const isFirst = tops[number] === line;
    const heading = make("th", { scope: "row", class: isFirst && "first" }, (isFirst || isTop) && String(number + 1));
    return make("tr", { "aria-rowindex": line + 1 }, heading, cells);
  }

  /** @param {number} line @param {number} column @param {boolean} isChoice */
  function moveTo(line, column, isChoice, byKey = false) {
    focus.line = Math.max(0, Math.min(height - 1, line));
    focus.column = Math.max(0, Math.min(columns.length - 1, column));
    const lowest = (focus.line + 1) * LINE + head.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(focus.line * LINE, Math.max(lowest, box.scrollTop));
    onscroll();
    // The cell that was pressed has just been replaced, so the press itself focuses nothing.
    setTimeout(() => table.focus({ preventScroll: true }));
    if (!isChoice) body.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { batch, slots } = lineAt(focus.line);
    const slot = slots[focus.column];
    if (isChoice && slot && batch.page !== null) onChoose?.({ page: batch.page, route: slot.route }, byKey);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const page = Math.floor(box.clientHeight / LINE) - 2;
    const down = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: height, Home: -height }[event.key];
    const right = { ArrowRight: 1, ArrowLeft: -1, Enter: 0 }[event.key];
    if (!height || (down === undefined && right === undefined)) return;
    event.preventDefault();
    moveTo(focus.line + (down ?? 0), focus.column + (right ?? 0), event.key === "Enter", true);
  }

  return box;
}

/** @param {Heading[]} headings @returns {number} */
const depthOf = (headings) => Math.max(0, ...headings.map(({ columns }) => 1 + depthOf(columns)));

/** @param {Heading[]} headings @param {(names: string[]) => string} colour */
function headerRows(headings, colour) {
  const depth = depthOf(headings);
  const rows = Array.from({ length: depth }, () => make("tr"));
  rows[0]?.append(make("td", { rowspan: depth }));
  /** @param {Heading[]} own @param {string[]} above */
  function add(own, above) {
    for (const { name, has_values, columns, confidence } of own) {
      const [names, row] = [[...above, name], rows[above.length]];
      const shared = { class: colour(names), title: name };
      const title = () => make("div", {}, make("span", {}, name), sureness(confidence));
      if (has_values) row.append(make("th", { ...shared, scope: "col", rowspan: depth - above.length }, title()));
      if (columns.length)
        row.append(make("th", { ...shared, scope: "colgroup", colspan: leaves(columns).length }, title()));
      add(columns, names);
    }
  }
  add(headings, []);
  return rows;
}
