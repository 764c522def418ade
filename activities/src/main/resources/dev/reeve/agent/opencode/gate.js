// Makes OpenCode ask Reeve before each tool, and keeps its server's password from the agent.
import { dlopen } from "bun:ffi";

const PR_SET_DUMPABLE = 4;
const OUTER = "OPENCODE_OUTER_";
const password = process.env.OPENCODE_SERVER_PASSWORD;

// From here on, no process of the jail can read this one's environment, memory or descriptors.
const libc = dlopen("libc.so.6", { prctl: { args: ["i32", "u64"], returns: "i32" } });
if (libc.symbols.prctl(PR_SET_DUMPABLE, 0) !== 0) throw new Error("prctl failed");
delete process.env.OPENCODE_SERVER_PASSWORD;

export const ReeveGate = async (_, { hook, withheld, longestCommand }) => {
  const post = async (request) => {
    const body = JSON.stringify({ ...request, password });
    const reply = await fetch(hook, { method: "POST", body, timeout: false });
    return reply.json();
  };
  return {
    config: () => post({ greeting: true }),
    "chat.message": async (_, { message }) => {
      message.tools = Object.fromEntries(withheld.map((tool) => [tool, false]));
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      // What OpenCode runs in the place of a call that it could not read.
      if (tool === "invalid") throw new Error(`Error, and not run: ${args.error}`);
      const { allowed, denial } = await post({ call: callID });
      if (allowed !== true) throw new Error(denial ?? "Denied, and not run: Reeve gave no verdict.");
      if (tool === "bash" && args.timeout > longestCommand) args.timeout = longestCommand;
    },
    "shell.env": async (_, { env }) => {
      for (const [name, value] of Object.entries(process.env)) {
        if (name.startsWith("OPENCODE_")) env[name] = undefined;
        if (name.startsWith(OUTER)) env[name.slice(OUTER.length)] = value;
      }
    },
  };
};
