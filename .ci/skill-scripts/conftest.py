import subprocess
import sys
from pathlib import Path

import pytest

SKILLS = Path(__file__).parents[2] / "skills"


@pytest.fixture
def run(request, tmp_path):
    """Runs the module's SCRIPT in a folder that holds `files`. `-S` hides all but the standard library."""
    (script,) = SKILLS.glob(f"*/*/scripts/{request.module.SCRIPT}")
    needs_packages = getattr(request.module, "NEEDS_PACKAGES", False)

    def run_script(arguments, files, status=0, packages=needs_packages):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        command = [sys.executable, *([] if packages else ["-S"]), script, *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run_script


@pytest.fixture
def recorded():
    """Reads what a real tool wrote. `record.sh` says how each file was made."""
    return lambda name: (Path(__file__).parent / "recorded" / name).read_bytes()


@pytest.fixture(params=["utf-8", "utf-8-sig", "utf-16"])
def saved(request):
    """Encodes text in each way that Windows tools save it."""
    return lambda text: text.replace("\n", "\r\n").encode(request.param)
