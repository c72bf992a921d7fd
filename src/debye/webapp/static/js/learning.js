// Relearning in the background. One request is out at a time, and the next is for the latest table.

import { ask } from "./api.js";
import { NO_RESULT, on, pagesAt, sheetOf, state, tell } from "./state.js";

const PAUSE_IN_TYPING = 450;
let asked = "";
let isAsking = false;
let timer = 0;

/** What the result depends on. */
const lessons = () =>
  JSON.stringify([pagesAt(sheetOf().pages).map((page) => page.number), sheetOf()], (key, value) =>
    key === "ask" || key === "dismissed" || key === "checks" ? undefined : value,
  );

/** @param {number} delay */
function soon(delay) {
  clearTimeout(timer);
  state.isLearning = isAsking || asked !== lessons();
  tell("learning");
  timer = setTimeout(relearn, delay);
}

async function relearn() {
  if (isAsking) return;
  isAsking = true;
  while (asked !== lessons()) {
    const desk = state.desk;
    asked = lessons();
    const answer = await ask("learn", desk).catch((error) => error);
    if (asked !== lessons()) continue;
    // An old result would pass for that of the table as it stands.
    const [result, problem] = answer instanceof Error ? [NO_RESULT, answer.message] : [answer, ""];
    Object.assign(state, { result, problem, learned: desk });
    tell("result");
  }
  isAsking = state.isLearning = false;
  tell("learning");
}

export function startLearning() {
  on(["desk"], () => soon(0));
  on(["typed"], () => soon(PAUSE_IN_TYPING));
  soon(0);
}
