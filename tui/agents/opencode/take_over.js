// For one run of OpenCode: adds a hand-over's account to the prompt that starts with the account's first line.
import { readFile } from "node:fs/promises"

export const TakeOver = async () => {
  const text = await readFile(process.env.ITAKO_HAND_OVER, "utf8").catch(() => "")
  const mark = text.split("\n", 1)[0]
  return {
    "chat.message": async (_, { parts }) => {
      const prompt = parts.find((part) => mark && part.text?.startsWith(mark))
      if (prompt) parts.push({ ...prompt, id: `${prompt.id}0`, text, synthetic: true })
    },
  }
}
