import { path, post, remove } from "../api/client.ts";
import { Action, Ask, Field } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge, Heading } from "../ui/parts.tsx";
import { SignIn } from "./SignIn.tsx";

interface Server {
  name: string;
  url?: string;
  command?: string;
  added: boolean;
  needsSignIn: boolean;
  signedInAt?: string;
  error?: string;
}

function State({ server }: { server: Server }) {
  if (server.error) return <span class="wrong">{server.error}</span>;
  if (server.needsSignIn) return <Badge status="waiting">needs a sign-in</Badge>;
  return server.signedInAt ? <Badge status="ok">signed in</Badge> : <Badge status="configured" />;
}

export function McpServers() {
  return (
    <>
      <div class="row end">
        <Ask label="Add server" verb="Add" tone="primary" submit={(values) => post("/mcp/servers", values)}>
          <Field label="Name" name="name" required />
          <Field label="URL" name="url" required />
          <p class="muted">
            For a local command, headers or a registered client, use <code>reeve mcp add</code>.
          </p>
        </Ask>
      </div>
      <TableList<Server>
        route="/mcp/servers"
        whole
        empty="No MCP servers yet."
        id={(server) => server.name}
        columns={{
          Server: ({ name, url, command }) => (
            <a class="titled" href={path`#/mcp/${name}`}>
              {name} <small>{url ?? command}</small>
            </a>
          ),
          State: (server) => <State server={server} />,
          Actions: ({ name, url, added, signedInAt }) => {
            const route = path`/mcp/servers/${name}`;
            return (
              <>
                {url && <SignIn route={`${route}/login`} />}
                {signedInAt && <Action label="Sign out" run={() => post(`${route}/logout`)} />}
                {added && (
                  <Ask label="Remove" title={`Remove ${name}?`} tone="danger" submit={() => remove(route)}>
                    <p>Its tokens, stored values and files go with it.</p>
                  </Ask>
                )}
              </>
            );
          },
        }}
      />
    </>
  );
}

export function McpServer({ id }: { id: string }) {
  return (
    <>
      <Heading title={`Tools of ${id}`} />
      <TableList<{ name: string; description: string }>
        route={path`/mcp/servers/${id}/tools`}
        whole
        every={0}
        empty="It offers no tools."
        id={(tool) => tool.name}
        columns={{ Tool: (tool) => <code>{tool.name}</code>, About: (tool) => tool.description }}
      />
    </>
  );
}
