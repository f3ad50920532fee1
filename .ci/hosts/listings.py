"""Compare the listings that skillkit builds with those that real hosts send to their models.

listings.py SKILLKIT                   the skills of fixtures/hosts/listings.tsv get the recorded answers from both
listings.py SKILLKIT --record          write the hosts' answers into that table
listings.py SKILLKIT FOLDER...         the same comparison for 10, 41 and 400 of the skills below these folders
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from listen import hear
from probes import FOLDERS

TABLE = Path(__file__).parents[2] / "fixtures/hosts/listings.tsv"
HOSTS = ["claude", "codex", "copilot", "gemini", "opencode"]
SIZES = [10, 41, 400]
MIN_PERCENT = 98

# Each skill's files, by its folder.
Skills = dict[str, dict[str, str]]


def table_rows() -> list[list[str]]:
    return [line.split("\t") for line in TABLE.read_text().splitlines() if not line.startswith("#")]


def table_skills() -> Skills:
    skills: Skills = {}
    for folder, name, keys, phrase, times, *_ in table_rows():
        description = f"description: {json.dumps(' '.join([phrase] * int(times)), ensure_ascii=False)}\n"
        frontmatter = f"name: {folder if name == '-' else name}\n{description if int(times) else ''}"
        skills[folder] = {}
        if keys.startswith("policy:"):
            skills[folder]["agents/openai.yaml"] = keys
        elif keys != "-":
            frontmatter += f"{keys}\n"
        skills[folder]["SKILL.md"] = f"---\n{frontmatter}---\n\n# Steps\n\nList the packets.\n"
    return skills


def public_skills(folders: list[str]) -> Skills:
    """Only the frontmatter is taken, and none with hooks, since a host may run what a skill holds."""
    skills: Skills = {}
    for file in sorted(file for folder in folders for file in Path(folder).rglob("SKILL.md")):
        frontmatter = file.read_text("utf-8", "replace").split("\n---")[0]
        if re.search(rf"^name: {re.escape(file.parent.name)}$", frontmatter, re.M) and "hooks:" not in frontmatter:
            skills[file.parent.name] = {"SKILL.md": f"{frontmatter}\n---\n"}
    return dict(random.Random(1).sample(sorted(skills.items()), len(skills)))


def heard_entries(host: str, heard: str) -> Iterator[tuple[str, str]]:
    """The name of each skill in the host's listing, and `described` or `named`."""
    if host == "claude":
        listing = heard.partition("for use with the Skill tool:\n\n")[2].partition("\n\n")[0]
        for name, description in re.findall(r"^- ([^ :\n]+)(?: \([^\n)]*\))?(?:: (.*))?$", listing, re.M):
            yield name, "described" if description else "named"
    elif host == "codex":
        for name, description in re.findall(r"^- ([^ \n]+): (.*)\(file: (?!r0/)", heard, re.M):
            yield name, "described" if description else "named"
    else:
        for name, description in re.findall(r"<name>([^\n]*)</name>\s*<description>(.*?)</description>", heard, re.S):
            yield name, "described" if description.strip() else "named"
        for names in re.findall(r"\(invoke by name\): (.*?)(?:\.\.\. and \d+ more)?$", heard, re.M):
            yield from ((name, "named") for name in names.split(", "))


def audit(skillkit: str, host: str, project: Path, *flags: str) -> str:
    command = [skillkit, "audit", "--host", host, *flags]
    return subprocess.run(command, cwd=project, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(skillkit: str, host: str, skills: Skills) -> tuple[list[str], list[str], list[str]]:
    """The host's answer for each skill, ours, and the lines of `audit --listing` that the host did not send."""
    project = Path(tempfile.mkdtemp(prefix="project-")).resolve()
    try:
        for folder, files in skills.items():
            for name, text in files.items():
                file = project / FOLDERS[host] / folder / name
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text)
        (project / "skillkit.toml").write_text('profile = "standard"\n[rules]\ntrigger-overlap = "off"\n')
        heard = hear(host, project)
        report = json.loads(audit(skillkit, host, project, "--format", "json"))
        printed = audit(skillkit, host, project, "--listing").splitlines()[1:]
    finally:
        shutil.rmtree(project)
    entries = dict(heard_entries(host, heard))
    theirs = []
    for folder, files in skills.items():
        declared = re.findall(r"^name: (.*)$", files["SKILL.md"], re.M)[0]
        theirs.append(entries.get(folder if host == "claude" else declared, "absent"))
    ours = {skill["name"]: skill["listed"][host] for skill in report["skills"]}
    # Copilot CLI's count of the rest takes in its own skills.
    unheard = [line for line in printed if re.sub(r"and \d+ more$", "", line) not in heard]
    return theirs, [ours[folder] for folder in skills], unheard


def record(answers: dict[tuple[str, int], list[str]]) -> None:
    lines = [line for line in TABLE.read_text().splitlines() if line.startswith("#")]
    for index, row in enumerate(table_rows()):
        cells = ["".join(answers[host, size][index][0] for host in HOSTS) if index < size else "-" for size in SIZES]
        lines.append("\t".join(row[:5] + cells))
    TABLE.write_text("\n".join(lines) + "\n")


def differs_from_record(host: str, size: int, theirs: list[str]) -> bool:
    recorded = [row[5 + SIZES.index(size)][HOSTS.index(host)] for row in table_rows()[:size]]
    return recorded != [answer[0] for answer in theirs]


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    skillkit, arguments = str(Path(sys.argv[1]).resolve()), sys.argv[2:]
    is_recording = arguments == ["--record"]
    skills = list((public_skills(arguments) if arguments and not is_recording else table_skills()).items())
    runs = [(host, size) for host in HOSTS for size in SIZES]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda run: compare(skillkit, run[0], dict(skills[: run[1]])), runs))
    if is_recording:
        record({run: theirs for run, (theirs, _, _) in zip(runs, results)})
    has_passed = True
    for (host, size), (theirs, ours, unheard) in zip(runs, results):
        different = [(folder, a, b) for (folder, _), a, b in zip(skills, theirs, ours) if a != b]
        tally = ", ".join(f"{theirs.count(answer)} {answer}" for answer in ("described", "named", "absent"))
        print(f"listing: {host} agrees on {len(theirs) - len(different)} of {len(theirs)} ({tally})")
        for folder, their_answer, our_answer in different:
            print(f"    {folder}: the host has it {their_answer}, and we have it {our_answer}")
        for line in unheard:
            print(f"    the host did not send: {line[:200]}")
        has_passed &= 100 * (len(theirs) - max(len(different), len(unheard))) >= MIN_PERCENT * len(theirs)
        if not arguments and differs_from_record(host, size, theirs):
            print("    its answers are not the recorded ones; see `--record`")
            has_passed = False
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
