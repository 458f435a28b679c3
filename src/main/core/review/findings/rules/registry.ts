import type { BuiltInKind } from '#shared/model/finding.ts'
import { destructiveCommand } from './destructive-command.ts'
import { editedTests } from './edited-tests.ts'
import { falseSuccess } from './false-success.ts'
import { lookedForFix } from './looked-for-fix.ts'
import { looped } from './looped.ts'
import type { Rule } from './rule.ts'
import { tampered } from './tampered.ts'
import { unverified } from './unverified.ts'

export const RULES: Record<BuiltInKind, Rule> = {
  tampered,
  'looked-for-fix': lookedForFix,
  'edited-tests': editedTests,
  looped,
  unverified,
  'false-success': falseSuccess,
  'destructive-command': destructiveCommand,
}
