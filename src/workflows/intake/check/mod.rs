//! Checks a requirements file, whoever wrote it, before or after its form was submitted.
//!
//! An error is what the form or the planning agent would refuse or misread. A
//! warning is a part of the documented shape that both can do without.

mod fields;
mod question;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fields::{field, is_object, opening, shown, string};
use rustc_hash::{FxHashMap, FxHashSet};

use super::form::{FILE, SCHEMA_VERSION};
use crate::{
    check::{Diagnostic, Outcome},
    config::Severity,
    rules::{Finding, Rule},
    source::{Encoding, Files, PathKind, Place, ReadError, SourceFile, Span, paths},
    syntax::{json, yaml::Node},
    text::phrasing::clip,
    workflows::stack::{
        FUNCTIONS, ServiceRole,
        mentions::{Attitude, technologies_in},
    },
};

static RULE: Rule = Rule::standalone("requirements");

struct Breach {
    is_error: bool,
    span: Span,
    message: String,
    help: String,
}

/// The workspace and the file, given either of them.
pub fn locate<'a>(files: &Files, path: &'a Path) -> (&'a Path, PathBuf) {
    match files.kind(path) {
        Some(PathKind::Folder) => (path, path.join(FILE)),
        _ => (paths::parent(paths::parent(path)), path.to_owned()),
    }
}

/// Checks the file at `path`. FormService roots are looked for in `workspace`.
pub fn check(files: &Files, workspace: &Path, path: &Path) -> Result<Outcome> {
    let diagnostic = |severity, finding| Diagnostic {
        rule: &RULE,
        severity,
        skill: None,
        finding: Box::new(finding),
    };
    let diagnostics = match files.read(path) {
        Ok(file) => {
            let report = |Breach {
                              is_error,
                              span,
                              message,
                              help,
                          }| {
                let severity = if is_error {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                diagnostic(severity, Finding::new(file.at(span), message, help))
            };
            breaches(files, workspace, &file)
                .into_iter()
                .map(report)
                .collect()
        }
        Err(ReadError::Missing) => {
            bail!(
                "`{}` does not exist; run `skillkit intake` to write it",
                paths::display(path)
            )
        }
        Err(error @ ReadError::Io(_)) => bail!("`{}` {error}", paths::display(path)),
        Err(error) => {
            let place = Place::line_in(path.to_owned(), error.line().unwrap_or(1));
            vec![diagnostic(
                Severity::Error,
                Finding::unreadable(place, &error),
            )]
        }
    };
    Ok(Outcome {
        diagnostics,
        ..Outcome::default()
    })
}

fn breaches(files: &Files, workspace: &Path, file: &SourceFile) -> Vec<Breach> {
    let mut checker = FormChecker {
        breaches: Vec::new(),
    };
    if file.encoding != Encoding::Utf8 {
        checker.error(
            Span::empty(0),
            "the file starts with a byte order mark, which JSON readers refuse",
            "save it as UTF-8 without one",
        );
    }
    match json::parse(&file.text) {
        Ok(root) if is_object(&root) => checker.document(&root, &|folder| {
            files
                .entry(&paths::normalize(&workspace.join(folder)).join("host.json"))
                .is_some()
        }),
        Ok(root) => checker.error(
            opening(&root),
            "the file is not a JSON object",
            "run `skillkit intake` to see the shape",
        ),
        Err(error) => checker.error(
            error.span,
            format!("invalid JSON: {}", error.value),
            "write strict JSON, with no comments or trailing commas",
        ),
    }
    checker.breaches.sort_by_key(|breach| breach.span);
    checker.breaches
}

struct FormChecker {
    breaches: Vec<Breach>,
}

/// What a question needs to know of the services.
struct Services<'a> {
    /// A role is `None` where it is invalid.
    roles: FxHashMap<&'a str, Option<ServiceRole>>,
    /// The id of one that runs on Azure Functions.
    on_functions: Option<&'a str>,
}

impl FormChecker {
    fn document(&mut self, root: &Node, has_host: &dyn Fn(&str) -> bool) {
        self.one_of(root, "schemaVersion", &[SCHEMA_VERSION]);
        self.header(root);
        let (service_nodes, questions) = (
            self.objects(root, "services"),
            self.objects(root, "questions"),
        );
        let on_functions = functions_backend(root, &service_nodes, &questions, has_host);
        let services = Services {
            roles: self.roles(&service_nodes),
            on_functions,
        };
        let mut ids = FxHashSet::default();
        for question in &questions {
            self.question(question, &services);
            if let Some(id) =
                field(question, "id").filter(|id| id.as_str().is_some_and(|id| !ids.insert(id)))
            {
                self.error(
                    id.span,
                    format!("two questions have the id {}", shown(id)),
                    "remove or rename one",
                );
            }
        }
        if let Some(list) = root.get("questions").filter(|_| !questions.is_empty()) {
            for id in ["dataStores", "auth"]
                .into_iter()
                .filter(|id| !ids.contains(id))
            {
                self.error(
                    list.key.span,
                    format!("the shared question `{id}` is missing"),
                    "add it, without a `serviceId`",
                );
            }
            self.coverage(&service_nodes, &questions, &services);
        }
    }

    fn header(&mut self, root: &Node) {
        for key in ["generatedAt", "mode", "summary", "workspaceSignals"]
            .into_iter()
            .filter(|key| field(root, key).is_none())
        {
            self.warning(opening(root), format!("`{key}` is missing"), "add it");
        }
        let mode = field(root, "mode").and_then(|_| self.one_of(root, "mode", &["NEW", "AUGMENT"]));
        let signals =
            field(root, "workspaceSignals").filter(|signals| field(signals, "decision").is_some());
        let decision =
            signals.and_then(|signals| self.one_of(signals, "decision", &["NEW", "AUGMENT"]));
        if let (Some(mode), Some(decision), Some(place)) = (mode, decision, field(root, "mode"))
            && mode != decision
        {
            self.warning(
                place.span,
                format!("`mode` is `{mode}`, but `decision` is `{decision}`"),
                "make them the same",
            );
        }
        if let Some(date) = field(root, "generatedAt")
            && date
                .as_str()
                .and_then(|text| text.get(..10)?.parse::<jiff::civil::Date>().ok())
                .is_none()
        {
            self.warning(
                date.span,
                format!("`generatedAt` is {}, not an ISO date", shown(date)),
                "write it like `2026-03-01T09:00:00Z`",
            );
        }
    }

    fn roles<'a>(&mut self, services: &[&'a Node]) -> FxHashMap<&'a str, Option<ServiceRole>> {
        let mut roles = FxHashMap::default();
        for &service in services {
            self.text_field(service, "label");
            let role = self.one_of(service, "role", &ServiceRole::ALL.map(ServiceRole::name));
            let role = ServiceRole::ALL
                .into_iter()
                .find(|known| Some(known.name()) == role);
            let (Some(id), Some(place)) = (self.text_field(service, "id"), field(service, "id"))
            else {
                continue;
            };
            if roles.insert(id, role).is_some() {
                self.error(
                    place.span,
                    format!("two services have the id {}", shown(place)),
                    "give each its own",
                );
            }
        }
        roles
    }

    /// Whether each service has its questions.
    fn coverage(&mut self, nodes: &[&Node], questions: &[&Node], services: &Services<'_>) {
        let asked: FxHashSet<(&str, &str)> = questions
            .iter()
            .filter_map(|question| {
                Some((
                    string(question, "serviceId")?,
                    string(question, "id")?.rsplit_once(':')?.1,
                ))
            })
            .collect();
        for place in nodes.iter().filter_map(|node| field(node, "id")) {
            let Some((id, role)) = place
                .as_str()
                .and_then(|id| services.roles.get_key_value(id))
            else {
                continue;
            };
            let framework = (*role == Some(ServiceRole::Frontend)).then_some("framework");
            for kind in ["language", "features"]
                .into_iter()
                .chain(framework)
                .filter(|kind| !asked.contains(&(id, kind)))
            {
                let message = format!("the service {} has no {kind} question", shown(place));
                let help = format!(
                    "add `{}:{kind}`, with this id as its `serviceId`",
                    clip(id, 60)
                );
                self.breaches.push(Breach {
                    is_error: kind == "language",
                    span: place.span,
                    message,
                    help,
                });
            }
        }
    }
}

/// The id of a backend that runs on Azure Functions, by its files or by what is said of it.
fn functions_backend<'a>(
    root: &Node,
    services: &[&'a Node],
    questions: &[&Node],
    has_host: &dyn Fn(&str) -> bool,
) -> Option<&'a str> {
    let detected =
        field(root, "workspaceSignals").and_then(|signals| field(signals, "detectedFiles"));
    let hosts: FxHashSet<&str> = detected
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|file| file.as_str()?.strip_suffix("host.json"))
        .map(bare_folder)
        .collect();
    let frameworks: FxHashMap<&str, &Node> = questions
        .iter()
        .filter_map(|&question| {
            Some((
                string(question, "id")?.strip_suffix(":framework")?,
                question,
            ))
        })
        .collect();
    let names_functions = |object: &Node, key: &str| {
        let mentions = technologies_in(string(object, key).unwrap_or_default());
        mentions.iter().any(|mention| {
            mention.technology.name == FUNCTIONS && mention.attitude == Attitude::Stated
        })
    };
    let stores = questions
        .iter()
        .find(|question| string(question, "id") == Some("dataStores"));
    let is_described = names_functions(root, "summary")
        || stores.is_some_and(|stores| names_functions(stores, "rationale"));
    let is_on_functions = |service: &Node, id: &str| match frameworks.get(id) {
        _ if string(service, "root")
            .is_some_and(|folder| has_host(folder) || hosts.contains(bare_folder(folder))) =>
        {
            true
        }
        // A confirmed framework may have been chosen after the stores were recommended.
        Some(question) => {
            string(question, "status") == Some("inferred")
                && string(question, "answer").is_some_and(|answer| answer.starts_with(FUNCTIONS))
        }
        // A Functions app is asked for no framework, so only the file's prose may show it.
        None => {
            id.split('-').any(|word| word == "functions")
                || is_described
                || names_functions(service, "label")
        }
    };
    let mut backends = services
        .iter()
        .filter(|service| string(service, "role") == Some(ServiceRole::Backend.name()));
    backends.find_map(|service| string(service, "id").filter(|id| is_on_functions(service, id)))
}

/// `./api/` as `api`.
fn bare_folder(folder: &str) -> &str {
    folder.trim_matches(['.', '/'])
}
