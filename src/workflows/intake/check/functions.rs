//! Which backend of a requirements file runs on Azure Functions, and so needs a storage account.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::text;
use crate::{
    source::{Files, paths},
    syntax::yaml::Node,
    workflows::stack::mentions::{Attitude, technologies_in},
};

/// The id of such a backend, by its files or by what is said of it.
pub fn backend<'a>(root: &'a Node, files: &Files, workspace: &Path) -> Option<&'a str> {
    let list = |parent: Option<&'a Node>, key| {
        parent
            .and_then(|parent| parent.value_of(key))
            .map_or(&[][..], Node::items)
    };
    let in_workspace = |path: &str| paths::normalize(&workspace.join(path));
    let detected = list(root.value_of("workspaceSignals"), "detectedFiles").iter();
    let detected: FxHashSet<_> = detected
        .filter_map(Node::as_str)
        .map(in_workspace)
        .collect();
    let questions = list(Some(root), "questions").iter();
    let questions: FxHashMap<_, _> = questions
        .filter_map(|question| text(question, "id").zip(Some(question)))
        .collect();
    let stores = questions.get("dataStores");
    let is_described = names_functions(root, "summary")
        || stores.is_some_and(|stores| names_functions(stores, "rationale"));
    for service in list(Some(root), "services") {
        let (Some(id), Some("backend")) = (text(service, "id"), text(service, "role")) else {
            continue;
        };
        let host = text(service, "root").map(|folder| in_workspace(folder).join("host.json"));
        let has_host =
            host.is_some_and(|host| detected.contains(&host) || files.entry(&host).is_some());
        let is_said = match questions.get(&*format!("{id}:framework")) {
            // A confirmed framework may have been chosen after the stores were recommended.
            Some(question) => {
                text(question, "status") == Some("inferred") && names_functions(question, "answer")
            }
            // A Functions app is asked for no framework, so only the file's prose may show it.
            None => {
                id.split('-').any(|word| word == "functions")
                    || is_described
                    || names_functions(service, "label")
            }
        };
        if has_host || is_said {
            return Some(id);
        }
    }
    None
}

fn names_functions(object: &Node, key: &str) -> bool {
    let mut mentions = technologies_in(text(object, key).unwrap_or_default()).into_iter();
    mentions
        .any(|mention| mention.technology.is_functions() && mention.attitude == Attitude::Stated)
}
