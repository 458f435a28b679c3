"""An environment and a scripted agent, so that the real Harbor can run trials without a container engine."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from harbor.agents.base import BaseAgent
from harbor.agents.installed.base import AgentSafetyRefusalError, ApiRateLimitError, NonZeroAgentExitCodeError
from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities


class Bubblewrap(BaseEnvironment):
    """The host's programs, read-only and without a network. The Dockerfile is not built."""

    @staticmethod
    def type():
        return "bubblewrap"

    @property
    def capabilities(self):
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self):
        assert (self.environment_dir / "Dockerfile").exists()

    def on_host(self, path):
        return self.root / str(path).lstrip("/")

    async def start(self, force_build):
        self.root = Path(tempfile.mkdtemp())
        for folder in ["app", "tmp", "logs/agent", "logs/verifier", "logs/artifacts"]:
            self.on_host(folder).mkdir(parents=True)
        if (self.environment_dir / "repo").exists():
            await self.upload_dir(self.environment_dir / "repo", "/app")

    async def stop(self, delete):
        shutil.rmtree(self.root)

    async def upload_file(self, source_path, target_path):
        self.on_host(target_path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source_path, self.on_host(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self.on_host(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self.on_host(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self.on_host(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        system = [word for folder in ["/usr", "/bin", "/lib", "/lib64", "/etc"] for word in ["--ro-bind-try", folder, folder]]
        process = await asyncio.create_subprocess_exec(
            shutil.which("bwrap"), "--unshare-net", "--bind", self.root, "/", *system, "--dev", "/dev",
            "--chdir", cwd or "/app", "bash", "-c", command,
            env={"PATH": "/usr/bin:/bin", **(env or {})},
            stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE,
        )
        stdout, stderr = await process.communicate()
        return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=process.returncode)


class Scripted(BaseAgent):
    FAULTS = {"Crash": NonZeroAgentExitCodeError, "Refuse": AgentSafetyRefusalError, "Wait": ApiRateLimitError, "Break": RuntimeError}

    @staticmethod
    def name():
        return "scripted"

    def version(self):
        return "1"

    async def setup(self, environment):
        pass

    async def run(self, instruction, environment, context):
        context.n_input_tokens, context.n_output_tokens = 12, 7
        fault = self.FAULTS.get(instruction.split()[0])
        if fault:
            raise fault("As the task asks")
        if "Mend it" in instruction:
            await environment.exec("sed -i 's/$1 - $2/$1 + $2/' src/sum.sh")
        else:
            await environment.exec("echo ok > /app/answer.txt")
