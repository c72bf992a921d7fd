// Downloading records.

import { ask } from "./api.js";
import { checkSettings } from "./column-settings.js";
import { field, fill, hint, make } from "./dom.js";
import { formats, nameAndFormat } from "./file-fields.js";
import { edit } from "./history.js";
import { dialog } from "./popups.js";
import { openQuestionsNotice } from "./questions-panel.js";
import { state } from "./state.js";

const FLAT = ["xlsx", "csv", "tsv"];
const options = { as_written: false, page_columns: false };

/** @typedef {{values: {[column: string]: string}, partial: string[], saved: string[], site: string}} Plan */

/** @param {string[]} names */
const listed = (names) => new Intl.ListFormat("en-GB").format(names.map((name) => `“${name}”`));

/** @param {"download" | "download_answer" | "download_run"} action @param {string} about which records these are */
export async function askToDownload(action, suffix = "", about = "") {
  const site = make("input", { placeholder: "https://…" });
  const keeps = make("input", { type: "checkbox", checked: options.as_written });
  const withPage = make("input", { type: "checkbox", checked: options.page_columns });
  const asWritten = field("Keep all as text", keeps, "Looking for numbers and dates…");
  const links = make("div", { class: "notes" });
  const flat = hint("Each innermost record is a row, with the outer values repeated. A list reads “sea; history”.");
  async function download() {
    const base_url = site.value.trim();
    if (base_url) await checkSettings({ base_url });
    if (!shown.open) return;
    if (base_url) edit((sheet) => Object.assign(sheet, { base_url }));
    Object.assign(options, { as_written: keeps.checked, page_columns: withPage.checked });
    const format = formats.download;
    const href = URL.createObjectURL(await ask(action, state.desk, { format, ...options }));
    if (shown.open) make("a", { href, download: `${state.desk.name.trim() || "records"}${suffix}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  function showForFormat() {
    asWritten.hidden = formats.download !== "xlsx";
    flat.hidden = !FLAT.includes(formats.download);
  }
  const pageColumn =
    action !== "download_answer" && field("A column for the page", withPage, "Where each record was found.");
  const notices = [about && make("p", {}, about), openQuestionsNotice()];
  const content = [...notices, ...nameAndFormat("download"), asWritten, pageColumn, links, flat];
  const shown = dialog("Download", content, ["Download", download]);
  shown.addEventListener("change", showForFormat);
  showForFormat();

  // A download must not slip past the question of the site's address.
  const submit = /** @type {HTMLButtonElement} */ (shown.querySelector("[type=submit]"));
  submit.disabled = true;
  const planning = action === "download_run" ? "plan_run" : "plan_download";
  /** @type {Plan} */
  const plan = await ask(planning, state.desk, { format: "xlsx" }).finally(() => {
    submit.disabled = false;
  });
  const converted = Object.keys(plan.values);
  const note = converted.length
    ? `Otherwise Excel gets true numbers or dates in ${listed(converted)}.`
    : "Excel would get no further numbers or dates here.";
  fill(/** @type {Element} */ (asWritten.lastElementChild), note);
  site.value = plan.partial.length ? plan.site : "";
  const why = `The links in ${listed(plan.partial)} are not full addresses. Say where the pages came from, or they stay so.`;
  fill(
    links,
    plan.partial.length > 0 && field("Address of the pages", site, why),
    plan.saved.length > 0 &&
      hint(`${listed(plan.saved)} names files that were saved with the page. It stays as it is.`),
  );
}
