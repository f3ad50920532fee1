//! The copies of `npx skills`, `apm` and `gh skill` are theirs: no command changes, adopts or deletes one.

use std::collections::BTreeSet;

use crate::{
    cases::copy_of,
    support::{Project, repository},
};

const PROJECTS: [(&str, &str); 3] = [
    ("npx-skills", "`npx skills`"),
    ("apm", "`apm`"),
    ("gh-skill", "`gh skill`"),
];
const COPY: &str = ".agents/skills/seed-sorter/SKILL.md";

fn filled_by(installer: &str) -> Project {
    copy_of(
        &repository()
            .join("fixtures/cases/installers")
            .join(installer),
    )
}

fn own_skill(project: &Project, name: &str) {
    project.write(
        &format!("skills/{name}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Sorts. Use when sowing.\n---\n\nSort.\n"),
    );
}

#[test]
fn a_finding_in_a_copy_has_no_fix_and_says_to_mend_the_source() {
    for (folder, installer) in PROJECTS {
        let project = filled_by(folder);
        project.edit(COPY, "(references/calendar.md)", "(references/Calendar.md)");
        let before = project.tree();
        let run = project.run(&["validate", "--unsafe-fixes", "--profile", "catalog"]);
        let advice = format!("{installer} installed this copy, so mend its source");
        assert!(run.stdout.contains(&advice), "{run:?}");
        assert_eq!(project.tree(), before, "{folder}");
    }
}

#[test]
fn a_copy_is_not_moved_and_its_links_are_not_rewritten() {
    for (folder, installer) in PROJECTS {
        let project = filled_by(folder);
        project.refuse("move seed-sorter sorter", installer);
        own_skill(&project, "beds");
        project.append(COPY, "\nSee [beds](../../../skills/beds/SKILL.md).\n");
        let before = project.read(COPY);
        project.succeed("move beds rows");
        project.succeed("move --layout flat");
        assert_eq!(project.read(COPY), before, "{folder}");
    }
}

#[test]
fn not_even_force_installs_over_a_copy() {
    for (folder, installer) in PROJECTS {
        let project = filled_by(folder);
        own_skill(&project, "seed-sorter");
        own_skill(&project, "beds");
        let before = project.read(COPY);
        let run = project.run(&["install", "--host", "codex", "--force"]);
        assert!(run.code == 1 && run.stderr.contains(installer), "{run:?}");
        assert!(project.path(".agents/skills/beds/SKILL.md").exists());
        project.succeed("uninstall --all --force");
        assert_eq!(project.read(COPY), before, "{folder}");
    }
}

#[test]
fn a_copy_that_another_installer_takes_over_is_not_uninstalled() {
    let project = Project::empty();
    own_skill(&project, "seed-sorter");
    own_skill(&project, "beds");
    project.succeed("install --host codex");
    project.write("skills-lock.json", r#"{"skills": {"Seed Sorter": {}}}"#);
    project.succeed("uninstall --all");
    assert!(project.path(COPY).exists() && !project.path(".agents/skills/beds").exists());
}

#[test]
fn a_lock_file_that_cannot_be_read_may_list_any_copy() {
    let project = filled_by("apm");
    project.write("apm.lock.yaml", "<<<<<<< ours\ndependencies: [\n");
    project.refuse("move frost-dates frosts", "`apm.lock.yaml` cannot be read");
}

#[test]
fn list_shows_every_skill_and_who_installed_it() {
    for (folder, installer) in [("npx-skills", "skills"), ("apm", "apm"), ("gh-skill", "gh")] {
        let project = filled_by(folder);
        own_skill(&project, "beds");
        project.succeed("install --host claude");
        project.write(".codex/skills/team/by-hand/SKILL.md", "");
        let report = project.succeed("list --check --format json").json();
        let mut found = BTreeSet::new();
        for row in report["skills"].as_array().unwrap() {
            found.insert((row["name"].as_str().unwrap(), row["installer"].as_str()));
        }
        let expected = [
            ("beds", Some("skillkit")),
            ("by-hand", None),
            ("frost-dates", Some(installer)),
            ("seed-sorter", Some(installer)),
        ];
        assert_eq!(found, expected.into());
    }
}
