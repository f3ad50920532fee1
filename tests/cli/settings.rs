//! `skillkit.toml`, profiles and suppression comments.

use crate::support::{Project, README, SKILL};

#[test]
fn a_mistake_in_the_settings_is_refused_with_its_line() {
    let cases = [
        (
            "\nprofil = \"standard\"",
            "skillkit.toml:2:1: unknown key `profil`; did you mean `profile`?",
        ),
        ("hosts = [\"vs-code\"]", "did you mean `vscode`?"),
        (
            "[rules]\nbroken-links = \"off\"",
            "skillkit.toml:2:1: there is no rule `broken-links`; did you mean `broken-link`?",
        ),
        ("[rules]\nV-07 = \"warn\"", "did you mean `warning`?"),
        ("exclude = [", "skillkit.toml:1:"),
        (
            "[keys]\nrisk = true",
            "skillkit.toml:2:8: invalid type: boolean `true`, expected a table",
        ),
        ("[keys.risk]\ntype = \"lists\"", "did you mean `list`?"),
        (
            "[keys.risk]\npattern = '(a'",
            "skillkit.toml:2:11: this is not a regular expression: unclosed group",
        ),
        (
            "[keys.risk]\nmin-length = 3\nmax-length = 2",
            "has a `min-length` above its `max-length`",
        ),
        ("[keys.risk]\nvalues = []", "the key `risk` has no `values`"),
        (
            "[[overrides]]\npaths = [\"a\"]\noverlap-percent = 0",
            "use 1 to 100",
        ),
        (
            "baseline = \"gone.json\"",
            "the baseline `gone.json` does not exist",
        ),
        ("categories = []", "`categories` is empty"),
    ];
    for (settings, cause) in cases {
        Project::valid()
            .write("skillkit.toml", settings)
            .run(&["validate"])
            .assert_refused(cause);
    }
}

#[test]
fn levels_are_set_by_rule_and_by_path() {
    let project = Project::valid();
    project.edit(SKILL, "tier: 2", "tier: 7").edit(
        "skills/testing/flaky-tests/SKILL.md",
        "tier: 1",
        "tier: 7",
    );
    project.write(
        "skillkit.toml",
        "[rules]\ntier = \"warning\"\n\n[[overrides]]\npaths = [\"skills/testing\"]\nrules = { V-10 = \"off\" }\n",
    );
    assert_eq!(project.findings(&[]), [format!("warning V-10 {SKILL}:5")]);
    assert_eq!(
        (
            project.run(&["validate"]).code,
            project.run(&["validate", "--strict"]).code
        ),
        (0, 1)
    );
}

#[test]
fn values_terms_and_thresholds_can_be_changed() {
    let project = Project::valid();
    project
        .edit(SKILL, "tier: 2", "tier: gold")
        .edit(SKILL, "last.", "last, in Jira.");
    project.write(
        "skillkit.toml",
        "tiers = [1, \"gold\"]\nmax-trigger-words = 4\n[terms]\nJira = \"tracker\"\n",
    );
    let expected = [
        format!("warning V-04 {README}:11"),
        format!("error V-07 {SKILL}:26"),
    ];
    assert_eq!(project.findings(&["skills/review"]), expected);
}

#[test]
fn the_default_profile_never_weakens_but_says_how_to_choose() {
    let project = Project::empty();
    project.write("a/SKILL.md", "---\nname: a\ndescription: Does a.\n---\n");
    let run = project.run(&["validate"]);
    assert!(
        run.code == 1
            && run
                .stdout
                .lines()
                .last()
                .unwrap()
                .contains("--profile standard"),
        "{run:?}"
    );
    project
        .write("skillkit.toml", "profile = \"standard\"")
        .assert_clean();
    assert_eq!(project.run(&["validate", "--profile", "catalog"]).code, 1);
}

#[test]
fn a_comment_silences_the_next_block_or_key_only() {
    let project = Project::valid();
    project.edit(
        SKILL,
        "tier: 2",
        "# skillkit-ignore V-10: on trial\ntier: 9\nowner: me # skillkit-ignore unknown-key: ours",
    );
    project.append(
        README,
        "\n## More\n\n<!-- skillkit-ignore broken-link: generated -->\n\n- [a](a.md)\n- [b](b.md)\n\nAnd [c](c.md).\n",
    );
    assert_eq!(
        project.findings(&[]),
        [format!("error broken-link {README}:41")]
    );
    project
        .edit(README, "skillkit-ignore", "skillkit-ignore-file")
        .assert_clean();
}

#[test]
fn an_idle_or_misspelt_comment_is_a_warning_unless_it_is_sample_code() {
    let project = Project::valid();
    project.append(README, "\n## More\n\n<!-- skillkit-ignore V-07: no -->\n<!-- skillkit-ignore V-77: no -->\n`<!-- skillkit-ignore V-07 -->`\n");
    assert_eq!(
        project.findings(&[]),
        [36, 37].map(|line| format!("warning unused-suppression {README}:{line}"))
    );
    let under_standard = project.findings(&["--profile", "standard", README]);
    assert!(
        !under_standard.contains(&format!("warning unused-suppression {README}:36")),
        "{under_standard:?}"
    );
}

/// Plain skills called `a`, `b` and so on, each with these lines in its frontmatter.
fn with_keys(skills: &[&str]) -> Project {
    let project = Project::empty();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    for (name, keys) in ('a'..).zip(skills) {
        project.write(
            &format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Does {name}.\n{keys}\n---\n"),
        );
    }
    project
}

#[test]
fn a_key_that_many_skills_share_is_one_finding_and_a_slip_is_not() {
    let project = with_keys(&["risk: low\nuser-invokable: false"; 4]);
    let slips = ["a", "b", "c", "d"].map(|name| format!("warning unknown-key {name}/SKILL.md:5"));
    assert_eq!(
        project.findings(&[]),
        [&["warning unknown-key a/SKILL.md:4".to_owned()], &slips[..]].concat()
    );
    let shared = &project.run(&["validate", "--format", "json"]).json()["findings"][0];
    assert_eq!(
        shared["message"],
        "no chosen host reads the key `risk`, which 4 skills have"
    );
    assert!(
        shared["help"]
            .as_str()
            .unwrap()
            .contains("add `risk = {}` under `[keys]`")
    );

    project.append("skillkit.toml", "[keys]\nrisk = {}\n");
    assert_eq!(project.findings(&[]), slips);
}

#[test]
fn comments_and_baselines_still_know_each_files_use_of_a_shared_key() {
    let project = with_keys(&[
        "# skillkit-ignore unknown-key\nrisk: low",
        "risk: low",
        "risk: low",
        "risk: low",
    ]);
    assert_eq!(project.findings(&[]), ["warning unknown-key b/SKILL.md:4"]);
    project.succeed("validate --write-baseline accepted.json");
    assert_eq!(
        project
            .read("accepted.json")
            .matches(r#""subject": "risk""#)
            .count(),
        3
    );

    project.append("skillkit.toml", "baseline = \"accepted.json\"\n");
    let run = project.run_in("b", &["validate", "--strict", ".."]);
    assert!(
        run.code == 0 && run.stdout.contains("apart from 3 findings") && run.stderr.is_empty(),
        "{run:?}"
    );
}

#[test]
fn thresholds_are_set_by_path_and_only_the_advised_ones_have_room_to_spare() {
    let project = with_keys(&[""; 4]);
    for (name, lines) in [("a", 990), ("b", 1_100), ("c", 600), ("d", 16)] {
        project.append(&format!("{name}/SKILL.md"), &"x\n".repeat(lines));
    }
    project.append("skillkit.toml", "[rules]\nweak-trigger = \"off\"\n");
    project.append(
        "skillkit.toml",
        "[[overrides]]\npaths = [\"c\", \"d\"]\nmax-skill-lines = 700\n",
    );
    project.append(
        "skillkit.toml",
        "[[overrides]]\npaths = [\"d\"]\nmax-skill-lines = 20\n",
    );
    assert_eq!(
        project.findings_of("audit", &[]),
        [
            "advice context-cost b/SKILL.md:1",
            "advice context-cost d/SKILL.md:1"
        ]
    );
}

#[test]
fn a_first_run_on_plain_skills_sums_up_the_catalogs_rules() {
    let project = with_keys(&[""; 14]);
    project
        .remove("skillkit.toml")
        .append("a/SKILL.md", "See [it](gone.md).\n");
    let run = project.run(&["validate"]);
    let shown = |rule: &str| run.stdout.matches(&format!("error[{rule}]")).count();
    assert_eq!(
        (run.code, shown("V-02"), shown("V-03"), shown("broken-link")),
        (1, 1, 1, 1),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("    14  V-02") && run.stdout.lines().count() <= 90,
        "{run:?}"
    );
    assert!(
        run.stdout
            .lines()
            .last()
            .unwrap()
            .contains("--profile standard"),
        "{run:?}"
    );
    assert!(project.findings(&[]).len() > 14 * 3);
}

#[test]
fn a_catalogs_own_keys_are_held_to_their_declaration() {
    let project = with_keys(&[
        "risk: low\ntags: [x]",
        "metadata:\n  risk: high\n  tags: x",
        "tags: [x]",
        "risk: hihg",
        "risk: [low, none]",
        "risk: low\ntags: x",
    ]);
    project.append(
        "skillkit.toml",
        "[keys]\nrisk = { required = true, values = [\"low\", \"high\"] }\ntags.type = \"list\"\n",
    );
    let expected = [
        "c/SKILL.md:1",
        "d/SKILL.md:4",
        "e/SKILL.md:4",
        "f/SKILL.md:5",
    ];
    assert_eq!(
        project.findings(&[]),
        expected.map(|place| format!("warning key-value {place}"))
    );
}

#[test]
fn each_constraint_on_a_key_names_what_breaches_it() {
    let project = with_keys(&[
        "id: team-a\ntags: [x, y]\nowner:\n  team: Bees",
        "id: team-a\ntags: [x, Y, z]\nowner:\n  name: Bees",
        "metadata:\n  id: team-c\n  tags: |\n    x\n    Y\nowner: [{ team: é }]",
    ]);
    project.append(
        "skillkit.toml",
        "[keys]\nid.equals = 'team-{folder}'\ntags = { type = 'list', max-length = 2, pattern = '^[a-z]+$' }\n\
         'owner.team' = { required = true, min-length = 2 }\n",
    );
    insta::assert_snapshot!(project.run(&["validate", "--format", "concise"]).stdout);
}

#[test]
fn init_declares_the_widespread_keys_and_may_leave_the_readme_alone() {
    let common = "risk: low\ncategory: x\n\"a b\": c\nuser-invokable: true";
    let project = with_keys(&[common, common, common, "rare: x"]);
    project
        .remove("skillkit.toml")
        .write("README.md", "# Ours\n")
        .succeed("init --no-index");
    let declared =
        "[keys]\n\"a b\" = {}  # 3 skills\ncategory = {}  # 3 skills\nrisk = {}  # 3 skills\n";
    assert!(
        project.read("skillkit.toml").ends_with(declared),
        "{}",
        project.read("skillkit.toml")
    );
    assert_eq!(
        (
            project.read("README.md").as_str(),
            project.findings(&[]).len()
        ),
        ("# Ours\n", 4)
    );
}

#[test]
fn an_index_has_no_empty_column_and_one_that_has_is_still_current() {
    let project = with_keys(&[""]);
    project.succeed("init");
    assert!(
        project
            .read("README.md")
            .contains("| Skill | Purpose |\n|---|---|\n| [a](a) | Does a. |\n")
    );
    project.edit(
        "README.md",
        "| Skill | Purpose |\n|---|---|\n|",
        "| Category | Skill | Purpose |\n|---|---|---|\n|  |",
    );
    project.write("skillkit.toml", "");
    assert!(
        !project
            .findings(&[])
            .iter()
            .any(|finding| finding.contains("stale-index"))
    );
    project.edit("README.md", "Does a.", "Did a.");
    assert!(
        project
            .findings(&[])
            .iter()
            .any(|finding| finding.contains("stale-index"))
    );
}
