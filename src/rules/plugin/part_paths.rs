//! The paths that a manifest or a marketplace gives.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::host_file::HostFile;
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, SKILL_FILE, plugin::written_paths},
    hosts::{Consequence, Host, PluginFormat},
    rules::Finding,
    schema::shown,
    source::{SourceFile, paths},
    syntax::{json, markdown::has_scheme, yaml::Node},
};

/// The keys that give paths.
pub const PART_KEYS: [&str; 9] = [
    "skills",
    "agents",
    "commands",
    "hooks",
    "workflows",
    "outputStyles",
    "mcpServers",
    "lspServers",
    "apps",
];

/// A path as it stands in a JSON file.
#[derive(Clone, Copy)]
pub struct PartPath<'a> {
    pub source: &'a Arc<SourceFile>,
    pub text: &'a str,
    pub node: &'a Node,
    /// The folder that it starts from.
    pub start: &'a Path,
}

impl PartPath<'_> {
    pub fn finding(self, fault: &str, help: impl Into<String>) -> Finding {
        Finding::new(
            self.source.at(self.node.span),
            format!("`{}` {fault}", shown(self.text)),
            help,
        )
        .about(self.text)
    }

    /// How to write the way to `path`.
    pub fn way_to(self, path: &Path) -> String {
        if path == self.start {
            "./".to_owned()
        } else {
            format!("./{}", paths::relative(self.start, path))
        }
    }

    /// Has `finding` suggest the right path, if this one leads into the plugin from the folder of its own file.
    fn or_from_own_folder(self, finding: Finding, catalog: &Catalog) -> Finding {
        let home = paths::parent(&self.source.path);
        // A folder of parts beside the manifest has a finding of its own, which says to move it.
        let is_in_place = |path: &PathBuf| {
            path.starts_with(self.start) && !(path.starts_with(home) && catalog.is_folder(path))
        };
        let Some(meant) = catalog.existing(home, self.text).filter(is_in_place) else {
            return finding;
        };
        let mut finding = meaning(finding, &self.way_to(&meant));
        finding.fix = finding.fix.map(|fix| fix.guess_if(true));
        finding
    }

    fn leads_nowhere(self, catalog: &Catalog) -> bool {
        let is_missing = |start: &Path| {
            matches!(
                catalog.locate(start, self.text).1,
                LinkStatus::Missing { nearest: None }
            )
        };
        is_missing(self.start) && is_missing(paths::parent(&self.source.path))
    }

    fn is_absolute(self) -> bool {
        self.text.starts_with(['/', '~', '$']) || self.text.get(1..2) == Some(":")
    }

    /// The finding for a path that does not start with `./`.
    pub fn bare(self, catalog: &Catalog) -> Option<Finding> {
        if self.text.starts_with("./") {
            return None;
        }
        let finding = self.finding(
            "does not start with `./`",
            "write a relative path that starts with `./`",
        );
        let slashed = self.text.replace('\\', "/");
        Some(
            match slashed
                .strip_prefix("${CLAUDE_PLUGIN_ROOT}/")
                .or(slashed.strip_prefix("./"))
            {
                Some(rest) => meaning(finding, &format!("./{rest}")),
                None if slashed.starts_with("..") && self.leads_nowhere(catalog) => Finding {
                    help: "nothing is there, from the plugin's root or from this file, so remove the path".to_owned(),
                    ..finding
                },
                None if self.is_absolute() || slashed.starts_with("..") || slashed.is_empty() => {
                    self.or_from_own_folder(finding, catalog)
                }
                None if slashed == "." => meaning(finding, "./"),
                // `owner/repo` and an address are no paths, and `./` would hide that.
                None if matches!(
                    catalog.locate(self.start, &slashed).1,
                    LinkStatus::Missing { .. }
                ) =>
                {
                    finding
                }
                None => meaning(finding, &format!("./{slashed}")),
            },
        )
    }

    pub fn is_in_unfetched_submodule(self, catalog: &Catalog) -> bool {
        catalog.locate(self.start, self.text).1 == LinkStatus::Unfetched
    }

    /// What the path leads to, or why that is nothing.
    pub fn follow(self, catalog: &Catalog) -> Result<PathBuf, Box<Finding>> {
        let missing = |help: &str| self.finding("does not exist", help);
        let finding = match catalog.locate(self.start, self.text) {
            (_, LinkStatus::WrongCase { actual }) => meaning(
                self.finding("does not exist where letter case counts", ""),
                &self.way_to(&actual),
            ),
            (path, LinkStatus::Missing { .. })
                if catalog.would_be_ignored(&path, &self.source.path) =>
            {
                missing(
                    "Git ignores it, so no clone has it: commit it, or build it before you check and publish",
                )
            }
            _ if self.text.contains('*') => {
                missing("hosts expand no `*`: name each one, or their folder")
            }
            // A lookalike that the file names already is another part.
            (
                _,
                LinkStatus::Missing {
                    nearest: Some(meant),
                },
            ) if !self
                .source
                .text
                .contains(&json::quote(&self.way_to(&meant)))
                || self.text.contains('\\') =>
            {
                let slashed = catalog.existing(self.start, &self.text.replace('\\', "/"));
                let meant = slashed.as_ref().unwrap_or(&meant);
                let mut finding = meaning(missing(""), &self.way_to(meant));
                finding.fix = finding.fix.map(|fix| fix.guess_if(slashed.is_none()));
                finding
            }
            (_, LinkStatus::Missing { .. }) => {
                let start = if self.start == catalog.root() {
                    "the project's root".to_owned()
                } else {
                    format!("the folder `{}/`", paths::display(self.start))
                };
                let help = format!("correct the path, which is relative to {start}, or remove it");
                self.or_from_own_folder(missing(&help), catalog)
            }
            (path, _) => return Ok(path),
        };
        Err(Box::new(finding))
    }
}

/// Tells the author to write `path` in place of what `finding` underlines, and offers to.
pub fn meaning(mut finding: Finding, path: &str) -> Finding {
    finding.help = format!("write `{}`", shown(path));
    let title = finding.help.clone();
    finding.replacing(title, json::quote(path))
}

/// Checks the paths that `definition` gives below the plugin's `root`. Claude Code meets a malformed one with `refusal`.
pub fn check(
    file: HostFile<'_>,
    format: PluginFormat,
    definition: &Node,
    root: &Path,
    refusal: Consequence,
    catalog: &Catalog,
) -> Vec<Finding> {
    let is_claude = file.host == Host::Claude;
    let mut findings = Vec::new();
    for key in PART_KEYS
        .into_iter()
        .filter(|&key| !(is_claude && key == "apps"))
    {
        let not_loaded = if is_claude && !matches!(key, "mcpServers" | "lspServers") {
            Consequence::Fails("reports an error and loads nothing from it")
        } else {
            Consequence::Warns("loads nothing from it")
        };
        let is_in_list = definition
            .value_of(key)
            .is_some_and(|value| value.text().is_none());
        for (text, node) in written_paths(definition, key) {
            let written = PartPath {
                source: file.source,
                text,
                node,
                start: root,
            };
            // A bundle of servers may be fetched, and the root itself may be the one skill.
            if (key == "mcpServers" && has_scheme(text)) || (key == "skills" && text == ".") {
                continue;
            }
            if format.needs_dot_slash()
                && let Some(finding) = written.bare(catalog)
            {
                findings.push(finding.so(
                    file.host,
                    if is_claude {
                        refusal
                    } else {
                        Consequence::IGNORED
                    },
                ));
            } else if is_claude
                && let Some(finding) = wrong_ending(key, written, is_in_list, catalog)
            {
                findings.push(finding.so(file.host, refusal));
            } else if !text.starts_with('$')
                && (is_claude || !is_idle_default(key, written, catalog))
            {
                findings.extend(
                    unloadable(key, written, catalog)
                        .map(|finding| finding.so(file.host, not_loaded)),
                );
            }
        }
    }
    findings
}

/// Generators write `"skills": "./skills/"` for a plugin that has no skills too, and nothing is lost by it.
fn is_idle_default(key: &str, written: PartPath<'_>, catalog: &Catalog) -> bool {
    key == "skills"
        && paths::normalize(&written.start.join(written.text)) == written.start.join(key)
        && catalog.skills_below(written.start).next().is_none()
}

/// Claude Code takes only files for agents and hooks.
fn wrong_ending(
    key: &str,
    written: PartPath<'_>,
    is_in_list: bool,
    catalog: &Catalog,
) -> Option<Finding> {
    let ending = match key {
        "agents" => ".md",
        "hooks" => ".json",
        _ => return None,
    };
    if written.text.ends_with(ending) {
        return None;
    }
    let finding = written.finding(
        &format!("is not a `{ending}` file"),
        format!("list each file in `{key}`, not a folder"),
    );
    let agents = written
        .follow(catalog)
        .map(|folder| catalog.files_below(&folder, FileKind::Agent))
        .unwrap_or_default();
    if key != "agents" || agents.is_empty() {
        return Some(finding);
    }
    let items: Vec<String> = agents
        .iter()
        .map(|agent| json::quote(&written.way_to(agent)))
        .collect();
    // The list may name some of them already.
    if items.iter().any(|item| written.source.text.contains(item)) {
        return Some(finding);
    }
    let items = items.join(", ");
    Some(finding.replacing(
        "list the folder's files",
        if is_in_list {
            items
        } else {
            format!("[{items}]")
        },
    ))
}

fn unloadable(key: &str, written: PartPath<'_>, catalog: &Catalog) -> Option<Finding> {
    if !paths::normalize(&written.start.join(written.text)).starts_with(written.start) {
        let finding = written.finding(
            "is outside the plugin",
            "move it into the plugin's folder, or put a symlink to it there",
        );
        return Some(written.or_from_own_folder(finding, catalog));
    }
    let page = format!("{}.md", written.text.trim_end_matches('/'));
    match written.follow(catalog) {
        // Adding `.md` to the path would only bring another error.
        Err(_) if key == "skills" && catalog.existing(written.start, &page).is_some() => {
            let help = format!(
                "a skill is a folder: move `{}` to `{SKILL_FILE}` in this one",
                shown(&page)
            );
            Some(written.finding("does not exist", help))
        }
        Err(finding) => Some(*finding),
        Ok(_) if written.is_in_unfetched_submodule(catalog) => None,
        Ok(path) if key == "skills" && !catalog.is_folder(&path) => {
            let finding = written.finding(
                "is a file, not a skill's folder",
                "name the folder that holds SKILL.md",
            );
            Some(if path.ends_with(SKILL_FILE) {
                meaning(finding, &written.way_to(paths::parent(&path)))
            } else {
                finding
            })
        }
        Ok(_) => None,
    }
}
