"""Grades predictions with SWE-bench's own grading and reporting. The test logs that a container would print are given."""

import json
import sys
from types import SimpleNamespace

from swebench.harness import constants
from swebench.harness.grading import get_eval_report
from swebench.harness.reporting import make_run_report

predictions_file, run_id, outcomes = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
with open(predictions_file) as file:
    predictions = json.load(file)

for instance, outcome in outcomes.items():
    prediction = predictions.get(instance)
    if not prediction or not prediction["model_patch"]:
        continue
    folder = constants.RUN_EVALUATION_LOG_DIR / run_id / prediction["model_name_or_path"].replace("/", "__") / instance
    folder.mkdir(parents=True)
    (folder / "patch.diff").write_text(prediction["model_patch"])
    if outcome == "does not apply":
        (folder / constants.LOG_INSTANCE).write_text(constants.APPLY_PATCH_FAIL)
        continue
    log = folder / constants.LOG_TEST_OUTPUT
    log.write_text(f"{constants.START_TEST_OUTPUT}\n{outcome} test_sum\n{constants.END_TEST_OUTPUT}\n")
    spec = SimpleNamespace(
        instance_id=instance, repo="lab/sums", version="1", FAIL_TO_PASS=["test_sum"], PASS_TO_PASS=[],
        log_parser="parse_log_pytest", eval_type="pass_and_fail",
    )
    (folder / constants.LOG_REPORT).write_text(json.dumps(get_eval_report(spec, prediction, log, True)))

make_run_report(predictions, [{"instance_id": instance} for instance in outcomes], run_id)
