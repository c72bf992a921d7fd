// What a click in the page may mean, the likeliest first, and what a column of such values might be called.

import { collapsed } from "./page-text.js";

const BLOCKS = "address,article,aside,blockquote,caption,dd,div,dt,figcaption,h1,h2,h3,h4,h5,h6,li,p,section,td,th";
const LONGEST = 2000;
const NAMES_OF_FORMS = /** @type {[RegExp, string][]} */ ([
  [/^\p{Sc}\s?[\d.,]+$|^[\d.,]+\s?\p{Sc}$/u, "price"],
  [/^(1[5-9]|20)\d\d$/, "year"],
  [/^\d{1,4}[-./]\d\d?[-./]\d{1,4}$/, "date"],
  [/^\S+@\S+\.\w+$/, "email"],
]);
// Classes that say how something looks, and not what it is.
const LOOKS =
  /^(card|box|wrap|wrapper|container|content|inner|xs|sm|md|lg|xl|col|row|text|font|btn|link|left|right|center|small|large|bold|item|normal|inline|block|flex|odd|even)$/;

/** As the learner reads it: hidden text counts, and a break or a block's edge separates words.
 * @param {Node} node @returns {string} */
function flow(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (node.nodeName.toLowerCase() === "style") return "";
  const inside = [...node.childNodes].map(flow).join("");
  return /** @type {Element} */ (node).matches?.(`${BLOCKS},br,tr`) ? ` ${inside} ` : inside;
}

/** Without the signs that only join it to its neighbours. @param {string} text */
const trimmed = (text) =>
  collapsed(text)
    .replace(/^([,;:|·•]|[-–—/] )+ ?|( ?[,;:|·•]| [-–—/])+$/g, "")
    .replace(/^\(([^()]*)\)$/, "$1");

/** The match that holds the offset, or else the nearest before. @param {string} text @param {number} at @param {RegExp} form */
const around = (text, at, form) => [...text.matchAll(form)].findLast((found) => found.index <= at)?.[0] ?? "";

/** @param {Text} node @param {number} offset @returns {Reading[]} */
export function readText(node, offset) {
  const parent = /** @type {HTMLElement} */ (node.parentElement);
  const isLaidOut = !!parent.closest("pre") && node.data.trim().includes("\n");
  const from = isLaidOut ? node.data.lastIndexOf("\n", offset - 1) + 1 : 0;
  const line = isLaidOut ? node.data.slice(from).split("\n", 1)[0] : node.data;
  const own = trimmed(isLaidOut ? around(line, offset - from, /\S+( \S+)*/g) : line);
  const word = trimmed(around(line, offset - from, /\S+/g)).replace(/^[([“"']+|[)\]”"'.]+$/g, "");
  const [, label, afterLabel] = own.match(/^(\p{L}[^:]{0,30}?) ?: (.+)/u) ?? [];
  // Emphasis inside a value does not end it.
  const isOneRun = !isLaidOut && [...parent.children].every((child) => child.matches("b,i,em,strong,mark,wbr,u"));
  const hasLabel = /:\s*$/.test(parent.firstElementChild?.textContent ?? "");
  const isInner = isOneRun && !hasLabel && parent.matches("a,h1,h2,h3,h4,h5,h6");
  const wider = isLaidOut ? [] : [parent, parent.closest("a"), parent.closest(BLOCKS)];
  const readings = [
    { label: "Text", text: isInner ? trimmed(flow(parent)) : "" },
    { label: "Text", text: afterLabel ?? "", name: slug(label ?? "") },
    { label: "Text", text: own },
    { label: "Word", text: word },
    { label: "Number", text: word.match(/\d+([.,]\d+)*/)?.[0] ?? "" },
    { label: "Line", text: isLaidOut ? collapsed(line) : "" },
    ...wider.map((element) => ({
      label: "Whole",
      text: element ? collapsed(flow(element)).slice(0, LONGEST + 1) : "",
    })),
  ];
  const named = readings.map((one) => ({ name: nameFor(one.text, node, isLaidOut), ...one }));
  return distinct([
    ...named.filter((one) => one.label !== "Whole" || one.text.length <= LONGEST),
    ...addresses(parent),
  ]);
}

/** @param {Range} range @returns {Reading[]} */
export function readSelection(range) {
  const text = collapsed(flow(range.cloneContents()));
  return distinct([{ label: "Selection", text, name: nameFor(text, range.startContainer, false) }]);
}

/** @param {Element} element @returns {Reading[]} */
export function readElement(element) {
  const texts = ["alt", "title", "value"].map((name) => ({
    label: name,
    name,
    text: element.getAttribute(name) ?? "",
  }));
  return distinct([...addresses(element), ...texts]);
}

/** @param {Element} element @returns {Reading[]} */
const addresses = (element) => [
  { label: "Image address", name: "image", text: element.getAttribute("data-debye-src") ?? "" },
  { label: "Link address", name: "link", text: element.closest("a,area")?.getAttribute("data-debye-href") ?? "" },
];

/** @param {Reading[]} readings */
function distinct(readings) {
  const tidy = readings.map((one) => ({ ...one, text: collapsed(one.text) }));
  return tidy.filter((one, at) => one.text && tidy.findIndex(({ text }) => text === one.text) === at);
}

/** @param {string} text */
const slug = (text) => (text.length > 40 ? "" : (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_"));

/** @param {string} text @param {Node} node @param {boolean} isLaidOut */
function nameFor(text, node, isLaidOut) {
  const element = /** @type {HTMLElement} */ (node.parentElement);
  const byForm = NAMES_OF_FORMS.find(([form]) => form.test(text))?.[1];
  if (isLaidOut) return byForm ?? "value";
  const cell = element.closest("td");
  const header = cell?.closest("table")?.rows[0].cells[cell.cellIndex];
  const labels = [node.previousSibling, element.previousElementSibling].flatMap((before) =>
    before && (before.nodeName === "DT" || /:\s*$/.test(before.textContent ?? "")) ? (before.textContent ?? "") : [],
  );
  const isAlone = element.parentElement?.textContent?.trim() === element.textContent?.trim();
  const classes = [element, isAlone && element.parentElement].flatMap((own) =>
    own ? [...own.classList].map((name) => name.split(/[-_]+|(?<=[a-z])(?=[A-Z])/).at(-1) ?? "") : [],
  );
  const names = [
    element.getAttribute("itemprop"),
    ...labels,
    header?.localName === "th" && header.textContent,
    byForm,
    ...classes.filter((name) => /^[a-z]{2,}$/i.test(name) && !LOOKS.test(name.toLowerCase())),
    element.matches("a,a *") && "title",
    element.matches("h1,h2,h3,h4,h5,h6") && "name",
  ];
  return names.map((name) => slug(name || "")).find(Boolean) ?? "value";
}
