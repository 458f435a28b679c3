"""Sends each task's prompt to a model, applies its three checks, and prints the totals."""

import json
import os
import re
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import generate

tasks_file, base_url, model, concurrency = sys.argv[1:]
os.environ.update(LOCAL_BASE_URL=base_url, LOCAL_API_KEY="none")


@scorer(metrics=[accuracy()])
def three_checks():
    async def score(state, _target):
        answer, task = state.output.completion, state.metadata
        is_met = task["contains"] in answer and re.search(task["pattern"], answer) and task["lacks"] not in answer
        return Score(value=CORRECT if is_met else INCORRECT)

    return score


with open(tasks_file) as file:
    samples = [Sample(id=task["id"], input=task["prompt"], metadata=task) for task in json.load(file)]

# Everything that it can do without is off, except storing the results, which Holdfast does too.
[log] = eval(
    Task(dataset=samples, solver=generate(), scorer=three_checks()),
    model=f"openai-api/local/{model}",
    max_connections=int(concurrency),
    display="none",
    log_realtime=False,
    log_dir="logs",
)
scored = log.results.completed_samples
passed = round(log.results.scores[0].metrics["accuracy"].value * scored)
print(json.dumps({"passed": passed, "failed": scored - passed, "errors": len(samples) - scored}))
