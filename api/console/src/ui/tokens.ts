import MarkdownIt, { type Token } from "markdown-it";

const LONGEST = 100_000;
const MOST_TOKENS = 30_000;
const DEEPEST = 40;
const LONGEST_ADDRESS = 2_000;

const parser = new MarkdownIt({ html: false });
// One definition can give its address to thousands of links. Their schemes are checked when they are drawn.
parser.validateLink = (address) => address.length <= LONGEST_ADDRESS;
// Short rows are filled up, so that a few kilobytes of tables can make millions of cells.
parser.block.ruler.before("table", "limit", (state, _start, end) => {
  if (state.tokens.length <= MOST_TOKENS) return false;
  state.line = end;
  return true;
});

/** Undefined for Markdown that is so large or so deeply nested that drawing it could freeze or break the page. */
export function tokensOf(text: string): Token[] | undefined {
  if (text.length > LONGEST) return undefined;
  const blocks = parser.parse(text, {});
  const all = blocks.flatMap((block) => [block, ...(block.children ?? [])]);
  return all.length > MOST_TOKENS || all.some((token) => token.level > DEEPEST) ? undefined : blocks;
}
