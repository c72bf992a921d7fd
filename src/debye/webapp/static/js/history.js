// Every change to the desk: it can be undone, and is kept by the server at once.

import { ask } from "./api.js";
import { part } from "./dom.js";
import { settled } from "./rows.js";
import { sheetOf, state, tell } from "./state.js";

const MOST_STEPS = 200;
/** @typedef {{desk: Desk, cursor: Cursor}} Step */
/** @type {Step[]} */
let past = [];
/** @type {Step[]} */
let future = [];
let typingIn = "";
let revision = 0;
/** @type {Desk} */
let kept;
let isKeeping = false;

/** @param {Desk} desk @param {number} keptAs */
export function begin(desk, keptAs) {
  state.desk = state.learned = kept = desk;
  revision = keptAs;
  const before = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null");
  if (before?.revision === revision) ({ past, future, cursor: state.cursor } = before);
  addEventListener("beforeunload", (event) => kept !== state.desk && event.preventDefault());
  addEventListener("pagehide", () => {
    const steps = { revision, past: past.slice(-30), future: future.slice(-30), cursor: state.cursor };
    sessionStorage.setItem(location.pathname, JSON.stringify(steps));
  });
}

/** `change` works on a copy, and may return where the cursor goes. Changes `typed` in one field are one step.
 * @param {(sheet: Sheet, desk: Desk) => unknown} change */
export function edit(change, typed = "") {
  const desk = structuredClone(state.desk);
  const cursor = /** @type {Cursor | undefined} */ (change(sheetOf(desk), desk));
  if (!typed || typed !== typingIn) past = [...past.slice(1 - MOST_STEPS), now()];
  future = [];
  go({ desk, cursor: cursor?.row ? cursor : state.cursor }, typed);
}

/** Takes back the last change, and makes this one in its place. @param {Parameters<typeof edit>[0]} change */
export function amend(change) {
  Object.assign(state, past.pop());
  edit(change);
}

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

const now = () => ({ desk: state.desk, cursor: state.cursor });

/** @param {Step[]} from @param {Step[]} to */
function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push(now());
  go(step, "");
}

/** @param {Step} step @param {string} typed */
function go({ desk, cursor }, typed) {
  typingIn = typed;
  state.desk = desk;
  state.cursor = settled(sheetOf(), cursor);
  keep();
  tell(typed ? "typed" : "desk");
}

async function keep() {
  if (isKeeping) return;
  isKeeping = true;
  document.body.dataset.kept = "no";
  try {
    while (kept !== state.desk) {
      const desk = state.desk;
      revision = await ask("keep", desk, { revision });
      kept = desk;
    }
    part("alarm").textContent = "";
    document.body.dataset.kept = "yes";
  } catch (error) {
    document.body.dataset.kept = "failed";
    part("alarm").textContent = `Your last change is not saved. ${/** @type {Error} */ (error).message}`;
  } finally {
    isKeeping = false;
  }
}
