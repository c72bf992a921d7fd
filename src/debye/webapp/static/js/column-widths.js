// How wide the columns of a grid are.

export const ITEMS_SHOWN = 12;
export const ADDRESS = /^(https?:|\.{0,2})\/\S+$/;
// In pixels: a cell's padding, the least that a column is squeezed to, and the most that an address is given at first.
const [PADDING, NARROWEST, ADDRESS_WIDTH] = [19, 84, 150];

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** The first is for the records' numbers.
 * @param {string[][]} columns their full names @param {string[][][]} lines the texts of each cell
 * @param {number} count of the records @param {number} width of the grid @param {string} font */
export function widthsOf(columns, lines, count, width, font) {
  ruler.font = font;
  const wanted = columns.map((names, column) => {
    // A heading is bold, and has its confidence beside it.
    const heading = 1.2 * widthOf([`${names.at(-1)} 99%`]);
    return PADDING + Math.ceil(Math.max(heading, ...lines.map((line) => widthOf(line[column]))));
  });
  const numbers = PADDING + String(count).length * 9;
  const widths = fitted(wanted, width - numbers);
  const spare = Math.max(0, width - widths.reduce((sum, own) => sum + own, numbers));
  return [numbers, ...widths.map((own) => own + Math.floor(spare / widths.length))];
}

/** @param {string[]} texts */
function widthOf(texts) {
  const { width } = ruler.measureText(texts.slice(0, ITEMS_SHOWN).join("      ").slice(0, 200));
  return ADDRESS.test(texts[0] ?? "") ? Math.min(width, ADDRESS_WIDTH) : width;
}

/** The widest columns give way first, until all fit or none can. @param {number[]} wanted @param {number} room */
export function fitted(wanted, room) {
  const sorted = wanted.toSorted((one, other) => one - other);
  let [left, most] = [room, Number.POSITIVE_INFINITY];
  for (const [at, width] of sorted.entries()) {
    const share = Math.floor(left / (sorted.length - at));
    if (width > share) {
      most = Math.max(NARROWEST, share);
      break;
    }
    left -= width;
  }
  return wanted.map((width) => Math.min(width, most));
}
