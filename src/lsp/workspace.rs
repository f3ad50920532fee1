//! The open documents and their catalogs. Typing reloads one skill; a change on disk reloads everything.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    documents::Documents,
    params::{DocumentChange, DocumentItem},
    protocol::FileChangeType,
    root::Root,
};
use crate::{
    catalog::{Catalog, FileKind, Owner, Placement, README_FILE, SKILL_FILE, Scope, Slot},
    check::Diagnostic,
    config::{CONFIG_FILE, Config, Flags},
    source::{Files, PathKind, SourceFile, paths},
};

#[derive(Default)]
pub struct Workspace {
    pub documents: Documents,
    pub roots: Vec<Root>,
    flags: Flags,
    files: Files,
    /// Files whose text has changed since the last refresh.
    edited: Vec<PathBuf>,
    needs_load: bool,
}

impl Workspace {
    pub fn new(flags: Flags) -> Self {
        Self {
            flags,
            ..Self::default()
        }
    }

    pub fn open(&mut self, item: DocumentItem) {
        if let Some(document) = self.documents.open(item.identifier, item.text) {
            let (path, overlay) = (document.file.path.clone(), document.overlay());
            self.lay_over(overlay);
            self.needs_load |= is_checked(&self.files, &path) || has_house_rule(&self.files, &path);
        }
    }

    pub fn change(&mut self, change: DocumentChange) {
        if let Some(document) = self
            .documents
            .change(&change.text_document, change.content_changes)
        {
            self.needs_load |= document.file.path.ends_with(CONFIG_FILE);
            let overlay = document.overlay();
            self.lay_over(overlay);
        }
    }

    pub fn close(&mut self, uri: &str) {
        self.needs_load |= self.documents.close(uri).is_some();
    }

    /// Notes a change on disk, unless it is one of the many that cannot matter, such as a build's.
    pub fn notice(&mut self, path: &Path, change: FileChangeType) {
        if self.needs_load || path.iter().any(|name| name == ".git") {
            return;
        }
        // Of a folder that is moved in, an editor reports the folder alone.
        let is_new_folder =
            change == FileChangeType::CREATED && self.files.kind(path) == Some(PathKind::Folder);
        let may_hold_skills =
            is_new_folder && self.roots.iter().any(|root| path.starts_with(&root.path));
        self.needs_load = may_hold_skills
            || path.ends_with(SKILL_FILE)
            || is_checked(&self.files, path)
            || path.ends_with(".gitignore")
            || self.roots.iter().any(|root| root.uses(path));
    }

    /// Checks again after whatever has happened, and says whether anything had.
    pub fn refresh(&mut self) -> bool {
        let edited = mem::take(&mut self.edited);
        let needs_load = mem::take(&mut self.needs_load);
        if edited.is_empty() && !needs_load {
            return false;
        }
        if needs_load
            || !self
                .roots
                .iter_mut()
                .all(|root| root.update(&self.files, &edited))
        {
            self.load();
        }
        true
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.roots.iter().flat_map(|root| &root.outcome.diagnostics)
    }

    pub fn findings_in(&self, path: &Path) -> impl Iterator<Item = &Diagnostic> {
        self.findings()
            .filter(move |diagnostic| diagnostic.finding.place.file.path == path)
    }

    /// The catalog that the open file at `path` was checked in.
    pub fn catalog_of(&self, path: &Path) -> Option<&Catalog> {
        self.roots
            .iter()
            .filter_map(|root| root.catalog.as_ref())
            .find(|catalog| catalog.scope.covers(path))
    }

    /// The file at `path` as it was checked, unless it has changed on disk since without our being told.
    pub fn as_checked(&self, path: &Path) -> Option<&SourceFile> {
        let pages = self
            .roots
            .iter()
            .flat_map(Root::slots)
            .filter_map(Slot::page)
            .map(|page| &page.file);
        let mut read = pages.chain(
            self.findings()
                .map(|diagnostic| &diagnostic.finding.place.file),
        );
        let file = read.find(|file| file.path == path)?;
        self.files
            .read(path)
            .is_ok_and(|now| now.text == file.text)
            .then_some(file)
    }

    fn lay_over(&mut self, file: Option<Arc<SourceFile>>) {
        let Some(file) = file else { return };
        if !self.edited.contains(&file.path) {
            self.edited.push(file.path.clone());
        }
        self.files.put(file);
    }

    fn load(&mut self) {
        self.files = self.documents.over_disk();
        let open = self.documents.iter().map(|document| &document.file.path);
        let named: Vec<PathBuf> = open
            .filter(|path| is_checked(&self.files, path) || has_house_rule(&self.files, path))
            .cloned()
            .collect();
        // To `of_all`, no path means the working folder.
        let scopes = if named.is_empty() {
            Vec::new()
        } else {
            Scope::of_all(&self.files, &named).unwrap_or_default()
        };
        let mut before = mem::take(&mut self.roots);
        for scope in scopes {
            let same = before
                .iter()
                .position(|root| root.path == scope.root)
                .map(|at| before.swap_remove(at));
            self.roots
                .push(Root::load(&self.files, scope, &self.flags, same));
        }
    }
}

/// Whether `path` is the settings, or a file that a rule may read.
fn is_checked(files: &Files, path: &Path) -> bool {
    let (folder, name) = (paths::parent(path), paths::name(path));
    let placement = Placement::of(files, folder);
    let root = paths::repository_top(folder)
        .or(folder.ancestors().last())
        .unwrap_or(folder);
    match placement.classify(root, folder, &name) {
        _ if name == CONFIG_FILE => true,
        (FileKind::Asset, _) if !name.eq_ignore_ascii_case(README_FILE) => false,
        // A stray README must not set off a search of its folder, which may be the user's home.
        (FileKind::Asset | FileKind::Prompt, Owner::Catalog) => {
            Scope::of(files, path).is_ok_and(|scope| scope.is_marked)
        }
        _ => true,
    }
}

/// Whether a `[[check]]` of the catalog around `path` is for that file, which may be of any kind.
fn has_house_rule(files: &Files, path: &Path) -> bool {
    let scope = Scope::of(files, path).ok().filter(|scope| scope.is_marked);
    let config = scope.and_then(|scope| Config::load(files, &scope.root, &Flags::default()).ok());
    config.is_some_and(|config| config.checks.cover(path))
}
