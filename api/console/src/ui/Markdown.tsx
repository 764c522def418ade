import type { Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { OutsideLink } from "./parts.tsx";
import { tokensOf } from "./tokens.ts";

const PLAIN_TAGS = new Set("p ul li blockquote strong em s table thead tbody tr th td".split(" "));

/** Builds elements from the parser's tokens, so that no text from a model is ever parsed as HTML. */
export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => {
    const tokens = tokensOf(text);
    return tokens ? elements(tokens.values()) : <p class="typed">{text}</p>;
  }, [text]);
  return <div class="markdown">{content}</div>;
}

/** Takes tokens up to the one that closes the enclosing element. */
function elements(tokens: Iterator<Token>): ComponentChildren[] {
  const result: ComponentChildren[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting !== -1; next = tokens.next()) {
    result.push(next.value.nesting === 1 ? enclosing(next.value, elements(tokens)) : leaf(next.value));
  }
  return result;
}

function enclosing(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.tag === "a") return <OutsideLink href={String(token.attrGet("href"))}>{children}</OutsideLink>;
  if (token.tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (token.type === "heading_open") return <h3>{children}</h3>;
  return PLAIN_TAGS.has(token.tag) && !token.hidden ? h(token.tag, null, children) : children;
}

function leaf(token: Token): ComponentChildren {
  switch (token.type) {
    case "inline":
      return elements((token.children ?? []).values());
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image":
      return <span class="muted">[image not loaded: {token.content || token.attrGet("src")}]</span>;
    default:
      return token.content;
  }
}
