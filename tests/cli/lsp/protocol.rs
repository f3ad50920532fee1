use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::{PROMPT, Project, README, SKILL};

#[test]
fn the_life_cycle_is_kept() {
    let project = Project::empty();
    let mut editor = Editor::uninitialized(&project, &[]);
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32002));
    let answer = editor
        .request("initialize", json!({ "capabilities": {} }))
        .unwrap();
    assert_eq!(answer["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.request("initialize", json!({})), Err(-32600));
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32600));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), 0);

    let mut abrupt = Editor::start(&project);
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.exit_code(), 1);
    assert_eq!(
        Editor::start(&project).exit_code(),
        0,
        "the editor has gone"
    );
}

#[test]
fn files_are_watched_where_the_editor_can() {
    let project = Project::empty();
    assert!(Editor::start(&project).settle().heard.is_empty());
    let able = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::uninitialized(&project, &[]).initialized(able);
    let (method, params) = &editor.settle().heard[0];
    assert_eq!(method, "client/registerCapability");
    assert_eq!(
        params["registrations"][0]["registerOptions"]["watchers"][0],
        json!({ "globPattern": "**/*" })
    );
}

#[test]
fn bad_messages_cost_only_themselves() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    assert_eq!(
        editor.request("textDocument/completion", json!({ "position": 3 })),
        Err(-32602)
    );
    editor.notify("textDocument/didOpen", json!([1]));
    editor.notify("$/cancelRequest", json!({ "id": 99 }));
    for uri in ["untitled:1".to_owned(), editor.uri("never/opened/SKILL.md")] {
        let params = json!({ "textDocument": { "uri": uri }, "position": { "line": 9, "character": 9 }, "contentChanges": [] });
        editor.notify("textDocument/didChange", params.clone());
        assert_eq!(
            editor.request("textDocument/hover", params),
            Ok(Value::Null)
        );
    }
    assert_eq!(
        editor
            .heard
            .iter()
            .filter(|(method, _)| method == "window/logMessage")
            .count(),
        1
    );
    editor
        .open(SKILL)
        .edit(SKILL, "tier: 2", "tier: 9")
        .assert_shows(&[&format!("error V-10 {SKILL}:5")]);
}

#[test]
fn whatever_may_be_a_request_is_answered() {
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let input = [
        frame(r#"{"id":0,"method":"initialize"}"#),
        frame(r#"{"id":5,"#),
        frame("[]"),
        frame(r#"{"id":"a","method":3}"#),
        frame(r#"{"id":{},"method":"shutdown"}"#),
        frame(r#"{"id":1,"result":null}"#),
        "Content-Length: many\r\n\r\n{}".to_owned(),
        frame(r#"{"id":1099511627776,"method":"shutdown"}"#),
    ];
    let mut server = assert_cmd::Command::new(env!("CARGO_BIN_EXE_skillkit"));
    let output = String::from_utf8(
        server
            .arg("lsp")
            .write_stdin(input.concat())
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    let bodies = output
        .split("Content-Length")
        .filter_map(|frame| Some(frame.split_once("\r\n\r\n")?.1));
    let answers = bodies
        .map(|body| serde_json::from_str::<Value>(body).unwrap())
        .filter(|sent| sent["method"].is_null());
    assert_eq!(
        answers
            .map(|answer| format!("{} {}", answer["id"], answer["error"]["code"]))
            .collect::<Vec<_>>()
            .join(", "),
        "0 null, null -32700, null -32600, \"a\" -32600, null -32600, null -32700, 1099511627776 null"
    );
}

#[test]
fn text_that_is_not_unicode_is_still_checked() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    editor.open(SKILL);
    let range =
        json!({ "start": { "line": 4, "character": 6 }, "end": { "line": 4, "character": 7 } });
    let params = json!({ "textDocument": { "uri": editor.uri(SKILL) }, "contentChanges": [{ "range": range, "text": "@" }] });
    let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
    let (head, tail) = message.split_once("\"@\"").unwrap();
    editor.send_raw(&[head.as_bytes(), b"\"x\\ud83d\xE9\"", tail.as_bytes()].concat());
    editor
        .settle()
        .assert_shows(&[&format!("error V-10 {SKILL}:5")]);
}

#[test]
fn every_stage_of_typing_a_file_is_answered() {
    let project = Project::valid();
    let mut editor = Editor::start(&project);
    for path in [SKILL, README, PROMPT] {
        let whole = project.read(path);
        editor.open(path);
        for typed in (0..whole.len()).step_by(7).map(|end| &whole[..end]) {
            editor.set_text(path, typed);
            for method in ["completion", "hover", "codeAction"] {
                editor.ask_after(method, path, typed);
            }
        }
        editor.set_text(path, &whole).assert_shows(&[]);
    }
    assert!(
        editor.heard.iter().all(|(_, params)| params["type"] != 1),
        "{:?}",
        editor.heard
    );
}

#[test]
fn a_uri_comes_back_as_the_editor_spelt_it() {
    let project = Project::empty();
    let path = "my skills/café #1/SKILL.md";
    project.write(path, "No frontmatter.\n");
    let mut editor =
        Editor::uninitialized(&project, &["--profile", "standard"]).initialized(json!({}));
    editor
        .open(path)
        .assert_shows(&[&format!("error V-01 {path}:1")]);
    editor.tell("didClose", path).assert_shows(&[]);

    let unescaped = editor.uri("") + path;
    editor.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": unescaped, "text": "" } }),
    );
    assert_eq!(editor.settle().published[&unescaped].len(), 1);
}
