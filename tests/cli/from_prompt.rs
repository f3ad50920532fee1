use crate::support::Project;

const OWN: &str = ".github/prompts/triage.prompt.md";
const SKILL: &str = "skills/system/triage/SKILL.md";

const KEYS: &str = "# Reviewed in May.\ndescription: 'Sorts new bug reports by urgency.'\nmode: agent\n\
                    tools: ['search', \"fetch\"] # read-only\nmodel: 4.10\nargument-hint: [report]\n";

fn body(to_root: &str) -> String {
    format!(
        "\n# Triage\n\nRead [the guide]({to_root}docs/my%20guide.md#levels), #file:{to_root}README.md and [below](#steps).\n\n\
         ## Steps\n\n1. Rank ${{input:report}}.\n\n## Limitations\n\n- Reads at most 20 reports.\n"
    )
}

fn project() -> Project {
    let project = Project::valid();
    project
        .write("docs/my guide.md", "# Levels\n")
        .succeed("init");
    project
}

#[test]
fn a_skills_own_prompt_keeps_its_keys_and_hands_over_its_text() {
    for line_end in ["\n", "\r\n"] {
        let project = project();
        project.write(
            OWN,
            format!("---\n{KEYS}---\n{}", body("../../")).replace('\n', line_end),
        );
        let run = project.succeed(&format!("new triage --from {OWN}"));

        let skill = project.read(SKILL);
        assert!(
            skill.ends_with(&format!("---\n{}", body("../../../")).replace('\n', line_end)),
            "{skill}"
        );
        for line in [
            "description: Sorts new bug reports by urgency.",
            "argument-hint: \"[report]\"",
            "  - Reads at most 20 reports.",
        ] {
            assert!(skill.contains(&format!("{line}{line_end}")), "{skill}");
        }
        let keys = KEYS.replace("mode:", "agent:");
        let prompt = format!(
            "---\n{keys}---\n\nFollow [the triage skill](../../{SKILL}) for the user's request.\n"
        );
        assert_eq!(project.read(OWN), prompt.replace('\n', line_end));
        let surprise = |line: usize| format!("warning yaml-surprise {OWN}:{line}");
        let warnings = [
            surprise(6),
            surprise(7),
            format!("warning link-leaves-skill {SKILL}:22"),
        ];
        assert_eq!(project.findings(&[]), warnings);
        assert!(
            run.stderr.contains("`tools` and `model` will apply only")
                && run.stderr.contains("not filled in")
        );
        assert!(
            project
                .read("README.md")
                .contains("[triage](skills/system/triage)")
        );
    }
}

#[test]
fn a_key_that_must_give_way_stays_as_a_comment() {
    let project = project();
    project.write(
        OWN,
        "---\nname: Bug Triage\ndescription: >\n  Old words\n  here.\nagent: plan\nmode: ask\n---\nSort the reports.",
    );
    assert_eq!(
        project
            .run(&[
                "new",
                "triage",
                "--from",
                OWN,
                "--description",
                "Ranks incoming defects."
            ])
            .code,
        0
    );
    project.assert_clean();
    let keys = "---\n# name: Bug Triage\n# description: >\n#   Old words\n#   here.\n# mode: ask\n\
                name: triage\ndescription: Ranks incoming defects.\nagent: plan\n---\n";
    assert!(project.read(OWN).starts_with(keys), "{}", project.read(OWN));
    assert!(
        project
            .read(SKILL)
            .contains("---\n\nSort the reports.\n\n## Limitations\n")
    );
}

#[test]
fn the_command_that_people_type_stays() {
    let project = project();
    project.write(
        OWN,
        "---\nname: bugs\ncategory: debugging\n---\nSorts new bug reports by urgency.\n",
    );
    project.succeed(&format!("new triage --from {OWN}"));
    project.assert_clean();
    assert!(
        project
            .read("skills/debugging/triage/SKILL.md")
            .contains("shortcut: /bugs\n")
    );
}

#[test]
fn a_prompt_from_elsewhere_is_left_as_it_is() {
    let text = "# triage\n\n## Objective\n\nSort new bug reports by urgency. Then stop.\n";
    for (profile, files) in [("catalog", 3), ("standard", 1)] {
        let project = Project::empty();
        project.write("old/sort.prompt.md", text);
        project.succeed(&format!(
            "new triage --from old/sort.prompt.md --profile {profile}"
        ));
        project.succeed(&format!("validate --strict --profile {profile}"));
        let skill = project.read("skills/triage/SKILL.md");
        assert!(
            skill.contains("description: Sort new bug reports by urgency.\n")
                && skill.contains(text),
            "{skill}"
        );
        assert_eq!(
            (
                project.read("old/sort.prompt.md").as_str(),
                project.files().len()
            ),
            (text, files + 1)
        );
    }
}

#[test]
fn a_prompt_that_cannot_become_a_valid_skill_is_refused() {
    let project = project();
    let command = format!("new triage --from {OWN}");
    project.refuse(&command, "does not exist");
    for (text, cause) in [
        ("---\nagent: agent\n---\n\n", "has no instructions"),
        ("---\nagent: agent\n\nText.\n", "no `---` to close"),
        (
            "---\ndescription: a: b\n---\nText.\n",
            "triage.prompt.md:2: ",
        ),
        (
            "---\nagent: agent\n---\n\nText.\n[gone](gone.md)\n",
            "triage.prompt.md:6: the skill would fail broken-link",
        ),
    ] {
        project.write(OWN, text).refuse(&command, cause);
    }
    project.refuse("new triage", &format!("`--from {OWN}`"));
    project.refuse(
        "new diff-summary --from .github/prompts/diff-summary.prompt.md",
        "already exists",
    );
}
