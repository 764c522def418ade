import { path, withQuery } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import { Loaded, Table, TableList } from "../ui/lists.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { Heading, Owner, Section, Time } from "../ui/parts.tsx";

interface Entry {
  name: string;
  description: string;
}

interface Whole extends Entry {
  content: string;
  truncated: boolean;
  origins: { session: string; turn: number; at: string; digest: string }[];
}

const FRONT_MATTER = /^---\r?\n.*?\r?\n---\r?\n/s;

export function Knowledge() {
  return (
    <TableList<Entry>
      route="/knowledge"
      empty="No knowledge yet. Agents write it to the brain's knowledge folder."
      id={(entry) => entry.name}
      columns={{
        Note: ({ name }) => <a href={path`#/knowledge/${name}`}>{name}</a>,
        About: (entry) => entry.description,
      }}
    />
  );
}

export function Note({ id }: { id: string }) {
  return (
    <Loaded query={useQuery<Whole>(withQuery("/knowledge/note", { name: id }))}>
      {(note) => (
        <>
          <Heading title={note.name} />
          <p class="muted">{note.description}</p>
          <div class="sheet">
            <Markdown text={note.content.replace(FRONT_MATTER, "")} />
          </div>
          {note.truncated && <p class="banner warn">Only its start is shown.</p>}
          {note.origins.length > 0 && (
            <Section title="Written by">
              <Table
                items={note.origins}
                id={({ at, digest }) => at + digest}
                columns={{
                  Session: ({ session }) => <Owner owner={`session/${session}`} />,
                  Turn: ({ turn }) => turn,
                  When: ({ at }) => <Time at={at} />,
                }}
              />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
