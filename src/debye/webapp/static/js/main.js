// Putting the studio together.

import { startAgentPanel } from "./agent-panel.js";
import { downloadRun, isRunShown, startAgentRun } from "./agent-run.js";
import { start } from "./api.js";
import { startBrowserBar } from "./browser-bar.js";
import { startChangesBar } from "./changes-bar.js";
import { part } from "./dom.js";
import { askToDownload } from "./downloading.js";
import { startExampleTable } from "./example-table.js";
import { findData, startFoundTables } from "./found-tables.js";
import { startFrame } from "./frame.js";
import { begin, canRedo, canUndo, edit, redo, undo } from "./history.js";
import { startLayout } from "./layout.js";
import { startLearning } from "./learning.js";
import { acceptDrops, startPagePane } from "./page-pane.js";
import { cancel, pointAt, startPointerBar } from "./pointer-bar.js";
import { listenIn } from "./pointing.js";
import { attempt, menuButton, tellSkipped } from "./popups.js";
import { startQueryPanel } from "./query-panel.js";
import { startQuestionsPanel } from "./questions-panel.js";
import { startRecordsPanel } from "./records-panel.js";
import { askToSave } from "./saving.js";
import { on, sheetOf, state } from "./state.js";
import { suggestStructure } from "./suggestions.js";
import { askWhichToKeep } from "./table-actions.js";
import { startUpkeepPanel } from "./upkeep-panel.js";

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  const isInPopup = document.querySelector("dialog, [popover]");
  if (key === "escape" && !isInPopup && state.cursor.column) cancel();
  if (key === "escape" && event.view !== window) part("pointer").focus();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isInPopup) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

function enableButtons() {
  const hasPages = sheetOf().pages.length > 0;
  const hasResult = state.result.headings.length > 0;
  const enabled = {
    undo: canUndo(),
    redo: canRedo(),
    save: hasResult,
    download: hasResult || isRunShown(),
    discover: hasPages,
    structure: hasPages && sheetOf().columns.length > 0,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) part(id).toggleAttribute("disabled", !isEnabled);
  part("examples-title").textContent = state.desk.current ? "Examples on linked pages" : "Examples";
}

function startButtons() {
  const actions = {
    undo,
    redo,
    save: () => askToSave("save"),
    download: () => (isRunShown() ? downloadRun() : askToDownload("download")),
    discover: findData,
    structure: suggestStructure,
  };
  for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", attempt(action));
  const clear = () =>
    edit((sheet) => Object.assign(sheet, { columns: [], rows: [], rejected: [], dismissed: [], base: "" }));
  const menu = menuButton("The whole table", "table", () => [
    ["Columns to keep…", askWhichToKeep],
    ["Clear the table", clear],
  ]);
  part("structure").parentElement?.append(menu);
  document.addEventListener("keydown", onKey);
  on(["desk", "typed", "result", "run"], enableButtons);
  enableButtons();
}

startLayout();
await attempt(async () => {
  const { desk, revision, sources, view, folder } = await start();
  Object.assign(state, { sources, view, folder });
  begin(desk, revision);
  startFrame((page) => {
    listenIn(page, (pointed) => attempt(() => pointAt(pointed))(), onKey);
    acceptDrops(page);
  });
  startButtons();
  startPagePane();
  startExampleTable();
  startFoundTables();
  startPointerBar();
  startRecordsPanel();
  startQuestionsPanel();
  startChangesBar();
  startQueryPanel();
  startUpkeepPanel();
  startAgentPanel();
  startAgentRun();
  startBrowserBar();
  startLearning();
  tellSkipped(state.sources);
})();
