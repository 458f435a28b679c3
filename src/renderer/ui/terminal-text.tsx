import Anser from 'anser'
import { type CSSProperties, memo, type ReactNode } from 'react'
import { TERMINAL_CODE, withoutTerminalCodes } from '#shared/model/step-text.ts'

// Each run of colour is an element, and a page slows down under more than this.
const MOST_RUNS = 5000

/** A command's output in its colours, for use inside a `pre`. No code can hide or overwrite any of it. */
export const TerminalText = memo(function TerminalText({ text }: { text: string }): ReactNode {
  const lines = text.replace(/\r(?!\n)/g, '\n')
  if (!lines.includes('\x1b')) return lines
  const colours = lines.replace(TERMINAL_CODE, (code) => (/^.\[[\d;]*m$/.test(code) ? code : ''))
  const runs = Anser.ansiToJson(colours, { json: true, remove_empty: true })
  if (runs.length > MOST_RUNS) return withoutTerminalCodes(lines)
  return [...runs.entries()].map(([index, run]) => (
    <span key={index} style={styleOf(run)}>
      {run.content}
    </span>
  ))
})

/** The hue is kept and the lightness is bounded, so that every colour can be read in both themes. */
function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    color: fg
      ? `light-dark(oklch(from rgb(${fg}) min(l, 0.45) min(c, 0.15) h), oklch(from rgb(${fg}) max(l, 0.8) min(c, 0.13) h))`
      : undefined,
    background: bg ? `rgba(${bg}, 0.14)` : undefined,
    fontWeight: decorations.includes('bold') ? 700 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  }
}
