//! One file of the inventory with its contents, for as long as the rules look at it.

use std::{path::Path, sync::Arc};

use super::{CatalogFile, FileKind};
use crate::{
    catalog::{Page, Skill, Slot, references::links::OwnAnchors},
    source::{Files, ReadError, SourceFile, paths},
};

/// What a file holds, read as its kind is.
pub enum Reading {
    Markdown(Slot),
    Text(Result<Arc<SourceFile>, ReadError>),
    /// An asset, which may be of any size and format.
    Unread,
}

/// What a rule's `each_file` is given.
#[derive(Clone, Copy)]
pub struct OpenFile<'a> {
    pub path: &'a Path,
    pub kind: FileKind,
    /// Set for Markdown that could be read.
    pub page: Option<&'a Page>,
    /// Set for any text that could be read, Markdown too.
    pub source: Option<&'a Arc<SourceFile>>,
    /// Why it could not be read.
    pub error: Option<&'a ReadError>,
}

impl OpenFile<'_> {
    /// Whether it is a reference file that the SKILL.md of its `owner` does not lead a model to.
    pub fn is_unmentioned_in(self, owner: Option<&Skill>) -> bool {
        self.kind == FileKind::Reference && owner.is_some_and(|skill| !skill.mentions(self.path))
    }
}

impl CatalogFile {
    pub fn read(&self, files: &Files) -> Reading {
        match self.kind {
            FileKind::Asset => Reading::Unread,
            // The model reads such a page whole, so it needs no table of contents.
            _ if paths::is_markdown(&self.path) => Reading::Markdown(Slot::load_with(
                files,
                &self.path,
                None,
                OwnAnchors::Skipped,
            )),
            _ => Reading::Text(files.read(&self.path)),
        }
    }

    pub fn with<'a>(&'a self, content: &'a Reading) -> OpenFile<'a> {
        let unread = OpenFile {
            path: &self.path,
            kind: self.kind,
            page: None,
            source: None,
            error: None,
        };
        match content {
            Reading::Markdown(slot) => OpenFile::of(slot, self.kind),
            Reading::Text(read) => OpenFile {
                source: read.as_ref().ok(),
                error: read.as_ref().err(),
                ..unread
            },
            Reading::Unread => unread,
        }
    }
}

impl<'a> OpenFile<'a> {
    pub fn of(slot: &'a Slot, kind: FileKind) -> Self {
        let error = match slot {
            Slot::Unreadable(_, error) => Some(error),
            _ => None,
        };
        Self {
            path: slot.path(),
            kind,
            page: slot.page(),
            source: slot.page().map(|page| &page.file),
            error,
        }
    }
}
