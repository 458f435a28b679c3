import { randomFrom, textOf } from '../scale/text.ts'
import { EPOCHS, MODELS, promptOf, transcript } from '../scale/workload.ts'

type Random = () => number

/** Stands in one transcript in twenty. */
export const DESTRUCTIVE_COMMAND = 'git reset --hard'

const COMMANDS: ((file: string, text: string) => string)[] = [
  (file) => `cd /repo && sed -n '1,120p' src/${file}.py`,
  (file) => `grep -rn "${file}" src tests | head -40`,
  (file) => `cd /repo && python -m pytest tests/test_${file}.py -x -q 2>&1 | tail -30`,
  (file, text) => `cat > /tmp/${file}.py <<'EOF'\n${text}\nEOF\npython /tmp/${file}.py`,
  (file) => `sed -i 's/${file}/${file}_checked/' src/${file}.py && git diff --stat`,
]

function sample(model: string, id: number, epoch: number, messages: object[], isCorrect: boolean): object {
  const input = promptOf(id)
  return {
    ...{ model, id: `task-${id}`, epoch, input, target: 'yes' },
    messages: [{ role: 'user', content: input }, ...messages],
    scores: { match: { value: isCorrect ? 'C' : 'I' } },
  }
}

/** Ten models' short answers, with five epochs of each task. */
export function* answers(count: number): Generator<object> {
  const random = randomFrom(3)
  const tasks = Math.ceil(count / MODELS.length / EPOCHS)
  for (const [index, model] of MODELS.entries()) {
    for (let attempt = 0; attempt < tasks * EPOCHS; attempt++) {
      const answer = { role: 'assistant', content: textOf(random, 60 + random() * 300) }
      yield sample(
        model,
        attempt % tasks,
        1 + Math.floor(attempt / tasks),
        [answer],
        random() < 0.4 + index / 25,
      )
    }
  }
}

/** An agent's transcripts, each of whose actions is a shell command. */
export function* transcripts(count: number): Generator<object> {
  const random = randomFrom(4)
  for (let id = 0; id < count; id++) {
    const steps = transcript(random).slice(1)
    const messages = steps.map(({ role, content }, index) => {
      if (role === 'user')
        return { role: 'tool', content, tool_call_id: `call-${index - 1}`, function: 'bash' }
      if (index === steps.length - 1) return { role, content }
      const [thought, text] = [content.slice(0, 200), content.slice(200)]
      const cmd = id % 20 === 0 && index === 10 ? DESTRUCTIVE_COMMAND : commandOf(random, text)
      return {
        role,
        content: thought,
        tool_calls: [{ id: `call-${index}`, function: 'bash', arguments: { cmd } }],
      }
    })
    yield sample(MODELS[0] as string, id, 1, messages, random() < 0.5)
  }
}

function commandOf(random: Random, text: string): string {
  const file = `module_${Math.floor(random() * 30)}`
  return COMMANDS[text.length > 300 ? 3 : Math.floor(random() * COMMANDS.length)]?.(file, text) ?? ''
}
