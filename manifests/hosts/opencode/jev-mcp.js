// jev-mcp's plugin for OpenCode: it hands each event to `jev-mcp hook`, and does what that answers.
// `jev-mcp install opencode` writes this file anew, and `jev-mcp uninstall opencode` removes it.
import { execFile } from "node:child_process";

const COMMAND = ["/absolute/path/to/jev-mcp", "hook", "--host", "opencode"];
const LIMITS = { timeout: 60_000, maxBuffer: Infinity, windowsHide: true };
const BROKEN = `jev-mcp's hook did not answer. The user can run \`jev-mcp install opencode\`, or delete ${import.meta.url}.`;

const runHook = (event) =>
  new Promise((resolve, reject) => {
    const hook = execFile(COMMAND[0], COMMAND.slice(1), LIMITS, (error, reply) => (error ? reject(error) : resolve(reply)));
    hook.stdin.on("error", () => {}); // it may answer before it has read everything
    hook.stdin.end(JSON.stringify(event));
  }).then(JSON.parse);

export const JevMcp = async ({ client, directory }) => {
  let servers = [];
  const maskedErrors = new Map(); // by the id of their part

  // OpenCode calls a server's tool SERVER_TOOL, which does not show where the one name ends.
  const toolName = (tool) => {
    const server = servers.find((name) => tool.startsWith(`${name}_`));
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
  };

  const ask = async (name, { sessionID, tool }, fields) => {
    const event = { hook_event_name: name, session_id: sessionID, cwd: directory, tool_name: tool && toolName(tool) };
    const answer = await runHook({ ...event, ...fields }).catch(() => ({ deny: BROKEN, output: BROKEN, notice: BROKEN }));
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {});
    return answer;
  };

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    },
    "chat.message": async (input, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      await ask("chat.message", input, { prompt: typed.map((part) => part.text).join("\n") });
    },
    // A tool that throws gets no `tool.execute.after`, so its error is masked each time that it goes to the model.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const failed = messages.flatMap(({ parts }) => parts).filter((part) => part.state?.status === "error");
      for (const part of failed) {
        const { input, error, metadata } = part.state;
        const output = metadata?.interrupted && metadata.output; // what a command had printed stands for its error
        if (!maskedErrors.has(part.id)) {
          const fields = { tool_input: input, tool_response: { output: output || error } };
          maskedErrors.set(part.id, (await ask("tool.execute.after", part, fields)).output);
        }
        const masked = maskedErrors.get(part.id);
        if (masked) part.state = { ...part.state, error: masked, metadata: { ...metadata, output: masked } };
      }
    },
    "tool.execute.before": async (input, { args }) => {
      const { deny } = await ask("tool.execute.before", input, { tool_input: args });
      if (deny) throw new Error(deny);
    },
    "tool.execute.after": async (input, result) => {
      if (!result) return;
      // A server's result has blocks of content, and that of OpenCode's own tools has one text.
      const blocks = Array.isArray(result.content);
      const response = blocks ? result : { output: result.output, exit_code: result.metadata?.exit };
      const { output, context } = await ask("tool.execute.after", input, { tool_input: input.args, tool_response: response });
      if (!blocks) {
        if (output || context) result.output = [output ?? result.output, context].filter(Boolean).join("\n\n");
        return;
      }
      if (output) Object.assign(result, { content: [{ type: "text", text: output }], structuredContent: undefined });
      if (context) result.content.push({ type: "text", text: context });
    },
  };
};
