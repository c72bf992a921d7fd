// Tabs, movable dividers and the theme.

import { part } from "./dom.js";

export function startLayout() {
  const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
  /** @param {HTMLElement} chosen */
  function open(chosen) {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      part(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
    }
    chosen.focus();
  }
  for (const [at, tab] of tabs.entries()) {
    tab.addEventListener("click", () => open(tab));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
      if (step) open(tabs[(at + step) % tabs.length]);
    });
  }
  divide(part("column-divider"), true);
  divide(part("row-divider"), false);

  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  part("theme").addEventListener("click", () => {
    const isDark = (root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
    root.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}

/** @param {HTMLElement} divider @param {boolean} isUpright */
function divide(divider, isUpright) {
  const holder = /** @type {HTMLElement} */ (divider.parentElement);
  /** @param {number} percent */
  function moveTo(percent) {
    divider.ariaValueNow = String(Math.round(Math.max(15, Math.min(85, percent))));
    holder.style.setProperty(isUpright ? "--left" : "--top", `${divider.ariaValueNow}%`);
  }
  divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener("pointermove", (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = holder.getBoundingClientRect();
    moveTo(100 * (isUpright ? (event.clientX - left) / width : (event.clientY - top) / height));
  });
  divider.addEventListener("keydown", ({ key }) => {
    moveTo(Number(divider.ariaValueNow) + ({ ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[key] ?? 0));
  });
}
