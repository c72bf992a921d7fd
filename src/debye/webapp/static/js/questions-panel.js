// The learner's doubts and the values that stand out, each with its answers.

import { apart, valueAt } from "./corrections.js";
import { button, fill, hint, make, part, quoted } from "./dom.js";
import { jumpTo } from "./frame.js";
import { edit } from "./history.js";
import { spelled } from "./lines.js";
import { on, pageInfo, recordsOn, sheetOf, showPage, state } from "./state.js";
import { correction, onRecord, onValue } from "./verdicts.js";

/** A page's number changes with a restart, and its name does not. @param {Question} question */
const keyOf = ({ text, page, route }) => JSON.stringify([text, pageInfo(page)?.name, route]);

export function startQuestionsPanel() {
  on(["result", "desk"], draw);
  draw();
}

function draw() {
  const open = state.result.questions.filter((question) => !sheetOf().dismissed.includes(keyOf(question)));
  part("question-count").textContent = open.length ? String(open.length) : "";
  const none = hint("No questions. When the learner is unsure, or a value stands out, it asks here.");
  fill(part("questions"), open.length ? make("ul", { class: "cards" }, open.map(card)) : none);
}

/** @param {Question} question */
function card(question) {
  const { text, page, route, about } = question;
  const record = about === "note" ? {} : valueAt(recordsOn(page), about === "value" ? apart(route)[0] : route);
  const values = Object.values(record).flatMap(spelled).slice(0, 3).map(quoted).join(", ");
  const where = [values && `In ${values}`, pageInfo(page)?.name].filter(Boolean).join(" · ");
  const dismiss = () => edit((sheet) => sheet.dismissed.push(keyOf(question)));
  const show = () => (page !== null && route.length ? jumpTo({ page, route }) : showPage(page));
  const last = [
    page !== null && button("Show", show, { class: "quiet" }),
    button("Dismiss", dismiss, { class: "quiet" }),
  ];
  return make(
    "li",
    {},
    make("p", {}, text),
    where && make("small", {}, where),
    make("div", { class: "bar" }, answers(question, show), last),
  );
}

/** @param {Question} question @param {() => unknown} show */
function answers(question, show) {
  const { about, page, route, choices } = question;
  if (page === null || about === "note") return [];
  /** An answer settles the question, even if the value still stands out. @param {(sheet: Sheet) => unknown} change */
  const settling = (change) => (/** @type {Sheet} */ sheet) => {
    sheet.dismissed.push(keyOf(question));
    return change(sheet);
  };
  if (about === "record") {
    const { confirm, reject } = onRecord({ page, route });
    return [correction("It is a record", settling(confirm)), correction("Not a record", settling(reject))];
  }
  const { becomes, reject } = onValue({ page, route });
  const pointing = correction("Point at the right value", becomes(""));
  pointing.addEventListener("click", show);
  return [
    ...choices.flatMap((text) =>
      text === null ? [] : correction(`${quoted(text)} is right`, settling(becomes(text))),
    ),
    correction("Absent here", settling(becomes(null))),
    pointing,
    correction("Not a record", settling(reject)),
  ];
}
