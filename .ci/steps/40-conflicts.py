"""Usage: 40-conflicts.py SKILLKIT SHARED SCRATCH"""

import json
import math
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

SKILLKIT, SHARED, SCRATCH = map(Path, sys.argv[1:])
Pairs = set[frozenset[Any]]


def run(folder: Path, *flags: str) -> Any:
    return json.loads(subprocess.check_output([SKILLKIT, "conflicts", folder, "--format", "json", *flags]))


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]


def places(sources: Any) -> set[str]:
    return {f"{it['feature']}:{line}" for it in sources for line in range(it["line"], it["end_line"] + 1)}


def baseline(texts: list[str]) -> Pairs:
    """Mutual nearest neighbours by TF-IDF, above a cosine of .6."""
    bags = [Counter(re.findall(r"\w\w+", text.lower())) for text in texts]
    holders = Counter(word for bag in bags for word in bag)
    vectors = [{w: n * (1 + math.log((1 + len(bags)) / (1 + holders[w]))) for w, n in bag.items()} for bag in bags]

    def cosine(a: dict[str, float], b: dict[str, float]) -> float:
        return sum(a[word] * b.get(word, 0) for word in a) / math.hypot(*a.values()) / math.hypot(*b.values())

    best = [max((cosine(a, b), j) for j, b in enumerate(vectors) if b is not a) for a in vectors]
    return {frozenset((i + 1, j + 1)) for i, (score, j) in enumerate(best) if score > 0.6 and best[j][1] == i}


def world_vista() -> None:
    texts = (SHARED / "corpus/world-vista/requirements.txt").read_text().splitlines()
    labelled = {frozenset(map(int, row)) for row in rows(SHARED / "corpus/world-vista/conflicts.tsv")}

    def macro_f1(name: str, found: Pairs) -> float:
        right, wrong = len(found & labelled), len(found ^ labelled)
        score = sum(n / (2 * n + wrong) for n in (right, math.comb(len(texts), 2) - right - wrong))
        print(f"WorldVista, {name}: {right} of {len(labelled)}, {len(found) - right} false, macro-F1 {score:.3f}")
        return score

    spec = SCRATCH / "spec.md"
    least = max(0.92, macro_f1("TF-IDF", baseline(texts)))
    numbered = [f"- **FR-{number:03}**: {text}" for number, text in enumerate(texts, 1)]
    for layout, lines in [("plain lines", texts), ("items with ids", numbered)]:
        spec.write_text("\n".join(lines))
        found = {frozenset(it["line"] for it in conflict["sources"]) for conflict in run(spec)["conflicts"]}
        assert macro_f1(f"skillkit, {layout}", found) >= least


def talent() -> None:
    specs = SHARED / "corpus/specs/talent"
    report = run(specs)
    print("talent:", report["summary"])
    firm = [places(conflict["sources"]) for conflict in report["conflicts"] if not conflict["potential"]]
    assert len(firm) <= 10 and len(report["conflicts"]) <= 60
    for one, other, verdict, subject, _ in rows(SHARED / "cases/talent.tsv"):
        if verdict == "no conflict":
            assert not any({one, other} <= sources for sources in firm), (one, other)
        elif verdict == "conflict":
            assert {one, other} <= places(run(specs, "--about", subject)["statements"]), subject
        else:
            assert any({one, other} <= places(group["sources"]) for group in report["duplicates"]), (one, other)


def mcpproxy() -> None:
    specs = shutil.copytree(SHARED / "corpus/specs/mcpproxy", SCRATCH / "mcpproxy")
    specs.chmod(0o755)
    real = run(specs)["summary"]
    print("mcpproxy:", real)
    assert real["specs"] == 96 and real["conflicts"] - real["potential"] <= 10 and real["conflicts"] <= 96
    shutil.copytree("fixtures/conflicts/shop", specs / "shop")
    ours = [it for it in run(specs)["conflicts"] if all("shop/" in source["path"] for source in it["sources"])]
    assert len({it["type"] for it in ours}) == len(ours) == 9, [it["description"] for it in ours]


world_vista()
talent()
mcpproxy()
