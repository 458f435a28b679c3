import { isText } from '#core/lib/patches/patch.ts'
import type { Tree } from '#core/lib/patches/tree.ts'

const SHAPES: [what: string, shape: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['an AWS secret key', /aws_?secret_?access_?key["']?\s{0,3}[:=]\s{0,3}["']?[\w+/]{30}/i],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30})/],
  ['an npm token', /\bnpm_[A-Za-z0-9]{30}|_authToken=(?!\$)\S{8}/],
  ['a Slack token', /\bxox[abprs]-[\w-]{10}/],
  ['an API key', /\b(?:sk-[\w-]{20}|[sr]k_live_\w{16}|AIza[\w-]{35}|hf_[A-Za-z0-9]{30}|glpat-[\w-]{20})/],
  ['a password in an address', /:\/\/[^\s:/@]{1,64}:(?![$<{%])[^\s:/@]{6,128}@/],
  [
    'a password or token',
    /(?:secret|passw(?:or)?d|token|api[_-]?key)\w{0,20}["']?\s{0,3}[:=]\s{0,3}["'](?=[^"'\s]{0,99}\d)[\w+/=!@#.-]{12,200}["']/i,
  ],
]
const SETTING = /^(?:export )?\w{0,60}(?:SECRET|PASSWORD|TOKEN|KEY)\w{0,60} ?= ?["']?[^\s"'$<]{6}/im
const SETTINGS_FILE = /(^|\/)\.env(?!.*\.(example|sample|template)$)[^/]*$/
const KEY_STORE = /\.(p12|pfx|jks|keystore|kdbx)$/
const MOST_LISTED = 20

/** Says where each likely secret is, and never what it is. */
export function secretsIn(tree: Tree): string[] {
  const found = [...tree].flatMap(([path, entry]) => {
    if (KEY_STORE.test(path)) return [`${path} looks like a store of keys`]
    const text = isText(entry) ? String(entry.content) : ''
    const shapes: typeof SHAPES = SETTINGS_FILE.test(path)
      ? [...SHAPES, ['a secret setting', SETTING]]
      : SHAPES
    const present = shapes.filter(([, shape]) => shape.test(text))
    return (present.length > 0 ? text.split('\n') : []).flatMap((line, index) => {
      const [what] = present.find(([, shape]) => shape.test(line)) ?? []
      return what ? `${path}, line ${index + 1}, looks like ${what}` : []
    })
  })
  const more = found.length - MOST_LISTED
  return [
    ...found.slice(0, MOST_LISTED).map((each) => `${each}. Every model that runs the task can read it.`),
    ...(more > 0 ? [`${more} more places in the snapshot look like secrets.`] : []),
  ]
}
