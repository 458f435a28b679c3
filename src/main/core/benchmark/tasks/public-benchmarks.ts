const SWE_BENCH = `astropy__astropy django__django marshmallow-code__marshmallow matplotlib__matplotlib mwaskom__seaborn
  pallets__flask psf__requests pvlib__pvlib-python pydata__xarray pydicom__pydicom pylint-dev__astroid pylint-dev__pylint
  pytest-dev__pytest pyvista__pyvista scikit-learn__scikit-learn sphinx-doc__sphinx sqlfluff__sqlfluff sympy__sympy`
const SWE_BENCH_PRO = `ansible element-hq flipt-io future-architect gravitational internetarchive navidrome nodebb
  protonmail qutebrowser tutao`
const LM_EVAL = `aime arc_challenge arc_easy bbh drop gpqa gsm8k hellaswag hendrycks_math humaneval ifeval leaderboard mbpp
  minerva_math mmlu piqa triviaqa truthfulqa winogrande`

const anyOf = (names: string): string => `(?:${names.split(/\s+/).join('|')})`

// By the ids that their harnesses give. A private repository's tasks in SWE-bench's layout have other names.
const BY_ID: [benchmark: string, id: RegExp][] = [
  ['SWE-bench', new RegExp(`(?:^|/)${anyOf(SWE_BENCH)}-\\d+$`)],
  ['SWE-bench Pro', new RegExp(`(?:^|/)instance_${anyOf(SWE_BENCH_PRO)}__[\\w.-]+-[0-9a-f]{40}`, 'i')],
  ['τ²-bench', /^tau2-(airline|retail|telecom)\//],
  ['WebVoyager', /^webvoyager\//],
  ['Inspect Evals', /^inspect_evals\//],
  ["lm-eval's public sets", new RegExp(`^${anyOf(LM_EVAL)}(?:_\\w+|\\d+)?/\\d+$`)],
]

/** The public benchmark that a task's id names, if Holdfast knows it. */
export function publicBenchmarkOf(id: string): string | undefined {
  return BY_ID.find(([, pattern]) => pattern.test(id))?.[0]
}
