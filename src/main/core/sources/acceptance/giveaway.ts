import { addedLines, isText } from '#core/lib/patches/patch.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { excerpt } from '#shared/text/display.ts'
import { bare } from '../coding/quoting.ts'

// Shorter code could be met by chance.
const SHORTEST = 10

/** Punctuation that belongs to a name, a signature or a message, though it looks like an operator. */
const SPELLING: Record<string, RegExp> = {
  arrow: /=>|->/g,
  flag: /(?<=^|[\s'"[])--?(?=[a-z])/gi,
  hyphen: /(?<=\w)-(?=\w)/g,
  typeOrPlaceholder: /<\w[\w\s,.[\]<>]{0,200}>/g,
  optional: /\?(?=:)/g,
  rest: /(?<=[(,] ?)\*\*?(?=\w)/g,
  query: /(?<=\w)[?&](?=\w+=(?!=))/g,
  glob: /\*\*?(?=[/.])|(?<=\/)\*\*?/g,
  sentenceEnd: /(?<=\w)[!?](?=$|['"])/g,
}

/** Whether code has an operator or a method call. A prompt must give names and signatures, but not how the work is done. */
function isLogic(code: string): boolean {
  const rest = Object.values(SPELLING).reduce((text, spelling) => text.replace(spelling, ''), code)
  return /[-+*%<>!?&|]|==|\w\.\w+\(/.test(rest)
}

/** Says which new code of the fix a prompt quotes, whatever its spacing. It can't find a paraphrase. */
export function giveawayIn(prompt: string, patch: string, repo: Tree): string | null {
  const said = bare(prompt)
  const spans = [...prompt.matchAll(/`([^`\n]+)`/g)].map(([, span = '']) => span)
  const quoted = addedLines(patch)
    .flatMap(([, line]) => [
      line.trim().replace(/^(return|(const|let|var) \w+ =)\s+/, ''),
      ...spans.filter((span) => bare(line).includes(bare(span))),
    ])
    .filter((code) => bare(code).length >= SHORTEST && said.includes(bare(code)) && isLogic(code))
    .find(
      (code) =>
        !repo.values().some((file) => isText(file) && bare(String(file.content)).includes(bare(code))),
    )
  return quoted ? `The prompt gives the fix away, by quoting its code: ${excerpt(quoted)}` : null
}
