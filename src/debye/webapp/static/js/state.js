// What the parts of the studio share, and word of its changes.

/** @type {Result} */
export const NO_RESULT = { headings: [], batches: [], questions: [], rules: "", confidence: null, changes: null };

export const state = {
  desk: /** @type {Desk} */ ({}),
  /** @type {Cursor} */
  cursor: { row: [0], column: "" },
  /** @type {Source[]} */
  sources: [],
  /** The number of the page that is shown. @type {number | null} */
  page: null,
  result: NO_RESULT,
  /** The desk that the result is of. Its columns give the result's names their meaning. */
  learned: /** @type {Desk} */ ({}),
  /** The desk that the result's changes count from. @type {Desk | null} */
  previous: null,
  isLearning: false,
  /** Why the table as it stands gives no result. */
  problem: "",
  /** Where frames are served from, and where files are saved. */
  view: "",
  folder: "",
};

/** "typed" is a change to the desk in a field that must not be redrawn. A "page" is chosen, then "shown", then "lit".
 * @typedef {"desk" | "typed" | "cursor" | "page" | "shown" | "lit" | "result" | "learning" | "run"} Topic */

const news = new EventTarget();

/** @param {Topic[]} topics @param {() => void} listener */
export function on(topics, listener) {
  for (const topic of topics) news.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export const tell = (topic) => news.dispatchEvent(new Event(topic));

/** @param {string[]} pages @returns {Sheet} */
export function emptySheet(pages) {
  return { pages, checks: [], columns: [], rows: [], rejected: [], dismissed: [], base: "", locale: "", base_url: "" };
}

export const sheetOf = (desk = state.desk) => desk.sheets[desk.current];

/** @param {string[]} locations */
export function pagesAt(locations) {
  const pages = locations.flatMap((own) => {
    // One page of a folder or archive has its name on a second line.
    const [source, name] = own.split(/\n(.*)/s);
    const all = state.sources.find(({ location }) => location === source)?.pages ?? [];
    return name === undefined ? all : all.filter((page) => page.name === name);
  });
  // A file may be given alone and in its folder.
  return [...new Map(pages.map((page) => [page.number, page])).values()];
}

/** @param {number | null} number */
export const pageInfo = (number) => state.sources.flatMap((own) => own.pages).find((page) => page.number === number);

/** @param {number | null} page */
export const recordsOn = (page) => state.result.batches.find((batch) => batch.page === page)?.records ?? [];

/** @param {number | null} number */
export function showPage(number) {
  if (number === state.page) return;
  state.page = number;
  tell("page");
}

/** @param {Cursor} cursor */
export function moveCursor(cursor) {
  state.cursor = cursor;
  tell("cursor");
}
