// Saving the wrapper or the agent, with the commands that do the same as the studio.

import { ask, Refusal } from "./api.js";
import { button, fill, hint, make } from "./dom.js";
import { formats, nameAndFormat } from "./file-fields.js";
import { attempt, dialog } from "./popups.js";
import { state } from "./state.js";

const EXISTS = 412;

/** @param {"save" | "save_agent"} action @param {() => Desk} desk */
export function askToSave(action, desk = () => state.desk) {
  const outcome = make("div", { role: "status" });
  /** @param {boolean} replace */
  async function save(replace) {
    fill(outcome);
    try {
      /** @type {{files: string[], commands: {[purpose: string]: string}, shell: string}} */
      const { files, commands, shell } = await ask(action, desk(), { format: formats.save, replace });
      const saved = make("p", { class: "good" }, `Saved ${files.join(", ")}.`);
      fill(outcome, saved, Object.entries(commands).map(command), hint(`Quoted for ${shell}.`));
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== EXISTS) throw error;
      fill(
        outcome,
        make("p", { class: "error" }, error.message),
        button(
          "Replace",
          attempt(() => save(true)),
        ),
      );
    }
  }
  const saving = button(
    "Save",
    attempt(() => save(false)),
    { type: "submit", class: "primary" },
  );
  const advice = hint(`The files go to ${state.folder}. Commands that are run there do the same as the studio.`);
  dialog(action === "save" ? "Save the wrapper" : "Save the agent", [
    advice,
    ...nameAndFormat("save"),
    saving,
    outcome,
  ]);
}

/** @param {[string, string]} entry */
function command([purpose, text]) {
  const copy = attempt(async () => {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
  });
  const control = button("Copy", copy, { "aria-label": `Copy the command: ${purpose}` });
  return make("div", { class: "command" }, make("b", {}, purpose), make("code", {}, text), control);
}
