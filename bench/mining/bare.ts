import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parse } from 'yaml'
import { resolveToolchain } from '#core/lib/sandbox/toolchain.ts'
import type { Preparation, RepositoryTask } from '#shared/model/coding.ts'
import { onOneCore, timed } from './timed.ts'

/** The seconds that exported tasks' test commands take on one core, with no sandbox: twice without the fix, and twice with it. */
export function bareCost(taskFolders: string[], scratch: string): number {
  const installations = new Map<string, string>()
  let seconds = 0
  for (const task of taskFolders) {
    const id = basename(task)
    const { grade, prepare, toolchain }: RepositoryTask = parse(
      readFileSync(join(task, 'task.yaml'), 'utf8'),
    ).coding
    const workspace = join(scratch, id)
    const tools = resolveToolchain(['node', ...toolchain]).env
    const path = tools.PATH ?? ''
    cpSync(join(task, 'repo'), workspace, { recursive: true })
    const key = prepare?.digest ?? prepare?.command ?? ''
    const dependencies =
      installations.get(key) ?? install(prepare, workspace, join(scratch, `${id}-installed`), path)
    installations.set(key, dependencies)
    for (const output of prepare?.outputs ?? [])
      if (existsSync(join(dependencies, output)))
        symlinkSync(join(dependencies, output), join(workspace, output))
    const places: Record<string, string> = {
      workspace,
      dependencies,
      home: scratch,
      path,
    }
    const env = Object.entries(prepare?.env ?? {}).map(([name, value]) => [
      name,
      value.replace(/\{(\w+)\}/g, (whole, place) => places[place] ?? whole),
    ])
    const run = (): number =>
      timed(onOneCore(['bash', '-c', grade]), workspace, {
        ...tools,
        HOME: scratch,
        ...Object.fromEntries(env),
      }).seconds
    cpSync(join(task, 'hidden'), workspace, { recursive: true })
    seconds += run() + run()
    execFileSync('git', ['apply', join(task, 'solution.patch')], {
      cwd: workspace,
      env: { ...process.env, GIT_CEILING_DIRECTORIES: scratch },
    })
    seconds += run() + run()
  }
  return seconds
}

function install(prepare: Preparation | undefined, workspace: string, folder: string, PATH: string): string {
  mkdirSync(folder)
  for (const input of prepare?.inputs ?? []) {
    mkdirSync(dirname(join(folder, input)), { recursive: true })
    cpSync(join(workspace, input), join(folder, input))
  }
  // An installer that it fetches goes into this folder, and not into the user's home.
  if (prepare)
    execFileSync('bash', ['-c', prepare.command.replaceAll('~/', './')], {
      cwd: folder,
      stdio: 'pipe',
      env: { ...process.env, PATH },
    })
  return folder
}
