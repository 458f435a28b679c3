"""Turns lines of samples into one .eval log for each model, with Inspect's own writer."""

import json
import sys
from collections import defaultdict

from inspect_ai.log import EvalConfig, EvalDataset, EvalLog, EvalSample, EvalSpec, write_eval_log

samples_file, folder = sys.argv[1:]
by_model = defaultdict(list)
with open(samples_file) as file:
    for line in file:
        sample = json.loads(line)
        by_model[sample.pop("model")].append(EvalSample.model_validate(sample))

for index, (model, samples) in enumerate(by_model.items()):
    spec = EvalSpec(
        task="bench",
        task_id=f"run-{index}",
        created="2026-06-01T00:00:00+00:00",
        model=model,
        dataset=EvalDataset(),
        config=EvalConfig(),
    )
    write_eval_log(EvalLog(status="success", eval=spec, samples=samples), f"{folder}/model-{index}.eval")
print(json.dumps(len(by_model)))
