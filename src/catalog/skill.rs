use std::{
    borrow::Cow,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::{
    Catalog, FileKind, Metadata, OpenFile, Page, Provenance, README_FILE, Readme, SkillId, Slot,
    Whereabouts, discover::Found, name, prompt_path, references::links::OwnAnchors,
    skeleton::PLACEHOLDER,
};
use crate::{
    config::{Config, Profile},
    hosts::Host,
    source::{Files, Place, Spanned, paths},
    text::{Terms, without_exclusions},
};

#[derive(Clone, Debug)]
pub struct Skill {
    pub id: SkillId,
    pub folder: PathBuf,
    /// The folder's name, which is what output calls the skill.
    pub name: String,
    pub profile: Profile,
    /// The hosts that must load it.
    pub hosts: Vec<Host>,
    pub whereabouts: Whereabouts,
    /// The hosts, if this is a copy that `install` made.
    pub installed_for: Vec<Host>,
    /// Who installed it, if it is a copy.
    pub provenance: Option<Provenance>,
    /// Whether this is one more copy of a skill that is here already, so that it is no rival and no extra cost.
    pub is_repeat: bool,
    /// For a repeat in the same project, the skill that it repeats.
    pub original: Option<SkillId>,
    /// Of a skill that is not selected, only SKILL.md is read, for comparing with those that are.
    pub is_selected: bool,
    /// SKILL.md.
    pub definition: Slot,
    pub is_symlinked: bool,
    /// `None` when SKILL.md has no readable frontmatter.
    pub metadata: Option<Metadata>,
    pub readme: Slot,
    pub prompt: Slot,
    terms: OnceLock<Terms>,
    description_terms: OnceLock<Terms>,
}

impl Skill {
    /// Whether it teaches how to write skills, so that its reference pages name the files of made-up ones.
    pub fn is_about_skills(&self) -> bool {
        self.definition.page().is_some_and(Page::shows_a_skill)
    }

    /// Whether SKILL.md mentions the bundled file at `path`, its folder or the one above that. Nothing leads a model to
    /// the other files, which are often the author's notes, or those of a whole application.
    pub fn mentions(&self, path: &Path) -> bool {
        let Some(page) = self.definition.page() else {
            return true;
        };
        let text = &page.file.text;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // A stem of one word may be in any sentence.
        let name = if stem.contains(['-', '_']) {
            stem
        } else {
            paths::name(path)
        };
        // A folder is not meant as a whole where the name of another file follows it.
        let is_meant_whole = |folder: &OsStr| {
            let folder = format!("{}/", folder.to_string_lossy());
            text.split(&folder)
                .skip(1)
                .any(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let folders = paths::below(&self.folder, paths::parent(path));
        let mut nearest = folders.into_iter().flat_map(Path::iter).rev().take(2);
        text.contains(&*name) || nearest.any(is_meant_whole)
    }

    /// A file that an `earlier` load has read from the same place is not read and parsed again.
    pub(super) fn load(
        files: &Files,
        config: &Config,
        found: &Found,
        is_selected: bool,
        earlier: Option<&Catalog>,
    ) -> Self {
        let read = |path: &Path| {
            let known = earlier.and_then(|earlier| {
                let mut pages = earlier.skill_in(&found.folder)?.pages();
                let page = pages.find(|page| page.path().as_os_str() == path.as_os_str())?;
                files.reads_like(&earlier.files, path).then_some(page)
            });
            match known {
                Some(page) => Slot::without_links(page.document.clone()),
                None => Slot::load_without_links(files, path),
            }
        };
        let name = paths::name(&found.folder).into_owned();
        let companion =
            |path: PathBuf| match is_selected.then(|| in_any_case(files, &path)).flatten() {
                Some(actual) => read(&actual).with_links(files, None, OwnAnchors::Checked),
                None => Slot::Missing(path),
            };
        let readme = companion(found.folder.join(README_FILE));
        let entry = files.entry(&found.file);
        let definition = match (&entry, is_selected) {
            (None, _) => Slot::Missing(found.file.clone()),
            (Some(_), true) => {
                read(&found.file).with_links(files, readme.page(), OwnAnchors::Checked)
            }
            (Some(_), false) => read(&found.file),
        };
        let provenance = found
            .provenance
            .clone()
            .or_else(|| Provenance::of_gh(definition.page()?));
        Self {
            metadata: definition.page().and_then(|page| {
                Some(Metadata::read(
                    page.frontmatter.as_ref().ok()?,
                    &page.file.text,
                ))
            }),
            readme,
            prompt: companion(prompt_path(&config.root, &name)),
            is_symlinked: entry.is_some_and(|entry| entry.is_symlink),
            id: SkillId::of(&found.folder),
            folder: found.folder.clone(),
            profile: if provenance.is_some() {
                Profile::Standard
            } else {
                config.profile()
            },
            hosts: config.hosts().to_vec(),
            whereabouts: Whereabouts::default(),
            original: None,
            installed_for: found.installed_for.clone(),
            provenance,
            is_repeat: found.is_repeat,
            terms: OnceLock::new(),
            description_terms: OnceLock::new(),
            name,
            is_selected,
            definition,
        }
    }

    /// Whether skillkit or another installer put it here.
    pub fn is_copy(&self) -> bool {
        self.provenance.is_some()
    }

    /// Whether it is written here, and is no copy of another skill.
    pub fn is_own(&self) -> bool {
        !self.is_copy() && !self.is_repeat
    }

    /// SKILL.md and its metadata, when both could be read.
    pub fn parsed(&self) -> Option<(&Page, &Metadata)> {
        self.definition.page().zip(self.metadata.as_ref())
    }

    pub fn description(&self) -> Option<&Spanned> {
        self.metadata.as_ref()?.description.get()
    }

    pub fn description_place(&self) -> Option<Place> {
        Some(self.definition.page()?.at(self.description()?.span))
    }

    /// The description without what it rules out, which is no reason to choose the skill.
    pub fn offer(&self) -> Cow<'_, str> {
        without_exclusions(self.description().map_or("", |found| &found.value))
    }

    pub fn description_terms(&self) -> &Terms {
        self.description_terms
            .get_or_init(|| Terms::of(&self.offer()))
    }

    /// What Claude Code shows its model after the description.
    pub fn when_to_use(&self) -> Option<&str> {
        self.definition
            .page()?
            .string("when_to_use")
            .map(|(text, _)| text)
    }

    /// Whether only a user may start the skill.
    pub fn is_manual_only(&self) -> bool {
        let frontmatter = self
            .definition
            .page()
            .and_then(|page| page.frontmatter.as_ref().ok());
        let pair = frontmatter.and_then(|keys| keys.get("disable-model-invocation"));
        pair.is_some_and(|pair| pair.value.meant_bool() == Some(true))
    }

    /// Whether a model chooses the skill by a description that someone has written.
    pub fn is_matched(&self) -> bool {
        self.description()
            .is_some_and(|found| !found.value.starts_with(PLACEHOLDER))
            && !self.is_manual_only()
            && !self.is_repeat
    }

    /// `shortcut`, if SKILL.md gives a well-formed one.
    pub fn declared_shortcut(&self) -> Option<&Spanned> {
        self.metadata
            .as_ref()?
            .shortcut
            .get()
            .filter(|shortcut| name::is_shortcut(&shortcut.value))
    }

    /// The folder's name; or, where that is not a legal one, what it should be, for advice.
    pub fn legal_name(&self) -> String {
        let declared = self
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.name.text());
        let legal = [self.name.as_str()]
            .into_iter()
            .chain(declared)
            .find(|name| name::fault(name).is_none());
        legal
            .map(str::to_owned)
            .or_else(|| name::suggest(&self.name))
            .unwrap_or_else(|| "NAME".to_owned())
    }

    /// The declared shortcut, or else the one that hosts make from the skill's name.
    pub fn shortcut(&self) -> String {
        self.declared_shortcut().map_or_else(
            || format!("/{}", self.legal_name()),
            |shortcut| shortcut.value.clone(),
        )
    }

    /// The README, unless it is missing, unreadable or blank.
    pub fn readme(&self) -> Option<Readme<'_>> {
        self.readme
            .page()
            .filter(|page| !page.is_blank())
            .map(Readme)
    }

    /// The prompt file, unless it is missing, unreadable or blank.
    pub fn prompt(&self) -> Option<&Page> {
        self.prompt.page().filter(|page| !page.is_blank())
    }

    pub fn slots(&self) -> [&Slot; 3] {
        [&self.definition, &self.readme, &self.prompt]
    }

    /// Those of the three files that are there, readable or not.
    pub fn open_files(&self) -> impl Iterator<Item = OpenFile<'_>> {
        let slots =
            self.slots()
                .into_iter()
                .zip([FileKind::Skill, FileKind::Readme, FileKind::Prompt]);
        slots
            .filter(|(slot, _)| !matches!(slot, Slot::Missing(_)))
            .map(|(slot, kind)| OpenFile::of(slot, kind))
    }

    /// The readable files that the profile makes part of the skill: all three, or SKILL.md alone.
    pub fn own_pages(&self) -> impl Iterator<Item = &Page> {
        let count = if self.profile == Profile::Catalog {
            3
        } else {
            1
        };
        self.slots().into_iter().take(count).filter_map(Slot::page)
    }

    /// Those of the three files that could be read.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.slots().into_iter().filter_map(Slot::page)
    }

    /// The terms of the name and the description.
    pub fn terms(&self) -> &Terms {
        self.terms
            .get_or_init(|| Terms::of(&format!("{} {}", self.name, self.offer())))
    }
}

/// `path`, or a file beside it whose name differs only in letter case.
fn in_any_case(files: &Files, path: &Path) -> Option<PathBuf> {
    let listing = files.list(paths::parent(path)).ok()?;
    Some(path.with_file_name(&listing.get_any_case(path.file_name()?)?.name))
}
