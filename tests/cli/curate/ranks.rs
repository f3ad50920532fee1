//! What `curate` finds, and how it ranks that.

use serde_json::Value;

use crate::{intake::package, support::Project};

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
    ("react-migrator", "Rewrites old patterns.", "MED MED"),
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
    ("ios-payload-checker", "Checks what the phones send.", "MED MED"),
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

/// The JSON for a project with `AGENTS` and these files.
fn curate(contents: &[(&str, &str)]) -> Value {
    let project = Project::empty();
    for (name, text, _) in AGENTS {
        project.write(
            &format!(".claude/agents/{name}.md"),
            format!("---\ndescription: {text}\n---\n"),
        );
    }
    for (path, text) in contents {
        project.write(path, text);
    }
    project.run(&["curate", "--format", "json"]).json()
}

fn items(curation: &Value) -> impl Iterator<Item = &Value> {
    curation["items"].as_array().unwrap().iter()
}

fn item<'a>(curation: &'a Value, id: &str) -> &'a Value {
    items(curation).find(|item| item["id"] == id).unwrap()
}

fn rank<'a>(curation: &'a Value, id: &str) -> &'a str {
    item(curation, id)["rank"].as_str().unwrap()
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
    for ([web, pipeline], filled) in [(declared, "filled"), (inferred, "missing")] {
        assert_eq!(
            [
                &web["project_type"],
                &pipeline["project_type"],
                &web["context"]
            ],
            ["web-app", "data-pipeline", filled]
        );
        for (name, _, expected) in AGENTS {
            let ranks = [rank(&web, name), rank(&pipeline, name)];
            assert_eq!(ranks.join(" "), *expected, "{}", item(&pipeline, name));
        }
    }
}

#[test]
fn a_backend_that_serves_pages_is_a_web_app() {
    let curation = curate(&[("requirements.txt", "django"), ("templates/index.html", "")]);
    assert_eq!(curation["project_type"], "web-app");
    assert_eq!(rank(&curation, "frontend-developer"), "MED");
}

#[test]
fn a_tool_that_cannot_be_read_is_ranked_by_its_name() {
    let manifest = package("vue", "", "");
    let curation = curate(&[
        ("package.json", &manifest),
        (".claude/agents/vue-pro.md", "\0"),
    ]);
    assert_eq!(rank(&curation, "vue-pro"), "HIGH");
    assert!(curation["warnings"][0].to_string().contains("vue-pro.md"));
}

#[test]
fn a_toml_agent_is_ranked_by_its_description() {
    let agent = "name = 'tuner'\ndescription = 'Tunes PostgreSQL queries.'";
    let curation = curate(&[
        ("requirements.txt", "psycopg"),
        (".codex/agents/tuner.toml", agent),
    ]);
    assert_eq!(rank(&curation, "tuner"), "HIGH");
}

#[test]
fn with_nothing_known_nothing_is_ruled_out() {
    assert!(items(&curate(&[])).all(|item| item["rank"] == "MED"));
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
            .map(|id| rank(&curation, id));
        assert_eq!(ranks.join(" "), expected, "{text}");
    }
}

#[test]
fn a_database_is_ruled_out_only_by_another() {
    for (packages, expected) in [
        ("next @supabase/supabase-js", "HIGH"),
        ("next typeorm", "MED"),
        ("next typeorm mysql2", "LOW"),
    ] {
        let curation = curate(&[
            ("package.json", &package(packages, "", "")),
            (".claude/agents/postgres-tuner.md", "Tunes queries."),
        ]);
        assert_eq!(rank(&curation, "postgres-tuner"), expected, "{packages}");
    }
}

#[test]
fn a_product_that_the_table_lacks_is_left_to_the_reader() {
    let curation = curate(&[("requirements.txt", "flask\nqdrant-client")]);
    let found = item(&curation, "qdrant-scaling");
    assert_eq!(
        [&found["rank"], &found["rationale"]],
        [
            "MED",
            "could not tell; its name resembles qdrant-client (requirements.txt)"
        ]
    );
}

#[test]
fn the_map_promotes_unless_an_earlier_criterion_demotes() {
    let map = "\n## Sub-agent mapping\n\n| `type_of_work` | Agents |\n|-|-|\n| `frontend` | `react-expert` / `css-wizard` |\n| `docs` | `code-reviewer` (or `general-purpose`) |\n";
    let curation = curate(&[(CONTEXT, &(context("data-pipeline", "Python") + map))]);
    assert_eq!(
        (
            rank(&curation, "react-expert"),
            rank(&curation, "code-reviewer")
        ),
        ("LOW", "HIGH")
    );
    let gaps = items(&curation).filter(|item| item["installed"] == false);
    assert_eq!(
        gaps.flat_map(|gap| [&gap["id"], &gap["rationale"]])
            .collect::<Vec<_>>(),
        [
            "css-wizard",
            "GAP — not installed; named in PROJECT-CONTEXT.md:15; fall back to general-purpose"
        ]
    );
}

#[test]
fn only_a_list_or_a_table_sets_a_rank_and_any_sentence_is_evidence() {
    for (text, rank, sentences) in [
        ("## Excluded tools\n\n- bug-hunter: too slow", "LOW", 1),
        ("##\u{A0}Excluded\u{A0}tools\n\n-\u{A0}bug-hunter", "LOW", 1),
        ("Preferred agents:\n\n- `bug-*`", "HIGH", 1),
        ("| Tool | Rank |\n|-|-|\n| bug-hunter | HIGH |", "HIGH", 1),
        ("## Excluded tools\n\n- Ask bug-hunter which", "MED", 1),
        (
            "Never use `bug-hunter`. Or run @agent-bug-hunter.",
            "MED",
            2,
        ),
        ("```\nnever use bug-hunter\n```", "MED", 0),
    ] {
        let curation = curate(&[("CLAUDE.md", text)]);
        let found = item(&curation, "bug-hunter");
        assert_eq!(
            (
                found["rank"].as_str().unwrap(),
                found["evidence"].as_array().map_or(0, Vec::len)
            ),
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
    let mut found = Vec::new();
    for item in items(&curation).filter(|item| AGENTS.iter().all(|(name, ..)| item["id"] != *name))
    {
        let mark = if item["installed"] == true { "" } else { "!" };
        found.push(format!("{} {}{mark}", item["kind"], item["id"]).replace('"', ""));
    }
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
    let warnings = curation["warnings"].as_array().unwrap();
    assert_eq!(
        warnings,
        &[
            "`.claude/agents/blank.md` is ranked LOW: its file is empty",
            "left out 1 file in places where no known host looks, such as `history/prompts/0001-plan.prompt.md`"
        ]
    );
}

#[test]
fn a_tool_out_of_every_hosts_reach_counts_only_if_the_project_names_it() {
    let curation = curate(&[
        ("ai/notes/SKILL.md", "Takes notes."),
        ("old/draw/SKILL.md", "Draws."),
        ("crew/agents/scout.md", "Looks ahead."),
        ("CLAUDE.md", "Use the `notes` skill and the `scout` agent."),
    ]);
    assert_eq!(item(&curation, "scout")["installed"], true);
    let skills = items(&curation).filter(|item| item["kind"] == "skill");
    assert_eq!(
        skills.map(|skill| &skill["path"]).collect::<Vec<_>>(),
        ["ai/notes/SKILL.md"]
    );
}

#[test]
fn the_overlay_follows_earlier_ones() {
    let kit = "_00-Project-Management/97-AI-Reference";
    let today = jiff::ZonedDateTime::now().date();
    let stem = format!("{kit}/curate-toolkit-{}", today.strftime("%Y%m%d"));
    let curation = curate(&[
        ("97-AI-Reference/curate-toolkit-20251231.md", ""),
        (&format!("{stem}-9.md"), ""),
    ]);
    assert_eq!(curation["overlay"], format!("{stem}-10.md"));
    assert_eq!(curation["previous_run"], today.to_string());
    let warnings = curation["warnings"].as_array().unwrap();
    assert!(warnings.len() == 1 && warnings[0].to_string().contains("-9.md"));
}

#[test]
fn a_cloud_that_terraform_may_use_is_not_ruled_out() {
    let agent = (
        ".claude/agents/azure-planner.md",
        "---\ndescription: Plans.\n---\n",
    );
    let manifest = ("requirements.txt", "flask");
    assert_eq!(rank(&curate(&[agent, manifest]), "azure-planner"), "LOW");
    let with_terraform = curate(&[agent, manifest, ("infra/main.tf", "")]);
    assert_eq!(rank(&with_terraform, "azure-planner"), "MED");
}

#[test]
fn of_two_namesakes_that_of_a_known_host_is_ranked() {
    let curation = curate(&[(
        ".agent/agents/oracle.md",
        "---\ndescription: Writes Rust.\n---\n",
    )]);
    assert_eq!(
        item(&curation, "oracle")["description"],
        "Gives a second opinion."
    );
    assert!(
        curation["warnings"]
            .to_string()
            .contains(".agent/agents/oracle.md")
    );
}
