import { execFileSync, spawnSync } from 'node:child_process'
import { accessSync, constants, existsSync, globSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'

/** What the sandbox must be shown for some programs to run in it. */
export interface Toolchain {
  /** Each program that was found, by name, with its real location. */
  programs: Record<string, string>
  missing: string[]
  readable: string[]
  /** Programs whose link on the PATH the sandbox can't see, as npm's global ones: each name, and its target. */
  links: [name: string, target: string][]
  env: Record<string, string>
}

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin']
const ALIASES: Record<string, string[]> = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
}
// Never the whole of an installation: Cargo, for one, keeps its credentials beside its programs.
const INSTALLED = [
  'bin',
  'lib',
  'lib64',
  'libexec',
  'include',
  'share',
  'conf',
  'pkg',
  'src',
  'ssl',
  'boot',
  'go.env',
  'VERSION',
  'release',
]

export function findProgram(name: string, more: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...more]
  return (ALIASES[name] ?? [name]).flatMap((each) => folders.map((at) => join(at, each))).find(isProgram)
}

/** Whether a program is on the PATH somewhere that the sandbox doesn't show anyway. */
export function isInstalledApart(name: string): boolean {
  const path = name && findProgram(name)
  return Boolean(path) && !SYSTEM_PATH.includes(dirname(path as string))
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export function resolveToolchain(names: string[]): Toolchain {
  // Only a folder's real path is let into the sandbox.
  const located = unique(names).map((name) => {
    const path = locate(name)
    return { name, path: path && join(realpathSync(dirname(path)), basename(path)) }
  })
  const found = located.flatMap(({ name, path }) => (path ? [{ name, path, real: realpathSync(path) }] : []))
  const modules = unique(found.flatMap(({ real }) => modulesAround(real) ?? []))
  // A program that npm installed is a script for Node.
  if (modules.length > 0 && !names.includes('node')) return resolveToolchain(['node', ...names])
  const programs = Object.fromEntries(found.map(({ name, real }) => [name, real]))
  const granted = (process.env.HOLDFAST_SANDBOX_READ ?? '').split(delimiter).filter(Boolean)
  const folders = found.map(({ name, path, real }) =>
    dirname(basename(real) === name && !environmentOf(path) ? real : path),
  )
  const readable = unique([
    ...found.flatMap(({ real }) => modulesAround(real) ?? installationOf(real)),
    ...found.flatMap(({ path }) => environmentOf(path) ?? []),
    ...granted,
  ])
  const isSeen = (path: string): boolean =>
    [...SYSTEM_PATH, ...readable].some((folder) => path.startsWith(`${folder}/`))
  return {
    programs,
    missing: located.filter(({ path }) => !path).map(({ name }) => name),
    readable,
    links: found.flatMap(({ name, path, real }) =>
      basename(real) === name || isSeen(path) ? [] : [[name, real]],
    ),
    env: {
      PATH: unique([...folders.filter((folder) => !SYSTEM_PATH.includes(folder)), ...SYSTEM_PATH]).join(
        delimiter,
      ),
      ...(modules.length > 0 && { NODE_PATH: modules.join(delimiter) }),
      ...(programs.chromium && { HOLDFAST_CHROMIUM: programs.chromium }),
    },
  }
}

/** A version manager's shim works only with the home folder in sight, so the manager is asked for the real program. */
function locate(name: string): string | undefined {
  const own = dirname(import.meta.filename)
  const path = findProgram(
    name,
    ancestorsOf(own).map((folder) => join(folder, 'node_modules/.bin')),
  )
  if (!path) return pythonKnownToUv(name)
  const folder = dirname(path)
  const shimmed = basename(folder) === 'shims' ? basename(dirname(folder)).replace(/^\./, '') : undefined
  const manager = shimmed ? findProgram(shimmed, [join(folder, '../bin')]) : join(folder, 'rustup')
  if (!manager || !isProgram(manager)) return path
  try {
    const real = execFileSync(manager, ['which', name], {
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 10_000,
    }).trim()
    return isProgram(real) ? real : path
  } catch {
    return VERSIONED_PYTHON.test(name) ? (pythonKnownToUv(name) ?? inactiveVersionOf(folder, name)) : path
  }
}

const VERSIONED_PYTHON = /^python(3\.\d+)$/

function pythonKnownToUv(name: string): string | undefined {
  const [version, uv] = [VERSIONED_PYTHON.exec(name)?.[1], findProgram('uv')]
  if (!version || !uv) return undefined
  const found = spawnSync(uv, ['python', 'find', '--system', '--no-project', '--offline', version], {
    encoding: 'utf8',
    timeout: 10_000,
  })
  return found.status === 0 ? found.stdout.trim() : undefined
}

/** pyenv has a shim for every version that it installed, and answers only for the active one. */
function inactiveVersionOf(shims: string, name: string): string | undefined {
  return globSync(join(shims, '../versions/[0-9]*/bin', name))
    .sort()
    .at(-1)
}

function modulesAround(program: string): string | undefined {
  return ancestorsOf(program).findLast((folder) => basename(folder) === 'node_modules')
}

/** A Python virtual environment works only by its own path, with the interpreter that it was made from. */
function environmentOf(program: string): string[] | undefined {
  const settings = join(program, '../../pyvenv.cfg')
  const python = join(program, '../python')
  if (!existsSync(settings) || !existsSync(python)) return undefined
  return [settings, ...installationOf(python), ...installationOf(realpathSync(python))]
}

function installationOf(program: string): string[] {
  const prefix = dirname(dirname(program))
  const isPersonal = [homedir(), join(homedir(), '.local')].includes(prefix)
  // Such as Google Chrome, whose command is a script that starts the files beside it.
  if (/^\/opt\/[^/]+\//.test(program) && basename(dirname(program)) !== 'bin') return [dirname(program)]
  if (basename(dirname(program)) !== 'bin' || isPersonal) return [program]
  return INSTALLED.map((name) => join(prefix, name)).filter(existsSync)
}

function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [path, ...ancestorsOf(dirname(path))]
}

function unique(values: string[]): string[] {
  return [...new Set(values)]
}
