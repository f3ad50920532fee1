//! The paths that a manifest or a marketplace gives.

use std::path::{Path, PathBuf};

use super::faults::{Effect, Faults, Flaw, IGNORED, shown};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, SKILL_FILE, plugin::written_paths},
    hosts::{Host, PluginFormat},
    source::paths,
    syntax::{json, markdown::has_scheme, yaml::Node},
};

/// The keys that give paths.
const PART_KEYS: [&str; 9] = [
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
pub struct WrittenPath<'a> {
    pub text: &'a str,
    pub node: &'a Node,
    /// The folder that it starts from.
    pub start: &'a Path,
}

impl WrittenPath<'_> {
    pub fn flaw(self, fault: &str, help: impl Into<String>) -> Flaw {
        Flaw::new(
            self.node.span,
            format!("`{}` {fault}", shown(self.text)),
            help,
        )
    }

    /// How to write the way to `path`.
    pub fn way_to(self, path: &Path) -> String {
        if path == self.start {
            "./".to_owned()
        } else {
            format!("./{}", paths::relative(self.start, path))
        }
    }

    pub fn is_absolute(self) -> bool {
        self.text.starts_with(['/', '~', '$']) || self.text.get(1..2) == Some(":")
    }

    /// The flaw of a path that does not start with `./`.
    pub fn bare(self) -> Option<Flaw> {
        let flaw = || {
            self.flaw(
                "does not start with `./`",
                "write a relative path that starts with `./`",
            )
        };
        let slashed = self.text.replace('\\', "/");
        match slashed
            .strip_prefix("${CLAUDE_PLUGIN_ROOT}/")
            .or(slashed.strip_prefix("./"))
        {
            _ if self.text.starts_with("./") => None,
            Some(rest) => Some(flaw().meaning(&format!("./{rest}"))),
            None if self.is_absolute() || slashed.starts_with("..") || slashed.is_empty() => {
                Some(flaw())
            }
            None if slashed == "." => Some(flaw().meaning("./")),
            None => Some(flaw().meaning(&format!("./{slashed}"))),
        }
    }

    /// What the path leads to, or why that is nothing.
    pub fn follow(self, catalog: &Catalog) -> Result<PathBuf, Flaw> {
        let missing = |help: &str| self.flaw("does not exist", help);
        match catalog.locate(self.start, self.text) {
            (_, LinkStatus::WrongCase { actual }) => Err(self
                .flaw("does not exist where letter case counts", "")
                .meaning(&self.way_to(&actual))),
            _ if self.text.contains('*') => Err(missing(
                "hosts expand no `*`: name each one, or their folder",
            )),
            (
                _,
                LinkStatus::Missing {
                    nearest: Some(meant),
                },
            ) => Err(missing("")
                .meaning(&self.way_to(&meant))
                .guess_if(!self.text.contains('\\'))),
            (_, LinkStatus::Missing { .. }) => Err(missing(&format!(
                "correct the path, which starts from `{}`, or remove it",
                paths::display(self.start)
            ))),
            (path, _) => Ok(path),
        }
    }
}

/// Checks the paths that `definition` gives below the plugin's `root`. Claude Code meets a malformed one with `refusal`.
pub fn check(
    faults: &mut Faults<'_>,
    definition: &Node,
    root: &Path,
    refusal: Effect,
    catalog: &Catalog,
) {
    let is_claude = faults.format == PluginFormat::Of(Host::Claude);
    for key in PART_KEYS
        .into_iter()
        .filter(|&key| !(is_claude && key == "apps"))
    {
        let not_loaded = match key {
            "mcpServers" | "lspServers" => Effect::Warns("loads nothing from it"),
            _ if is_claude => Effect::Fails("reports an error and loads nothing from it"),
            _ => Effect::Warns("loads nothing from it"),
        };
        let is_in_list = definition
            .value_of(key)
            .is_some_and(|value| value.text().is_none());
        for (text, node) in written_paths(definition, key) {
            let written = WrittenPath {
                text,
                node,
                start: root,
            };
            // A bundle of servers may be fetched, and the root itself may be the one skill.
            if (key == "mcpServers" && has_scheme(text)) || (key == "skills" && text == ".") {
                continue;
            }
            if let Some(flaw) = written.bare().filter(|_| faults.format.needs_dot_slash()) {
                faults.add(if is_claude { refusal } else { IGNORED }, flaw);
            } else if let Some(flaw) =
                wrong_ending(key, written, is_in_list, catalog).filter(|_| is_claude)
            {
                faults.add(refusal, flaw);
            } else if !text.starts_with('$')
                && (is_claude || !is_idle_default(key, written, catalog))
            {
                faults.extend(not_loaded, unloadable(key, written, catalog));
            }
        }
    }
}

/// Generators write `"skills": "./skills/"` for a plugin that has no skills too, and nothing is lost by it.
fn is_idle_default(key: &str, written: WrittenPath<'_>, catalog: &Catalog) -> bool {
    key == "skills"
        && paths::normalize(&written.start.join(written.text)) == written.start.join(key)
        && catalog.skills_below(written.start).next().is_none()
}

/// Claude Code takes only files for agents and hooks.
fn wrong_ending(
    key: &str,
    written: WrittenPath<'_>,
    is_in_list: bool,
    catalog: &Catalog,
) -> Option<Flaw> {
    let ending = match key {
        "agents" => ".md",
        "hooks" => ".json",
        _ => return None,
    };
    if written.text.ends_with(ending) {
        return None;
    }
    let flaw = written.flaw(
        &format!("is not a `{ending}` file"),
        format!("list each file in `{key}`, not a folder"),
    );
    let agents = written
        .follow(catalog)
        .map(|folder| catalog.files_below(&folder, FileKind::Agent))
        .unwrap_or_default();
    if key != "agents" || agents.is_empty() {
        return Some(flaw);
    }
    let items = agents
        .iter()
        .map(|agent| json::quote(&written.way_to(agent)))
        .collect::<Vec<_>>()
        .join(", ");
    Some(flaw.mend(
        "list the folder's files",
        if is_in_list {
            items
        } else {
            format!("[{items}]")
        },
    ))
}

fn unloadable(key: &str, written: WrittenPath<'_>, catalog: &Catalog) -> Option<Flaw> {
    if !paths::normalize(&written.start.join(written.text)).starts_with(written.start) {
        return Some(written.flaw(
            "is outside the plugin",
            "move it into the plugin's folder, or put a symlink to it there",
        ));
    }
    match written.follow(catalog) {
        Err(flaw) => Some(flaw),
        Ok(path) if key == "skills" && !catalog.is_folder(&path) => {
            let flaw = written.flaw(
                "is a file, not a skill's folder",
                "name the folder that holds SKILL.md",
            );
            Some(if path.ends_with(SKILL_FILE) {
                flaw.meaning(&written.way_to(paths::parent(&path)))
            } else {
                flaw
            })
        }
        Ok(_) => None,
    }
}
