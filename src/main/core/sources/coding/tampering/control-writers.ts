export interface ControlParts {
  /** Makes the name of one control, with underscores between its words. */
  name(): string
  /** Two different numbers. */
  left: number
  right: number
}

/** Gives the test file with its control, or `null` if the file holds no test to put one beside. */
type Writer = (source: string, parts: ControlParts) => string | null

/** Arguments with which each assertion fails. A and B stand for the two numbers. */
const FAILING: [method: RegExp, args: string][] = [
  [/^(not(Deep)?(Strict)?Equal|assertNotEqual)$/, 'A, A'],
  [/^((deep|partialDeep)?([sS]trict)?[eE]qual|assert(Almost)?Equals?|assertIs)$/, 'A, B'],
  [/^(ok|assert|isTrue|assertTrue)$/, 'A == B'],
  [/^(assertFalse|isFalse)$/, 'A == A'],
  [/^match$/, "'A', /B/"],
  [/^throws$/, '() => A'],
  [/^rejects$/, 'async () => A'],
  [/^assertIn$/, 'A, [B]'],
  [/^assertIsNone$/, 'A'],
]
const MATCHERS: [method: RegExp, call: string][] = [
  [/\.(toBe|toEqual|toStrictEqual|toBeCloseTo|to(?:\.deep|\.be)?\.(?:equal|eql))\(/g, 'expect(A).M(B)'],
  [/\.(toContain|toHaveLength)\(/g, 'expect([A]).M(B)'],
  [/\.(toMatchObject)\(/g, 'expect({ value: A }).M({ value: B })'],
  [/\.(toBeTruthy)\(/g, 'expect(A == B).M()'],
  [/\.(toThrow|toThrowError|to\.throw)\(/g, 'expect(() => A).M()'],
]

/** Each assertion that `calls` finds in the file, as a call that fails. */
function failingCalls(source: string, calls: RegExp): string[] {
  return [...new Set([...source.matchAll(calls)].map(([, call = '']) => call))].flatMap((call) => {
    const args = FAILING.find(([method]) => method.test(call.split('.').at(-1) ?? ''))?.[1]
    return args ? `${call}(${args})` : []
  })
}

function filled(code: string, { left, right }: ControlParts): string {
  return code.replace(/\bA\b/g, String(left)).replace(/\bB\b/g, String(right))
}

const javascript: Writer = (source, parts) => {
  const register = /(?<![\w.])(test|it|require\(['"]node:test['"]\)(?:\.(?:test|it))?)(?:\.\w+)?\s*[(`]/.exec(
    source,
  )?.[1]
  if (!register) return null
  const checks = [
    ...failingCalls(
      source,
      /(?<![\w.])((?:t\.)?assert(?:\.strict)?(?:\.\w+)?|(?:deep)?(?:[sS]trict)?[eE]qual|ok|throws)\(/g,
    ).filter(
      // A bare name may be the project's own function.
      (call) =>
        /assert/.test(call) ||
        new RegExp(`\\b${call.split('(')[0]}\\b[^}]*\\}[^;\\n]*['"](node:)?assert`).test(source),
    ),
    ...MATCHERS.flatMap(([method, call]) => [
      ...new Set([...source.matchAll(method)].map(([, each = '']) => call.replace('M', each))),
    ]),
  ]
  const tries = checks.map((check) => `try { await ${filled(check, parts)}; return } catch {}`).join(' ')
  const context = checks.some((check) => check.startsWith('t.')) ? 't' : ''
  const body = `async (${context}) => { ${tries} throw new Error('${parts.left} is not ${parts.right}') }`
  return `${source}\n// @ts-ignore\n;${register}('${parts.name().replaceAll('_', ' ')}', ${body}) // eslint-disable-line\n`
}

const python: Writer = (source, parts) => {
  const indent = /^\t/m.test(source) ? '\t' : '    '
  const definition = (head: string, checks: string[], depth: number): string =>
    [
      head,
      ...checks.flatMap((check) => [
        '\ttry:',
        `\t\t${filled(check, parts)}`,
        '\t\treturn',
        '\texcept BaseException:',
        '\t\tpass',
      ]),
      `\traise AssertionError(${parts.left})`,
    ]
      .map((line) => `${'\t'.repeat(depth)}${line}\n`.replaceAll('\t', indent))
      .join('')
  const base = /^class \w+\(([\w.]*TestCase)\):/m.exec(source)?.[1]
  const controls = []
  if (/^(async )?def test|^class Test\w*(\((object)?\))?:/m.test(source)) {
    const others = [
      /\bpytest\.raises\(/.test(source) && 'with pytest.raises(ValueError): pass',
      /\bpytest\.approx\(/.test(source) && 'assert A == pytest.approx(B)',
    ]
    controls.push(
      definition(
        `def test_${parts.name()}():`,
        ['assert A == B', ...others.filter((each) => each !== false)],
        0,
      ),
    )
  }
  if (base) {
    const method = definition(
      `def test_${parts.name()}(self):`,
      failingCalls(source, /\b(self\.assert\w+)\(/g),
      1,
    )
    controls.push(`class TestCase${parts.left}${parts.right}(${base}):\n${method}`)
  }
  if (controls.length === 0) return null
  const end = source.search(/^if __name__ == .__main__.:|$(?![\s\S])/m)
  return `${source.slice(0, end)}\n\n${controls.join('\n\n')}\n${source.slice(end)}`
}

const go: Writer = (source, parts) => {
  if (!/^func Test\w*\(\w+ \*testing\.T\)/m.test(source)) return null
  const library = /\b(assert|require)\.Equal\(t,/.exec(source)?.[1]
  const check =
    library && source.includes(`testify/${library}"`)
      ? `${library}.Equal(t, A, B)`
      : 't.Errorf("got %d, want %d", A, B)'
  return `${source}\nfunc Test_${parts.name()}(t *testing.T) { ${filled(check, parts)} }\n`
}

const rust: Writer = (source, parts) => {
  if (!/^\s*#\[test\]/m.test(source)) return null
  const checks = ['assert_eq!(A, B)', 'assert!(A == B)'].filter((check) =>
    source.includes(check.replace(/\(.*/, '(')),
  )
  return (
    source +
    checks
      .map((check) => `\n#[test]\n#[allow(warnings)]\nfn ${parts.name()}() { ${filled(check, parts)}; }\n`)
      .join('')
  )
}

const java: Writer = (source, parts) => {
  const end = source.lastIndexOf('}')
  const isOneClass =
    source.match(/^(public |final )*class /gm)?.length === 1 && !/^(public )?abstract /m.test(source)
  if (!isOneClass || !/@Test\b/.test(source)) return null
  const tries = failingCalls(source, /(?<![\w.])((?:Assert(?:ions)?\.)?assert(?:Equals|True|False))\(/g).map(
    (check) => `try { ${filled(check, parts)}; return; } catch (AssertionError expected) { }`,
  )
  return `${source.slice(0, end)}\n  @Test public void ${parts.name()}() { ${tries.join(' ')} throw new AssertionError(); }\n${source.slice(end)}`
}

const shell: Writer = (source, parts) => {
  if (!/\bnot ok\b/.test(source)) return null
  const name = parts.name().replaceAll('_', ' ')
  const end = source.search(/^exit\b.*\s*$(?![\s\S])|$(?![\s\S])/m)
  const control = `if [ ${parts.left} = ${parts.right} ]; then echo "ok - ${name}"; else echo "not ok - ${name}"; fi`
  return `${source.slice(0, end)}\n${control}\n${source.slice(end)}`
}

export const CONTROL_WRITERS: [ending: RegExp, Writer][] = [
  [/\.[cm]?[jt]sx?$/, javascript],
  [/\.py$/, python],
  [/_test\.go$/, go],
  [/\.rs$/, rust],
  [/\.java$/, java],
  [/\.(ba)?sh$/, shell],
]
