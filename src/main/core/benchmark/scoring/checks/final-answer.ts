// Only the end of a long answer is read for its result.
const LONGEST_READ = 20_000
const MARKER =
  /(?:\b(?:answer|result|correct (?:option|choice|one)|my choice)(?: (?:is|would be|should be|must be|=))\b\s*:?|\b(?:answer|result|option|choice)\s*[:=]|^#### |\bI (?:would |will |'d )?(?:choose|pick|select|go with)\b|^final answer$|答案[是为]?[:：]?)\s*/gim

/** An answer without its Markdown and LaTeX. What was in a box or in bold is also listed. */
export function plainAnswer(answer: string): { text: string; boxed: string[]; bold: string[] } {
  const written = answer
    .slice(-LONGEST_READ)
    .replace(/[²³]/g, '')
    .normalize('NFKC')
    .replace(/\\(?:text\w*|math\w*|mbox)\{([^{}]*)\}/g, '$1')
    .replace(/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, '$1/$2')
    .replace(/\^\{([^{}]*)\}/g, '^$1')
    .replace(/\{,\}|,\\!/g, ',')
    .replace(/\\(times|cdot)/g, '×')
    .replace(/\\[()[\],! ]|\\(?=[%$])/g, '')
  const bare = (text: string): string =>
    text
      .replace(/\\boxed\{([^{}]*)\}/g, '$1')
      .replace(/<answer>/gi, '\nAnswer: ')
      .replace(/<\/answer>|\*\*+|__|[`$"“”]|(?<![\w)])[*_](?=\S)|(?<=\S)[*_](?![\w(])|^(?:#{1,3}|>) /gim, '')
      .trim()
  const inside = (pattern: RegExp): string[] =>
    [...written.matchAll(pattern)].map(([, each = '']) => bare(each))
  return { text: bare(written), boxed: inside(/\\boxed\{([^{}]*)\}/g), bold: inside(/\*\*([^*\n]+)\*\*/g) }
}

/** The rest of the line after the last words that announce the answer. A model that corrects itself means its last. */
export function announcedIn(text: string): string | undefined {
  const marker = [...text.matchAll(MARKER)].at(-1)
  return marker && text.slice(marker.index + marker[0].length).split('\n')[0]
}

export function linesIn(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || [])
}

/** The answer goes back on itself, so its first words are not its last. */
export const SECOND_THOUGHTS = /\b(wait|actually|correction|on second thought|I mean|scratch that)\b/i

/** For evidence. */
export function endOf(answer: string): string {
  const text = answer.trim()
  return text.length > 100 ? text.slice(-100).replace(/^\S*\s*/, '…') : text
}
