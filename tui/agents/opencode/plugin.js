// Written by `itako-tui install`, and removed by `itako-tui uninstall`.
import { spawn } from "node:child_process"

const OURS = {}

// Whatever goes wrong gives an empty answer: a hook that throws would replace a tool's result.
const run = (command, payload) =>
  new Promise((done) => {
    let output = ""
    const child = spawn("/bin/sh", ["-c", command], { stdio: ["pipe", "pipe", "ignore"] })
    const end = () => {
      clearTimeout(limit)
      child.kill("SIGKILL")
      done(output)
    }
    const limit = setTimeout(end, 15000)
    child.on("error", end).on("close", end)
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => "")

const harmless = (hook) => async (input, output) => {
  try {
    await hook(input, output)
  } catch {}
}

export const ItakoTui = async ({ client, directory }) => {
  const sessions = new Map()
  const shared = process.argv.some((word) => ["serve", "web", "acp"].includes(word))
  let queue = Promise.resolve()

  // In order, and only a new session waits, for its briefing.
  const send = (command, { id, main }, fields) => {
    const payload = { session: main.id, subagent: id === main.id ? "" : id, cwd: main.cwd, shared, ...fields }
    return (queue = queue.then(() => run(command, payload)))
  }
  const tell = (session, name, fields) => {
    session.main.toldAt = Date.now()
    return send(OURS.session, session, { hook_event_name: name, ...fields })
  }
  const end = (session) => {
    if (session.isOpen) tell(session, "end")
    session.isOpen = false
  }

  const known = async (id) => {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id } })
      const session = { id, cwd: data.directory || directory, asked: new Map(), step: [] }
      session.main = data.parentID ? (await known(data.parentID)).main : session
      sessions.set(id, session)
    }
    return sessions.get(id)
  }

  const onPart = (session, part) => {
    if (part.type === "step-start") {
      session.step = []
      // A long turn with no sign of life would no longer be counted as working.
      const { isBusy, asked, toldAt } = session.main
      if (isBusy && !asked.size && Date.now() - toldAt > 120000) tell(session, "busy")
    }
    if (part.type === "text" && part.time?.end && session.isPrompted) session.message = part.text
    if (part.type === "step-finish") session.finish = part.reason
    if (part.type === "patch" && session.step.some((call) => call.command))
      send(OURS.edit, session, { tool: "bash", changed: part.files, step: session.step })
  }

  const onStatus = (session, status) => {
    if (status.type === "idle" && session.isBusy) {
      session.asked.clear()
      session.isPrompted = false // So that the summary of a `/compact` is not taken for a reply.
      tell(session, "idle", { error: session.error, finish: session.finish, message: session.message })
    } else if (status.type === "retry") {
      tell(session, "retry", { message: status.message, seconds: (status.next - Date.now()) / 1000 })
    } else if (status.type === "busy" && (!session.isBusy || session.isRetrying)) {
      tell(session, "busy")
    }
    if (status.type === "busy") session.error = undefined
    session.isBusy = status.type !== "idle"
    session.isRetrying = status.type === "retry"
  }

  return {
    config: harmless((config) => {
      config.mcp = { ...config.mcp, [OURS.server]: { ...OURS.entry, ...config.mcp?.[OURS.server] } }
    }),

    "chat.message": harmless(async ({ sessionID }, { parts }) => {
      const session = await known(sessionID)
      if (session !== session.main) return
      const first = !session.isOpen
      Object.assign(session, { isOpen: true, isBusy: true, isPrompted: true, error: undefined, finish: undefined })
      // Nothing tells that the user has left a session for another.
      for (const other of sessions.values()) if (!other.isBusy) end(other)
      const prompt = parts.find((part) => part.type === "text" && !part.synthetic)?.text
      const answer = tell(session, "prompt", { prompt, first })
      if (first) session.briefing = (await answer).trim()
    }),

    // Not as a second system message, which some local models refuse, and not for the title.
    "experimental.chat.system.transform": harmless(({ sessionID }, { system }) => {
      const briefing = sessions.get(sessionID)?.briefing
      if (briefing && !system[0].startsWith("You are a title generator")) system[0] += `\n\n${briefing}`
    }),

    "tool.execute.before": harmless(({ sessionID, tool }, { args }) => {
      if (tool === "bash") sessions.get(sessionID).step.push({ command: args.command, started: Date.now() })
    }),

    "tool.execute.after": harmless(({ sessionID, tool, args }, { metadata, output }) => {
      const session = sessions.get(sessionID)
      if (tool === "task") tell(session, "task", { kind: args.subagent_type, child: metadata.sessionId, output })
      if (!OURS.tools.includes(tool)) return
      const files = metadata.files?.map(({ filePath, movePath }) => ({ filePath, movePath }))
      const edit = { tool, metadata: { filepath: metadata.filepath, filediff: { file: metadata.filediff?.file }, files } }
      session.step.push(edit)
      send(OURS.edit, session, edit)
    }),

    event: harmless(({ event: { type, properties: about } }) => {
      const session = sessions.get(about.sessionID ?? about.part?.sessionID ?? about.info?.id)
      if (!session?.main.isOpen) return
      const { asked } = session.main
      if (type === "message.part.updated") onPart(session, about.part)
      if (/^(permission|question)\.(asked|replied|rejected)$/.test(type)) {
        if (type.endsWith("asked")) asked.set(about.id, about)
        else asked.delete(about.requestID)
        const [{ permission, patterns, questions } = {}] = asked.values()
        if (session.main.isBusy) tell(session, asked.size ? "asking" : "busy", { permission, patterns, questions })
      }
      if (session !== session.main) return
      if (type === "session.status") onStatus(session, about.status)
      if (type === "session.error") session.error = { name: about.error?.name, message: about.error?.data?.message }
      if (type === "session.deleted") end(session)
    }),

    dispose: harmless(() => {
      sessions.forEach(end)
      return queue
    }),
  }
}
