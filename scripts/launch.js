// Behind every npm script. It has no dependencies and runs on Node 20, because its job is to get the rest.
import { join, resolve, sep } from 'node:path'
import { refuseLinkedClone } from './setup/git-install.js'
import { ensureNode, environmentFor } from './setup/node.js'
import { handOver, ROOT, stop } from './setup/processes.js'
import { ensureBuild, ensureDependencies, tool, tryFetchingElectron } from './setup/project.js'

// npm drops the `--` before a script's arguments, and pnpm passes it on.
const [command = '', ...args] = process.argv
  .slice(2)
  .filter((arg, index, all) => arg !== '--' || index !== all.indexOf('--') || index > 2)

if (command === 'prepare') refuseLinkedClone()
// npm prepares a package before it packs it, and also after a plain install in the checkout, which needs no build.
const isPlainInstall =
  process.env.npm_command !== 'pack' && (resolve(process.env.INIT_CWD ?? '') + sep).startsWith(ROOT + sep)
if (command === 'prepare' && isPlainInstall) process.exit(0)

const node = ensureNode()
if (node !== process.execPath) await handOver(node, process.argv.slice(1), { env: environmentFor(node) })
ensureDependencies()

/** @param {string[]} cliArgs */
function holdfast(cliArgs) {
  ensureBuild()
  // npm runs scripts in the package's folder, but paths are meant from where the user typed them.
  const cwd = process.env.INIT_CWD ?? process.cwd()
  return handOver(process.execPath, [join(ROOT, 'out/main/cli.js'), ...cliArgs], { cwd })
}

if (command === 'build' || command === 'prepare') {
  ensureBuild()
} else if (command === 'package') {
  ensureBuild()
  await handOver(process.execPath, [tool('electron-builder'), '--publish', 'never', ...args], { cwd: ROOT })
} else if (command === 'start') {
  if (!args.includes('--browser') && !args.includes('--no-window')) tryFetchingElectron()
  await holdfast(['open', ...args])
} else if (command === 'holdfast') {
  await holdfast(args)
} else if (command === 'bench') {
  ensureBuild()
  await handOver(process.execPath, [join(ROOT, 'bench/main.ts'), ...args])
} else if (command === 'record') {
  await handOver(process.execPath, [join(ROOT, 'scripts/demo/record.ts'), ...args])
} else if (command === 'screenshots') {
  ensureBuild()
  await handOver(process.execPath, [join(ROOT, 'scripts/screenshots.ts')])
} else if (command === 'schemas') {
  await import('./write-schemas.js')
} else if (command === 'format') {
  await handOver(process.execPath, [tool('@biomejs/biome', 'biome'), 'check', '--write', ...args])
} else {
  const { CHECKS, runChecks, USUAL_CHECKS } = await import('./checks.js')
  if (command !== 'test' && !(command in CHECKS)) stop(`There is no script "${command}".`)
  runChecks(command === 'test' ? USUAL_CHECKS : [command], args)
}
