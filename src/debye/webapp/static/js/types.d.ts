// The shapes that the server knows too: see desk.py, results.py, questions.py, left_out.py and found_tables.py.

type Kind = "text" | "list" | "table" | "record";
type Cell = {
  kind: Kind | "";
  values: string[];
  rows: Row[];
  absent: boolean;
  pointed: string[];
  unwanted?: string[];
  alone?: boolean;
};
type Row = { [columnId: string]: Cell };
type Column = {
  id: string;
  name: string;
  kind: Kind;
  columns: Column[];
  mandatory: boolean;
  type: string;
  count: number;
  origin: string;
  ask: string;
  unsure?: string;
};
type Sheet = {
  pages: string[];
  checks: string[];
  columns: Column[];
  rows: Row[];
  rejected: Row[];
  dismissed: string[];
  base: string;
  locale: string;
  base_url: string;
};
type Desk = {
  name: string;
  sheets: Sheet[];
  current: number;
  way: { start: string; next: string; follow: string; more: string; scroll: boolean; allow: string[] };
  allows_remote: boolean;
};

type PageInfo = { number: number; name: string; url: string | null };
type Source = { location: string; name: string; pages: PageInfo[]; problems: string[] };

// biome-ignore lint/suspicious/noExplicitAny: a value's shape is known only from the user's table
type Extracted = { [name: string]: any };
/** The indexes and names that lead from a page's records to a record or a value. */
type Route = (string | number)[];
type Heading = { name: string; has_values: boolean; columns: Heading[]; confidence: number | null };
type Batch = { page: number | null; records: Extracted[]; converted: Extracted[] | null };
type Question = {
  text: string;
  about: "value" | "record" | "left out" | "repair" | "note";
  page: number | null;
  route: Route;
  choices: (string | string[] | null)[];
  rows: Row[];
  landmark: Landmark | null;
  key: string;
};
type Landmark = { tag: string; text: string; twins: number };
type Change = { deed: "changed" | "added" | "removed"; column: string; targets: [number, Route][] };
type Result = {
  headings: Heading[];
  batches: Batch[];
  questions: Question[];
  rules: string;
  confidence: number | null;
  changes: Change[] | null;
};
type FoundTable = {
  kind: string;
  title: string;
  size: number;
  columns: string[];
  more_columns: number;
  preview: string[][];
  pages: number[];
};
type Listing = { tables: FoundTable[]; pages: number[]; sampled: number; alike: number; templates: number };
type Lights = { starts: number[]; values: [column: number, value: string, element: number, distance: number][] };
type Repair = {
  column: string;
  state: string;
  confidence: string;
  basis: string;
  old_rule: string;
  new_rule: string;
  old_values: string[];
  new_values: string[];
};

// The front end's own.

/** A row of the example table: its index, after the index and the column's id of each outer cell. */
type RowPath = (string | number)[];
/** Where the next value goes. The row need not exist yet, and an empty `column` stands for a new one. */
type Cursor = { row: RowPath; column: string };
/** A record or value of the result. */
type Target = { page: number; route: Route };
/** A value that is lit in the page: a stretch of its text, or an element whose attribute it is. */
type Match = { route: Route; node: Node; start: number; end: number };
type ColouredSpot = [colour: number, value: string, element: number, distance: number];
/** The values that are lit in a page, and its text. */
type Sight = { matches: Match[]; text: import("./page-text.js").PageText | null };
/** One way to read what was pointed at. `lead` is the text with what stands before it in the page. */
type Reading = { label: string; text: string; name?: string; lead?: string };
type Pointed = { node: Node; at: number; readings: Reading[] };
