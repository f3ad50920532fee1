//! Times one keystroke in the language server, from the edit to its diagnostics.

use std::{
    fs,
    io::BufReader,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::{measure::median, repository::Repository};

const EDITS: usize = 41;

pub fn one_edit(skillkit: &Path, repository: &Repository) -> Result<Duration> {
    let root = &repository.root;
    let skill = root.join(&repository.changed_skill).join("SKILL.md");
    let (uri, text) = (
        format!("file://{}", skill.display()),
        fs::read_to_string(&skill)?,
    );
    let mut server = Command::new(skillkit)
        .arg("lsp")
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut input, mut output) = (
        server.stdin.take().context("no stdin")?,
        BufReader::new(server.stdout.take().context("no stdout")?),
    );
    let notification =
        |method: &str, params: Value| Message::from(Notification::new(method.to_owned(), params));

    Message::from(Request::new(
        1.into(),
        "initialize".to_owned(),
        json!({"capabilities": {}}),
    ))
    .write(&mut input)?;
    notification("initialized", json!({})).write(&mut input)?;
    let document = json!({"uri": uri, "languageId": "markdown", "version": 0, "text": text});
    notification("textDocument/didOpen", json!({"textDocument": document})).write(&mut input)?;

    let mut times = Vec::new();
    for version in 1..=EDITS {
        // Each edit adds a fault of its own, so that its diagnostics cannot be mistaken for an earlier one's.
        // It is a dead link, which every profile reports.
        let key = format!("typed-{version}-page.md");
        let edited = text.replacen(
            "\ndescription: ",
            &format!("\ndescription: Edit {version} "),
            1,
        );
        let changed = edited.replacen("\n---\n", &format!("\n---\n\nRead [this]({key}).\n"), 1);
        let started = Instant::now();
        let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": changed}]});
        notification("textDocument/didChange", change).write(&mut input)?;
        while !matches!(Message::read(&mut output)?.context("the server stopped")?, Message::Notification(sent) if sent.params.to_string().contains(&key))
        {
        }
        times.push(started.elapsed());
    }
    server.kill()?;
    server.wait()?;
    Ok(median(times))
}
