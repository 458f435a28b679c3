import { existsSync } from 'node:fs'
import module from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { environmentFor, findNode, stopForNode } from '../scripts/setup/node.js'
import { handOver, ROOT, stop } from '../scripts/setup/processes.js'

const cli = join(ROOT, 'out/main/cli.js')
if (!existsSync(cli)) stop(`Holdfast is not built yet. Run "npm run build" in ${ROOT}.`)

// Beside the code, so that it is trusted no more than the code is. Where that folder is read-only, Node does without.
process.env.NODE_COMPILE_CACHE ??= join(ROOT, 'out/.compiled')
module.enableCompileCache?.()

const node = findNode() ?? stopForNode()
if (node === process.execPath) await import(pathToFileURL(cli).href)
else await handOver(node, [cli, ...process.argv.slice(2)], { env: environmentFor(node) })
