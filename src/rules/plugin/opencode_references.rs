//! The files and the agent that OpenCode's settings name, where they are not there.

use std::{path::Path, sync::LazyLock};

use regex::Regex;

use super::{host_file::HostFile, launch::project_of};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus},
    hosts::{Consequence, Host},
    rules::Finding,
    schema::shown,
    source::{Span, paths},
    syntax::{as_if_quoted, yaml::Node},
    text::{lists, nearest},
};

/// OpenCode puts each file's text in place before it parses the settings, on any line that does not start with `//`.
pub fn missing_files(file: HostFile<'_>, catalog: &Catalog) -> Vec<Finding> {
    static REFERENCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{file:([^}\n]+)\}").expect("the pattern is valid"));
    let (source, folder) = (file.source, paths::parent(&file.source.path));
    let mut findings = Vec::new();
    for reference in REFERENCE.find_iter(&source.text) {
        let written = &reference.as_str()["{file:".len()..reference.len() - 1];
        let is_comment = source
            .slice(source.line_at(reference.start()))
            .trim_start()
            .starts_with("//");
        let is_of_user = written.starts_with(['~', '/']) || written.contains(['{', ':', '\\']);
        if is_comment || is_of_user {
            continue;
        }
        let (path, status) = catalog.locate(folder, written);
        let meant = match status {
            _ if paths::below(catalog.root(), &path).is_none() => continue,
            LinkStatus::WrongCase { actual } => Some(actual),
            LinkStatus::Missing { nearest } => {
                nearest.or_else(|| catalog.only_namesake(catalog.root(), &path))
            }
            _ => continue,
        };
        let help = match meant {
            Some(meant) => format!("did you mean `{}`?", paths::relative(folder, &meant)),
            None => {
                "add the file, or correct the path, which starts in this file's folder".to_owned()
            }
        };
        let place = source.at(Span::new(reference.start(), reference.end()));
        let finding = Finding::new(place, format!("`{}` does not exist", shown(written)), help)
            .about(written);
        // Each developer makes such a file, as for a secret.
        findings.push(if catalog.would_be_ignored(&path, &source.path) {
            finding
                .so(
                    file.host,
                    Consequence::Warns("does not start in a fresh clone"),
                )
                .pedantic_if(true)
        } else {
            finding
                .so(file.host, Consequence::NO_CONFIGURATION)
                .pedantic_if(catalog.is_sample_project(project_of(&source.path)))
        });
    }
    findings
}

/// It is no error, since the user's own settings may define the agent.
pub fn unusable_default_agent(
    file: HostFile<'_>,
    root: &Node,
    catalog: &Catalog,
) -> Option<Finding> {
    let node = root.value_of("default_agent")?;
    let name = node.as_str().filter(|name| !name.is_empty())?;
    let in_settings = || {
        ["agent", "mode"]
            .into_iter()
            .flat_map(|key| root.inline_maps(key))
            .flat_map(Node::pairs)
    };
    let in_files = || {
        catalog
            .agents()
            .filter(|agent| agent.host == Host::Opencode)
    };
    let defined_here = in_settings().find(|pair| pair.name() == name);
    // One in a subfolder has that in its name.
    let own_file = in_files().find(|agent| match &agent.declared_name {
        Some(declared) => declared == name,
        None => name
            .split('/')
            .eq(agent.folders.iter().chain([&agent.stem])),
    });
    let mode = own_file
        .and_then(|agent| as_if_quoted(&catalog.text_of(&agent.path)?.text))
        .and_then(|keys| Some(keys.get("mode")?.value.clone()))
        .or_else(|| defined_here?.value.value_of("mode").cloned());
    let is_defined = defined_here.is_some() || own_file.is_some() || lists("build plan", name);
    let (fault, help) = if mode.map_or(lists("general explore", name), |mode| {
        mode.as_str() == Some("subagent")
    }) {
        (
            "is a subagent",
            "name an agent whose `mode` is `primary` or `all`".to_owned(),
        )
    } else if is_defined || may_be_defined_elsewhere(file, root, catalog) {
        return None;
    } else {
        let known = in_settings()
            .map(|pair| pair.name())
            .chain(in_files().map(|agent| agent.name()));
        let help = match nearest(name, known.chain(["build", "plan"])) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                "define it under `agent` or in `.opencode/agents/`, or remove the key".to_owned()
            }
        };
        ("is not an agent of the project", help)
    };
    let message = format!("the default agent `{}` {fault}", shown(name));
    let finding = Finding::new(file.source.at(node.span), message, help).about("default_agent");
    Some(finding.so(file.host, Consequence::Warns("fails at the first prompt")))
}

/// A plugin can add agents, and so can a second file of settings.
fn may_be_defined_elsewhere(file: HostFile<'_>, root: &Node, catalog: &Catalog) -> bool {
    let home = project_of(&file.source.path).join(".opencode");
    let is_other_settings =
        |path: &Path| path != file.source.path && paths::name(path).starts_with("opencode.");
    root.value_of("plugin")
        .is_some_and(|plugins| !plugins.items().is_empty())
        || ["plugin", "plugins", "mode", "modes"]
            .iter()
            .any(|name| catalog.has_entry(&home, name))
        || catalog
            .files_below(paths::parent(&home), FileKind::Settings)
            .iter()
            .any(|path| is_other_settings(path))
}
