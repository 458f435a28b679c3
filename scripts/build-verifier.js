import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'vite'

/**
 * Builds `out/verify.html` along with the app: one file, whose policy lets only its own script run.
 * @returns {import('vite').Plugin}
 */
export function verifierPage() {
  return {
    name: 'verifier-page',
    async closeBundle() {
      const built = await build({
        configFile: false,
        logLevel: 'warn',
        build: { write: false, lib: { entry: 'src/verifier/main.ts', formats: ['iife'], name: 'verifier' } },
      })
      const [bundle] = [built].flat()
      if (!bundle || !('output' in bundle)) throw new Error('The verifier page was not built.')
      const script = bundle.output[0].code.replace(/<(?=\/script|!--)/gi, '\\x3c')
      const page = readFileSync('src/verifier/page.html', 'utf8')
        .replace('SCRIPT_HASH', `sha256-${createHash('sha256').update(script).digest('base64')}`)
        .replace('<script></script>', () => `<script>${script}</script>`)
      mkdirSync('out', { recursive: true })
      writeFileSync('out/verify.html', page)
    },
  }
}
