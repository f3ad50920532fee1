//! Reading a workspace's files so that a bad one is a warning and nothing more.

use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{
    source::{Files, PathKind, ReadError, SourceFile, Span, Tree, Walker, paths},
    syntax::{Document, json, yaml},
    workflows::with_plain_spaces,
};

/// Installed packages, build output and tools' own folders, which not every project has in `.gitignore`.
const NOT_SOURCE: &str = ".*/ node_modules/ bower_components/ venv/ site-packages/ __pycache__/ vendor/ \
    third_party/ bin/ obj/ dist/ target/ wwwroot/";

pub struct ProjectReader<'a> {
    pub files: &'a Files,
    pub root: &'a Path,
    /// The files that were understood, relative to `root`.
    pub understood: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

impl<'a> ProjectReader<'a> {
    pub fn new(files: &'a Files, root: &'a Path) -> Self {
        Self {
            files,
            root,
            understood: BTreeSet::new(),
            warnings: BTreeSet::new(),
        }
    }

    /// The folders that hold the project's own work.
    pub fn walk_sources(&mut self) -> Tree {
        let mut builder = GitignoreBuilder::new(self.root);
        NOT_SOURCE
            .split_whitespace()
            .for_each(|pattern| _ = builder.add_line(None, pattern));
        let exclude = builder.build().unwrap_or_else(|_| Gitignore::empty());
        let tree = Walker::new(self.files)
            .excluding(&exclude)
            .walk(&[self.root]);
        tree.unreadable
            .iter()
            .for_each(|(path, error)| self.skip(path, error));
        tree
    }

    pub fn relative(&self, path: &Path) -> String {
        paths::relative(self.root, path)
    }

    /// The names in `folder` that are not folders, ignored by git or not.
    pub fn names(&self, folder: &Path) -> Vec<String> {
        let Ok(listing) = self.files.list(folder) else {
            return Vec::new();
        };
        let entries = listing.entries().iter();
        let files = entries.filter(|entry| entry.kind != PathKind::Folder);
        files.map(|it| it.name.to_string_lossy().into()).collect()
    }

    pub fn exists(&self, path: PathBuf) -> bool {
        self.files.entry(&path).is_some()
    }

    /// Records that `path` is left out. `fault` is a predicate, as in "is not valid JSON".
    pub fn skip(&mut self, path: &Path, fault: impl Display) {
        self.understood.remove(&self.relative(path));
        self.warnings
            .insert(format!("skipped `{}`, which {fault}", paths::display(path)));
    }

    /// A file's text, as far as it can be decoded. One that is absent is no fault.
    pub fn text(&mut self, path: &Path) -> Option<Arc<SourceFile>> {
        match self.files.read_lossy(path) {
            Ok((file, warning)) => {
                self.warnings.extend(warning);
                self.understood.insert(self.relative(path));
                Some(with_plain_spaces(&file))
            }
            Err(ReadError::Missing) => None,
            Err(error) => self.fail(path, error),
        }
    }

    pub fn document(&mut self, path: &Path) -> Option<Document> {
        Document::parse(self.text(path)?).map_or_else(|error| self.fail(path, error), Some)
    }

    /// A JSON object or array. Comments are allowed, as most tools that own such files allow them.
    pub fn json(&mut self, path: &Path) -> Option<serde_json::Value> {
        let file = self.text(path)?;
        match serde_json::from_str::<serde_json::Value>(&json::without_comments(&file.text)) {
            Ok(value) if value.is_object() || value.is_array() => Some(value),
            Ok(_) => self.fail(path, "is not a JSON object"),
            Err(error) => self.fail(path, format!("is not valid JSON: {error}")),
        }
    }

    pub fn toml(&mut self, path: &Path) -> Option<toml::Table> {
        let file = self.text(path)?;
        match file.text.parse::<toml::Table>() {
            Ok(table) => Some(table),
            Err(error) => {
                let line = file.line_of(error.span().map_or(0, |span| span.start));
                let fault = error.message().trim();
                self.fail(path, format!("is not valid TOML: {fault} at line {line}"))
            }
        }
    }

    pub fn yaml(&mut self, path: &Path) -> Option<yaml::Node> {
        let file = self.text(path)?;
        match yaml::parse(&file.text, Span::new(0, file.text.len())) {
            Ok(parsed) => parsed.root,
            Err(error) => {
                let (line, fault) = (file.line_of(error.span.start), error.message);
                self.fail(path, format!("is not valid YAML at line {line}: {fault}"))
            }
        }
    }

    /// [`Self::skip`], for a function that then has nothing to return.
    pub fn fail<T>(&mut self, path: &Path, fault: impl Display) -> Option<T> {
        self.skip(path, fault);
        None
    }
}

pub fn require_folder(files: &Files, path: &Path) -> Result<()> {
    let shown = paths::display(path);
    match files.kind(path) {
        Some(PathKind::Folder) => Ok(()),
        Some(PathKind::File | PathKind::Special) => {
            bail!("`{shown}` is not a folder; name the project's folder")
        }
        _ => bail!("`{shown}` does not exist"),
    }
}
