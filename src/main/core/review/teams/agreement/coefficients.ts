// Ratings are category numbers from 0, in the categories' own order. An undefined coefficient is `null`.

/** Counts of items: the first rater's category picks the row, the second's the column. */
export type Confusion = number[][]

export function emptyConfusion(categories: number): Confusion {
  return Array.from({ length: categories }, () => Array<number>(categories).fill(0))
}

export function addTo(matrix: Confusion, row: number, column: number, count = 1): void {
  const cells = matrix[row] as number[]
  cells[column] = (cells[column] as number) + count
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

export function itemsIn(matrix: Confusion): number {
  return sum(matrix.map(sum))
}

export function agreedIn(matrix: Confusion): number {
  return sum(matrix.map((cells, row) => cells[row] as number))
}

/** Cohen's kappa, in whole counts so that certain chance agreement is found exactly. */
export function cohensKappa(matrix: Confusion): number | null {
  const items = itemsIn(matrix)
  const byChance = sum(
    matrix.map((cells, row) => sum(cells) * sum(matrix.map((each) => each[row] as number))),
  )
  return items ** 2 === byChance ? null : (items * agreedIn(matrix) - byChance) / (items ** 2 - byChance)
}

/** Krippendorff's alpha. Each unit lists the ratings that one item got, however many. */
export function krippendorffsAlpha(
  units: Iterable<number[]>,
  categories: number,
): { nominal: number | null; ordinal: number | null } {
  const coincidences = emptyConfusion(categories)
  const totals = Array<number>(categories).fill(0)
  for (const ratings of units) {
    if (ratings.length < 2) continue
    for (const [i, first] of ratings.entries()) {
      totals[first] = (totals[first] as number) + 1
      for (const [j, second] of ratings.entries())
        if (i !== j) addTo(coincidences, first, second, 1 / (ratings.length - 1))
    }
  }
  const total = (category: number): number => totals[category] as number
  const alpha = (distance: (c: number, k: number) => number): number | null => {
    const over = (weight: (count: number, c: number, k: number) => number): number =>
      sum(coincidences.flatMap((cells, c) => cells.map((count, k) => weight(count, c, k) * distance(c, k))))
    const expected = over((_, c, k) => total(c) * total(k))
    return expected === 0 ? null : 1 - ((sum(totals) - 1) * over((count) => count)) / expected
  }
  return {
    nominal: alpha((c, k) => Number(c !== k)),
    ordinal: alpha(
      (c, k) => (sum(totals.slice(Math.min(c, k), Math.max(c, k) + 1)) - (total(c) + total(k)) / 2) ** 2,
    ),
  }
}
