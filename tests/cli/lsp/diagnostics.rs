use lsp_types::FileChangeType;
use serde_json::json;

use super::editor::Editor;
use crate::support::{PROMPT, Project, README, SKILL};

const OTHER: &str = "skills/testing/flaky-tests/SKILL.md";
const STYLE: &str = "skills/review/diff-summary/references/style.md";

#[test]
fn editing_the_skill_updates_its_readme_before_saving() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open(SKILL).assert_shows(&[]);
    editor.set_text(SKILL, &project.read(SKILL).replace("50 files", "60 files"));
    editor.assert_shows(&[&format!("error V-06 {README}:27")]);
    let related = &editor.published[&editor.uri(README)][0]["relatedInformation"][0];
    assert_eq!(related["location"]["uri"], editor.uri(SKILL));

    editor
        .open(README)
        .edit(README, "50 files", "60 files")
        .assert_shows(&[]);
    editor
        .tell("didClose", README)
        .assert_shows(&[&format!("error V-06 {README}:27")]);
    editor.tell("didClose", SKILL).assert_shows(&[]);
}

#[test]
fn each_edit_shows_what_validate_finds_once_it_is_saved() {
    let (project, saved) = (Project::valid(), Project::valid());
    for each in [&project, &saved] {
        each.write(
            ".github/prompts/by-name.prompt.md",
            "---\nmode: agent\n---\n",
        );
        each.remove(".github/prompts/flaky-tests.prompt.md");
    }
    let open = [SKILL, README, PROMPT, OTHER, "README.md"];
    let mut editor = Editor::start(&project);
    for path in open {
        editor.open(path);
    }
    for (path, old, new) in [
        (SKILL, "name: diff-summary", "name: flaky-tests"),
        (SKILL, "name: flaky-tests", "name: diff-summary"),
        (SKILL, "shortcut: /diff-summary", "shortcut: /flaky-tests"),
        (
            README,
            "Summarises a diff for its reviewers.",
            "Translates legal contracts into French.",
        ),
        (
            OTHER,
            "description: ",
            "description: Translates legal contracts into French. ",
        ),
        (OTHER, "name: flaky-tests", "name: by-name"),
        (OTHER, "name: by-name", "name: flaky-tests"),
        (PROMPT, "SKILL.md)", "SKILL.md#steps)"),
        (SKILL, "## Steps", "## Stages"),
        (SKILL, "tier: 2", "tier: [2"),
        (SKILL, "tier: [2", "tier: 2"),
        ("README.md", "\n", "\n[gone](gone.md)\n"),
    ] {
        editor.edit(path, old, new);
        saved.write(path, editor.text(path));
        assert_eq!(editor.findings(), saved.findings(&open), "after {new:?}");
    }
}

#[test]
fn a_clash_shows_on_the_open_skill_and_clears_from_either_side() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    let clashes = |editor: &Editor| -> Vec<String> {
        editor
            .findings()
            .into_iter()
            .filter(|finding| finding.contains("duplicate-name"))
            .collect()
    };
    editor
        .open(SKILL)
        .edit(SKILL, "name: diff-summary", "name: flaky-tests");
    assert_eq!(
        clashes(&editor),
        [format!("error duplicate-name {SKILL}:2")]
    );
    assert_eq!(
        clashes(editor.open(OTHER)),
        [format!("error duplicate-name {OTHER}:2")]
    );
    editor
        .edit(SKILL, "name: flaky-tests", "name: diff-summary")
        .assert_shows(&[]);
}

#[test]
fn columns_count_utf16_units() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open_with(
        SKILL,
        &(project.read(SKILL).replace('\n', "\r\n") + "\r\n## Notes\r\n\r\n🙂é [a](gone🙂.md)\r\n"),
    );
    let range = &editor.published[&editor.uri(SKILL)][0]["range"];
    assert_eq!(
        *range,
        json!({ "start": { "line": 34, "character": 8 }, "end": { "line": 34, "character": 17 } })
    );
}

#[test]
fn changes_on_disk_are_noticed() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open(SKILL);

    project.remove("skills/review/diff-summary/references");
    editor.report_on_disk(
        "skills/review/diff-summary/references",
        FileChangeType::DELETED,
    );
    editor.assert_shows(&[&format!("error broken-link {SKILL}:25")]);
    project.write(STYLE, "Text.\n");
    editor.tell("didSave", STYLE).assert_shows(&[]);

    project.write("skillkit.toml", "tiers = [1]\n");
    editor
        .report_on_disk("skillkit.toml", FileChangeType::CREATED)
        .assert_shows(&[&format!("error V-10 {SKILL}:5")]);
    project.remove("skillkit.toml");
    editor
        .report_on_disk("skillkit.toml", FileChangeType::DELETED)
        .assert_shows(&[]);

    project.write("moved-in/diff-summary/SKILL.md", project.read(SKILL));
    editor.report_on_disk("moved-in", FileChangeType::CREATED);
    editor.assert_shows(&[&format!("error duplicate-name {SKILL}:2")]);
    project.remove("moved-in");
    editor
        .report_on_disk("moved-in", FileChangeType::DELETED)
        .assert_shows(&[]);
}

#[test]
fn a_linked_page_counts_as_it_is_typed() {
    let project = Project::valid();
    project.edit(SKILL, "style.md)", "style.md#tone)");
    let mut editor = Editor::start(&project);
    editor
        .open(SKILL)
        .assert_shows(&[&format!("warning broken-link {SKILL}:25")]);
    editor
        .open(STYLE)
        .set_text(STYLE, "# Tone\n")
        .assert_shows(&[]);
}

#[test]
fn a_skill_that_was_never_saved_is_checked() {
    let project = Project::valid();
    project.write("skillkit.toml", "profile = \"standard\"\n");
    let (mut editor, path) = (Editor::start(&project), "skills/fresh/SKILL.md");
    editor
        .open_with(path, "")
        .assert_shows(&[&format!("error V-01 {path}:1")]);
    editor
        .set_text(
            path,
            "---\nname: fresh\ndescription: Does a new thing.\n---\n",
        )
        .assert_shows(&[]);
}

#[test]
fn files_outside_a_catalog_get_nothing() {
    let project = Project::empty();
    project
        .write("below/broken/SKILL.md", "")
        .write("app/.github/prompts/a.prompt.md", "---\nmode: ask\n---\n");
    let mut editor = Editor::start(&project);
    for path in [
        "README.md",
        "notes.md",
        "app/README.md",
        "app/.github/prompts/a.prompt.md",
    ] {
        editor
            .open_with(path, "[gone](gone.md)\n")
            .assert_shows(&[]);
        assert_eq!(editor.ask_after("completion", path, "["), json!([]));
    }
}

#[test]
fn each_root_has_its_own_settings_and_names() {
    let project = Project::empty();
    let skill = "---\nname: twin\ndescription: Does a thing.\nodd: 1\n---\n";
    project
        .write("a/skillkit.toml", "profile = \"standard\"\n")
        .write("a/twin/SKILL.md", skill);
    project.write(
        "b/skillkit.toml",
        "profile = \"standard\"\n[rules]\nunknown-key = \"error\"\n",
    );
    project.write("b/twin/SKILL.md", skill);
    let mut editor = Editor::start(&project);
    editor.open("a/twin/SKILL.md").open("b/twin/SKILL.md");
    editor.assert_shows(&[
        "warning unknown-key a/twin/SKILL.md:4",
        "error unknown-key b/twin/SKILL.md:4",
    ]);
}

#[test]
fn broken_settings_are_shown_and_the_last_sound_ones_apply() {
    let project = Project::valid();
    project.write("skillkit.toml", "tiers = [1]\nprofil = 1\n");
    let (mut editor, tier) = (Editor::start(&project), format!("error V-10 {SKILL}:5"));
    editor
        .open(SKILL)
        .edit(SKILL, "# Diff", "# A diff")
        .assert_shows(&["error - skillkit.toml:2"]);
    let [(method, params)] = &editor.heard[..] else {
        panic!("{:?}", editor.heard)
    };
    assert!(
        method == "window/showMessage"
            && params["message"]
                .as_str()
                .unwrap()
                .contains("did you mean `profile`?")
    );

    editor
        .open("skillkit.toml")
        .set_text("skillkit.toml", "tiers = [1]\n")
        .assert_shows(&[&tier]);
    for (broken, line) in [("tiers = [", 1), ("[rules]\n\nV-99 = \"off\"", 3)] {
        editor
            .set_text("skillkit.toml", broken)
            .assert_shows(&[&format!("error - skillkit.toml:{line}"), &tier]);
    }
    editor.set_text("skillkit.toml", "").assert_shows(&[]);
}

#[test]
fn the_encoding_on_disk_counts() {
    let project = Project::valid();
    let text = project.read(SKILL);
    project.write("skillkit.toml", "hosts = ['codex']\n");
    project.write(SKILL, format!("\u{FEFF}{text}"));
    let mut editor = Editor::start(&project);
    editor
        .open_with(SKILL, &text)
        .assert_shows(&[&format!("warning host-load {SKILL}:1")]);
    assert_eq!(editor.ask_after("codeAction", SKILL, ""), json!([]));
    project.write(SKILL, [text.as_bytes(), b"caf\xE9"].concat());
    editor
        .tell("didSave", SKILL)
        .edit(SKILL, "# Diff", "# A diff");
    assert!(
        editor.published[&editor.uri(SKILL)][0]["message"]
            .as_str()
            .unwrap()
            .contains("not valid UTF-8")
    );
    project.write(SKILL, text);
    editor.tell("didSave", SKILL).assert_shows(&[]);
}

#[test]
fn a_huge_buffer_or_a_flood_of_findings_is_cut_short() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open_with(SKILL, &(project.read(SKILL) + &"x".repeat(5 << 20)));
    assert!(
        editor.published[&editor.uri(SKILL)][0]["message"]
            .as_str()
            .unwrap()
            .contains("the limit is 4 MiB")
    );

    editor.set_text(
        SKILL,
        &(project.read(SKILL) + "\n## Notes\n\n" + &"[a](gone.md)\n".repeat(600)),
    );
    let shown = &editor.published[&editor.uri(SKILL)];
    assert!(
        shown.len() == 501
            && shown[500]["message"]
                .as_str()
                .unwrap()
                .starts_with("500 of 600 findings")
    );
}

#[cfg(unix)]
#[test]
fn a_skill_opened_through_a_symlink_is_checked_once() {
    let project = Project::valid();
    project.symlink(
        ".claude/skills/diff-summary",
        "../../skills/review/diff-summary",
    );
    let (mut editor, path) = (
        Editor::start(&project),
        ".claude/skills/diff-summary/SKILL.md",
    );
    editor
        .open(path)
        .edit(path, "tier: 2", "tier: 9")
        .assert_shows(&[&format!("error V-10 {path}:5")]);
}

#[test]
fn the_settings_baseline_hides_what_it_accepts() {
    let project = Project::valid();
    project
        .edit(SKILL, "tier: 2", "tier: 7")
        .succeed("validate --write-baseline accepted.json");
    project.write("skillkit.toml", "baseline = \"accepted.json\"\n");
    let mut editor = Editor::start(&project);
    editor.open(SKILL).assert_shows(&[]);
    editor
        .open(README)
        .edit(README, "50 files", "60 files")
        .assert_shows(&[&format!("error V-06 {README}:27")]);
}

#[test]
fn a_plugin_without_skills_is_checked_as_it_is_typed() {
    const MANIFEST: &str = ".claude-plugin/plugin.json";
    let project = Project::empty();
    project
        .write(
            MANIFEST,
            r#"{"name": "garden", "agents": "./crew/scout.md"}"#,
        )
        .write("crew/scout.md", "Text.\n");
    let mut editor = Editor::start(&project);
    editor.open(MANIFEST).assert_shows(&[]);
    editor
        .edit(MANIFEST, "./crew", "crew")
        .assert_shows(&[&format!("error plugin-manifest {MANIFEST}:1")]);
    editor
        .edit(MANIFEST, "crew", "./crew")
        .open("crew/scout.md")
        .assert_shows(&["warning agent-file crew/scout.md:1"]);
}

#[test]
fn a_house_rule_is_checked_as_one_types_in_any_kind_of_file() {
    let project = Project::valid();
    project
        .write(
            "skillkit.toml",
            "[[check]]\nname = 'ours'\nfiles = '*.cfg'\nforbid = 'XXX'\n",
        )
        .write("tools/a.cfg", "one\ntwo\n");
    let mut editor = Editor::start(&project);
    editor.open("tools/a.cfg").assert_shows(&[]);
    editor
        .edit("tools/a.cfg", "two", "XXX")
        .assert_shows(&["error ours tools/a.cfg:2"]);
    editor
        .open("skillkit.toml")
        .edit("skillkit.toml", "*.cfg", "*.ini");
    editor.assert_shows(&["warning ours skillkit.toml:2"]);
}

#[test]
fn an_installed_copy_falls_behind_when_its_source_is_saved() {
    let project = Project::valid();
    project.succeed("install --host claude");
    let mut editor = Editor::start(&project);
    let edited = project.read(SKILL) + "\n## Notes\n\nBe brief.\n";
    editor
        .open(SKILL)
        .set_text(SKILL, &edited)
        .assert_shows(&[]);
    project.write(SKILL, edited);
    editor
        .tell("didSave", SKILL)
        .assert_shows(&["warning stale-copy .claude/skills/diff-summary/SKILL.md:1"]);
}

#[test]
fn an_edit_does_not_forget_what_a_sparse_checkout_leaves_out() {
    let project = Project::valid();
    project.commit().git(&["sparse-checkout", "set", "skills"]);
    let mut editor = Editor::start(&project);
    editor.open(SKILL).assert_shows(&[]);
    editor
        .edit(SKILL, "## Steps", "## Stages")
        .assert_shows(&[]);
}
