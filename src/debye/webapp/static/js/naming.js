// What a column of values like the one pointed at might be called.

const NAMES_OF_FORMS = /** @type {[RegExp, string][]} */ ([
  [/^\p{Sc}\s?[\d.,]+$|^[\d.,]+\s?\p{Sc}$/u, "price"],
  [/^(1[5-9]|20)\d\d$/, "year"],
  [/^\d{1,4}[-./]\d\d?[-./]\d{1,4}$/, "date"],
  [/^\S+@\S+\.\w+$/, "email"],
]);
// Classes that say how something looks, and not what it is.
const LOOKS =
  /^(card|box|wrap|wrapper|container|content|inner|xs|sm|md|lg|xl|col|row|text|font|btn|link|left|right|center|small|large|bold|item|normal|inline|block|flex|odd|even|ellipsis|truncate|nowrap|clearfix|mobile|desktop|active|first|last)$/;

/** @param {string} text */
export const slug = (text) => (text.length > 40 ? "" : (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_"));

/** @param {string} text @param {Node} node @param {number} offset */
export function nameFor(text, node, offset) {
  const element = /** @type {HTMLElement} */ (node.parentElement);
  const byForm = NAMES_OF_FORMS.find(([form]) => form.test(text))?.[1];
  if (element.closest("pre")) return slug(headerAbove(node.nodeValue ?? "", offset)) || (byForm ?? "value");
  const isAlone = element.parentElement?.textContent?.trim() === element.textContent?.trim();
  const classes = [element, isAlone && element.parentElement].flatMap((own) =>
    own ? [...own.classList].map((name) => name.split(/[-_]+|(?<=[a-z])(?=[A-Z])/).at(-1) ?? "") : [],
  );
  const names = [
    element
      .closest("[data-debye-name]:not([data-debye-name=''])")
      ?.getAttribute("data-debye-name")
      ?.replace(/^\d+$/, ""),
    element.getAttribute("itemprop"),
    labelBefore(node),
    headerOf(element.closest("td")),
    byForm,
    ...classes.filter((name) => /^[a-z]{2,}$/i.test(name) && !LOOKS.test(name.toLowerCase())),
    element.matches("a,a *") && "title",
    element.matches("h1,h2,h3,h4,h5,h6") && "name",
  ];
  return names.map((name) => slug(name || "")).find(Boolean) ?? "value";
}

/** A table's heading is its first row, or the first of as many cells, if those are headers or names in bold.
 * @param {HTMLTableCellElement | null} cell */
function headerOf(cell) {
  if (!cell) return "";
  const [own, rows] = [cell.closest("tr"), [...(cell.closest("table")?.rows ?? [])]];
  /** @param {HTMLTableRowElement | null | undefined} row */
  function isBold(row) {
    const named = [...(row?.cells ?? [])].filter((one) => one.textContent?.trim());
    const isWhole = (/** @type {Element} */ one) =>
      one.querySelector("b,strong")?.textContent?.trim() === one.textContent?.trim();
    return named.length > 1 && named.every(isWhole);
  }
  const tops = [rows.find(({ cells }) => cells.length === own?.cells.length), rows[0]];
  const top = tops.find((row) => row?.cells[cell.cellIndex]?.localName === "th" || (isBold(row) && !isBold(own)));
  return top?.cells[cell.cellIndex]?.textContent;
}

/** The text just before, if it is a term, a row's header, or ends in a colon. @param {Node} node */
function labelBefore(node) {
  const page = /** @type {Document} */ (node.ownerDocument);
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT, (own) =>
    own.nodeValue?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
  );
  walker.currentNode = node;
  const before = walker.previousNode();
  const isTerm = before?.parentElement?.closest("dt, th:has(+ td)");
  return isTerm || /:\s*$/.test(before?.nodeValue ?? "") ? before?.nodeValue : "";
}

/** In laid-out text, a block's first line is a header if it has columns and no digit.
 * @param {string} text @param {number} offset */
function headerAbove(text, offset) {
  const lines = text.slice(0, offset).split("\n");
  const column = lines.pop()?.length ?? 0;
  const top = lines[lines.findLastIndex((line) => !line.trim()) + 1] ?? "";
  const cells = /\d/.test(top) ? [] : [...top.matchAll(/\S+( \S+)*/g)];
  return (cells.length > 1 && cells.findLast(({ index }) => index <= column)?.[0]) || "";
}
