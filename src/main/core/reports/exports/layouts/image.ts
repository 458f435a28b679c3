// Debian's own releases of these are too old for most repositories. Each image has Git, which the hand-in needs.
const TOOLCHAINS: { programs: RegExp; image: string; beside: string[] }[] = [
  { programs: /^(python|pytest|pip|uv$)/, image: 'python:3.12-bookworm', beside: [] },
  {
    programs: /^(node|npm|npx|pnpm|yarn)$/,
    image: 'node:24-bookworm',
    beside: ['COPY --from=IMAGE /usr/local/ /usr/local/', 'COPY --from=IMAGE /opt/ /opt/'],
  },
  {
    programs: /^(go|gofmt)$/,
    image: 'golang:1-bookworm',
    beside: ['COPY --from=IMAGE /usr/local/go/ /usr/local/go/', 'ENV PATH=/usr/local/go/bin:$PATH'],
  },
  {
    programs: /^(cargo|rustc)$/,
    image: 'rust:1-bookworm',
    beside: [
      'COPY --from=IMAGE /usr/local/cargo/ /usr/local/cargo/',
      'COPY --from=IMAGE /usr/local/rustup/ /usr/local/rustup/',
      'ENV CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/usr/local/cargo/bin:$PATH',
    ],
  },
]

const apt = (name: string): string =>
  `apt-get update && apt-get install --yes --no-install-recommends ${name}`
// Any other program is taken to be the Debian package of its name.
const INSTALLERS = new Map([
  ['pytest', 'pip install pytest'],
  ['uv', 'pip install uv'],
  ['pnpm', 'npm install --global pnpm'],
  ['java', apt('default-jdk-headless')],
  ['javac', apt('default-jdk-headless')],
  ['mvn', apt('default-jdk-headless maven')],
  ['rg', apt('ripgrep')],
])

/** The start of a Dockerfile whose image has these programs. If one can't be installed, the build fails. */
export function imageWith(programs: string[]): string {
  const [base, ...others] = TOOLCHAINS.filter((toolchain) =>
    programs.some((each) => toolchain.programs.test(each)),
  )
  const installs = programs
    .filter((program) => /^\w[\w.+-]*$/.test(program))
    .map(
      (program) =>
        `RUN command -v ${program} || (${INSTALLERS.get(program) ?? apt(program)} && command -v ${program})`,
    )
  return [
    `FROM ${base?.image ?? 'buildpack-deps:bookworm'}`,
    ...others.flatMap(({ image, beside }) => beside.map((line) => line.replace('IMAGE', image))),
    ...installs,
  ].join('\n')
}
