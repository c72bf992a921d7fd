// Drawing the example table.

import { TYPE_NAMES } from "./column-settings.js";
import { addColumn, colourOf, columnOf, find, holdsRows, nameProblem, walk } from "./columns.js";
import { button, fill, keyed, make, part, quoted } from "./dom.js";
import { edit } from "./history.js";
import { cellsOf, isOneText, paste } from "./pasting.js";
import { menuButton, toast } from "./popups.js";
import { AT_REST, holderOf, kindIn, makeCell, makeRow, nextGap, rowAt, rowsAround } from "./rows.js";
import { moveCursor, on, sheetOf, state } from "./state.js";
import { cellActions, columnActions, rowActions } from "./table-actions.js";
import { chooseSlot } from "./taking.js";

const root = part("examples");
/** @param {Cursor} cursor */
const keyOf = ({ row, column }) => [...row, column].join("/");
/** As "2.1". @param {RowPath} path */
const numbered = (path) => path.flatMap((step) => (typeof step === "number" ? step + 1 : [])).join(".");

export function startExampleTable() {
  on(["desk"], draw);
  on(["cursor"], markCursor);
  draw();
}

function draw() {
  root.style.setProperty("--tables", String(1 + walk(sheetOf()).filter(({ column }) => column.columns.length).length));
  root.style.setProperty(
    "--columns",
    String(walk(sheetOf()).filter(({ column }) => !column.columns.length).length || 1),
  );
  const rejected = sheetOf().rejected.map(rejection);
  fill(root, table([], false), rejected.length > 0 && make("ul", { class: "rejected" }, rejected));
  markCursor();
}

/** After a column is renamed. To redraw would swallow the click that took the focus away from its heading. */
function relabel() {
  for (const fresh of table([], false).querySelectorAll("[data-key]")) {
    const own = keyed(root, fresh.getAttribute("data-key") ?? "");
    if (own) Object.assign(own, { ariaLabel: fresh.ariaLabel, title: fresh.getAttribute("title") ?? "" });
  }
}

function markCursor() {
  const place = () => root.querySelector(`[data-place="${CSS.escape(keyOf(state.cursor))}"]`);
  if (!place()) fill(root, table([], false), root.querySelector(".rejected"));
  root.querySelector(".cursor")?.classList.remove("cursor");
  place()?.classList.add("cursor");
  if (state.cursor !== AT_REST) place()?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {RowPath} above the way to the cell that holds it @param {boolean} isSingle @returns {HTMLElement} */
function table(above, isSingle) {
  const sheet = sheetOf();
  const holder = holderOf(sheet, [...above, 0]);
  const rows = rowsAround(sheet, [...above, 0]);
  const isAround = above.every((step, at) => state.cursor.row[at] === step);
  const count = Math.max(1, rows.length, isAround ? Number(state.cursor.row[above.length]) + 1 : 0);
  const suffix = "name" in holder ? ` to ${holder.name}` : "";
  const addRow = () =>
    edit((own) => {
      const path = [...above, Math.max(1, rows.length)];
      makeRow(own, path);
      return nextGap(own, path);
    });
  const addEmptyColumn = () =>
    edit((own) => ({ row: [...above, 0], column: addColumn(own, holderOf(own, [...above, 0]), "column").id }));
  const headings = holder.columns.map((column) => heading(column, above));
  const adding = button(holder.columns.length ? "+" : "+ Column", addEmptyColumn, {
    class: "quiet",
    title: `Add a column${suffix}`,
    "aria-label": `Add a column${suffix}`,
    "data-key": `${above}++`,
  });
  return make(
    "div",
    { class: "example" },
    make(
      "table",
      { "aria-label": "name" in holder ? holder.name : "Examples" },
      make("thead", {}, make("tr", {}, make("td"), headings, make("td", {}, adding))),
      make(
        "tbody",
        {},
        Array.from({ length: count }, (_, at) => line([...above, at], holder.columns)),
      ),
    ),
    !isSingle &&
      holder.columns.length > 0 &&
      button("+ Row", addRow, { class: "quiet", "aria-label": `Add a row${suffix}`, "data-key": `${above}+` }),
  );
}

/** @param {Column} column @param {RowPath} above */
function heading(column, above) {
  const key = `${above.join("/")}:${column.id}`;
  function rename() {
    const others = find(sheetOf(), column.id)?.holder.columns.filter(({ id }) => id !== column.id) ?? [];
    const name = input.value.trim();
    if (nameProblem(name, others)) {
      toast(nameProblem(name, others), true);
      input.value = columnOf(sheetOf(), column.id).name;
      return;
    }
    edit((sheet) => Object.assign(columnOf(sheet, column.id), { name }), key + name);
    for (const twin of root.querySelectorAll(`input[data-key$=":${column.id}"]`)) Object.assign(twin, { value: name });
    relabel();
  }
  const label = `Name of column ${column.name}`;
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    input.blur();
    keyed(root, `${key}⋯`)?.focus();
  }
  const input = make("input", {
    value: column.name,
    title: column.name,
    "aria-label": label,
    "data-key": key,
    onchange: rename,
    onkeydown,
  });
  const marks = [
    column.kind === "list" && column.kind,
    column.type && (TYPE_NAMES[column.type] ?? column.type),
    column.mandatory && "mandatory",
  ];
  const notes = [...marks, column.count > 0 && `about ${column.count}`].filter(Boolean).join(" · ");
  const menu = menuButton(`Column ${column.name}`, `${key}⋯`, () => columnActions(column.id));
  return make(
    "th",
    { scope: "col", class: `colour-${colourOf(column)} ${column.columns.length > 1 ? "holder" : ""}` },
    make("div", { class: "entry" }, input, menu),
    notes && make("small", {}, notes),
  );
}

/** @param {RowPath} path @param {Column[]} columns */
function line(path, columns) {
  const fresh = { row: path, column: "" };
  const label = `New column in row ${numbered(path)}`;
  const slot = button("", () => chooseSlot(fresh), { class: "slot", "aria-label": label, title: label });
  const menu = menuButton(`Row ${numbered(path)}`, `${path}⋯`, () => rowActions(path));
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, menu),
    columns.map((column) => cell(path, column)),
    make("td", { "data-place": keyOf(fresh) }, slot),
  );
}

/** @param {RowPath} path @param {Column} column */
function cell(path, column) {
  const row = rowAt(sheetOf(), path);
  const [own, kind, cursor] = [row?.[column.id], kindIn(row, column), { row: path, column: column.id }];
  const label = `${column.name} in row ${numbered(path)}`;
  const menu = menuButton(`Cell ${label}`, `${keyOf(cursor)}⋯`, () => cellActions(cursor));
  /** @type {HTMLElement[]} */
  let content;
  if (holdsRows(kind)) {
    content = [own?.absent ? make("em", {}, "absent") : table([...path, column.id], kind === "record")];
  } else {
    const values = own?.values.filter(Boolean) ?? [];
    const shown = kind === "list" ? [...values, ""] : [values[0] ?? ""];
    content = shown.map((text, at) => entry(cursor, at, text, at ? `${label}, item ${at + 1}` : label));
  }
  const attributes = { "data-place": keyOf(cursor), class: `${kind} ${own?.absent ? "absent" : ""}` };
  return make("td", attributes, make("div", { class: "entry" }, make("div", {}, content), menu));
}

/** @param {Cursor} cursor @param {number} at @param {string} value @param {string} label */
function entry(cursor, at, value, label) {
  const key = `${keyOf(cursor)}#${at}`;
  const oninput = () =>
    edit((sheet) => {
      const own = makeCell(sheet, cursor);
      Object.assign(own, { absent: false, pointed: own.values.length > 1 ? own.pointed : [] });
      own.values = Array.from({ length: Math.max(at + 1, own.values.length) }, (_, n) => own.values[n] ?? "");
      own.values[at] = input.value;
    }, key);
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const isList = kindIn(rowAt(sheetOf(), cursor.row), columnOf(sheetOf(), cursor.column)) === "list";
    const staysIn = isList && input.value && !event.shiftKey;
    // Otherwise the redrawn field would get the focus back, and with it the cursor.
    input.blur();
    const next = staysIn ? cursor : cellAfter(cursor, event.shiftKey ? -1 : 1);
    state.cursor = next;
    draw();
    const field = /** @type {HTMLInputElement | null} */ (keyed(root, `${keyOf(next)}#${staysIn ? at + 1 : 0}`));
    field?.focus();
    field?.select();
  }
  /** @param {ClipboardEvent} event */
  function onpaste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const lines = cellsOf(text);
    const isList = kindIn(rowAt(sheetOf(), cursor.row), columnOf(sheetOf(), cursor.column)) === "list";
    if (lines.flat().length < 2 || (!isList && isOneText(text))) return;
    event.preventDefault();
    input.blur();
    edit((sheet) => paste(sheet, cursor, lines));
  }
  const placeholder = rowAt(sheetOf(), cursor.row)?.[cursor.column]?.absent ? "absent" : at ? "another…" : "";
  const listeners = { oninput, onkeydown, onpaste, onfocus: () => moveCursor(cursor) };
  const input = make("input", { value, title: value, placeholder, "aria-label": label, "data-key": key, ...listeners });
  return input;
}

/** The cells of values in a row, and in its inner tables. @param {RowPath} path @returns {Cursor[]} */
function cellsIn(path) {
  const row = rowAt(sheetOf(), path);
  return holderOf(sheetOf(), path).columns.flatMap((column) => {
    if (!holdsRows(kindIn(row, column))) return { row: path, column: column.id };
    const count = row?.[column.id]?.absent ? 0 : row?.[column.id]?.rows.length || 1;
    return Array.from({ length: count }, (_, at) => cellsIn([...path, column.id, at])).flat();
  });
}

/** In the order of reading. After the last cell comes a new row, unless the last row is empty.
 * @param {Cursor} cursor @param {1 | -1} step */
function cellAfter(cursor, step) {
  const cells = Array.from({ length: sheetOf().rows.length + 1 }, (_, at) => cellsIn([at])).flat();
  const at = cells.findIndex((own) => keyOf(own) === keyOf(cursor));
  const own = cellsIn(cursor.row);
  return (at < 0 ? own[own.findIndex((one) => keyOf(one) === keyOf(cursor)) + step] : cells[at + step]) ?? cursor;
}

/** @param {Row} row @param {number} at */
function rejection(row, at) {
  /** @param {Row} own @returns {string[]} */
  const innermost = (own) => {
    const inner = Object.values(own).find(({ rows }) => rows.length)?.rows[0];
    return inner ? innermost(inner) : Object.values(own).flatMap(({ values }) => values);
  };
  const text = `Not a record: ${quoted(innermost(row).join(", "))}`;
  const takeBack = () => edit((sheet) => sheet.rejected.splice(at, 1));
  return make("li", {}, text, button("Take back", takeBack, { class: "quiet" }));
}
