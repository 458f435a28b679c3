import type { PhasedTask } from '#shared/model/coding.ts'

const COMPUTED = 'a name computed at run time'

export function canScanImports(file: string): boolean {
  return /\.([cm]?[jt]sx?|py)$/.test(file)
}

/** A rule of the task, read from the text. It is the sandbox that confines code which hides an import. */
export function forbiddenImports(
  { file, allowedImports }: Pick<PhasedTask, 'file' | 'allowedImports'>,
  code: string,
): string[] {
  if (!allowedImports) return []
  const isPython = file.endsWith('.py')
  const plain = (name: string): string => name.replace(/^node:/, '')
  const isAllowed = (name: string): boolean =>
    name === '__future__' ||
    allowedImports.some((allowed) =>
      `${plain(name)}${isPython ? '.' : '/'}`.startsWith(`${plain(allowed)}${isPython ? '.' : '/'}`),
    )
  return [...new Set(isPython ? pythonImports(code) : scriptImports(code))].filter((name) => !isAllowed(name))
}

/** Drops comments, and puts a numbered mark in each string's place, so that neither is taken for code. */
function withoutText(code: string, tokens: RegExp): { bare: string; strings: string[] } {
  const strings: string[] = []
  const bare = code.replace(tokens, (token) =>
    /^['"`]/.test(token) ? `"${strings.push(token.slice(1, -1)) - 1}"` : ' ',
  )
  return { bare, strings }
}

function scriptImports(code: string): string[] {
  const { bare, strings } = withoutText(
    code,
    /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`/g,
  )
  const stated = bare.matchAll(/(?<![\w$.])(?:import|from)\s*"(\d+)"/g)
  const called = bare.matchAll(
    /(?:(?<![\w$.])(?:import|require)|\bgetBuiltinModule)\s*\((?![^()]*\)\s*\{)\s*(?:"(\d+)"\s*[,)])?/g,
  )
  return [...stated, ...called].map(([, index]) =>
    index === undefined ? COMPUTED : (strings[Number(index)] as string),
  )
}

function pythonImports(code: string): string[] {
  const { bare, strings } = withoutText(
    code.replace(/\\\r?\n/g, ' '),
    /#.*|'''[\s\S]*?'''|"{3}[\s\S]*?"{3}|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"/g,
  )
  const stated = bare.split(/[\n;:]/).flatMap((statement) => {
    const [, from, listed] = /^\s*(?:from\s+([\w.]+)\s+import\b|import\s+(.+))/.exec(statement) ?? []
    return from ? [from] : (listed?.split(',').map((each) => each.trim().split(/\s/)[0] as string) ?? [])
  })
  const called = [...bare.matchAll(/\b(?:__import__|import_module)\s*\(\s*(?:"(\d+)"\s*[,)])?/g)]
  return [
    ...stated,
    ...called.map(([, index]) => (index === undefined ? COMPUTED : (strings[Number(index)] as string))),
  ]
}
