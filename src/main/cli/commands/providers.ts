import { Argument, type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import type { Provider } from '#shared/api/providers.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { DEFAULT_MODEL_SETTINGS, EFFORTS, type ModelSettings } from '#shared/model/model-settings.ts'
import { counted } from '#shared/text/display.ts'
import { readHeaders, readParams } from '#shared/text/request-fields.ts'
import { type Cli, example, number } from '../cli.ts'
import { readSecret } from '../secrets.ts'
import { table } from '../terminal.ts'

type AddOptions = Omit<Input<'providers.save'>, 'name' | 'key'> & {
  keyFile?: string
  askKey?: boolean
  header?: string[]
}

export async function addProviderCommands(program: Command, cli: Cli): Promise<void> {
  const kinds = await cli.call('providers.kinds', {})
  const providers = program
    .command('provider')
    .description('set up the servers that run models')
    .addHelpText('after', example('provider list'))
  const command = (name: string, description: string, usage: string): Command =>
    providers
      .command(name)
      .description(description)
      .addHelpText('after', example(`provider ${usage}`))

  command(
    'add <name>',
    'add a provider, or replace its connection',
    'add local --kind openai-compatible --base-url http://127.0.0.1:8080/v1 --allow-holdout',
  )
    .addOption(
      new Option('--kind <kind>', 'its API').choices(kinds.map(({ name }) => name)).makeOptionMandatory(),
    )
    .option('--base-url <url>', "its address (default: the kind's usual one)")
    .option('--key-env <variable>', 'read the key from this environment variable at each run')
    .option('--key-file <file>', 'keep the key in the vault, read from this file')
    .option('--ask-key', 'keep the key in the vault, typed at a prompt')
    .addOption(
      new Option(
        '--api <api>',
        'for OpenAI, Azure and compatible servers (default: responses for OpenAI, else chat)',
      ).choices(['chat', 'responses']),
    )
    .option('--proxy <url>', 'a proxy, in place of HTTPS_PROXY and HTTP_PROXY')
    .option('--header <name=value...>', 'send with every call; its value is kept as a key is')
    .option('--ca-file <file>', "trust these certificates besides the system's")
    .option('--allow-holdout', 'let this provider see holdouts')
    .action(async (name: string, { keyFile, askKey, header, ...options }: AddOptions) => {
      await cli.unlock()
      const key =
        keyFile || askKey
          ? await readSecret({
              name: 'key',
              file: keyFile,
              flag: '--key-file',
              variable: 'HOLDFAST_PROVIDER_KEY',
            })
          : undefined
      const provider = await cli.call('providers.save', {
        name,
        key,
        headers: header && refusing(readHeaders(header)),
        ...options,
      })
      cli.report(
        provider,
        () =>
          `Saved ${name}. ${provider.allowHoldout ? `It may see holdouts. ${kinds.find((each) => each.name === provider.kind)?.retention}` : 'It may see only public tasks.'}`,
      )
    })

  command('list', 'list the providers', 'list').action(async () => {
    await cli.unlock()
    const listed = await cli.call('providers.list', {})
    cli.report(
      listed,
      () => describe(listed.providers) + (listed.offline ? '\nHoldfast is set to offline.' : ''),
    )
  })

  command('test <name>', 'test the connection and list its models; no prompt is sent', 'test local').action(
    async (name: string) => {
      await cli.unlock()
      const { models } = await cli.callLong('providers.test', { name })
      cli.report({ models }, () =>
        [
          `${name} answered with ${counted(models.length, 'model')}.`,
          ...models.map((model) => `${name}/${model}`),
        ].join('\n'),
      )
    },
  )

  command(
    'model <name> <model>',
    "set a model's effort, prices and limits",
    'model local small --class local --input-price 0 --output-price 0',
  )
    .option('--id <id>', "the provider's own id, so that <model> can name one set-up of several")
    .addOption(new Option('--effort <level>', 'how hard it reasons').choices(EFFORTS))
    .option('--max-output <n>', 'the most tokens of one reply, reasoning included', number)
    .option('--param <key=json...>', "a further field of each request's body; KEY= takes one out")
    .option('--class <label>', 'a label such as frontier or local')
    .option('--input-price <usd>', 'for a million input tokens', number)
    .option('--cached-price <usd>', 'for a million cached input tokens', number)
    .option(
      '--cache-write-price <usd>',
      'for a million tokens written to the cache (default: 1.25 times input)',
      number,
    )
    .option('--output-price <usd>', 'for a million output tokens', number)
    .option('--timeout <seconds>', 'for one attempt (default: 600)', number)
    .option('--concurrency <n>', 'the most calls to it at once', number)
    .option('--stream', 'ask for streamed responses')
    .option('--no-stream', 'ask for whole responses (the default)')
    .action(
      async (
        name: string,
        model: string,
        { timeout, param = [], ...changes }: Partial<ModelSettings> & { timeout?: number; param?: string[] },
      ) => {
        await cli.unlock()
        const known =
          (await cli.call('providers.list', {})).providers.find((each) => each.name === name)?.models ?? {}
        const before = new Map(Object.entries(known)).get(model) ?? DEFAULT_MODEL_SETTINGS
        const settings = {
          ...before,
          ...changes,
          params: refusing(readParams(param, before.params)),
          timeoutSeconds: timeout ?? before.timeoutSeconds,
        }
        await cli.call('providers.setModel', { name, model, settings })
        cli.report(settings, () => `Saved ${name}/${model}.`)
      },
    )

  command('remove <name>', 'remove a provider and its key; its traces stay', 'remove local').action(
    async (name: string) => {
      await cli.unlock()
      await cli.call('providers.remove', { name })
      cli.report({ removed: name }, () => `Removed ${name}.`)
    },
  )

  program
    .command('offline')
    .description('block, or allow again, all runs and connection tests')
    .addArgument(new Argument('<state>', 'on blocks them').choices(['on', 'off']))
    .addHelpText('after', example('offline on'))
    .action(async (state: string) => {
      await cli.unlock()
      const offline = state === 'on'
      await cli.call('providers.setOffline', { offline })
      cli.report({ offline }, () =>
        offline ? 'Holdfast is offline: it calls nobody.' : 'Runs and connection tests are allowed.',
      )
    })
}

function refusing<Read extends object>(read: Read | string): Read {
  if (typeof read === 'string') throw new HoldfastError('bad-input', read)
  return read
}

function describe(providers: Provider[]): string {
  if (providers.length === 0) return 'There are no providers. Add one with "holdfast provider add".'
  return table(
    ['Name', 'Kind', 'Address', 'Key', 'Holdouts', 'Models set up'],
    providers.map((each) => [
      each.name,
      each.kind,
      each.baseUrl,
      each.keyEnv ?? (each.hasStoredKey ? 'in the vault' : 'none'),
      each.allowHoldout ? 'allowed' : 'no',
      Object.keys(each.models).join(', '),
    ]),
  )
}
