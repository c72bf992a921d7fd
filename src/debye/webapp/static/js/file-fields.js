// The name and the format, which downloading and saving both ask for.

import { choice, field, make } from "./dom.js";
import { edit } from "./history.js";
import { state } from "./state.js";

/** @type {[string, string][]} */
const FORMATS = [
  ["xlsx", "Excel workbook"],
  ["csv", "CSV"],
  ["tsv", "TSV"],
  ["json", "JSON"],
  ["jsonl", "JSON Lines"],
  ["parquet", "Parquet"],
  ["xml", "XML"],
  ["html", "HTML table"],
];
/** Until one is chosen, a download is for a person and a saved command for a program. */
export const formats = { download: "xlsx", save: "csv" };

/** @param {keyof typeof formats} use */
export function nameAndFormat(use) {
  const oninput = () => edit((_, desk) => Object.assign(desk, { name: name.value }), "name");
  /** @type {HTMLInputElement} */
  const name = make("input", { value: state.desk.name, oninput });
  const format = choice(FORMATS, formats[use]);
  format.addEventListener("change", () => {
    formats.download = formats.save = format.value;
  });
  return [field("Name", name), field("Format of the records", format)];
}
