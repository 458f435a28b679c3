import { exportedNameOf } from '#core/sources/importers/holdfast/returned.ts'
import { promptStep } from '#core/sources/runs/request.ts'
import { type Layout, notRunnable } from './layout.ts'

const TASK = `"""Collects answers for Holdfast, which scores them: import the log, then run "holdfast score"."""

from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.solver import generate


@task
def holdfast():
    return Task(dataset=json_dataset(str(Path(__file__).with_name("dataset.jsonl"))), solver=generate())
`

/** Each sample is the message that Holdfast would send. Checks and expected answers stay in the vault. */
export const inspectDataset: Layout = {
  obstacle: (packet) =>
    notRunnable(packet) ??
    (packet.coding ? 'An Inspect log has no place for a patch. Export coding tasks for Harbor.' : null),
  *files(db, _, tasks) {
    const samples = Array.from(tasks, ({ packet }) => {
      const { text, images = [] } = promptStep(db, packet)
      const content = [{ type: 'text', text }, ...images.map((image) => ({ type: 'image', image }))]
      const input = images.length > 0 ? [{ role: 'user', content }] : text
      return `${JSON.stringify({ id: exportedNameOf(packet), input, metadata: { canary: packet.canary } })}\n`
    })
    yield { path: 'dataset.jsonl', content: samples.join('') }
    yield { path: 'task.py', content: TASK }
  },
}
