"""Prints each model's mean over tasks, from the table of sample summaries that Inspect makes of its logs."""

import json
import sys

from inspect_ai.analysis import EvalModel, SampleSummary, samples_df

samples = samples_df(sys.argv[1], columns=EvalModel + SampleSummary, quiet=True)
samples["points"] = 100 * (samples["score_match"] == "C").astype(float)
by_task = samples.groupby(["model", "id"])["points"].mean()
print(json.dumps(by_task.groupby("model").mean().to_dict()))
