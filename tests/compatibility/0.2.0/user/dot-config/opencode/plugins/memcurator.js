// Written by `memcurator install`, and removed by `memcurator uninstall`.
// It runs the hooks and the MCP server that are listed here. No failure of theirs reaches OpenCode.
import { exec } from "node:child_process"

const settings = {
  "hooks": {
    "SessionStart": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "SubagentStart": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "UserPromptSubmit": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "PreToolUse": [
      {
        "matcher": "edit|write|apply_patch|bash",
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 30
          }
        ]
      }
    ],
    "PostToolUse": [
      {
        "matcher": "read|edit|write|apply_patch|bash",
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "Stop": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "PreCompact": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ],
    "SessionEnd": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "/BIN/memcurator hook opencode || true",
            "timeout": 5
          }
        ]
      }
    ]
  },
  "mcpServers": {
    "memcurator": {
      "command": "/BIN/memcurator",
      "args": [
        "mcp"
      ]
    }
  }
};

const running = new Set()

/** The answer of an event's hook. It is empty if there is no such hook, or if the hook fails. */
async function send(event, payload) {
  const group = settings.hooks?.[event]?.[0]
  if (!group || (group.matcher && !group.matcher.split("|").includes(payload.tool_name))) return {}
  const { command, timeout } = group.hooks[0]
  const answer = new Promise((resolve) => {
    const child = exec(command, { timeout: timeout * 1000 }, (_, stdout) => resolve(stdout))
    child.stdin.on("error", () => {}) // The program is gone, and so reads nothing.
    child.stdin.end(JSON.stringify({ hook_event_name: event, ...payload }))
  })
    .then((stdout) => JSON.parse(stdout) ?? {})
    .catch(() => ({}))
    .finally(() => running.delete(answer))
  running.add(answer)
  return answer
}

class Refusal extends Error {}

/** An error in a handler would end the user's prompt or tool call, so only a refusal gets out. */
function harmless(handlers) {
  const guarded = (handler) => (input, output) =>
    handler(input, output).catch((error) => {
      if (error instanceof Refusal) throw error
    })
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guarded(handler)]))
}

export const Memcurator = async ({ directory, client }) => {
  const briefings = new Map()
  const subagents = new Set()
  const prompted = new Set()

  const ask = (event, session, fields) => send(event, { session_id: session, cwd: directory, ...fields })

  /** The text that a hook adds to the conversation. Its line for the user is shown as a toast. */
  async function context(event, session, fields) {
    const { hookSpecificOutput, systemMessage: message } = await ask(event, session, fields)
    if (message) client.tui?.showToast({ body: { message, variant: "info" } }).catch(() => {})
    return hookSpecificOutput?.additionalContext ?? ""
  }

  /** The system prompt is made for each request, so a session's briefing is kept. */
  function briefing(session) {
    if (!briefings.has(session)) {
      briefings.set(session, context(subagents.has(session) ? "SubagentStart" : "SessionStart", session))
    }
    return briefings.get(session)
  }

  return harmless({
    async config(config) {
      const server = settings.mcpServers?.memcurator
      if (!server) return
      const ours = { type: "local", command: [server.command, ...server.args] }
      config.mcp = { ...config.mcp, memcurator: { ...ours, ...config.mcp?.memcurator } }
    },

    /** A command's template is stored as if the user had typed it, so what they did type is noted. */
    async "command.execute.before"({ arguments: typed }, { parts }) {
      const template = parts.find((part) => part.type === "text")
      if (template) template.metadata = { ...template.metadata, commandArguments: typed }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      await briefing(sessionID) // First, so that the prompt's memories do not repeat it.
      if (subagents.has(sessionID)) return
      prompted.add(sessionID)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      const prompt = typed.map((part) => part.text).join("\n")
      const text = await context("UserPromptSubmit", sessionID, { prompt })
      const id = `${parts.at(-1).id}m` // Parts are sorted by their ids.
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return
      const text = await briefing(sessionID)
      // Some local models refuse a second system message, so it joins the last one.
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"))
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const answer = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
      const { permissionDecision, permissionDecisionReason } = answer.hookSpecificOutput ?? {}
      if (permissionDecision === "deny") throw new Refusal(permissionDecisionReason)
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (typeof result?.output !== "string") return
      const call = { tool_name: tool, tool_input: args, tool_response: result.output }
      const text = await context("PostToolUse", sessionID, call)
      if (text) result.output += `\n\n${text}`
    },

    async "experimental.session.compacting"({ sessionID }) {
      if (prompted.has(sessionID)) await ask("PreCompact", sessionID)
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id)
      if (type === "session.compacted") briefings.delete(properties.sessionID)
      if (type === "session.idle" && prompted.has(properties.sessionID)) await ask("Stop", properties.sessionID)
    },

    async dispose() {
      // OpenCode does not wait for `event`, so a hook of that may still be running.
      await Promise.all(running)
      await Promise.all([...prompted].map((session) => ask("SessionEnd", session)))
    },
  })
}
