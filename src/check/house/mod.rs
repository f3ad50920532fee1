//! House rules: those that a catalog states for itself, each as a `[[check]]` in `skillkit.toml`.

mod key;
mod list;
mod manual;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use list::Lists;
pub(super) use manual::rule_of;

use super::checker::Raised;
use crate::{
    catalog::{Catalog, CatalogFile, FileKind, OpenFile, SKILL_FILE, Skill},
    config::{Check, CheckDemand},
    rules::{Finding, Rule},
    schema::Placeholders,
    source::{Place, ReadError, SourceFile, Span, paths},
};

/// A catalog's checks, ready to run.
pub struct HouseRules<'a> {
    catalog: &'a Catalog,
    /// One for each check, in their order.
    rules: Vec<&'static Rule>,
    lists: Lists,
}

/// One file, as a check sees it.
struct CheckedFile<'a> {
    file: OpenFile<'a>,
    /// That of the skill or the plugin that owns the file, or else its own.
    folder: PathBuf,
    names: Placeholders,
}

impl<'a> HouseRules<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            rules: catalog.config.checks.all.iter().map(rule_of).collect(),
            lists: Lists::default(),
        }
    }

    /// The selected files that a check is for, and that no other rule opens.
    pub fn other_files(&self) -> Vec<CatalogFile> {
        let catalog = self.catalog;
        if self.rules.is_empty() {
            return Vec::new();
        }
        let is_a_page =
            |file: &CatalogFile| catalog.pages.iter().any(|slot| slot.path() == file.path);
        let mut files: Vec<CatalogFile> = (catalog.inventory.assets_outside_skills())
            .filter(|file| {
                catalog.scope.covers(&file.path) && catalog.config.checks.cover(&file.path)
            })
            .collect();
        files.retain(|file| !is_a_page(file) && !self.is_in_skill_left_out(&file.path));
        files
    }

    /// Whether `path` is in a folder with a SKILL.md that is not among the catalog's skills: a copy of one, or a template.
    fn is_in_skill_left_out(&self, path: &Path) -> bool {
        let catalog = self.catalog;
        let mut folders = path
            .ancestors()
            .filter_map(|above| catalog.inventory.tree.folder(above));
        folders.any(|folder| {
            folder.listing.get_any_case(SKILL_FILE).is_some()
                && catalog.skill_in(&folder.path).is_none()
        })
    }

    /// Whether a check needs the text of the file at `path`.
    pub fn read(&self, path: &Path) -> bool {
        let checks = &self.catalog.config.checks;
        checks.for_file(path).any(|position| {
            matches!(
                checks.all[position].demand,
                CheckDemand::Key(..) | CheckDemand::Require(_) | CheckDemand::Forbid(_)
            )
        })
    }

    /// What the checks find in `file`, which is `skill`'s if there is one.
    pub fn check(&self, file: OpenFile<'_>, skill: Option<&Skill>) -> Vec<Raised> {
        let checks = &self.catalog.config.checks;
        let mut positions = checks.for_file(file.path).peekable();
        // A copy is held to the rules of the catalog that it came from.
        if positions.peek().is_none() || skill.is_some_and(|skill| !skill.is_own()) {
            return Vec::new();
        }
        // A skill has a place for its README and its prompt file, even where they are missing.
        if file.source.is_none() && self.catalog.files.entry(file.path).is_none() {
            return Vec::new();
        }
        let folder = skill.map_or_else(|| self.folder_of(file.path), |skill| skill.folder.clone());
        let names = Placeholders::new(&folder, file.path);
        let file = CheckedFile {
            file,
            folder,
            names,
        };
        let mut found = Vec::new();
        for position in positions {
            let check = &checks.all[position];
            for finding in self.breaches(check, &file) {
                found.push((
                    self.rules[position],
                    Box::new(in_own_words(finding, check, &file.names)),
                ));
            }
        }
        found
    }

    /// The symlinks that a check bans and that lead to a folder of the catalog. The walk does not count them as files.
    pub fn banned_links(&self) -> Vec<Raised> {
        let (catalog, checks) = (self.catalog, &self.catalog.config.checks);
        let mut found = Vec::new();
        for (link, _) in &catalog.inventory.tree.aliases {
            for position in checks.for_file(link) {
                let check = &checks.all[position];
                if matches!(check.demand, CheckDemand::Banned) && catalog.scope.covers(link) {
                    let names = Placeholders::new(&self.folder_of(link), link);
                    let finding = banned(Place::whole_file(link.clone()));
                    found.push((
                        self.rules[position],
                        Box::new(in_own_words(finding, check, &names)),
                    ));
                }
            }
        }
        found
    }

    /// A warning for each check that has no file to look at, as after a slip in its pattern.
    pub fn idle(&self) -> Vec<Raised> {
        let (catalog, checks) = (self.catalog, &self.catalog.config.checks);
        // To have no file is what `banned` asks for.
        let may_be_idle = |check: &Check| {
            !matches!(check.demand, CheckDemand::Banned)
                && catalog.scope.covers(&check.place.file.path)
        };
        let mut is_idle: Vec<bool> = checks.all.iter().map(may_be_idle).collect();
        let mut files = catalog.inventory.within(catalog.root());
        while is_idle.contains(&true)
            && let Some(file) = files.next()
        {
            for position in checks.for_file(&file.path) {
                is_idle[position] = false;
            }
        }
        let mut found = Vec::new();
        for (position, check) in checks
            .all
            .iter()
            .enumerate()
            .filter(|&(position, _)| is_idle[position])
        {
            let message = format!("no file matches the `files` of the check `{}`", check.name);
            let help = "write them as in .gitignore, from this file's folder; files that are ignored or excluded do not count";
            found.push((
                self.rules[position],
                Box::new(
                    Finding::new(check.place.clone(), message, help)
                        .about("files")
                        .minor(),
                ),
            ));
        }
        found
    }

    /// For a file that no skill owns.
    fn folder_of(&self, path: &Path) -> PathBuf {
        let placement = self.catalog.inventory.placement(path);
        let plugin = placement.and_then(|placement| placement.plugin.as_ref());
        plugin
            .map_or(paths::parent(path), |plugin| plugin.folder())
            .to_owned()
    }

    fn breaches(&self, check: &Check, checked: &CheckedFile<'_>) -> Vec<Finding> {
        let CheckedFile { file, names, .. } = checked;
        match (&check.demand, file.source) {
            (CheckDemand::Banned, _) => vec![banned(checked.top())],
            (CheckDemand::Beside(path), _) => self
                .missing_beside(&names.fill(path), checked)
                .into_iter()
                .collect(),
            (CheckDemand::ListedIn(path), _) => self
                .unlisted(&names.fill(path), checked)
                .into_iter()
                .collect(),
            (_, None) => checked.unreadable().into_iter().collect(),
            (CheckDemand::Key(key, constraints), Some(source)) => {
                key::check(*file, source, key, constraints, names)
            }
            (CheckDemand::Require(pattern), Some(source)) => {
                if pattern.matches_in(&source.text, names, 1).is_empty() {
                    let message =
                        format!("nothing in this file matches `{}`", pattern.shown(names));
                    return vec![Finding::new(checked.top(), message, "add what is missing")];
                }
                Vec::new()
            }
            (CheckDemand::Forbid(pattern), Some(source)) => {
                let matches = pattern
                    .matches_in(&source.text, names, usize::MAX)
                    .into_iter();
                matches
                    .map(|span| forbidden(source, span, &pattern.shown(names)))
                    .collect()
            }
        }
    }

    /// A path that starts with `/` is from the catalog's root, as in `.gitignore`.
    fn missing_beside(&self, path: &str, checked: &CheckedFile<'_>) -> Option<Finding> {
        let wanted = paths::normalize(&match path.strip_prefix('/') {
            Some(from_root) => self.catalog.root().join(from_root),
            None => checked.folder.join(path),
        });
        if self.catalog.files.entry(&wanted).is_some() {
            return None;
        }
        let help = format!("create `{}`", paths::display(&wanted));
        Some(Finding::new(
            checked.top(),
            format!("`{path}` is missing"),
            help,
        ))
    }

    fn unlisted(&self, path: &str, checked: &CheckedFile<'_>) -> Option<Finding> {
        let list = paths::normalize(&self.catalog.root().join(path.trim_start_matches('/')));
        let name = paths::name(&checked.folder);
        let (message, help) = match self.lists.names(&self.catalog.files, list, &name) {
            Ok(true) => return None,
            Ok(false) => (format!("`{path}` does not name `{name}`"), "add it there"),
            Err(ReadError::Missing) => (
                format!("`{path}`, which must name `{name}`, is missing"),
                "create it",
            ),
            Err(error) => (
                format!("`{path}`, which must name `{name}`, {error}"),
                error.help(),
            ),
        };
        Some(Finding::new(checked.top(), message, help))
    }
}

impl CheckedFile<'_> {
    fn top(&self) -> Place {
        match self.file.source {
            Some(source) => source.at(source.line_span(1)),
            None => Place::whole_file(self.file.path.to_owned()),
        }
    }

    /// A check must not pass on text that it could not read. Other rules say so of every file but an asset.
    fn unreadable(&self) -> Option<Finding> {
        let error = self
            .file
            .error
            .filter(|_| self.file.kind == FileKind::Asset)?;
        // A wide pattern, such as `skills/`, takes in pictures too.
        if matches!(error, ReadError::Binary { .. }) {
            return None;
        }
        let place = Place::line_in(self.file.path.to_owned(), error.line().unwrap_or(1));
        Some(Finding::unreadable(place, error))
    }
}

fn banned(place: Place) -> Finding {
    Finding::new(place, "this file is not allowed here", "remove it")
}

fn forbidden(source: &Arc<SourceFile>, span: Span, pattern: &str) -> Finding {
    let message = format!("this matches `{pattern}`, which is not allowed");
    // What a catalog forbids may well be a secret, which must not be copied into a baseline.
    Finding::new(
        source.at(span),
        message,
        "remove it, or write it another way",
    )
    .about_digest_of(source.slice(span))
}

/// Where the check has a `message`, our own becomes the start of the help.
fn in_own_words(mut finding: Finding, check: &Check, names: &Placeholders) -> Finding {
    if let Some(message) = &check.message {
        finding.help = format!("{}; {}", finding.message, finding.help);
        finding.message = names.fill(message);
    }
    finding
}
