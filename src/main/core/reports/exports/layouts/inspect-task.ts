import { HANDED_IN } from '#core/sources/importers/holdfast/returned.ts'
/** The task.py of an export for Inspect. */
export const INSPECT_TASK = `"""Collects answers and patches for Holdfast, which scores them: import the log, then run "holdfast score"."""

import io
import tarfile
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.agent import as_solver, react
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import Score, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import bash
from inspect_ai.util import SandboxEnvironmentSpec, sandbox, time_limit, token_limit, turn_limit

HERE = Path(__file__).parent


async def shell(command, **options):
    result = await sandbox().exec(["bash", "-c", command], **options)
    if not result.success:
        raise RuntimeError(f"{command} failed: {result.stderr}")
    return result.stdout.strip()


async def upload(folder, target):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(folder, ".")
    await shell(f"tar -x --no-same-owner -f - -C '{target}'", input=packed.getvalue())


@solver
def attempt():
    async def solve(state, generate):
        repository = state.metadata.get("repository")
        if not repository:
            return await generate(state, **state.metadata["settings"])
        # The image has the repository already. A local sandbox starts empty.
        if not await shell("ls -A"):
            await upload(HERE / state.sample_id / "environment/repo", ".")
            await shell(repository.get("prepare", "true"))
        agent = as_solver(react(tools=[bash(timeout=repository["command_seconds"])]))
        with turn_limit(repository["steps"]), token_limit(repository["tokens"]), time_limit(repository["seconds"]):
            return await agent(state, generate)

    return solve


@scorer(metrics=[])
def ${HANDED_IN.scorer}():
    async def score(state, target):
        if "repository" not in state.metadata:
            return None
        folder = await shell("mktemp -d")
        await upload(HERE / state.sample_id / "tests", folder)
        await shell(f"APP=\\"$PWD\\" LOGS='{folder}' bash '{folder}/test.sh'")
        patch = await sandbox().read_file(f"{folder}/${HANDED_IN.patch}", text=False)
        await shell(f"rm -r '{folder}'")
        return Score(value="handed in", metadata={"patch": patch.decode(errors="replace")})

    return score


@task
def holdfast():
    dataset = json_dataset(str(HERE / "dataset.jsonl"))
    repositories = [sample for sample in dataset if "repository" in sample.metadata]
    for sample in repositories:
        sample.sandbox = SandboxEnvironmentSpec("docker", str(HERE / sample.id / "compose.yaml"))
    # One sample's error must not end the run, and is imported as a missing result.
    return Task(dataset=dataset, solver=attempt(), scorer=${HANDED_IN.scorer}() if repositories else None, fail_on_error=False)
`
