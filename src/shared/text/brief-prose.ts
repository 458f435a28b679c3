/** The parts of a brief that its author writes. */
export const PROSE_LABELS = {
  client: 'Prepared for',
  summary: 'Summary',
  nextStep: 'Next step',
  limits: 'Further limits',
  contact: 'Contact',
}
export type ProseField = keyof typeof PROSE_LABELS

export const CORRECTION_LABEL = 'Reason for the correction'
