/** The parts of a brief that its author writes. */
export const PROSE_LABELS = {
  client: 'Prepared for',
  question: 'The question',
  summary: 'Summary',
  nextStep: 'Next step',
  limits: 'Further limits',
  contact: 'Contact',
}
export type ProseField = keyof typeof PROSE_LABELS

export const CORRECTION_LABEL = 'Reason for the correction'

export function briefFolderName(client: string): string {
  const words = client.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  return ['brief', ...words.slice(0, 5).map((word) => word.slice(0, 20).toWellFormed())].join('-')
}
