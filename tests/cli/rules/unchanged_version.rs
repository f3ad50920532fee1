use super::helpers::{first_run::plugin_with, plugins::MANIFEST};

#[test]
fn a_file_that_the_manifest_lists_or_a_skill_names_reaches_users_wherever_it_lies() {
    for (path, expected) in [
        (".claude/commands/plan.md", 1),
        ("docs/read.md", 1),
        ("docs/other.md", 0),
    ] {
        let project = plugin_with(
            "Read `${CLAUDE_PLUGIN_ROOT}/docs/read.md`, and any `${CLAUDE_PROJECT_DIR}/docs/other.md`.",
        );
        let manifest = r#"{"name": "coast", "version": "1.0.0", "commands": "./.claude/commands"}"#;
        project.write(MANIFEST, manifest);
        for file in [".claude/commands/plan.md", "docs/read.md", "docs/other.md"] {
            project.write(file, "Plan.\n");
        }
        project.commit().append(path, "Then go.\n");
        assert_eq!(
            project.findings(&["--since", "HEAD"]).len(),
            expected,
            "{path}"
        );
    }
}
