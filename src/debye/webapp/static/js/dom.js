// Making elements. Text from pages only ever becomes text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {{[name: string]: string | number | boolean | undefined | ((event: never) => unknown)}} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Replaces the children. The focus stays on the element with the same `data-key`.
 * @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
  if (focused) keyed(element, focused)?.focus({ preventScroll: true });
}

/** @param {Element} within @param {string} key @returns {HTMLElement | null} */
export const keyed = (within, key) => within.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} text @param {(event: MouseEvent) => unknown} onclick @param {Parameters<typeof make>[1]} more */
export const button = (text, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, text);

/** @param {string} label @param {HTMLElement} control @param {string} hint */
export function field(label, control, hint = "") {
  // Otherwise a list's name would take in its options.
  control.ariaLabel = label;
  const labelled = make("label", {}, make("span", {}, label), control);
  return make("div", { class: "field" }, labelled, hint && make("small", {}, hint));
}

/** @param {[string, string][]} options values and their labels @param {string} chosen */
export const choice = (options, chosen) =>
  make(
    "select",
    {},
    options.map(([value, label]) => make("option", { value, selected: value === chosen }, label)),
  );

/** @param {string} text */
export const hint = (text) => make("p", { class: "hint" }, text);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const quoted = (text) => `“${text.length > 48 ? `${text.slice(0, 47)}…` : text}”`;
