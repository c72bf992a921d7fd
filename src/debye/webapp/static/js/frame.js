// The frame that shows a page, and the values that are lit in it. The page runs no script: this side reaches in.

import { ask } from "./api.js";
import { colourOf, columnAt } from "./columns.js";
import { valueAt } from "./corrections.js";
import { part } from "./dom.js";
import { PageText } from "./page-text.js";
import { startsWith } from "./places.js";
import { toast } from "./popups.js";
import { on, recordsOn, sheetOf, showPage, state, tell } from "./state.js";
import { rezoom, startZoom } from "./zoom.js";

const PALETTE = 10;
// A picture that is declared smaller than this only keeps a distance.
const SMALLEST_PICTURE = 10;
const NO_PICTURE = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" width="36" height="36" viewBox="-6 -6 36 36" fill="#a9b1c0"><path d="M3 19l6-8 4 5 3-3 5 6z"/><circle cx="17" cy="7" r="2"/></svg>`,
);

export const shown = {
  frame: /** @type {HTMLIFrameElement} */ (part("frame")),
  /** @type {PageText | null} */
  text: null,
  /** In the order of the text. @type {Match[]} */
  matches: [],
  isStyled: true,
};
let address = "";
let loading = Promise.resolve();
let lighting = Promise.resolve();

/** @param {(page: Document) => void} prepare is called with each page once it is there */
export function startFrame(prepare) {
  startZoom();
  on(["page", "desk"], () => load(prepare));
  on(["result"], relight);
}

/** @param {(page: Document) => void} prepare */
function load(prepare) {
  const options = new URLSearchParams({ base: sheetOf().base_url });
  if (state.desk.allows_remote) options.set("remote", "");
  if (!shown.isStyled) options.set("plain", "");
  const wanted = state.page === null ? "" : `${state.view}${state.page}/?${options}`;
  if (wanted === address) return;
  address = wanted;
  Object.assign(shown, { text: null, matches: [] });
  // A new frame adds nothing to the browser's history.
  const frame = /** @type {HTMLIFrameElement} */ (shown.frame.cloneNode());
  delete frame.dataset.lit;
  frame.hidden = !wanted;
  frame.src = wanted || "about:blank";
  shown.frame.replaceWith(frame);
  shown.frame = frame;
  loading = parsed(frame).then((page) => {
    if (!page) return;
    dress(page);
    rezoom();
    shown.text = new PageText(page);
    prepare(page);
    tell("shown");
  });
  relight();
}

/** The load event would wait for every picture. @param {HTMLIFrameElement} frame */
async function parsed(frame) {
  while (frame.isConnected && !frame.hidden) {
    const page = frame.contentDocument;
    if (page?.URL === frame.src && page.readyState !== "loading") return page;
    await new Promise((resume) => setTimeout(resume, 15));
  }
  return null;
}

/** @param {Document} page */
function dress(page) {
  const colours = getComputedStyle(document.documentElement);
  const rules = Array.from({ length: PALETTE }, (_, number) => {
    const colour = colours.getPropertyValue(`--light-${number}`);
    return `::highlight(c${number}) { background: ${colour}; color: #111 }
      [data-debye-lit="${number}"] { outline: 3px solid ${colour} !important; outline-offset: 1px }`;
  });
  const style = page.createElement("style");
  style.textContent = `${rules.join("\n")}
    * { user-select: text !important; cursor: crosshair !important; scroll-behavior: auto !important }
    a[data-debye-lit] { outline-width: 2px !important; outline-offset: -1px }
    html { overflow: auto !important }
    pre[data-debye-text] { margin: 12px; font: 13px/1.5 ui-monospace, monospace }
    ::highlight(hover) { text-decoration: underline 2px #2563eb; background: #2563eb22 }
    ::highlight(chosen) { background: #1e293b; color: #fff }
    [data-debye-record]:not([data-debye-lit]) { outline: 2px dashed #2563eb !important; outline-offset: -2px }
    [data-debye-chosen] { outline: 3px solid #1e293b !important }
    img[data-debye-missing] { display: inline-block; min-width: 36px; min-height: 24px; max-height: 96px;
      opacity: 1 !important; font: 11px sans-serif; background: #eef0f4 }
    img[data-debye-missing]:is(:not([alt]), [alt=""]) { content: url("data:image/svg+xml,${NO_PICTURE}");
      object-fit: scale-down }`;
  page.head.append(style);
  for (const picture of page.images) {
    if (picture.complete) markIfMissing(picture);
    else picture.addEventListener("error", () => markIfMissing(picture));
  }
  // Otherwise a drag that starts in a link selects nothing.
  for (const link of page.links) link.draggable = false;
}

/** A picture that is not there would have no size to click. @param {HTMLImageElement} picture */
function markIfMissing(picture) {
  const sizes = ["width", "height"].map((name) => Number.parseFloat(picture.getAttribute(name) ?? ""));
  const isSpacer = sizes.some((size) => size < SMALLEST_PICTURE);
  if (!picture.naturalWidth && !isSpacer && picture.dataset.debyeSrc) picture.dataset.debyeMissing = "";
}

/** @param {string} name @param {AbstractRange[]} ranges @param {number} priority */
export function paint(name, ranges, priority = 0) {
  const view = /** @type {typeof globalThis | null} */ (/** @type {unknown} */ (shown.frame.contentWindow));
  if (!view) return;
  const highlight = Object.assign(new view.Highlight(), { priority });
  for (const range of ranges) highlight.add(range);
  view.CSS.highlights.set(name, highlight);
}

async function light() {
  const [{ frame }, { result, learned, page }] = [shown, state];
  delete frame.dataset.lit;
  const records = recordsOn(page);
  /** @type {[Route, number, number][]} */
  const spots = records.length ? await ask("spots", learned, { page }).catch(failed) : [];
  await loading;
  const { text } = shown;
  if (frame !== shown.frame || result !== state.result || !text) return;
  /** @type {Map<string, number>} */
  const colours = new Map();
  const coloured = spots.map(([route, number, distance]) => {
    const names = route.filter((step) => typeof step === "string").join("\n");
    const colour = colours.get(names) ?? colourOf(columnAt(sheetOf(learned), route));
    colours.set(names, colour);
    return /** @type {ColouredSpot} */ ([colour, String(valueAt(records, route)), number, distance]);
  });
  shown.matches = lightUp(text, coloured).flatMap((match, at) => (match ? { route: spots[at][0], ...match } : []));
  shown.matches.sort((one, other) => one.start - other.start);
  frame.dataset.lit = String(shown.matches.length);
  tell("lit");
}

/** Puts out all other lights. Returns where each value is. @param {PageText} text @param {ColouredSpot[]} spots */
function lightUp(text, spots) {
  for (const mark of ["data-debye-lit", "data-debye-record"]) {
    for (const element of shown.frame.contentDocument?.querySelectorAll(`[${mark}]`) ?? [])
      element.removeAttribute(mark);
  }
  const ranges = Array.from({ length: PALETTE }, () => /** @type {StaticRange[]} */ ([]));
  const matches = spots.map(([colour, value, number, distance]) => {
    const match = text.find(value, number, distance);
    const holder = /** @type {Element | undefined} */ (match?.node);
    if (match && match.end > match.start) ranges[colour].push(text.range(match));
    else holder?.setAttribute("data-debye-lit", String(colour));
    return match;
  });
  for (const [number, own] of ranges.entries()) paint(`c${number}`, own);
  choose(null);
  return matches;
}

/** Lights the result's values. */
export function relight() {
  lighting = light();
}

/** Lights other values than the result's, and brings some into sight. Returns whether any can be seen.
 * @param {ColouredSpot[]} spots @param {number[]} starts @param {() => boolean} isWanted */
export async function lightInstead(spots, starts, isWanted) {
  await lighting;
  const { text } = shown;
  if (!text || !isWanted()) return false;
  const matches = lightUp(text, spots).filter((match) => match !== null);
  for (const number of starts) text.numbered.get(number)?.setAttribute("data-debye-record", "");
  const visible = matches.filter((match) => holderOf(match).checkVisibility({ visibilityProperty: true }));
  visible.sort((one, other) => one.start - other.start);
  if (visible.length) bringIntoSight(visible[0], text, 0.15);
  return visible.length > 0;
}

/** @param {Error} error */
function failed(error) {
  toast(`The values cannot be lit on this page. ${error.message}`, true);
  return [];
}

/** Marks one value, and scrolls to it if it is out of sight. @param {Omit<Match, "route"> | null} match */
export function choose(match) {
  const page = shown.frame.contentDocument;
  if (!page || !shown.text) return;
  page.querySelector("[data-debye-chosen]")?.removeAttribute("data-debye-chosen");
  const isText = match && match.end > match.start;
  paint("chosen", isText ? [shown.text.range(match)] : [], 2);
  if (match && !isText) holderOf(match).setAttribute("data-debye-chosen", "");
  if (match) bringIntoSight(match, shown.text);
}

/** @param {Omit<Match, "route">} match */
const holderOf = ({ node, start, end }) => /** @type {Element} */ (end > start ? node.parentElement : node);

/** With `share`, it goes to that share of the frame's height, unless it is in the upper half.
 * @param {Omit<Match, "route">} match @param {PageText} text @param {number} [share] */
function bringIntoSight(match, text, share) {
  const element = holderOf(match);
  const range = element.ownerDocument.createRange();
  range.selectNode(match.node);
  const fixed = match.end > match.start && text.range(match);
  if (fixed) range.setStart(fixed.startContainer, fixed.startOffset);
  if (fixed) range.setEnd(fixed.endContainer, fixed.endOffset);
  const { clientHeight: height, clientWidth: width } = shown.frame;
  const isSeen = (/** @type {DOMRect} */ box) =>
    box.top >= 0 && box.bottom <= (share ? height / 2 : height) && box.left >= 0 && box.left < width;
  if (isSeen(range.getBoundingClientRect())) return;
  element.scrollIntoView({ block: "center", inline: "nearest" });
  // In a long text, the element's middle is not the value's.
  const box = range.getBoundingClientRect();
  const sideways = box.left < 0 || box.left > width ? box.left - 40 : 0;
  if (share || !isSeen(box)) element.ownerDocument.defaultView?.scrollBy(sideways, box.top - height * (share ?? 0.5));
}

/** Shows a value, or else another of its record. Returns whether it can itself be seen. @param {Target} target */
export async function jumpTo({ page, route }) {
  showPage(page);
  await lighting;
  for (let length = route.length; length > 0; length--) {
    const match = shown.matches.find((own) => startsWith(own.route, route.slice(0, length)));
    if (match) {
      choose(match);
      const holder = match.node.parentElement;
      return length === route.length && (holder?.checkVisibility() ?? false);
    }
  }
  choose(null);
  return false;
}
