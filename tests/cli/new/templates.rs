//! `new --template`, and the `template` setting.

use super::frontmatter;
use crate::support::Project;

const DEFINITION: &str = "---\nname: {{name}}\ndescription: {{description}}\nlicense: MIT # ask us first\n\
    metadata:\n  title: \"About {{name}}\"\n---\n\n# {{name}}\n\n{{description}}\n\nRead [the guide](references/{{name}}.md).\n";

fn with_template() -> Project {
    let project = Project::empty();
    project
        .write("templates/skill/SKILL.md", DEFINITION)
        .write(
            "templates/skill/references/{{name}}.md",
            "# {{name}}\n\nKeep `${{name}}`.\n",
        )
        .write(
            "templates/skill/assets/data.json",
            "{\"about\": \"{{description}}\"}",
        )
        .write("templates/skill/assets/logo.png", [0x89, 0xff, 0x00]);
    project
}

#[test]
fn a_template_is_copied_and_what_is_filled_in_stays_text() {
    for (name, description) in [
        ("404", "Use when: it says \"#1\" or {{name}}"),
        ("demo", "- [a](gone.md)\n---\nname: other"),
    ] {
        let project = with_template();
        let run = project.run(&[
            "new",
            name,
            "--template",
            "templates/skill",
            "--description",
            description,
        ]);
        assert_eq!(run.code, 0, "{run:?}");
        let written = frontmatter(&project, &format!("skills/{name}/SKILL.md"));
        assert_eq!(
            [&written["name"], &written["description"]],
            [name, description]
        );
        assert_eq!(written["metadata"]["title"], format!("About {name}"));
        assert!(
            project
                .read(&format!("skills/{name}/SKILL.md"))
                .contains("license: MIT # ask us first\n")
        );
        assert_eq!(
            project.read(&format!("skills/{name}/references/{name}.md")),
            format!("# {name}\n\nKeep `${{{{name}}}}`.\n")
        );
        let data: serde_json::Value =
            serde_json::from_str(&project.read(&format!("skills/{name}/assets/data.json")))
                .unwrap();
        assert_eq!(data["about"], description);
        assert_eq!(
            project.files()[&format!("skills/{name}/assets/logo.png")],
            [0x89, 0xff, 0x00]
        );
        assert!(
            project
                .succeed("validate")
                .stdout
                .contains("Checked 1 skill")
        );
    }
}

#[test]
fn the_setting_names_a_template_whose_values_the_arguments_override() {
    let project = Project::valid();
    for file in ["SKILL.md", "README.md", "references/style.md"] {
        let text = project.read(&format!("skills/review/diff-summary/{file}"));
        let text = text
            .replace("diff-summary", "{{name}}")
            .replace("Summarises a diff for its reviewers.", "{{description}}");
        project.write(
            &format!("starter/{file}"),
            text.replace(
                "- summarise this diff\n- describe my change for review\n",
                "",
            ),
        );
    }
    project
        .write("skillkit.toml", "template = 'starter'\n")
        .assert_clean();
    let run = project.run(&[
        "new",
        "demo",
        "--description",
        "Tags a release.",
        "--tier",
        "3",
        "--limitation",
        "Never pushes.",
        "--trigger",
        "tag it",
    ]);
    assert_eq!(run.code, 0, "{run:?}");
    project.assert_clean();
    let written = frontmatter(&project, "skills/review/demo/SKILL.md");
    assert_eq!(
        (&written["category"], &written["tier"]),
        (&"review".into(), &3.into())
    );
    let readme = project.read("skills/review/demo/README.md");
    assert!(
        readme.contains("- `/demo`\n- tag it\n")
            && readme.contains("- Does not run tests.\n- Never pushes.\n"),
        "{readme}"
    );
}

#[test]
fn a_fault_of_the_template_is_named_there() {
    let project = with_template();
    project.refuse(
        "new demo --template templates",
        "`templates` has no SKILL.md",
    );
    project.append("templates/skill/SKILL.md", "\nSee [more](gone.md).\n");
    project.refuse(
        "new demo --template templates/skill",
        "templates/skill/SKILL.md: the skill would fail broken-link",
    );
    project.write("templates/skill/SKILL.md", "No frontmatter.");
    project.refuse("new demo --template templates/skill", "has no frontmatter");
    project.write("templates/skill/SKILL.md", "---\nname: {{name}}\n");
    project.refuse(
        "new demo --template templates/skill",
        "to close its frontmatter",
    );
}

#[cfg(unix)]
#[test]
fn a_script_keeps_its_run_bit_and_gets_no_text_that_it_would_run() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let (project, script) = (with_template(), "templates/skill/scripts/run.sh");
    project.write(script, "#!/bin/sh\necho \"{{name}}: {{description}}\"\n");
    fs::set_permissions(project.path(script), fs::Permissions::from_mode(0o755)).unwrap();
    let run = project.run(&[
        "new",
        "demo",
        "--template",
        "templates/skill",
        "--description",
        "Prints $(date).",
    ]);
    assert!(
        run.code == 0 && run.stderr.contains("fill in `{{description}}` in `run.sh`"),
        "{run:?}"
    );
    assert_eq!(
        project.read("skills/demo/scripts/run.sh"),
        "#!/bin/sh\necho \"demo: {{description}}\"\n"
    );
    assert_ne!(
        fs::metadata(project.path("skills/demo/scripts/run.sh"))
            .unwrap()
            .permissions()
            .mode()
            & 0o100,
        0
    );

    project
        .write("private.txt", "Mine.")
        .symlink("templates/skill/notes.txt", "../../private.txt");
    project.refuse(
        "new other --template templates/skill",
        "leads out of the template",
    );
}

#[test]
fn code_in_a_page_gets_no_text_that_a_shell_would_run() {
    let (project, description) = (Project::empty(), "Prints $(date); use it when asked.");
    let code = "```sh\necho \"{{description}}\"\n```\n\nRun `echo {{description}}`.\n";
    let head = "---\nname: {{name}}\ndescription: {{description}}\n---\n\n";
    project.write(
        "skillkit.toml",
        "profile = 'standard'\ntemplate = 'blank'\n",
    );
    project.write(
        "blank/SKILL.md",
        [head, code, "\n```text\n{{description}}\n```\n"].concat(),
    );
    let run = project.run(&["new", "clock", "--description", description]);
    assert!(run.stderr.contains("in `SKILL.md` yourself"), "{run:?}");
    let text = project.read("skills/clock/SKILL.md");
    assert!(
        text.contains(code) && text.contains(&format!("text\n{description}\n")),
        "{text}"
    );
}
