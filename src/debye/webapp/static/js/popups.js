// Messages, dialogs and menus.

import { button, fill, make, part } from "./dom.js";
import { on } from "./state.js";

let toastTimer = 0;
on(["desk"], () => part("toast").querySelector(".error")?.remove());

/** An error stays until it is closed, or the work goes on. @param {string} text */
export function toast(text, isError = false) {
  const close = () => fill(part("toast"));
  clearTimeout(toastTimer);
  fill(part("toast"), make("div", { class: isError && "error" }, make("span", {}, text), button("Close", close)));
  if (!isError) toastTimer = setTimeout(close, 7000);
}

/** @param {Source[]} sources */
export function tellSkipped(sources) {
  const problems = sources.flatMap((source) => source.problems);
  if (problems.length) toast(`Skipped: ${problems.slice(0, 3).join(" ")}`, true);
}

/** A listener that marks its button as busy while the work goes on, and shows why it failed.
 * @param {() => unknown} work @returns {(event?: Event) => Promise<void>} */
export const attempt = (work) => async (event) => {
  const control = event?.currentTarget instanceof HTMLButtonElement ? event.currentTarget : null;
  if (control?.ariaBusy === "true") return;
  control?.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const inDialog = [...document.querySelectorAll("dialog[open] > form > .error")].at(-1);
    if (inDialog) inDialog.textContent = message;
    else toast(message, true);
  } finally {
    control?.removeAttribute("aria-busy");
  }
};

/** Closes once `submit` has succeeded. Without that, there is only a button to close it.
 * @param {string} title @param {import("./dom.js").Child[]} content @param {[string, () => unknown]} [submit] */
export function dialog(title, content, submit) {
  const finish = attempt(async () => {
    await submit?.[1]();
    shown.close();
  });
  /** @type {HTMLDialogElement} */
  const shown = make(
    "dialog",
    { "aria-label": title, onclose: () => shown.remove() },
    make(
      "form",
      { onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
      make("h2", {}, title),
      content,
      make("p", { class: "error", role: "alert" }),
      make(
        "footer",
        {},
        button(submit ? "Cancel" : "Close", () => shown.close()),
        submit && button(submit[0], finish, { type: "submit", class: "primary" }),
      ),
    ),
  );
  document.body.append(shown);
  shown.showModal();
  // The first control may be far down, and takes the view with it.
  shown.scrollTo(0, 0);
  return shown;
}

/** @typedef {[string, () => unknown] | false | undefined} Action */

/** @param {string} label @param {string} key @param {() => Action[]} actions */
export function menuButton(label, key, actions) {
  const attributes = { class: "more", title: label, "aria-label": label, "aria-haspopup": "menu", "data-key": key };
  const opener = button("⋯", () => openMenu(opener, actions()), attributes);
  return opener;
}

/** @param {HTMLElement} opener @param {Action[]} actions */
function openMenu(opener, actions) {
  const items = actions.flatMap((action) => {
    if (!action) return [];
    const choose = () => {
      menu.hidePopover();
      opener.focus();
      attempt(action[1])();
    };
    return button(action[0], choose, { role: "menuitem" });
  });
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key];
    const at = items.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    if (step) items[(at + step) % items.length].focus();
    if (step) event.preventDefault();
    if (event.key === "Tab") menu.hidePopover();
  }
  const ontoggle = (/** @type {ToggleEvent} */ event) => event.newState === "closed" && menu.remove();
  /** @type {HTMLElement} */
  const menu = make("div", { popover: "auto", role: "menu", onkeydown, ontoggle }, items);
  document.body.append(menu);
  menu.showPopover();
  const { left, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${Math.min(left, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${Math.min(bottom + 4, innerHeight - menu.offsetHeight - 8)}px`;
  // A click in the page's frame does not reach this document.
  addEventListener("blur", () => menu.remove(), { once: true });
  items[0].focus();
}
