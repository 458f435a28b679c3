/** A model's mean on one task, from 0 to 100, on the judge's rows and on all the others. */
export interface JudgeSplit {
  model: string
  traces: number
  judged: number
  others: number
}

export interface JudgeShare {
  /** The percentages of the task's weight that a judge and a reviewer decide. */
  judge: number
  reviewer: number
  dial: { kind: 'off'; reason: string } | { kind: 'on'; models: JudgeSplit[]; pending: number }
}

export interface PreviewedScore {
  model: string
  score: number
  rank: number
}

/** The scores and ranks if the judge held `share` percent of the weight. It changes nothing. */
export function previewShare(models: JudgeSplit[], share: number): PreviewedScore[] {
  const scores = models.map(({ model, judged, others }) => ({
    model,
    score: (judged * share + others * (100 - share)) / 100,
  }))
  return scores
    .map((each) => ({ ...each, rank: 1 + scores.filter((other) => other.score > each.score + 1e-9).length }))
    .sort((a, b) => a.rank - b.rank)
}
