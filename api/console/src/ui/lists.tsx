import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { withQuery } from "../api/client.ts";
import { CALM, type Query, useQuery } from "../api/query.ts";
import type { Page } from "../api/types.ts";

const PAGE_SIZE = 50;

/** Shows that something is loading, why it failed, or the thing. What was read stays in view after a failure. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  return (
    <>
      {query.error !== undefined && (
        <p class="problem" role="alert">
          <span>{query.error}</span>
          <button onClick={query.retry}>Try again</button>
        </p>
      )}
      {query.data !== undefined ? children(query.data) : query.error === undefined && <Loading />}
    </>
  );
}

export function Loading() {
  return (
    <p class="blank loading" role="status">
      Loading…
    </p>
  );
}

interface Listing {
  route: string;
  empty: string;
  every?: number;
  /** For a route that gives all of its items at once, and takes no limit. */
  whole?: boolean;
}

interface ListProps<T> extends Listing {
  children: (items: T[]) => ComponentChildren;
}

/** One page at a time of any list of the API. */
export function List<T>(props: ListProps<T>) {
  return <Pages key={props.route} {...props} />;
}

function Pages<T>({ route, empty, every = CALM, whole, children }: ListProps<T>) {
  const [cursors, setCursors] = useState<string[]>([]);
  const paged = whole ? route : withQuery(route, { limit: PAGE_SIZE, cursor: cursors.at(-1) });
  return (
    <Loaded query={useQuery<Page<T>>(paged, { every })}>
      {({ items, next }) =>
        items.length === 0 && cursors.length === 0 ? (
          <p class="blank">{empty}</p>
        ) : (
          <>
            {children(items)}
            <nav class="pager" aria-label="Pages">
              {cursors.length > 0 && <button onClick={() => setCursors(cursors.slice(0, -1))}>Previous page</button>}
              {next ? (
                <button onClick={() => setCursors([...cursors, next])}>Next page</button>
              ) : (
                <span>End of the list</span>
              )}
            </nav>
          </>
        )
      }
    </Loaded>
  );
}

/** Cells by their column's title. The column called Actions shows none. */
type Columns<T> = Record<string, (item: T) => ComponentChildren>;

interface Rows<T> {
  columns: Columns<T>;
  /** Keeps an open dialog with its item while the list moves. */
  id: (item: T) => string;
}

export function Table<T>({ items, columns, id }: Rows<T> & { items: T[] }) {
  return (
    <table class="table">
      <thead>
        <tr>
          {Object.keys(columns).map((title) => (
            <th key={title} scope="col">
              <span class={title === "Actions" ? "unseen" : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={id(item)}>
            {Object.entries(columns).map(([title, cell]) => (
              <td key={title} data-label={title}>
                {cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TableList<T>({ columns, id, ...listing }: Listing & Rows<T>) {
  return <List<T> {...listing}>{(items) => <Table items={items} columns={columns} id={id} />}</List>;
}
