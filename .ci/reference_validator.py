"""Runs the function behind `agentskills validate` on many skills in one process.

    reference_validator.py archives OUTPUT_OF_PACK SCRATCH_FOLDER
    reference_validator.py installed .github|.claude|.agents SKILLS_FOLDER
"""

import hashlib
import json
import sys
import zipfile
from pathlib import Path

from skills_ref import validator

# Written out here, apart from skillkit's own table, so that a slip in either one shows.
COMMON_KEYS = {"argument-hint", "user-invocable", "disable-model-invocation", "context"}
FOLDER_KEYS: dict[str, set[str]] = {
    ".github": COMMON_KEYS,
    ".claude": COMMON_KEYS
    | set("when_to_use model effort agent shell arguments disallowed-tools paths globs background hooks".split()),
    ".agents": COMMON_KEYS | {"paths", "globs"},
}


def unpack(output: Path, folder: Path) -> None:
    for skill in json.loads((output / "manifest.json").read_text(encoding="utf-8"))["skills"]:
        path = output / skill["file"]
        if hashlib.sha256(path.read_bytes()).hexdigest() != skill["sha256"]:
            sys.exit(f"{path} does not have the manifest's checksum")
        with zipfile.ZipFile(path) as archive:
            if {name.split("/")[0] for name in archive.namelist()} != {skill["name"]}:
                sys.exit(f"{path} holds more than the skill's folder")
            archive.extractall(folder)


def main(kind: str, argument: str, folder: Path) -> int:
    if kind == "archives":
        unpack(Path(argument), folder)
    else:
        validator.ALLOWED_FIELDS |= FOLDER_KEYS[argument]
    skills = sorted(path for path in folder.iterdir() if path.is_dir())
    faults = [f"{skill.name}: {fault}" for skill in skills for fault in validator.validate(skill)]
    print(*faults, f"reference validator: {len(skills)} skills, {len(faults)} faults", sep="\n")
    return 1 if faults or not skills else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
