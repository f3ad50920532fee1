use super::*;
use crate::workflows::stack::tests::{ROOT, files, package};

const CONTEXT: &str = "_00-Project-Management/90-Standards/PROJECT-CONTEXT.md";

/// An agent, its description, and its rank in a React web app and in a Python data pipeline.
#[rustfmt::skip]
const AGENTS: &[(&str, &str, &str)] = &[
    ("react-expert", "Builds components and hooks.", "HIGH LOW"),
    ("typescript-pro", "Advanced types.", "HIGH LOW"),
    ("frontend-developer", "Builds pages.", "HIGH LOW"),
    ("a11y-auditor", "Audits pages against WCAG.", "MED LOW"),
    ("polisher", "Makes a UI feel finished.", "MED MED"),
    ("chart-export", "Converts charts, in TypeScript.", "MED MED"),
    ("typescript-mcp-expert", "Builds MCP servers.", "MED LOW"),
    ("react-migrator", "Rewrites old patterns.", "MED LOW"),
    ("shopify-review", "Triages reviews from the Shopify store.", "MED MED"),
    ("qdrant-scaling", "Guides Qdrant scaling decisions.", "MED MED"),
    ("python-pinecone", "Fills a Pinecone index.", "LOW MED"),
    ("conventional-names", "Follows the Conventional Branch rules.", "MED MED"),
    ("mode-picker", "Runs a workflow (Debug, React or Loop).", "MED MED"),
    ("gitops-coach", "Teaches GitOps on GitHub.", "MED MED"),
    ("component-tester", "Writes tests for React components.", "HIGH LOW"),
    ("vue-expert", "Vue 3 with TypeScript.", "LOW LOW"),
    ("store-builder", "Writes Vue stores in TypeScript.", "LOW LOW"),
    ("django-pro", "Python web services.", "LOW LOW"),
    ("ios-developer", "Ships apps to phones.", "LOW LOW"),
    ("terraform-helper", "Writes modules.", "LOW LOW"),
    ("python-pro", "Idiomatic code.", "LOW HIGH"),
    ("dag-author", "Writes Airflow DAGs.", "LOW HIGH"),
    ("data-engineer", "Designs ETL jobs.", "LOW HIGH"),
    ("code-reviewer", "Reviews a change. Knows React and Python among others.", "MED MED"),
    ("bug-hunter", "Finds bugs in Python, Go, Java and TypeScript.", "MED MED"),
    ("incident-lead", "React to alerts, and express the impact clearly.", "MED MED"),
    ("go-live", "Checklist to go live with a release.", "MED MED"),
    ("react-fast", "Helps react to incidents.", "MED MED"),
    ("oracle", "Gives a second opinion.", "MED MED"),
    ("go-to-market", "Plans a launch.", "MED MED"),
];

fn curate(contents: &[(&str, &str)]) -> Curation {
    let agents: Vec<_> = AGENTS
        .iter()
        .map(|(name, text, _)| {
            (
                format!(".claude/agents/{name}.md"),
                format!("---\ndescription: {text}\n---\n"),
            )
        })
        .collect();
    let all: Vec<_> = agents
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .chain(contents.iter().copied())
        .collect();
    Curation::new(
        &files(&all),
        Path::new(ROOT),
        None,
        Date::constant(2026, 3, 9),
    )
}

fn item<'a>(curation: &'a Curation, id: &str) -> &'a RankedItem {
    curation
        .items
        .iter()
        .find(|item| item.id == id)
        .unwrap_or_else(|| panic!("no {id} in {:#?}", curation.items))
}

fn context(ticked: &str, stack: &str) -> String {
    format!(
        "## Project type\n\n- [ ] **mobile** — phones\n- [x] **{ticked}** — ours\n\n## Tech stack\n\n- **Language(s):** {stack}\n- **Database:** _<e.g. Postgres, Vue>_\n"
    )
}

#[test]
fn one_inventory_ranks_by_the_project_whether_declared_or_inferred() {
    let declared = [
        curate(&[(CONTEXT, &context("web-app", "TypeScript, React 18"))]),
        curate(&[(CONTEXT, &context("data-pipeline", "Python, Airflow"))]),
    ];
    let inferred = [
        curate(&[("package.json", &package("react", "typescript", ""))]),
        curate(&[("requirements.txt", "apache-airflow")]),
    ];
    for ([web, pipeline], filled) in [(declared, Filled::Complete), (inferred, Filled::Missing)] {
        assert_eq!(
            (web.project_type, pipeline.project_type, web.context),
            ("web-app", "data-pipeline", filled)
        );
        for (name, _, expected) in AGENTS {
            let (in_web, in_pipeline) = (item(&web, name), item(&pipeline, name));
            assert_eq!(
                format!("{} {}", in_web.rank.name(), in_pipeline.rank.name()),
                *expected,
                "{in_web:?} {in_pipeline:?}"
            );
        }
    }
}

#[test]
fn with_nothing_known_nothing_is_ruled_out() {
    assert!(curate(&[]).items.iter().all(|item| item.rank == Rank::Med));
}

#[test]
fn a_tool_for_one_version_is_high_only_for_that_version() {
    let tools = [
        (".claude/agents/react19-forms.md", "Writes forms."),
        (
            ".claude/agents/react-guru.md",
            "Expert in React 19.2 hooks.",
        ),
        (".claude/agents/react-elder.md", "For React 16/17 → 18.3."),
        (".claude/agents/react-modern.md", "For React 18+."),
    ];
    let pinned = |range: &str| {
        (
            "package.json",
            format!(r#"{{"dependencies": {{"react": "{range}"}}}}"#),
        )
    };
    for ((path, text), expected) in [
        (pinned("^18.3.1"), "MED MED HIGH HIGH"),
        (
            (CONTEXT, context("web-app", "React 18")),
            "MED MED HIGH HIGH",
        ),
        (pinned("19"), "HIGH HIGH MED HIGH"),
        (pinned("20.0.0"), "LOW MED MED HIGH"),
        (pinned("latest"), "MED HIGH HIGH HIGH"),
    ] {
        let curation = curate(&[&tools[..], &[(path, &text)]].concat());
        let ranks = ["react19-forms", "react-guru", "react-elder", "react-modern"]
            .map(|id| item(&curation, id).rank.name());
        assert_eq!(ranks.join(" "), expected, "{text}");
    }
}

#[test]
fn a_database_is_ruled_out_only_by_another() {
    for (packages, expected) in [
        ("next @supabase/supabase-js", Rank::High),
        ("next typeorm", Rank::Med),
        ("next typeorm mysql2", Rank::Low),
    ] {
        let curation = curate(&[
            ("package.json", &package(packages, "", "")),
            (".claude/agents/postgres-tuner.md", "Tunes queries."),
        ]);
        assert_eq!(
            item(&curation, "postgres-tuner").rank,
            expected,
            "{packages}"
        );
    }
}

#[test]
fn a_product_that_the_table_lacks_is_left_to_the_reader() {
    let curation = curate(&[("requirements.txt", "flask\nqdrant-client")]);
    let found = item(&curation, "qdrant-scaling");
    assert_eq!(
        (found.rank, &*found.rationale),
        (
            Rank::Med,
            "could not tell; its name resembles qdrant-client (requirements.txt)"
        )
    );
}

#[test]
fn the_map_promotes_unless_an_earlier_criterion_demotes() {
    let map = "\n## Sub-agent mapping\n\n| `type_of_work` | Agents |\n|-|-|\n| `frontend` | `react-expert` / `css-wizard` |\n| `docs` | `code-reviewer` (or `general-purpose`) |\n";
    let curation = curate(&[(CONTEXT, &(context("data-pipeline", "Python") + map))]);
    assert_eq!(
        (
            item(&curation, "react-expert").rank,
            item(&curation, "code-reviewer").rank
        ),
        (Rank::Low, Rank::High)
    );
    let gaps: Vec<_> = curation
        .items
        .iter()
        .filter(|item| !item.installed)
        .map(|item| (&*item.id, &*item.rationale))
        .collect();
    assert_eq!(
        gaps,
        [(
            "css-wizard",
            "GAP — not installed; named in PROJECT-CONTEXT.md:15; fall back to general-purpose"
        )]
    );
}

#[test]
fn only_a_list_or_a_table_sets_a_rank_and_any_sentence_is_evidence() {
    for (text, rank, sentences) in [
        ("## Excluded tools\n\n- bug-hunter: too slow", Rank::Low, 1),
        ("Preferred agents:\n\n- `bug-*`", Rank::High, 1),
        (
            "| Tool | Rank |\n|-|-|\n| bug-hunter | HIGH |",
            Rank::High,
            1,
        ),
        ("## Excluded tools\n\n- Ask bug-hunter which", Rank::Med, 1),
        (
            "Never use `bug-hunter`. Or run @agent-bug-hunter.",
            Rank::Med,
            2,
        ),
        ("```\nnever use bug-hunter\n```", Rank::Med, 0),
    ] {
        let curation = curate(&[("CLAUDE.md", text)]);
        let found = item(&curation, "bug-hunter");
        assert_eq!(
            (found.rank, found.evidence.len()),
            (rank, sentences),
            "{text}"
        );
    }
}

#[test]
fn every_kind_is_found_and_every_reference_is_followed() {
    let curation = curate(&[
        (
            "skills/ops/deploy/SKILL.md",
            "---\nname: deploy\ndescription: Ships.\n---\n",
        ),
        (
            "skills/ops/deploy/assets/SKILL.md",
            "---\nname: inner\n---\n",
        ),
        ("tests/fixtures/skills/sample/SKILL.md", "A sample."),
        ("node_modules/x/skills/theirs/SKILL.md", "A package's."),
        (".github/prompts/deploy.prompt.md", "Starts the skill."),
        (".claude/commands/db/seed.md", "Fills the tables."),
        (".claude/agents/blank.md", ""),
        ("history/prompts/0001-plan.prompt.md", "A record."),
        (
            ".claude/settings.json",
            r#"{"enabledPlugins": {"lint@market": true, "off@market": false, "kit@market": true}}"#,
        ),
        (
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "agents": ["./crew/scout.md", "../outside"]}"#,
        ),
        ("crew/scout.md", "Looks ahead."),
        (
            "stories/one.md",
            "---\nsuggested_agents: [scout, load-tester]\n---\nRun `/kit:deploy`, then the `notes` skill. See `/health`.",
        ),
    ]);
    let others = curation
        .items
        .iter()
        .filter(|item| AGENTS.iter().all(|(name, ..)| *name != item.id));
    let found: Vec<_> = others
        .map(|item| {
            format!(
                "{} {}{}",
                item.kind.name(),
                item.id,
                if item.installed { "" } else { "!" }
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            "skill deploy",
            "skill notes!",
            "agent scout",
            "agent blank",
            "agent load-tester!",
            "command db:seed",
            "plugin kit",
            "plugin lint!"
        ]
    );
    let [blank, record] = &curation.warnings[..] else {
        panic!("{:?}", curation.warnings)
    };
    assert!(blank.contains("blank.md") && record.contains("0001-plan.prompt.md"));
}

#[test]
fn the_overlay_follows_earlier_ones() {
    let kit = "_00-Project-Management/97-AI-Reference";
    let curation = curate(&[
        ("97-AI-Reference/curate-toolkit-20251231.md", ""),
        (&format!("{kit}/curate-toolkit-20260309-9.md"), ""),
    ]);
    assert_eq!(
        curation.overlay,
        Path::new(ROOT)
            .join(kit)
            .join("curate-toolkit-20260309-10.md")
    );
    assert_eq!(curation.previous_run, Some(Date::constant(2026, 3, 9)));
    assert!(
        curation.warnings.len() == 1 && curation.warnings[0].contains("20260309-9.md"),
        "{:?}",
        curation.warnings
    );
}
