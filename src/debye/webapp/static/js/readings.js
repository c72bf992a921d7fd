// What a click in the page may mean, the likeliest first.

import { nameFor, slug } from "./naming.js";
import { collapsed } from "./page-text.js";

const BLOCKS = "address,article,aside,blockquote,caption,dd,div,dt,figcaption,h1,h2,h3,h4,h5,h6,li,p,section,td,th";
const LONGEST = 2000;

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
  const named = readings.map((one) => ({ name: nameFor(one.text, node, offset), ...one }));
  return distinct([
    ...named.filter((one) => one.label !== "Whole" || one.text.length <= LONGEST),
    ...addresses(parent),
  ]);
}

/** @param {Range} range @returns {Reading[]} */
export function readSelection(range) {
  const text = collapsed(flow(range.cloneContents()));
  return distinct([{ label: "Selection", text, name: nameFor(text, range.startContainer, range.startOffset) }]);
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
