//! Quick fixes, completion and hover.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::{PROMPT, Project, README, SKILL};

fn edit(line: u32, start: u32, end: u32, text: &str) -> Value {
    let at = |character| json!({ "line": line, "character": character });
    json!({ "range": { "start": at(start), "end": at(end) }, "newText": text })
}

fn labels(editor: &mut Editor, path: &str, typed: &str) -> Vec<String> {
    let items = editor
        .set_text(path, typed)
        .ask_after("completion", path, typed);
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["label"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_fix_is_offered_on_its_line_and_only_a_safe_one_is_preferred() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    for (typed, is_safe) in [("Review", true), ("reveiw", false)] {
        editor.open_with(
            SKILL,
            &project
                .read(SKILL)
                .replace("category: review", &format!("category: {typed}")),
        );
        let action = &editor.ask_after("codeAction", SKILL, "\ncategory")[0];
        assert_eq!(
            action["edit"],
            json!({ "changes": { editor.uri(SKILL): [edit(3, 10, 16, "review")] } })
        );
        assert_eq!(
            (&action["isPreferred"], &action["diagnostics"][0]["code"]),
            (&json!(is_safe), &json!("V-09"))
        );
        assert_eq!(editor.ask_after("codeAction", SKILL, "tier"), json!([]));
    }
}

#[test]
fn an_unsaved_edit_is_carried_to_the_other_files() {
    let project = Project::valid();
    let mut editor = Editor::start(project.commit());
    editor.open(README).edit(README, "50 files", "80 files");
    let action = &editor.ask_after("codeAction", README, "80")[0];
    let changes = action["edit"]["changes"].as_object().unwrap();
    assert_eq!(
        (changes.len(), &action["isPreferred"]),
        (1, &json!(true)),
        "{action}"
    );
    assert_eq!(
        changes[&editor.uri(SKILL)][0]["newText"]
            .as_str()
            .unwrap()
            .matches("80 files")
            .count(),
        2
    );
}

#[test]
fn a_fix_keeps_the_line_ends() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open_with(
        "README.md",
        "<!-- skillkit:index -->\r\n<!-- /skillkit:index -->\r\n",
    );
    let action = &editor.ask_after("codeAction", "README.md", "")[0];
    let text = action["edit"]["changes"][editor.uri("README.md")][0]["newText"]
        .as_str()
        .unwrap();
    assert!(
        text.contains("[flaky-tests]") && !text.replace("\r\n", "").contains('\n'),
        "{text:?}"
    );
}

#[test]
fn a_file_is_created_or_renamed_where_the_editor_can_and_nothing_is_in_the_way() {
    let (project, miscased) = (Project::valid(), SKILL.replace("SKILL", "skill"));
    let able =
        json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create", "rename"] } } });
    let mut editor = Editor::uninitialized(&project, &[]).initialized(able);
    let steps = |editor: &mut Editor, path: &str| {
        editor.ask_after("codeAction", path, "")[0]["edit"]["documentChanges"].clone()
    };

    project.remove(PROMPT);
    let creation = steps(editor.open(SKILL), SKILL);
    assert_eq!(
        creation[0],
        json!({ "kind": "create", "uri": editor.uri(PROMPT) })
    );
    assert_eq!(
        Editor::start(&project)
            .open(SKILL)
            .ask_after("codeAction", SKILL, ""),
        json!([])
    );
    project
        .write(PROMPT, creation[1]["edits"][0]["newText"].as_str().unwrap())
        .assert_clean();
    assert_eq!(editor.ask_after("codeAction", SKILL, ""), json!([]));

    std::fs::rename(project.path(SKILL), project.path(&miscased)).unwrap();
    let renaming = steps(editor.tell("didClose", SKILL).open(&miscased), &miscased);
    assert_eq!(
        renaming,
        json!([{ "kind": "rename", "oldUri": editor.uri(&miscased), "newUri": editor.uri(SKILL) }])
    );
}

#[test]
fn a_fix_to_a_closed_file_is_withheld_once_that_has_changed() {
    let project = Project::valid();
    project.edit(README, "/diff-summary", "/digest");
    let mut editor = Editor::start(&project);
    editor
        .open(SKILL)
        .edit(SKILL, "shortcut: /diff-summary", "shortcut: /digest");
    let action = editor.ask_after("codeAction", SKILL, "shortcut");
    assert!(
        action[0]["edit"]["changes"][editor.uri(PROMPT)].is_array(),
        "{action}"
    );
    project.write(PROMPT, "");
    assert_eq!(editor.ask_after("codeAction", SKILL, "shortcut"), json!([]));
}

#[test]
fn keys_and_values_follow_the_settings() {
    let project = Project::valid();
    project.write(
        "skillkit.toml",
        "categories = [\"review\", \"ops\"]\nhosts = [\"codex\"]\n",
    );
    let mut editor = Editor::start(&project);
    editor.open(SKILL).open(PROMPT).open(README);

    let keys = labels(&mut editor, SKILL, "---\nname: a\nt");
    let has = |key: &str| keys.iter().any(|own| own == key);
    assert!(
        has("tier") && has("description") && !has("name") && !has("argument-hint"),
        "{keys:?}"
    );
    assert_eq!(
        editor.ask_after("completion", SKILL, "\nt")[0]["textEdit"],
        edit(2, 0, 1, "description: ")
    );

    assert_eq!(
        labels(&mut editor, SKILL, "---\ncategory: "),
        ["review", "ops"]
    );
    assert_eq!(
        labels(&mut editor, SKILL, "---\ntier: "),
        ["1", "2", "3", "4", "existing"]
    );
    assert_eq!(
        labels(&mut editor, SKILL, "---\nplatforms:\n  - "),
        ["vscode", "github-copilot", "azure-devops"]
    );
    assert_eq!(
        labels(&mut editor, SKILL, "---\nshortcut: /"),
        ["/diff-summary"]
    );
    assert_eq!(
        labels(&mut editor, PROMPT, "---\nagent: "),
        ["agent", "ask", "plan"]
    );
    assert_eq!(labels(&mut editor, SKILL, "---\n---\ncategory: "), [""; 0]);
    assert_eq!(labels(&mut editor, README, "---\ncategory: "), [""; 0]);
    assert!(
        labels(&mut editor, README, "<!-- skillkit-ignore ").contains(&"broken-link".to_owned())
    );
}

#[test]
fn hover_gives_the_manual_of_a_finding_or_a_named_rule() {
    let project = Project::valid();
    let manual = |rule: &str| project.run(&["rules", rule]).stdout;
    let mut editor = Editor::start(&project);
    editor.open(SKILL).edit(SKILL, "tier: 2", "tier: 99");
    assert_eq!(
        editor.ask_after("hover", SKILL, "tier: 9")["contents"]["value"],
        manual("V-10")
    );
    assert_eq!(editor.ask_after("hover", SKILL, "# Diff"), Value::Null);

    editor.open_with("skillkit.toml", "[rules]\nbroken-link = \"off\"\n");
    assert_eq!(
        editor.ask_after("hover", "skillkit.toml", "brok")["contents"]["value"],
        manual("broken-link")
    );
}

#[test]
fn a_save_that_leaves_the_files_agreed_is_the_base_of_the_next_edit() {
    let project = Project::valid();
    project.commit();
    let mut editor = Editor::start(&project);
    editor.open(README).settle();
    project
        .edit(README, "50 files", "80 files")
        .edit(SKILL, "50 files", "80 files");
    editor.tell("didSave", README).settle();
    project.edit(README, "80 files", "90 files");
    editor.tell("didSave", README).settle();
    project.succeed("sync");
    assert_eq!(project.read(SKILL).matches("90 files").count(), 2);
}
