//! Checks a requirements file, whoever wrote it, before or after its form was submitted.
//!
//! An error is what the form or the planning agent would refuse or misread. A
//! warning is a part of the documented shape that both can do without.

mod functions;
mod question;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::form::{FILE, SCHEMA_VERSION};
use crate::{
    check::{Diagnostic, Outcome},
    config::Severity,
    rules::{Finding, Rule},
    schema::{
        Key,
        Schema::{self, ListOf, Object, OneOf, Text},
        departures, opening, optional, required, shown,
    },
    source::{Encoding, Files, PathKind, Place, ReadError, SourceFile, Span, paths},
    syntax::{
        json,
        yaml::{Node, Value},
    },
    workflows::stack::ServiceRole,
};

static RULE: Rule = Rule::standalone("requirements");

const MODE: Schema<'static> = OneOf("NEW AUGMENT");
const SERVICE_KEYS: &[Key] = &[
    required("id", Text),
    required("label", Text),
    required("role", OneOf("backend frontend worker")),
];
const TOP_KEYS: &[Key] = &[
    required("schemaVersion", Text),
    optional("mode", MODE),
    optional("workspaceSignals", Object(&[optional("decision", MODE)])),
    required("services", ListOf(&Object(SERVICE_KEYS))),
    required("questions", ListOf(&Object(&[required("id", Text)]))),
];

/// The workspace and the file, given either of them.
pub fn locate<'a>(files: &Files, path: &'a Path) -> (&'a Path, PathBuf) {
    match files.kind(path) {
        Some(PathKind::Folder) => (path, path.join(FILE)),
        _ => (paths::parent(paths::parent(path)), path.to_owned()),
    }
}

/// Checks the file at `path`. The services' roots are looked for in `workspace`.
pub fn check(files: &Files, workspace: &Path, path: &Path) -> Result<Outcome> {
    let shown = paths::display(path);
    let mut diagnostics = match files.read(path) {
        Ok(file) => FormChecker::run(file, files, workspace),
        Err(ReadError::Missing) => {
            bail!("`{shown}` does not exist; run `skillkit intake` to write it")
        }
        Err(error @ ReadError::Io(_)) => bail!("`{shown}` {error}"),
        Err(error) => {
            let place = Place::line_in(path.to_owned(), error.line().unwrap_or(1));
            vec![diagnostic(
                Severity::Error,
                Finding::unreadable(place, &error),
            )]
        }
    };
    diagnostics.sort_by_key(|found| found.finding.place.span);
    Ok(Outcome {
        diagnostics,
        ..Outcome::default()
    })
}

fn diagnostic(severity: Severity, finding: Finding) -> Diagnostic {
    Diagnostic {
        rule: &RULE,
        severity,
        skill: None,
        finding: Box::new(finding),
    }
}

struct FormChecker {
    file: Arc<SourceFile>,
    found: Vec<Diagnostic>,
    /// By each service's id. A role is `None` where it is invalid.
    roles: FxHashMap<String, Option<ServiceRole>>,
    /// The id of a backend that runs on Azure Functions.
    on_functions: Option<String>,
}

impl FormChecker {
    fn run(file: Arc<SourceFile>, files: &Files, workspace: &Path) -> Vec<Diagnostic> {
        let parsed = json::parse(&file.text);
        let mut checker = Self {
            file,
            found: Vec::new(),
            roles: FxHashMap::default(),
            on_functions: None,
        };
        if checker.file.encoding != Encoding::Utf8 {
            let message = "the file starts with a byte order mark, which JSON readers refuse";
            checker.error(Span::empty(0), message, "save it as UTF-8 without one");
        }
        match parsed {
            Ok(root) if root.is_map() => {
                checker.on_functions =
                    functions::backend(&root, files, workspace).map(str::to_owned);
                checker.header(&root);
                checker.lists(&root);
            }
            Ok(root) => {
                let help = "run `skillkit intake` to see the shape";
                checker.error(opening(&root), "the file is not a JSON object", help);
            }
            Err(error) => {
                let help = "write strict JSON, with no comments or trailing commas";
                checker.error(error.span, format!("invalid JSON: {}", error.value), help);
            }
        }
        checker.found
    }

    fn header(&mut self, root: &Node) {
        self.require(root, TOP_KEYS, "");
        if let Some((version, span)) = string(root, "schemaVersion")
            && !["", SCHEMA_VERSION].contains(&version)
        {
            let message = format!("`schemaVersion` is `{}`", shown(version));
            self.error(span, message, &format!("write `\"{SCHEMA_VERSION}\"`"));
        }
        for key in ["generatedAt", "mode", "summary", "workspaceSignals"] {
            if root.value_of(key).is_none() {
                self.warning(opening(root), format!("`{key}` is missing"), "add it");
            }
        }
        let signals = root.value_of("workspaceSignals");
        if let Some((mode, span)) = string(root, "mode")
            && let Some((decision, _)) = signals.and_then(|signals| string(signals, "decision"))
            && matches!([mode, decision], ["NEW", "AUGMENT"] | ["AUGMENT", "NEW"])
        {
            let message = format!("`mode` is `{mode}`, but `decision` is `{decision}`");
            self.warning(span, message, "make them the same");
        }
        if let Some(date) = root.value_of("generatedAt") {
            let day = date.as_str().and_then(|text| text.get(..10));
            if day.is_none_or(|day| day.parse::<jiff::civil::Date>().is_err()) {
                let help = "write it like `2026-03-01T09:00:00Z`";
                self.warning(opening(date), "`generatedAt` is not an ISO date", help);
            }
        }
    }

    fn lists(&mut self, root: &Node) {
        let services = self.identified(root, "services");
        for &(id, _, service) in &services {
            let name = text(service, "role");
            let role = ServiceRole::ALL
                .into_iter()
                .find(|role| Some(role.name()) == name);
            self.roles.insert(id.to_owned(), role);
        }
        let questions = self.identified(root, "questions");
        let mut asked = FxHashSet::default();
        for &(id, span, question) in &questions {
            self.question(id, span, question);
            let topic = id.rsplit(':').next().unwrap_or(id);
            asked.insert((text(question, "serviceId").filter(|_| topic != id), topic));
        }
        let Some(list) = root.get("questions").filter(|_| !questions.is_empty()) else {
            return;
        };
        for id in ["dataStores", "auth"] {
            if !asked.contains(&(None, id)) {
                let message = format!("the shared question `{id}` is missing");
                self.error(list.key.span, message, "add it, without a `serviceId`");
            }
        }
        for (id, span, _) in services {
            let is_frontend = self.roles[id] == Some(ServiceRole::Frontend);
            let topics = ["language", "features"]
                .into_iter()
                .chain(is_frontend.then_some("framework"));
            for topic in topics.filter(|topic| !asked.contains(&(Some(id), topic))) {
                let id = shown(id);
                let message = format!("the service `{id}` has no {topic} question");
                let help = format!("add `{id}:{topic}`, with this id as its `serviceId`");
                let report = if topic == "language" {
                    Self::error
                } else {
                    Self::warning
                };
                report(self, span, message, &help);
            }
        }
    }

    /// Each object of the list `key` that has an id, after that id and its span. No two may share one.
    fn identified<'a>(&mut self, root: &'a Node, key: &str) -> Vec<(&'a str, Span, &'a Node)> {
        let (mut found, mut ids) = (Vec::new(), FxHashSet::default());
        for item in self.filled_list(root, key) {
            let Some((id, span)) = string(item, "id").filter(|(id, _)| !id.is_empty()) else {
                continue;
            };
            if !ids.insert(id) {
                let message = format!("two {key} have the id `{}`", shown(id));
                self.error(span, message, "remove or rename one");
            }
            found.push((id, span, item));
        }
        found
    }

    /// The items of `key`, which must have some if it is a list.
    fn filled_list<'a>(&mut self, parent: &'a Node, key: &str) -> &'a [Node] {
        let Some(list) = parent.value_of(key) else {
            return &[];
        };
        if matches!(&list.value, Value::List(items) if items.is_empty()) {
            let message = format!("`{key}` is an empty list");
            self.error(list.span, message, "give it at least one item");
        }
        list.items()
    }

    fn require(&mut self, object: &Node, keys: &[Key], label: &str) {
        for departure in departures(object, keys, label) {
            self.error(departure.span, departure.message, &departure.help);
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: &str) {
        let finding = Finding::new(self.file.at(span), message.into(), help);
        self.found.push(diagnostic(Severity::Error, finding));
    }

    fn warning(&mut self, span: Span, message: impl Into<String>, help: &str) {
        let finding = Finding::new(self.file.at(span), message.into(), help);
        self.found.push(diagnostic(Severity::Warning, finding));
    }
}

fn string<'a>(object: &'a Node, key: &str) -> Option<(&'a str, Span)> {
    let value = object.value_of(key)?;
    Some((value.as_str()?, value.span))
}

fn text<'a>(object: &'a Node, key: &str) -> Option<&'a str> {
    object.value_of(key)?.as_str()
}
