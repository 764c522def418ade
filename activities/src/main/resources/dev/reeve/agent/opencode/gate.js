// Makes OpenCode ask Reeve before each tool, and keeps its server's password from the agent.
import { dlopen } from "bun:ffi";
import { Database } from "bun:sqlite";

const PR_SET_DUMPABLE = 4;
const OUTER = "OPENCODE_OUTER_";
const password = process.env.OPENCODE_SERVER_PASSWORD;

// From here on, no process of the jail can read this one's environment, memory or descriptors.
const libc = dlopen("libc.so.6", { prctl: { args: ["i32", "u64"], returns: "i32" } });
if (libc.symbols.prctl(PR_SET_DUMPABLE, 0) !== 0) throw new Error("prctl failed");
delete process.env.OPENCODE_SERVER_PASSWORD;

// Whatever this process loads from a file could undo the gate.
Bun.plugin({
  name: "no more code",
  setup: (loader) =>
    loader.onLoad({ filter: /^\/(?!\$bunfs\/)/ }, ({ path }) => {
      throw new Error(`Reeve lets OpenCode load no code from ${path}`);
    }),
});

export const ReeveGate = async ({ directory }, options) => {
  // A command can write to the database, and so move the session to a project of its own.
  if (directory !== options.project) process.exit(1);

  const { hook, workspace, isRepository, prompt, hasTools, withheld } = options;
  const post = async (request) => {
    const body = JSON.stringify({ ...request, password });
    const reply = await fetch(hook, { method: "POST", body, timeout: false });
    return reply.json();
  };
  const database = new Database(process.env.OPENCODE_DB);
  database.run("PRAGMA synchronous = OFF");

  return {
    config: async (config) => {
      // OpenCode's own prompt is about its tools.
      if (hasTools) config.instructions = [prompt];
      else config.agent = { build: { prompt: await Bun.file(prompt).text() } };
      await post({ greeting: true });
    },

    "tool.execute.before": async ({ tool, callID }, { args }) => {
      // OpenCode runs this in the place of a call that it could not read.
      if (tool === "invalid") throw new Error(`Error, and not run: ${args.error}`);
      const { amended, denial } = await post({ call: callID, tool, arguments: args });
      if (!amended) throw new Error(denial ?? "Denied, and not run: Reeve gave no verdict.");
      Object.assign(args, amended);
    },

    "shell.env": async (_, { env }) => {
      env.XDG_CONFIG_HOME = undefined;
      for (const [name, value] of Object.entries(process.env)) {
        if (name.startsWith("OPENCODE_")) env[name] = undefined;
        if (name.startsWith(OUTER)) env[name.slice(OUTER.length)] = value;
      }
    },

    // Its permissions cannot tell "write" from "edit".
    "chat.message": async (_, { message }) => {
      message.tools = Object.fromEntries(withheld.map((tool) => [tool, false]));
    },

    // OpenCode's project is an empty directory, but its tools work in the workspace.
    "experimental.chat.system.transform": async (_, { system }) => {
      system.forEach((text, index) => {
        system[index] = text
          .replace(/^( *Working directory: ).*/m, (_, label) => label + workspace)
          .replace(/^( *Workspace root folder: ).*/m, (_, label) => label + workspace)
          .replace(/^( *Is directory a git repo: ).*/m, isRepository ? "$1yes" : "$1no");
      });
    },

    // The log is stored with every turn, and would otherwise grow to several times the database.
    "chat.params": async () => {
      database.run("PRAGMA wal_checkpoint(TRUNCATE)");
    },
  };
};
