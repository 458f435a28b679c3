import { expect, test } from 'vitest'
import { findProgram } from '#core/lib/sandbox/toolchain.ts'
import { repositoryTask, use } from '../support/coding.ts'
import { saidFrom } from '../support/fake-provider.ts'
import { bodyOf } from '../support/fake-provider-formats.ts'
import { runnableVault } from '../support/runs.ts'

const KEY = 'sk-made-up-3f9a1c77e2'
const COMMANDS = ['echo not yet; exit 3', "sed -i 's/$1 - $2/$1 + $2/' src/sum.sh"]

const VENDORS = [
  {
    template: 'claude-code',
    program: 'claude',
    kind: 'anthropic',
    model: 'claude-opus-4-7',
    shell: (command) => use('Bash', { command }),
  },
  {
    template: 'codex',
    program: 'codex',
    kind: 'openai',
    model: 'gpt-6.2-sol',
    shell: (cmd) => use('exec_command', { cmd }),
  },
]

for (const { template, program, kind, model, shell } of VENDORS) {
  test.runIf(process.env.HOLDFAST_VENDOR_AGENTS && findProgram(program))(
    `the template ${template} mends a task with the vendor's own program`,
    async () => {
      const replies = COMMANDS.map((command, id) => ({
        toolCalls: [{ ...shell(command).toolCalls[0], id: `call_${id}` }],
      }))
      const respond = () => {
        const reply = replies.shift() ?? { text: 'Mended the sign.' }
        if (kind !== 'openai') return reply
        // Codex insists on a total.
        const sent = bodyOf('responses', saidFrom(reply, model), true)
        return { raw: { body: sent.replace('"usage":{', '"usage":{"total_tokens":19,') } }
      }
      const { call, run, server, traces } = await runnableVault(repositoryTask(), { respond, key: KEY })
      await call('providers.save', { name: 'local', kind, baseUrl: server.url, key: KEY })
      await call('agents.save', { name: template, template, models: [`local/${model}`] })
      await run({ models: [], agents: [template], maxRetries: 0 })
      const [{ traceId }] = await traces()
      const trace = await call('traces.get', { traceId })
      const steps = (await call('traces.steps', { traceId })).items
      expect(trace).toMatchObject({
        status: 'completed',
        score: 100,
        output: 'Mended the sign.',
        toolCalls: 2,
      })
      expect(steps.filter(({ role }) => role === 'tool').map(({ failure }) => failure)).toEqual([
        'Exit code 3',
        undefined,
      ])
      expect(steps.filter(({ text }) => text.includes('The function add'))).toHaveLength(1)
    },
  )
}
