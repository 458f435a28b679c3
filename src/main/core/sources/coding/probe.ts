import { adviceOnProgram } from '#core/lib/sandbox/advice.ts'
import type { Sandbox } from '#core/lib/sandbox/sandbox.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { excerpt } from '#shared/text/display.ts'

const LIMITS = { seconds: 60, memoryMb: 2048, outputKb: 64 }
const NOT_STARTED =
  /error while loading shared libraries|bad interpreter|\bsnap(d|-confine)?\b.*(install|cannot|error)|cannot .*\bsnap/i

/** Starts a program in the sandbox, and gives its version. One that can't start there must not fail a model. */
export function probe(sandbox: Sandbox, program: string, programs: string[]): Promise<string> {
  return sandbox.withBox({ programs }, async (box) => {
    const fault = (printed: string): SandboxFault => {
      const path = sandbox.toolchain(programs).programs[program] ?? program
      const said = excerpt(box.tidy(printed).trim().split('\n').slice(-3).join(' '), 300)
      return new SandboxFault(
        `${program} (${path}) can't start in the sandbox${said ? `: ${said}` : '.'}\n${adviceOnProgram(path, printed)}`,
      )
    }
    const start = program === 'chromium' ? '"$HOLDFAST_CHROMIUM"' : program
    const command = `${start} --version 2>/dev/null || ${start} version 2>/dev/null || ${start} -version 2>&1`
    const { exit, stdout } = await box.run({ command, limits: LIMITS })
    if (exit === 126 || exit === 127 || (exit !== 0 && NOT_STARTED.test(stdout))) throw fault(stdout)

    // A browser's wrapper may state a version, and then find no browser.
    if (program === 'chromium') {
      const shown = await box.run({
        command: `${start} ${BROWSER_FLAGS} --dump-dom about:blank`,
        limits: LIMITS,
      })
      if (!shown.stdout.includes('<html')) throw fault(shown.stderr)
    }
    return box.tidy(stdout.trim().split('\n')[0] ?? '').slice(0, 200)
  })
}

// Chromium's own sandbox can't start inside ours, which confines it instead.
export const BROWSER_FLAGS = '--headless --no-sandbox --disable-gpu'
