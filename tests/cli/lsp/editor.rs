//! Just enough of an editor to talk to `skillkit lsp`.

use std::{
    collections::BTreeMap,
    io::{BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use lsp_server::{Message, Notification, Request};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::Project;

pub struct Editor<'a> {
    project: &'a Project,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The latest diagnostics for each URI.
    pub published: BTreeMap<String, Vec<Value>>,
    /// Everything else that the server sent unasked, as (method, params).
    pub heard: Vec<(String, Value)>,
    buffers: BTreeMap<String, String>,
}

impl<'a> Editor<'a> {
    pub fn uninitialized(project: &'a Project, flags: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillkit"));
        command
            .args(["lsp", "--stdio", "--clientProcessId=1"])
            .args(flags)
            .env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .current_dir(project.path(""));
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self {
            project,
            server,
            output,
            published: BTreeMap::new(),
            heard: Vec::new(),
            buffers: BTreeMap::new(),
        }
    }

    pub fn start(project: &'a Project) -> Self {
        Self::uninitialized(project, &[]).initialized(json!({}))
    }

    pub fn initialized(mut self, capabilities: Value) -> Self {
        self.request("initialize", json!({ "capabilities": capabilities }))
            .unwrap();
        self.notify("initialized", json!({}));
        self
    }

    pub fn uri(&self, path: &str) -> String {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#');
        let path = self.project.path(path).to_str().unwrap().replace('\\', "/");
        format!(
            "file:///{}",
            utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)
        )
    }

    pub fn send_raw(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&[header.as_bytes(), body].concat())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// The result, or the error's code.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let request = Request::new(7.into(), method.into(), params);
        Message::from(request)
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.output)
                .unwrap()
                .expect("the server has stopped")
            {
                Message::Response(response) => {
                    return response.response_result.map_err(|error| error.code);
                }
                Message::Notification(Notification { method, params })
                    if method.ends_with("publishDiagnostics") =>
                {
                    let uri = params["uri"].as_str().unwrap().to_owned();
                    self.published
                        .insert(uri, params["diagnostics"].as_array().unwrap().clone());
                }
                Message::Notification(Notification { method, params })
                | Message::Request(Request { method, params, .. }) => {
                    self.heard.push((method, params))
                }
            }
        }
    }

    pub fn open(&mut self, path: &str) -> &mut Self {
        self.open_with(path, &self.project.read(path))
    }

    pub fn open_with(&mut self, path: &str, text: &str) -> &mut Self {
        self.buffers.insert(path.into(), text.into());
        let item =
            json!({ "uri": self.uri(path), "languageId": "markdown", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.settle()
    }

    pub fn text(&self, path: &str) -> &str {
        &self.buffers[path]
    }

    pub fn set_text(&mut self, path: &str, text: &str) -> &mut Self {
        self.buffers.insert(path.into(), text.into());
        let document = json!({ "uri": self.uri(path), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.settle()
    }

    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        assert!(self.text(path).contains(old), "{path} has no {old:?}");
        self.set_text(path, &self.text(path).replacen(old, new, 1))
    }

    /// Sends `didSave` or `didClose`.
    pub fn tell(&mut self, event: &str, path: &str) -> &mut Self {
        self.notify(
            &format!("textDocument/{event}"),
            json!({ "textDocument": { "uri": self.uri(path) } }),
        );
        self.settle()
    }

    pub fn report_on_disk(&mut self, path: &str, change: lsp_types::FileChangeType) -> &mut Self {
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [{ "uri": self.uri(path), "type": change }] }),
        );
        self.settle()
    }

    /// Asks `method` with the cursor just after the first `text`.
    pub fn ask_after(&mut self, method: &str, path: &str, text: &str) -> Value {
        let before = &self.text(path)[..self.text(path).find(text).unwrap() + text.len()];
        let units = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let at = json!({ "line": before.matches('\n').count(), "character": units });
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": at, "range": { "start": at, "end": at } });
        self.request(&format!("textDocument/{method}"), params)
            .unwrap()
    }

    /// What is on show, as `Project::findings` words it.
    pub fn findings(&self) -> Vec<String> {
        let root = percent_decode_str(&self.uri(""))
            .decode_utf8()
            .unwrap()
            .into_owned();
        let brief = |uri: &str, found: &Value| {
            let severity =
                ["error", "warning", "note"][found["severity"].as_u64().unwrap() as usize - 1];
            let path = percent_decode_str(uri)
                .decode_utf8()
                .unwrap()
                .replace(&root, "");
            let line = found["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!(
                "{severity} {} {path}:{line}",
                found["code"].as_str().unwrap_or("-")
            )
        };
        self.published
            .iter()
            .flat_map(|(uri, all)| all.iter().map(|found| brief(uri, found)))
            .collect()
    }

    #[track_caller]
    pub fn assert_shows(&self, expected: &[&str]) {
        assert_eq!(self.findings(), expected);
    }

    pub fn exit_code(&mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }

    /// The server catches up before it answers anything, so one request flushes all that it has to say.
    pub fn settle(&mut self) -> &mut Self {
        assert_eq!(self.request("no/such/method", Value::Null), Err(-32601));
        self
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        // Waiting closes the server's input first, which ends it.
        _ = self.server.wait();
    }
}
