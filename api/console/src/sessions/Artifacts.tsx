import { useState } from "preact/hooks";
import { download, path } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import { Code } from "../ui/Code.tsx";
import { bytes, exact } from "../ui/format.ts";
import { Action, Dialog } from "../ui/forms.tsx";
import { Loaded, TableList } from "../ui/lists.tsx";
import { Badge, Time } from "../ui/parts.tsx";

interface Artifact {
  id: string;
  name: string;
  size: number;
  createdAt: string;
}

const PREVIEW = 64 * 1_024;

/** Null for bytes that are not UTF-8 text. A slice may end within a character. */
async function asTextUnlessBinary(response: Response): Promise<string | null> {
  const content = new Uint8Array(await response.arrayBuffer());
  try {
    const stream = content.length === PREVIEW;
    return content.includes(0) ? null : new TextDecoder("utf-8", { fatal: true }).decode(content, { stream });
  } catch {
    return null;
  }
}

function useStart({ id }: Artifact) {
  return useQuery(path`/artifacts/${id}?length=${PREVIEW}`, { parse: asTextUnlessBinary, version: 0 });
}

export function Artifacts({ route }: { route: string }) {
  return (
    <TableList<Artifact>
      route={route}
      empty="It has no artifacts."
      id={(artifact) => artifact.id}
      columns={{
        Name: (artifact) => <span class="mono">{exact(artifact.name)}</span>,
        Size: (artifact) => bytes(artifact.size),
        Made: (artifact) => <Time at={artifact.createdAt} />,
        Actions: (artifact) => (
          <>
            <Preview artifact={artifact} />
            <Action
              label="Download"
              needs="viewer"
              run={() => download(path`/artifacts/${artifact.id}`, artifact.name)}
            />
          </>
        ),
      }}
    />
  );
}

function Preview({ artifact }: { artifact: Artifact }) {
  const start = useStart(artifact);
  const [open, setOpen] = useState(false);
  if (start.data === null) return <Badge status="binary" />;
  return (
    <>
      <button onClick={() => setOpen(true)}>View</button>
      {open && (
        <Dialog title={exact(artifact.name)} close={() => setOpen(false)}>
          <Loaded query={start}>{(text) => <Code text={text ?? ""} />}</Loaded>
          <form method="dialog" class="row end">
            {artifact.size > PREVIEW && <span class="muted">{`The first ${bytes(PREVIEW)}`}</span>}
            <button>Close</button>
          </form>
        </Dialog>
      )}
    </>
  );
}
