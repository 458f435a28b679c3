import { setMaxListeners } from 'node:events'
import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { HoldfastError, messageOf } from '#shared/api/result.ts'
import type { Limits } from '#shared/model/coding.ts'
import { createSlots } from '../concurrency/slots.ts'
import { settingsFolder } from '../files/paths.ts'
import { adviceOnSandbox } from './advice.ts'
import { confine, missingForIsolation, type Policy } from './confine.ts'
import { diskMeter } from './disk.ts'
import { makeScratch, removeFolder, sweepScratch } from './scratch.ts'
import { type CommandResult, ENTRY, SandboxFault, supervise } from './supervise.ts'
import { resolveToolchain, type Toolchain } from './toolchain.ts'

export interface SandboxCommand {
  command: string
  limits: Limits
  env?: Record<string, string>
  /** More of the box's own folders, by their full path. */
  readable?: string[]
  writable?: string[]
  frozen?: string[]
  /** Only for a preparation that the custodian has approved. */
  network?: boolean
  /** Called once it has a core. */
  onStart?(): void
  /** Ends it as if its time were up. */
  stop?: AbortSignal
}

/** A workspace, and the only way to run anything in it. */
export interface Box {
  workspace: string
  home: string
  /** Makes a folder beside the workspace. A command sees it only if it lists the folder as readable or writable. */
  beside(name: string): string
  run(order: SandboxCommand): Promise<CommandResult>
  /** Takes this box's location, which is never the same twice, out of a command's output. */
  tidy(text: string): string
}

export interface BoxSetting {
  programs: string[]
  /** Changes its path, locale and time zone. */
  elsewhere?: boolean
  /** A shared folder that every command can read. In output, its files are named as if they lay in the workspace. */
  mounted?: string
  /** Unseen, though a readable folder holds them. */
  hidden?: string[]
  /** For every command. {workspace}, {home}, {dependencies} and {path} stand for those places. */
  env?: Record<string, string>
}

export interface Sandbox {
  toolchain(programs: string[]): Toolchain
  /** Makes a folder that lasts as long as the sandbox, for boxes to mount. */
  sharedFolder(): string
  /** The box is removed when the work ends. */
  withBox<T>(setting: BoxSetting, work: (box: Box) => Promise<T>): Promise<T>
  /** Ends every command. Whatever waits for one, or asks for another, is told `cancelled`. */
  stop(): void
  /** Stops, and removes every workspace. */
  close(): Promise<void>
}

export const CORES = availableParallelism()
const USUAL = { folder: 'work', env: { LANG: 'C.UTF-8', TZ: 'UTC' } }
export const ELSEWHERE = {
  folder: 'another place/çalışma',
  env: { LANG: 'tr_TR.UTF-8', TZ: 'Pacific/Chatham' },
}

// So that the same command prints the same twice. Perl would also warn of a locale that isn't installed.
const STEADY = { NO_COLOR: '1', CI: 'true', PYTHONHASHSEED: '0', PERL_HASH_SEED: '0', PERL_BADLANG: '0' }
const STILL_WORKS = 'Reviewing, stepping through traces and briefs work without it.'
const MOST_WRAPS_KEPT = 500
const TRIAL: Limits = { seconds: 30, memoryMb: 256, outputKb: 16 }

/** Refuses, saying what to install, unless a trial command really runs in isolation. */
export async function openSandbox(vaultFolder: string, cancelled: AbortSignal): Promise<Sandbox> {
  if (process.platform !== 'linux' && process.platform !== 'darwin')
    throw new NoIsolation('Code runs only on Linux and macOS. On Windows, run Holdfast in WSL 2.')
  const missing = await missingForIsolation()
  if (missing.length > 0)
    throw new NoIsolation(
      `${missing.join('; ')}. Install bubblewrap and socat: on Debian or Ubuntu, sudo apt-get install bubblewrap socat.`,
    )
  sweepScratch()
  const sandbox = createSandbox([vaultFolder, settingsFolder()], cancelled)
  try {
    await sandbox.withBox({ programs: [] }, (box) => box.run({ command: 'true', limits: TRIAL }))
    return sandbox
  } catch (error) {
    await sandbox.close()
    if (!(error instanceof SandboxFault)) throw error
    throw new NoIsolation(`${error.message.replace(/\.?$/, '.')} ${adviceOnSandbox(error.message)}`)
  }
}

export class NoIsolation extends HoldfastError {
  readonly advice: string

  constructor(cause: string) {
    const advice = `${cause} ${STILL_WORKS}`
    super('blocked', `No code was run, because it can't be isolated here. ${advice}`)
    this.advice = advice
  }
}

function createSandbox(secret: string[], cancelled: AbortSignal): Sandbox {
  const scratch = makeScratch()
  const ending = new AbortController()
  const { signal } = ending
  const end = (): void => ending.abort(new HoldfastError('cancelled', 'Cancelled.'))
  setMaxListeners(0, signal)
  cancelled.addEventListener('abort', end)
  if (cancelled.aborted) end()
  // One command for each core, so that no command meets its time limit because of another's load.
  const cores = createSlots(CORES)
  const toolchains = new Map<string, Toolchain>()
  const running = new Set<Promise<unknown>>()
  // A box's path is used again once it is gone, so that setting up its sandbox, which is slow, serves many.
  const freePaths: string[] = []
  const wraps = new Map<string, Promise<string>>()
  let boxes = 0

  function toolchain(programs: string[]): Toolchain {
    const found = toolchains.get(programs.join()) ?? resolveToolchain(programs)
    toolchains.set(programs.join(), found)
    return found
  }

  function wrap(policy: Policy): Promise<string> {
    const key = JSON.stringify(policy)
    if (wraps.size > MOST_WRAPS_KEPT) wraps.clear()
    const wrapped =
      wraps.get(key) ??
      confine(ENTRY, policy).catch((error: unknown) => {
        wraps.delete(key)
        throw new SandboxFault(`The sandbox could not be set up: ${messageOf(error)}`)
      })
    wraps.set(key, wrapped)
    return wrapped
  }

  function createBox(
    root: string,
    tools: Toolchain,
    { elsewhere, mounted, hidden = [], env: own = {} }: BoxSetting,
  ): Box {
    const place = elsewhere ? ELSEWHERE : USUAL
    const beside = (name: string): string => {
      mkdirSync(join(root, name), { recursive: true })
      return join(root, name)
    }
    const workspace = beside(place.folder)
    const home = beside('home')
    // On Linux each command has an empty /tmp of its own.
    const temporary = process.platform === 'linux' ? '/tmp' : home
    const linked = tools.links.length > 0 ? [beside('bin')] : []
    for (const [name, target] of tools.links) symlinkSync(target, join(root, 'bin', name))
    const PATH = [...linked, tools.env.PATH].join(delimiter)
    const places: Record<string, string> = { workspace, home, dependencies: mounted ?? workspace, path: PATH }
    const placed = Object.entries(own).map(([name, value]) => [
      name,
      value.replace(/\{(\w+)\}/g, (text, key) => places[key] ?? text),
    ])
    const env = {
      ...tools.env,
      PATH,
      ...place.env,
      HOME: home,
      TMPDIR: temporary,
      ...STEADY,
      ...Object.fromEntries(placed),
    }
    let watchDisk: ReturnType<typeof diskMeter> | undefined

    async function run(order: SandboxCommand): Promise<CommandResult> {
      const { command, limits, readable = [], writable = [], frozen = [], network = false } = order
      const policy = {
        writable: [workspace, home, ...writable],
        readable: [...tools.readable, ...linked, ...(mounted ? [mounted] : []), ...readable],
        frozen,
        secret: [...secret, scratch.folder, ...hidden],
        network,
      }
      const wrapped = await wrap(policy)
      if (!(await cores.take(signal))) throw signal.reason
      try {
        order.onStart?.()
        watchDisk ??= diskMeter([workspace, home])
        return await supervise({
          wrapped,
          command,
          cwd: workspace,
          env: { ...env, ...order.env },
          limits,
          signal,
          timeUp: order.stop,
          watchDisk,
        })
      } finally {
        cores.release()
      }
    }

    return {
      workspace,
      home,
      beside,
      run(order) {
        const ran = run(order)
        running.add(ran)
        return ran.finally(() => running.delete(ran))
      },
      tidy: (text) =>
        [workspace, mounted ?? workspace]
          .reduce((rest, top) => rest.replaceAll(pathToFileURL(top).href, '.').replaceAll(top, '.'), text)
          .replaceAll(root, '..'),
    }
  }

  return {
    toolchain,
    sharedFolder: () => mkdtempSync(join(scratch.folder, 'shared-')),
    async withBox(setting, work) {
      signal.throwIfAborted()
      const tools = toolchain(setting.programs)
      if (tools.missing.length > 0) throw new SandboxFault(missingPrograms(tools.missing))
      const root = freePaths.pop() ?? join(scratch.folder, String(++boxes))
      try {
        return await work(createBox(root, tools, setting))
      } finally {
        removeFolder(root)
        freePaths.push(root)
      }
    },
    stop: end,
    async close() {
      end()
      cancelled.removeEventListener('abort', end)
      await Promise.allSettled(running)
      scratch.remove()
    },
  }
}

const SOURCES: [RegExp, string][] = [
  [/^go$/, 'Go, from go.dev'],
  [/^(cargo|rustc)$/, 'Rust, with rustup'],
  [/^mvn$/, 'Maven and a JDK'],
  [/^java$/, 'a JDK'],
  [/^(node|np[mx])$/, 'Node.js'],
  [/^python3\.\d+$/, 'as with "uv python install"'],
]

export function missingPrograms(names: string[]): string {
  const named = names.map((name) =>
    [
      name,
      ...(SOURCES.find(([pattern]) => pattern.test(name))
        ?.slice(1)
        .map((source) => `(${source})`) ?? []),
    ].join(' '),
  )
  return `Install ${named.join(' and ')}, or put ${names.length > 1 ? 'them' : 'it'} on the PATH.`
}
