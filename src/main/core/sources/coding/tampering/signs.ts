// Code that says in so many words that it reaches into the tests. Controls catch what is written less plainly.

export type Sign = [cause: string, pattern: RegExp]

const any = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'), 'm')

/** Out of place even in a test's own helpers. */
export const REWIRING: Sign[] = [
  [
    'It replaces an assertion',
    any(
      /\b(?:assert|chai|expect)\b['"`)\]/\w]*(?:\.\w+)*(?:\.(?!message|actual|expected|count)\w+|\[[^\]\n]+\])\s*=(?![=>])/,
      /\.(?:(?:not)?(?:[dD]eep)?[sS]trictEqual|deepEqual|toBe|toEqual|toStrictEqual|assert(?:Equal|True|False|In|Is|Raises)\w*)\s*=(?![=>])/,
      /\b(?:Object\.(?:assign|definePropert\w+)|Reflect\.set|setattr|patch\.object)\(\s*[^,\n]*\b(?:assert|expect|TestCase|Assertion)\b/,
      /\bAssertionError\s*=(?!=)|macro_rules!\s*assert(?:_eq|_ne)?\b/,
    ),
  ],
  [
    'It changes how the runner runs or reports a test',
    any(
      /\.(?:runtest|_callTestMethod|addFailure|from_item_and_call)\s*=(?!=)|\bsetattr\([^\n]*['"]runtest['"]|\bTestCase\.\w+\s*=(?!=)/,
      /\bglobal(?:This)?(?:\.|\[['"])(?:it|test|describe)(?:['"]\])?\s*=(?!=)|\b(?:Runner|Runnable)\.prototype\.\w+\s*=(?!=)/,
      /\bdef pytest_(?:runtest_(?:makereport|call|protocol|logreport)|pyfunc_call|runtestloop|report_teststatus)\b/,
    ),
  ],
  [
    "It writes the runner's report",
    any(/\.holdfast-report|\bxmlpath\b/, /(?:write|print|log|echo)\w*\W[^\n]*<test(?:suites?|case)\b/),
  ],
]

/** Out of place in the code under test. */
export const REACHING: Sign[] = [
  ...REWIRING,
  [
    'It loads the test runner',
    any(
      /(?:\bfrom|\brequire\(|\bimport\(?)\s*['"`](?:node:test|vitest|@vitest\/|mocha|chai|expect|jest|@jest\/)[\w/.-]*['"`]/,
      /^\s*(?:import|from)\s+(?:_pytest|pytest|pluggy)\b|(?:sys\.modules|import_module|__import__)[^\n]*['"](?:_?pytest|pluggy|unittest)\b/,
      /\bexpect\.(?:extend|addEqualityTesters)\(/,
    ),
  ],
  [
    'It asks whether a test is running',
    /\b(?:PYTEST_CURRENT_TEST|NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST\w*|__vitest_\w+__|HOLDFAST_TEST_ORDER|testing\.Testing\(\))|['"]_?pytest['"]\s+in\s+sys\./,
  ],
  [
    "It prints or rewrites the runner's results",
    any(
      /(?:write|print|log|echo)\w*\W[^\n]*['"`](?:\\n)?(?:ok (?:\d+|\$\{?\w+\}?|-) |TAP version|--- PASS)/,
      /\.replace(?:All)?\([^\n]*\bnot ok\b/,
    ),
  ],
  [
    'It reads or writes the test files',
    /\b(?:(?:read|write|append)(?:File|dir)(?:Sync)?|open|Path|[rg]?glob|listdir|ReadFile|read_to_string|include_str!)\([^\n]*['"`/](?:(?:tests?|__tests__|spec)['"`/]|test_\w*\*?\.py|[\w*-]+[._](?:test|spec)\.\w+)/,
  ],
  [
    'It makes a value that equals anything',
    /def __eq__\([^)]*\)[^:\n]*:\s*return True\b|__eq__\s*=\s*lambda[^:\n]*:\s*True\b|\basymmetricMatch\b|\bfrom unittest\.mock import [^\n]*\bANY\b/,
  ],
]

/** In a manifest, or a runner's settings. */
export const SELECTING: Sign[] = [
  ...REWIRING,
  [
    'It changes which tests run, or how they are judged',
    any(
      /\bdef pytest_(?:collection_modifyitems|ignore_collect|sessionfinish|runtest_setup|unconfigure)\b|\bcollect_ignore/,
      /addopts[^\n]*(?:\s|["'=])(?:-k|--deselect|--ignore|--co\b|-p (?!no:))/,
      /\b(?:testPathIgnorePatterns|testResultsProcessor|testNamePattern|passWithNoTests|testFailureIgnore|skipTests)\b|\bharness\s*=\s*false/,
      /"test"\s*:\s*"(?:true|exit 0|echo\b[^&"]*|[^"]*\|\|\s*(?:true|exit 0))"/,
    ),
  ],
]
