//! `list`, `uninstall`, and `install` in a project that only consumes skills.

use crate::{
    install::{HOSTS, install},
    support::{Project, Run},
};

const INVOICES: &str =
    "Match each invoice to its order, and flag the totals that differ by more than a cent.";
const PHOTOS: &str =
    "Group photos by the day they were taken, then drop the blurred ones from every group.";

fn skill(project: &Project, folder: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    project.write(
        &format!("{folder}/SKILL.md"),
        format!("---\nname: {name}\ndescription: Helps.\n---\n{body}\n"),
    );
}

/// `catalog/` with two skills, beside an empty `app/`.
fn side_by_side() -> Project {
    let project = Project::empty();
    skill(&project, "catalog/skills/invoices", INVOICES);
    skill(&project, "catalog/skills/photos", PHOTOS);
    project.write("app/main.c", "");
    project
}

#[track_caller]
fn succeed_in(project: &Project, folder: &str, command: &str) -> Run {
    let run = project.run_in(folder, &command.split(' ').collect::<Vec<_>>());
    assert_eq!(run.code, 0, "{command}: {run:?}");
    run
}

/// Each copy in `app/` as "name host state", with a star if it is edited.
fn listed(project: &Project) -> Vec<String> {
    let brief = |row: &serde_json::Value| {
        let star = if row["edited"] == true { "*" } else { "" };
        format!("{} {} {}{star}", row["name"], row["host"], row["state"]).replace('"', "")
    };
    project.succeed("list --into app --format json").json()["skills"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["installer"] == "skillkit")
        .map(brief)
        .collect()
}

#[test]
fn install_list_update_and_uninstall_end_where_they_began_for_every_host() {
    for (host, folder) in HOSTS {
        let project = Project::empty();
        for (path, bytes) in Project::valid().files() {
            project.write(&format!("catalog/{path}"), bytes);
        }
        project.write("app/main.c", "").write(
            "catalog/skills/review/diff-summary/assets/logo.bin",
            [0, 1, 2],
        );
        let app = || {
            project
                .tree()
                .into_iter()
                .filter(|(path, _)| path.starts_with("app"))
                .collect::<Vec<_>>()
        };
        let before = app();
        succeed_in(
            &project,
            "catalog",
            &format!("install --host {host} --into ../app"),
        );
        project.append("catalog/skills/review/diff-summary/SKILL.md", "\nMore.\n");
        project.write("catalog/skills/review/diff-summary/assets/logo.bin", [0, 3]);
        assert_eq!(
            listed(&project),
            [
                format!("diff-summary {host} behind"),
                format!("flaky-tests {host} current")
            ]
        );

        succeed_in(&project, "app", "install");
        assert!(
            project
                .read(&format!("app/{folder}/skills/diff-summary/SKILL.md"))
                .ends_with("More.\n")
        );
        assert_eq!(
            listed(&project),
            [
                format!("diff-summary {host} current"),
                format!("flaky-tests {host} current")
            ]
        );
        succeed_in(&project, "app", "uninstall diff-summary");
        succeed_in(&project, "app", "uninstall flaky-tests");
        assert_eq!(app(), before, "{host}");
    }
}

#[test]
fn copies_with_the_first_form_of_record_are_listed_updated_and_removed() {
    let copies = |state: &str| ["claude", "codex"].map(|host| format!("photos {host} {state}"));
    let project = Project::fixture("consumer-v1");
    let all = listed(&project);
    assert_eq!(
        all[..2],
        ["photos vscode current", "photos copilot current"]
    );
    assert_eq!(all[2..], copies("current"));

    project.remove("catalog/.github").remove("catalog/skills");
    let text = Project::fixture("consumer-v1").read("catalog/skills/photos/SKILL.md");
    project.write(
        "catalog/skills/pictures/SKILL.md",
        text.replace("name: photos", "name: pictures"),
    );
    assert_eq!(listed(&project)[2..], copies("renamed"));
    succeed_in(&project, "app", "install");
    assert_eq!(
        listed(&project),
        ["vscode", "copilot", "claude", "codex"].map(|host| format!("pictures {host} current"))
    );

    for (project, name) in [
        (project, "pictures"),
        (Project::fixture("consumer-v1"), "photos"),
    ] {
        project.succeed(&format!("uninstall {name} --into app"));
        assert_eq!(std::fs::read_dir(project.path("app")).unwrap().count(), 0);
    }
}

#[test]
fn folders_that_were_there_before_stay() {
    let project = Project::empty();
    for folder in [".github/prompts", ".claude/skills", ".agents"] {
        std::fs::create_dir_all(project.path(folder)).unwrap();
    }
    let before = project.tree();
    project.succeed("install --bundled repo-memory --host vscode,claude,cursor");
    project.succeed("uninstall --all");
    assert_eq!(project.tree(), before);
    project.refuse("uninstall --all", "no skills are installed");
    assert_eq!(
        project.succeed("list").stdout,
        "No skills are installed in `.`.\n"
    );
}

#[test]
fn uninstall_keeps_what_is_the_users() {
    let project = side_by_side();
    succeed_in(&project, "catalog", "install --into ../app --host claude");
    skill(&project, "app/.claude/skills/own", "Mine.");
    skill(&project, "catalog/skills/photos", "New.");
    assert!(
        succeed_in(&project, "app", "install")
            .stdout
            .starts_with("updated .claude/skills/photos\n")
    );
    project.refuse(
        "uninstall own --into app --force",
        "skillkit did not install",
    );
    project.refuse("uninstall photo --into app", "did you mean `photos`?");
    project.refuse(
        "uninstall photos --into app --host codex",
        "no installed skill for Codex",
    );

    project
        .append("app/.claude/skills/photos/SKILL.md", "Mine.\n")
        .write("app/.claude/skills/photos/notes.txt", "n");
    project.edit("app/.claude/skills/invoices/SKILL.md", "\n", "\r\n");
    assert_eq!(
        listed(&project),
        ["invoices claude current", "photos claude current*"]
    );
    let table = project.succeed("list --into app").stdout;
    let words: Vec<&str> = table.split(' ').filter(|word| !word.is_empty()).collect();
    assert!(
        words
            .join(" ")
            .contains("photos claude skillkit ../catalog edited (SKILL.md)\n"),
        "{table}"
    );
    project.refuse(
        "uninstall invoices photos --into app",
        "photos/SKILL.md` has been edited",
    );
    assert!(
        project
            .succeed("uninstall photos --into app --force --diff")
            .stdout
            .contains("-Mine.")
    );
    assert!(
        project
            .succeed("uninstall invoices photos --into app --force")
            .stdout
            .contains("photos` stays")
    );
    let left: Vec<String> = project
        .files()
        .into_keys()
        .filter(|path| path.starts_with("app/."))
        .collect();
    assert_eq!(
        left,
        [
            "app/.claude/skills/own/SKILL.md",
            "app/.claude/skills/photos/notes.txt"
        ]
    );
}

#[test]
fn an_uninstalled_skill_comes_back_only_by_name() {
    let project = side_by_side();
    succeed_in(&project, "catalog", "install --into ../app");
    succeed_in(&project, "app", "uninstall photos");
    succeed_in(&project, "app", "install");
    succeed_in(&project, "catalog", "install --into ../app --host copilot");
    assert!(
        succeed_in(&project, "catalog", "install --into ../app")
            .stdout
            .contains("uninstalled: `photos`")
    );
    assert_eq!(
        listed(&project),
        ["invoices vscode current", "invoices copilot current"]
    );

    succeed_in(&project, "app", "install photos");
    assert_eq!(listed(&project).len(), 4);
    assert!(
        !project
            .read("app/.github/skills/.skillkit-install.json")
            .contains("uninstalled")
    );
}

#[test]
fn a_copy_stays_while_another_host_has_it() {
    let project = Project::empty();
    project.succeed("install --bundled repo-memory --host vscode,copilot --into app");
    project.succeed("uninstall repo-memory --host vscode --into app");
    assert!(
        project.path("app/.github/skills/repo-memory").exists()
            && !project.path("app/.github/prompts").exists()
    );
    succeed_in(&project, "app", "install");
    assert_eq!(listed(&project), ["repo-memory copilot current"]);

    // A host without copies gets what the others have.
    succeed_in(&project, "app", "install --host claude");
    assert_eq!(
        listed(&project),
        ["repo-memory copilot current", "repo-memory claude current"]
    );
}

#[test]
fn a_source_that_is_gone_is_named_and_costs_no_copy() {
    let project = side_by_side();
    skill(&project, "other/skills/notes", "Take notes.");
    succeed_in(&project, "catalog", "install photos --into ../app");
    succeed_in(&project, "other", "install --into ../app");
    skill(&project, "catalog/skills/photos", "New.");
    for removed in ["other/skills", "other"] {
        let run = project.remove(removed).run_in("app", &["install"]);
        assert!(
            run.code == 1 && run.stderr.contains("`notes` from the source `../other`"),
            "{run:?}"
        );
        assert_eq!(
            listed(&project),
            ["notes vscode source-unavailable", "photos vscode current"]
        );
    }
    skill(&project, "moved/skills/notes", "Take more notes.");
    assert!(
        succeed_in(&project, "moved", "install --into ../app")
            .stderr
            .contains("was a copy of `../other/skills/notes`")
    );
}

#[test]
fn a_renamed_skill_replaces_its_copy_and_a_sibling_does_not() {
    let project = side_by_side();
    skill(&project, "catalog/skills/bills", INVOICES);
    succeed_in(&project, "catalog", "install invoices photos --into ../app");
    project
        .remove("catalog/skills/invoices")
        .remove("catalog/skills/photos");
    skill(
        &project,
        "catalog/skills/media/pictures",
        &format!("{PHOTOS} Keep the rest."),
    );
    skill(
        &project,
        "catalog/skills/fresh",
        "Something else altogether.",
    );
    assert_eq!(
        listed(&project),
        ["invoices vscode removed", "photos vscode renamed"]
    );
    assert!(
        succeed_in(&project, "app", "install")
            .stdout
            .contains("created .github/skills/pictures (was photos)")
    );
    assert_eq!(listed(&project), ["pictures vscode current"]);

    project.remove("catalog/skills/media");
    skill(&project, "catalog/skills/albums", PHOTOS);
    succeed_in(&project, "catalog", "install albums --into ../app");
    assert_eq!(listed(&project), ["albums vscode current"]);
}

#[test]
fn a_catalog_with_copies_from_elsewhere_updates_them_when_asked() {
    let project = Project::valid();
    install(&project, &["--bundled", "repo-memory"]);
    assert!(
        project
            .succeed("install")
            .stdout
            .contains("`skillkit install --update`")
    );
    assert_eq!(
        install(&project, &["--update"]),
        [
            "unchanged diff-summary",
            "unchanged flaky-tests",
            "unchanged repo-memory"
        ]
    );
}
