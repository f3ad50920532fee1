//! The keys that `new` writes beyond its profile's.

use super::frontmatter;
use crate::support::Project;

const DEMO: &str = "skills/demo/SKILL.md";

fn with_settings(settings: &str) -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", settings);
    project
}

#[test]
fn a_given_value_is_text_unless_it_is_plainly_not_or_must_not_be() {
    let project = with_settings(
        "[keys]\nweight = { type = 'number' }\nticket = { type = 'text' }\ntags = { type = 'list' }\n",
    );
    let given = [
        "version=1.10",
        "owner=a: b #c",
        "disable-model-invocation=true",
        "argument-hint=[file]",
        "aliases=[a, b]",
        "weight=1.5",
        "ticket=404",
        "tags=x, y",
        "metadata.team=7",
        "metadata.note=one\n---\ntwo",
        "shortcut=/try",
    ];
    let mut arguments = vec!["new", "demo"];
    arguments.extend(given.iter().flat_map(|pair| ["--set", pair]));
    let run = project.run(&arguments);
    assert_eq!(run.code, 0, "{run:?}");
    let expected: serde_yaml::Mapping = serde_yaml::from_str(
        r#"{version: "1.10", owner: "a: b #c", disable-model-invocation: true, argument-hint: "[file]", aliases: [a, b],
            weight: 1.5, ticket: "404", tags: [x, y], metadata: {team: "7", note: "one\n---\ntwo"}, shortcut: /try}"#,
    )
    .unwrap();
    let written = frontmatter(&project, DEMO);
    for (key, value) in expected {
        assert_eq!(written[&key], value, "{key:?}");
    }
    assert!(project.read("skills/demo/README.md").contains("`/try`"));
}

#[test]
fn a_required_key_gets_a_legal_value_that_audit_asks_about() {
    let project = with_settings(
        "profile = 'standard'\n[keys]\nrisk = { required = true, values = ['low', 'high'] }\n\
         'owner.team' = { required = true, pattern = '^T-[0-9]+$' }\n[rules]\nkey-value = 'error'\n",
    );
    project.refuse("new demo --set risk=extreme", "`extreme`");
    project.refuse("new demo --set tier=2", "give `tier` with `--tier`");
    project.refuse("new demo --set risk", "KEY=VALUE");
    project.succeed("new demo");
    project.succeed("validate");
    insta::assert_snapshot!(project.read(DEMO));

    project.succeed("new other --set risk=high --set owner.team=T-7");
    assert!(!project.read("skills/other/SKILL.md").contains("review it"));
}

#[test]
fn a_key_that_nearly_all_skills_have_is_written_too() {
    let project = with_settings("profile = 'standard'\n");
    for (number, name) in ["a", "b", "c", "d", "e"].into_iter().enumerate() {
        let rare = if number == 0 { "homepage: x\n" } else { "" };
        let keys = format!(
            "license: MIT\nversion: 1.{number}.0\nallowed-tools: Bash\n{rare}metadata:\n  author: {name}\n  team: core\n"
        );
        project.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Reads {name}.\n{keys}---\n\nRead.\n"),
        );
    }
    project.succeed("new demo");
    insta::assert_snapshot!(project.read(DEMO));
}

#[test]
fn a_plain_skill_among_three_file_skills_gets_none_of_their_keys() {
    let project = Project::valid();
    project.succeed("new demo --profile standard --layout skills");
    let written = project.read(DEMO);
    for key in [
        "category",
        "tier",
        "platforms",
        "shortcut",
        "supports",
        "limitations",
    ] {
        assert!(!written.contains(&format!("\n{key}:")), "{written}");
    }
}

#[test]
fn limitations_and_platforms_reach_every_file() {
    let project = Project::empty();
    let run = project.run(&[
        "new",
        "demo",
        "--limitation",
        "Never pushes: *ever*.",
        "--limitation",
        "Needs Git.",
        "--platform",
        "vscode,github-copilot",
    ]);
    assert_eq!(run.code, 0, "{run:?}");
    project.assert_clean();
    let written = frontmatter(&project, DEMO);
    let expected = "{platforms: [vscode, github-copilot], limitations: ['Never pushes: *ever*.', Needs Git., Not supported in Azure DevOps.]}";
    for (key, value) in serde_yaml::from_str::<serde_yaml::Mapping>(expected).unwrap() {
        assert_eq!(written[&key], value);
    }
    project.refuse("new other --platform vscod", "did you mean `vscode`?");

    let project = Project::empty();
    project.succeed("new demo --profile standard --limitation Offline.");
    assert!(
        project
            .read(DEMO)
            .ends_with("\n## Limitations\n\n- Offline.\n")
    );
}
