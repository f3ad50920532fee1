//! What else in the project relies on a file that a fix changes as a whole. To find out means reading the project, so
//! it is asked only when such a fix is about to be made.

use std::{
    cell::{OnceCell, RefCell},
    path::{Path, PathBuf},
};

use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, FileKind},
    config::Flags,
    rules::{Change, starts_programs},
    source::{PathKind, paths},
    syntax::json,
};

/// Claude Code's settings for one user, which Git usually ignores.
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

#[derive(Default)]
pub struct Dependents {
    /// All of the project, whichever paths were named.
    project: OnceCell<Option<Catalog>>,
    /// By a file's name. A catalog may have hundreds of `skill.md`.
    uses_of_name: RefCell<FxHashMap<String, Vec<UseOfName>>>,
    launchers: OnceCell<Vec<Launcher>>,
}

struct UseOfName {
    user: PathBuf,
    /// The name of the folder that stands before it. `None` if it may mean any.
    folder: Option<String>,
}

/// A file that declares hooks or servers, or a script that one of those runs.
struct Launcher {
    path: PathBuf,
    text: String,
}

impl Dependents {
    /// Why `change` is only a guess.
    pub fn objection(&self, change: &Change, catalog: &Catalog, flags: &Flags) -> Option<String> {
        let project = || {
            let load = || Catalog::load(&catalog.files, catalog.scope.clone().whole(), flags).ok();
            self.project.get_or_init(load).as_ref().unwrap_or(catalog)
        };
        let reason = match change {
            Change::Rename { from, .. } => {
                let mut known = self.uses_of_name.borrow_mut();
                let uses = known
                    .entry(paths::name(from).into_owned())
                    .or_insert_with_key(|name| uses_of(name, project()));
                let own = paths::name(paths::parent(from));
                let found = uses
                    .iter()
                    .find(|found| found.folder.as_ref().is_none_or(|folder| *folder == own))?;
                format!("`{}` uses the old name", paths::display(&found.user))
            }
            Change::ToLf { path } | Change::MakeExecutable { path } | Change::ToUtf8 { path } => {
                let launchers = self.launchers.get_or_init(|| launchers(project()));
                let found = launchers.iter().find(|launcher| launcher.runs(path))?;
                format!("`{}` would start to run it", paths::display(&found.path))
            }
            _ => return None,
        };
        Some(format!("{reason}; `--unsafe-fixes` makes it all the same"))
    }
}

/// The symlinks and texts that lead to a file called `name`, and would not follow it to another name.
fn uses_of(name: &str, project: &Catalog) -> Vec<UseOfName> {
    let mut uses = Vec::new();
    for folder in &project.inventory.tree.folders {
        // Ignored files count too: a host reads `CLAUDE.local.md`.
        let entries = folder.listing.entries().iter();
        for entry in entries.filter(|entry| entry.kind != PathKind::Folder) {
            let path = folder.path.join(&entry.name);
            let mut add = |way: &str| {
                uses.push(UseOfName {
                    user: path.clone(),
                    folder: last_folder(way).map(str::to_owned),
                });
            };
            if entry.is_symlink {
                let target = paths::link_target(&path).unwrap_or_default();
                ways_to(name, &target.to_string_lossy()).for_each(add);
            } else if let Ok(file) = project.files.read(&path) {
                // A page's links are mended along with the name, and its prose may speak of any such file.
                let is_page = path.extension().is_some_and(|extension| extension == "md");
                let is_path = |way: &&str| {
                    way.ends_with(['/', '@']) && !way.contains(['[', ']']) && !way.contains("://")
                };
                ways_to(name, &file.text)
                    .filter(|way| !is_page || is_path(way))
                    .for_each(&mut add);
            }
        }
    }
    uses
}

/// For each place where `text` has all of the file name `name`, what stands before it in the same word.
fn ways_to<'a>(name: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let goes_on = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.match_indices(name).filter_map(move |(at, _)| {
        let way = text[..at].rsplit(char::is_whitespace).next()?;
        (!way.ends_with(goes_on) && !text[at + name.len()..].starts_with(goes_on)).then_some(way)
    })
}

/// The `b` of `a/b/`, unless it is a pattern, a variable or `..`.
fn last_folder(way: &str) -> Option<&str> {
    let name = way.strip_suffix('/')?.rsplit(['/', '@', '`']).next()?;
    let is_plain = |c: char| c.is_alphanumeric() || "-_".contains(c);
    (!name.is_empty() && name.chars().all(is_plain)).then_some(name)
}

impl Launcher {
    fn runs(&self, script: &Path) -> bool {
        self.path != script && ways_to(&paths::name(script), &self.text).next().is_some()
    }
}

fn launchers(project: &Catalog) -> Vec<Launcher> {
    let read = |path: PathBuf| {
        let text = project.files.read(&path).ok()?.text.clone();
        Some(Launcher { path, text })
    };
    let files = project.inventory.within(project.root());
    let local = (project.root().join(LOCAL_SETTINGS), FileKind::Settings);
    let mut found = Vec::new();
    for (path, kind) in files.map(|file| (file.path, file.kind)).chain([local]) {
        found.extend(match kind {
            FileKind::Skill | FileKind::Agent | FileKind::Command => {
                read(path).filter(|page| starts_programs(&page.text))
            }
            FileKind::Settings => read(path).map(without_permissions),
            FileKind::Hooks
            | FileKind::Servers
            | FileKind::PluginManifest
            | FileKind::Marketplace => read(path),
            _ => None,
        });
    }
    // A hook's script may do no more than call another, and so may that one.
    let folders = project.inventory.tree.folders.iter();
    let mut others: Vec<PathBuf> = folders.flat_map(|folder| folder.files()).collect();
    others.retain(|path| path.extension().is_none_or(|extension| extension != "md"));
    let mut pending = std::mem::take(&mut found);
    while let Some(launcher) = pending.pop() {
        for named in others
            .extract_if(.., |path| launcher.runs(path))
            .filter_map(read)
        {
            // To follow every file's names would lead through all of an application's code.
            let is_script = named.text.starts_with("#!")
                || named
                    .path
                    .extension()
                    .is_some_and(|extension| extension == "sh");
            if is_script { &mut pending } else { &mut found }.push(named);
        }
        found.push(launcher);
    }
    found
}

/// To allow a command is not to run it.
fn without_permissions(mut settings: Launcher) -> Launcher {
    let root = json::parse_jsonc(&settings.text).ok();
    if let Some(span) = root.and_then(|root| Some(root.value_of("permissions")?.span)) {
        settings.text.replace_range(span.range(), "");
    }
    settings
}
