// The learner's doubts and the values that stand out, each with its answers. The next one stands over the result.

import { apart, valueAt } from "./corrections.js";
import { button, counted, fill, hint, make, part, quoted } from "./dom.js";
import { choose, jumpTo, paint, shown } from "./frame.js";
import { edit } from "./history.js";
import { placeOfLeftOut, teachLeftOut } from "./left-out.js";
import { spelled } from "./lines.js";
import { sureness } from "./marks.js";
import { startsWith } from "./places.js";
import { attempt } from "./popups.js";
import { on, pageInfo, recordsOn, sheetOf, state } from "./state.js";
import { correction, onRecord, onValue, pointing } from "./verdicts.js";

const strip = make("div", { id: "next-question", role: "region", "aria-label": "Next question" });
/** Whether a question was just answered, so that the page should turn to the next. */
let isAnswering = false;

/** A page's number changes with a restart, and its name does not. @param {Question} question */
const wordsOf = ({ text, page, route }) => JSON.stringify([text, pageInfo(page)?.name, route]);
/** @param {Question} question */
const keyOf = (question) => question.key || wordsOf(question);

const openQuestions = () =>
  state.result.questions.filter((own) => !sheetOf().dismissed.some((key) => [own.key, wordsOf(own)].includes(key)));

/** For the dialog that downloads the records. */
export function openQuestionsNotice() {
  const { length } = openQuestions();
  const text = `${counted(length, "question")} ${length === 1 ? "is" : "are"} open, so some records may be wrong.`;
  return length > 0 && make("p", { class: "open-questions", role: "note" }, text);
}

export function startQuestionsPanel() {
  part("questions").parentElement?.prepend(strip);
  on(["result", "desk"], draw);
  on(["lit"], lightNext);
  on(["learning"], turnToNext);
  draw();
}

function draw() {
  const open = openQuestions();
  part("question-count").textContent = open.length ? String(open.length) : "";
  const none = hint("No questions. When debye is unsure, or a value stands out, it asks here.");
  const chance = sureness(state.result.confidence, "the set of records is");
  const cards = open.map((own) => make("li", {}, card(own)));
  fill(
    part("questions"),
    open.length ? make("ul", { class: "cards" }, cards) : none,
    chance && make("p", { class: "hint" }, "The chance that no record is missed or too many:", chance),
  );
  fill(strip, open.length > 0 && card(open[0], open.length > 1 ? `Question 1 of ${open.length}` : "Question"));
  lightNext();
}

function turnToNext() {
  if (!isAnswering || state.isLearning) return;
  isAnswering = false;
  const [next] = openQuestions();
  if (next && !state.cursor.column) attempt(() => show(next))();
}

/** The route of the record that is asked about. @param {Question} question */
const recordOf = ({ about, route }) => (about === "record" ? route : apart(route)[0]);

/** Where the question's record is in the page that is shown. @param {Question | undefined} question */
function placesOf(question) {
  if (!question || question.page !== state.page || !shown.frame.dataset.lit) return [];
  if (question.about === "left out") return [placeOfLeftOut(question.rows, question.landmark)?.match ?? []].flat();
  return question.route.length ? shown.matches.filter(({ route }) => startsWith(route, recordOf(question))) : [];
}

function lightNext() {
  const [{ text }, page] = [shown, shown.frame.contentDocument];
  if (!text || !page) return;
  if (!page.getElementById("debye-asked")) {
    const rule = "::highlight(asked) { text-decoration: underline wavy 2px #c2410c; text-underline-offset: 3px }";
    page.head.append(make("style", { id: "debye-asked" }, rule));
  }
  const ranges = placesOf(openQuestions()[0]).flatMap((own) => (own.end > own.start ? text.range(own) : []));
  paint("asked", ranges, 1);
}

/** @param {Question} question */
async function show(question) {
  if (question.page === null) return;
  await jumpTo({ page: question.page, route: question.route });
  if (question.about === "left out") choose(placesOf(question)[0] ?? null);
}

/** @param {Question} question */
function card(question, heading = "") {
  const { text, page, route } = question;
  const record = route.length ? valueAt(recordsOn(page), recordOf(question)) : {};
  const values = Object.values(record).flatMap(spelled).slice(0, 3).map(quoted).join(", ");
  const where = [values && `In ${values}`, pageInfo(page)?.name].filter(Boolean).join(" · ");
  const showing = attempt(() => show(question));
  const last = [
    page !== null && button("Show", showing, { class: "quiet" }),
    button("Dismiss", () => edit(settling(question)), { class: "quiet" }),
  ];
  return [
    make("p", { title: where }, heading && make("b", {}, heading), text),
    !heading && where && make("small", {}, where),
    make("div", { class: "bar" }, answers(question), last),
  ];
}

/** An answer settles the question, even if the value still stands out.
 * @param {Question} question @param {(sheet: Sheet) => unknown} change @returns {(sheet: Sheet) => unknown} */
const settling =
  (question, change = () => {}) =>
  (sheet) => {
    const cursor = change(sheet);
    sheet.dismissed.push(keyOf(question));
    isAnswering = true;
    return cursor;
  };

/** @param {string | string[]} choice */
const named = (choice) =>
  Array.isArray(choice) ? `${counted(choice.length, "item")}: ${quoted(choice.join(", "))}` : quoted(choice);

/** @param {Question} question */
function answers(question) {
  const { about, page, route, choices } = question;
  if (page === null || about === "note") return [];
  const target = { page, route };
  /** @param {string} label @param {(sheet: Sheet) => unknown} change */
  const answer = (label, change) => correction(label, target, settling(question, change));
  const leaving = (/** @type {string} */ label) => button(label, () => edit(settling(question)));
  if (about === "left out") {
    return [answer("It is a record", (sheet) => teachLeftOut(sheet, question)), leaving("Leave it out")];
  }
  if (about === "record") {
    return [
      answer("It is a record", (sheet) => onRecord(target).confirm(sheet)),
      answer("It is no record", (sheet) => onRecord(target).reject(sheet)),
    ];
  }
  const other = pointing("Point at the right value", target, (sheet) => sheet.dismissed.push(keyOf(question)));
  // To teach a value would have the repaired rules learned anew.
  if (about === "repair") return [leaving("It is right"), other];
  return [
    ...choices.flatMap((own) => (own === null ? [] : answer(named(own), (sheet) => onValue(target).set(sheet, own)))),
    answer("It has none", (sheet) => onValue(target).set(sheet, null)),
    other,
    answer("It is no record", (sheet) => onValue(target).reject(sheet)),
  ];
}
