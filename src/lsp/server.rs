//! The protocol: its life cycle, and which message goes where.

use std::{collections::BTreeSet, ops::ControlFlow, path::Path};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Ending, completion, diagnostics, fixes, hover,
    params::{About, DocumentChange, DocumentItem, Watched},
    protocol::{FULL_TEXT_SYNC, FileChangeType, Grade},
    transport::{ErrorCode, Incoming, Refusal},
    uri,
    workspace::Workspace,
};
use crate::{author, catalog::contain, config::Flags, report::inert};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialized,
    Serving,
    ShutDown,
}

pub struct Server {
    stage: Stage,
    /// The editor's capabilities.
    client: Value,
    workspace: Workspace,
    published: diagnostics::ByUri,
    /// URIs that the editor has sent text for, and that get an answer even if it is the same as before.
    awaited: BTreeSet<String>,
    notices_shown: BTreeSet<String>,
    outbox: Vec<Value>,
}

impl Server {
    pub fn new(flags: Flags) -> Self {
        Self {
            stage: Stage::Uninitialized,
            client: Value::Null,
            workspace: Workspace::new(flags),
            published: diagnostics::ByUri::new(),
            awaited: BTreeSet::new(),
            notices_shown: BTreeSet::new(),
            outbox: Vec::new(),
        }
    }

    pub fn outgoing(&mut self) -> impl Iterator<Item = Value> {
        self.outbox.drain(..)
    }

    pub fn receive(&mut self, message: Incoming) -> ControlFlow<Ending> {
        match message {
            Incoming::Request { id, method, params } => {
                self.catch_up();
                let answer = guarded(|| self.answer(&method, params));
                self.respond(id, answer);
            }
            Incoming::Notification { method, .. } if method == "exit" => {
                let was_asked = self.stage == Stage::ShutDown;
                return ControlFlow::Break(if was_asked {
                    Ending::Orderly
                } else {
                    Ending::WithoutShutdown
                });
            }
            Incoming::Notification { method, params } if self.stage == Stage::Serving => {
                if let Err((_, cause)) = guarded(|| self.take_note(&method, params)) {
                    self.log(&format!("ignored `{method}`: {cause}"));
                }
            }
            Incoming::Notification { .. } | Incoming::Response => {}
            Incoming::Malformed { id, refusal } => {
                // An editor shows no error whose id it does not know.
                self.log(&format!(
                    "refused a message that is not JSON-RPC: {}",
                    refusal.1
                ));
                self.respond(id, Err(refusal));
            }
        }
        ControlFlow::Continue(())
    }

    /// Checks what has changed, and tells the editor.
    pub fn catch_up(&mut self) {
        let result = guarded(|| {
            if self.workspace.refresh() {
                self.publish();
                self.show_notices();
            }
            Ok(())
        });
        if let Err((_, cause)) = result {
            self.log(&cause);
        }
    }

    fn answer(&mut self, method: &str, mut params: Value) -> Result<Value, Refusal> {
        Ok(match (self.stage, method) {
            (Stage::Uninitialized, "initialize") => {
                self.client = params
                    .get_mut("capabilities")
                    .map(Value::take)
                    .unwrap_or_default();
                self.stage = Stage::Serving;
                introduction()
            }
            (Stage::Uninitialized, _) => {
                return Err((
                    ErrorCode::ServerNotInitialized,
                    "send `initialize` first".into(),
                ));
            }
            (Stage::ShutDown, _) => {
                return Err((ErrorCode::InvalidRequest, "the server has shut down".into()));
            }
            (_, "initialize") => {
                return Err((
                    ErrorCode::InvalidRequest,
                    "the server is already initialized".into(),
                ));
            }
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Value::Null
            }
            (_, "textDocument/hover") => json!(hover::at(&self.workspace, &parse(params)?)),
            (_, "textDocument/completion") => {
                json!(completion::at(&self.workspace, &parse(params)?).unwrap_or_default())
            }
            (_, "textDocument/codeAction") => {
                json!(fixes::offer(
                    &self.workspace,
                    &parse(params)?,
                    &self.client["workspace"]["workspaceEdit"]
                ))
            }
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("`{method}` is not supported"),
                ));
            }
        })
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "initialized" => self.ask_to_watch_files(),
            "textDocument/didOpen" => {
                let item = parse::<About<DocumentItem>>(params)?.text_document;
                self.awaited.insert(item.identifier.uri.clone());
                self.workspace.open(item);
            }
            "textDocument/didChange" => {
                let change: DocumentChange = parse(params)?;
                self.awaited.insert(change.text_document.uri.clone());
                self.workspace.change(change);
            }
            "textDocument/didSave" => self.saved(&parse::<About>(params)?.text_document.uri),
            "textDocument/didClose" => self
                .workspace
                .close(&parse::<About>(params)?.text_document.uri),
            "workspace/didChangeWatchedFiles" => {
                for event in parse::<Watched>(params)?.changes {
                    self.changed_on_disk(&event.uri, event.kind);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn saved(&mut self, uri: &str) {
        if let Some(path) = uri::to_path(uri)
            && let Some(catalog) = self.workspace.catalog_of(&path)
        {
            // Without the record, `sync` still has Git's history, and says so if that is not enough.
            _ = author::record_agreement(catalog, &path);
        }
        self.changed_on_disk(uri, FileChangeType::CHANGED);
    }

    fn changed_on_disk(&mut self, uri: &str, change: FileChangeType) {
        if let Some(path) = uri::to_path(uri) {
            self.workspace.notice(&path, change);
        }
    }

    fn ask_to_watch_files(&mut self) {
        if self.client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] != true {
            return;
        }
        // A link may lead to any file, and a script may have any name. `Workspace::notice` drops what cannot matter.
        let watchers = json!([{ "globPattern": "**/*" }]);
        let method = "workspace/didChangeWatchedFiles";
        let params = json!({ "registrations": [{ "id": method, "method": method, "registerOptions": { "watchers": watchers } }] });
        self.outbox
            .push(json!({ "id": 1, "method": "client/registerCapability", "params": params }));
    }

    fn publish(&mut self) {
        let current = diagnostics::all(&self.workspace);
        let mut uris = std::mem::take(&mut self.awaited);
        uris.retain(|uri| self.workspace.documents.get(uri).is_some());
        let known = current.keys().chain(self.published.keys());
        uris.extend(
            known
                .filter(|&uri| current.get(uri) != self.published.get(uri))
                .cloned(),
        );
        for uri in uris {
            let mut params = json!({ "uri": uri, "diagnostics": current.get(&uri).map_or(&[][..], Vec::as_slice) });
            if let Some(version) = self
                .workspace
                .documents
                .get(&uri)
                .and_then(|document| document.version)
            {
                params["version"] = json!(version);
            }
            self.notify("textDocument/publishDiagnostics", params);
        }
        self.published = current;
    }

    /// Each is shown once: it pops up, and would do so at every key.
    fn show_notices(&mut self) {
        let notices = self
            .workspace
            .roots
            .iter()
            .flat_map(|root| diagnostics::notices(root, &self.workspace));
        let new: Vec<_> = notices
            .filter(|(_, text)| self.notices_shown.insert(text.clone()))
            .collect();
        for (kind, text) in new {
            self.notify(
                "window/showMessage",
                json!({ "type": kind, "message": inert::line(&text) }),
            );
        }
    }

    fn log(&mut self, text: &str) {
        self.notify(
            "window/logMessage",
            json!({ "type": Grade::ERROR, "message": inert::line(text) }),
        );
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.outbox
            .push(json!({ "method": method, "params": params }));
    }

    fn respond(&mut self, id: Value, answer: Result<Value, Refusal>) {
        self.outbox.push(match answer {
            Ok(result) => json!({ "id": id, "result": result }),
            Err((code, message)) => {
                json!({ "id": id, "error": { "code": code as i32, "message": message } })
            }
        });
    }
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "skillkit", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": FULL_TEXT_SYNC, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": [" "] },
            "codeActionProvider": { "codeActionKinds": [fixes::KIND] },
        },
    })
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

/// Runs `work` so that a bug costs one message, and not the server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    contain(Path::new(""), "serving", work).unwrap_or_else(|crash| {
        Err((
            ErrorCode::InternalError,
            format!("a bug in skillkit: {}", crash.message),
        ))
    })
}
