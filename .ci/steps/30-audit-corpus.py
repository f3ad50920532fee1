"""Usage: 30-audit-corpus.py SKILLKIT CATALOG"""

import json
import subprocess
import sys
from collections import defaultdict

# Model-labelled: one request could go to either skill.
COMPETE = [
    {"structured-autonomy-generate", "structured-autonomy-implement"},
    {"create-implementation-plan", "update-implementation-plan"},
    {"dataverse-python-advanced-patterns", "dataverse-python-production-code"},
]
# Written from one template, for products that a request would name, or a router and its part.
DO_NOT_COMPETE = [
    {"horizontal-scaling", "qdrant-scaling"},
    {"convert-pdf-to-md", "convert-word-to-md"},
    {"csharp-nunit", "csharp-xunit"},
    {"csharp-docs", "java-docs"},
    {"aws-well-architected-review", "azure-well-architected-review"},
    {"ruby-mcp-server-generator", "swift-mcp-server-generator"},
]


def main(skillkit: str, catalog: str) -> None:
    command = [skillkit, "audit", catalog, "--profile", "standard", "--format", "json"]
    report = json.loads(subprocess.check_output(command))
    total = len(report["skills"])

    skills: defaultdict[str, set[str]] = defaultdict(set)
    for finding in report["findings"]:
        if finding["severity"] == "advice" and finding["skill"]:
            skills[finding["rule"]] |= {place["path"] for place in (finding, finding.get("related")) if place}
    for rule, paths in sorted(skills.items()):
        print(f"{len(paths):4} {rule}")
        assert len(paths) * 4 <= total, f"{rule} fires on more than a quarter of the skills"

    pairs = [set(overlap["skills"]) for overlap in report["overlaps"]]
    names = {skill["name"] for skill in report["skills"]}
    for pair in COMPETE + DO_NOT_COMPETE:
        assert pair <= names and (pair in pairs) == (pair in COMPETE), pair


if __name__ == "__main__":
    main(*sys.argv[1:])
