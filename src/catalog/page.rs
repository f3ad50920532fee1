use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::{
    Limitations, LocalLink, Triggers,
    platforms::Support,
    references::{
        NameReference, Naming, PathReference, ReferenceIndex, WrittenPath,
        links::{self, OwnAnchors},
    },
};
use crate::{
    source::{Files, Place, ReadError, Span},
    syntax::{Document, Frontmatter, as_if_quoted},
    text::is_stand_in,
};

/// A document, with its relative links looked up.
#[derive(Clone, Debug)]
pub struct Page {
    pub document: Document,
    /// A page whose links are all sound is not parsed, so one that is only shown in code may be among them.
    pub links: Vec<LocalLink>,
    read: OnceLock<Box<Sections>>,
}

/// What several rules read out of a page. Each is worked out when first asked for.
#[derive(Clone, Debug, Default)]
struct Sections {
    limitations: OnceLock<Limitations>,
    triggers: OnceLock<Option<Triggers>>,
    support: OnceLock<Support>,
    references: ReferenceIndex,
}

impl Page {
    /// The paths in the body that `is_wanted`. The page is parsed only if it has one.
    pub fn paths_where(&self, is_wanted: impl Fn(&WrittenPath) -> bool) -> Vec<&PathReference> {
        self.sections().references.paths_where(self, is_wanted)
    }

    /// Each place in the body where `text` stands.
    pub fn spans_of<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Span> + 'a {
        let starts = memchr::memmem::find_iter(self.body().as_bytes(), text);
        starts.map(|at| Span::sized(self.body_start + at, text.len()))
    }

    /// The names of skills, agents and servers in the body that `is_wanted`.
    pub fn names_where(&self, is_wanted: impl Fn(&str, Naming) -> bool) -> Vec<NameReference> {
        self.sections().references.names_where(self, is_wanted)
    }

    /// Whether the body has a sample of a skill's frontmatter or draws a made-up skill's folder, as a page does that
    /// teaches how to write skills.
    pub fn shows_a_skill(&self) -> bool {
        let lines = || self.body().lines().map(str::trim);
        let mut triples = lines().zip(lines().skip(1)).zip(lines().skip(2));
        triples.any(|((first, second), third)| {
            let is_frontmatter =
                first == "---" && second.starts_with("name:") && third.starts_with("description:");
            let is_folder =
                second.contains("── SKILL.md") && first.strip_suffix('/').is_some_and(is_stand_in);
            is_frontmatter || is_folder
        })
    }

    pub fn limitations(&self) -> &Limitations {
        self.sections()
            .limitations
            .get_or_init(|| Limitations::of(self))
    }

    pub fn triggers(&self) -> Option<&Triggers> {
        self.sections()
            .triggers
            .get_or_init(|| Triggers::of(self))
            .as_ref()
    }

    /// `platforms` are the catalog's, and so the same at each call.
    pub fn support(&self, platforms: &[String]) -> &Support {
        self.sections()
            .support
            .get_or_init(|| Support::of(self, self.limitations(), platforms))
    }

    fn sections(&self) -> &Sections {
        self.read.get_or_init(Box::default)
    }

    /// The frontmatter, even where a value lacks its quotes.
    pub fn keys_as_if_quoted(&self) -> Option<Frontmatter> {
        self.frontmatter
            .clone()
            .ok()
            .or_else(|| as_if_quoted(&self.file.text))
    }
}

impl Deref for Page {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

/// A place where a file is expected, and what was found there.
#[derive(Clone, Debug)]
pub enum Slot {
    Present(Box<Page>),
    Missing(PathBuf),
    Unreadable(PathBuf, ReadError),
}

impl Slot {
    pub fn load(files: &Files, path: &Path) -> Self {
        Self::load_with(files, path, None, OwnAnchors::Checked)
    }

    pub(super) fn load_with(
        files: &Files,
        path: &Path,
        neighbour: Option<&Page>,
        own_anchors: OwnAnchors,
    ) -> Self {
        Self::load_without_links(files, path).with_links(files, neighbour, own_anchors)
    }

    pub(super) fn with_links(
        mut self,
        files: &Files,
        neighbour: Option<&Page>,
        own_anchors: OwnAnchors,
    ) -> Self {
        if let Self::Present(page) = &mut self {
            page.links = links::resolve(
                files,
                &page.document,
                neighbour.map(Page::deref),
                own_anchors,
            );
        }
        self
    }

    pub(super) fn load_without_links(files: &Files, path: &Path) -> Self {
        match Document::read(files, path) {
            Ok(document) => Self::without_links(document),
            Err(ReadError::Missing) => Self::Missing(path.to_owned()),
            Err(error) => Self::Unreadable(path.to_owned(), error),
        }
    }

    pub(super) fn without_links(document: Document) -> Self {
        Self::Present(Box::new(Page {
            document,
            links: Vec::new(),
            read: OnceLock::new(),
        }))
    }

    pub fn page(&self) -> Option<&Page> {
        match self {
            Self::Present(page) => Some(page),
            _ => None,
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Present(page) => page.path(),
            Self::Missing(path) | Self::Unreadable(path, _) => path,
        }
    }

    /// The paths that the page's relative links lead to.
    pub fn links(&self) -> impl Iterator<Item = &Path> {
        self.page()
            .into_iter()
            .flat_map(|page| &page.links)
            .map(|link| link.path.as_path())
    }

    /// Where a finding about the whole file points.
    pub fn top(&self) -> Place {
        match self {
            Self::Present(page) => page.top(),
            Self::Missing(path) => Place::whole_file(path.clone()),
            Self::Unreadable(path, error) => {
                Place::line_in(path.clone(), error.line().unwrap_or(1))
            }
        }
    }
}
