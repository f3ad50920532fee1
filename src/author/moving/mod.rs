//! `skillkit move`: rename a skill, refile it, or restructure the catalog.

mod baselines;
mod destinations;
mod folders;
mod ignored;
mod mentions;
mod refile;
mod rename;
mod survey;
mod symlinks;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use mentions::StaleMention;
use rename::Rename;
use survey::Survey;

use super::{
    index::IndexUpdate,
    manifests::ManifestEdits,
    naming,
    new::choose,
    relink::{RelinkedPage, Relinker, Relocation},
};
use crate::{
    catalog::{Catalog, LayoutName, Scope, Skill},
    change::Plan,
    config::{Config, Flags},
    source::{Files, SourceFile, boundary, paths, sparse},
    sync::index::IndexRecord,
};

pub enum MoveRequest {
    Skill {
        name: String,
        new_name: Option<String>,
        category: Option<String>,
    },
    Layout(LayoutName),
}

pub struct Move {
    pub plan: Plan,
    /// What is left for the user to change.
    pub mentions: Vec<StaleMention>,
    pub notes: Vec<String>,
    /// To be saved once the plan is written.
    pub index_record: Option<IndexRecord>,
}

/// A request, with its names looked up and checked.
#[derive(Default)]
struct Intent<'a> {
    relocation: Relocation,
    /// The folders of the skills that were chosen, which may be in an installed package.
    named: Vec<PathBuf>,
    rename: Option<Rename<'a>>,
    refile: Option<(&'a Skill, String)>,
    notes: Vec<String>,
}

/// Plans `request` for the catalog that the working folder is in.
pub fn plan_move(request: &MoveRequest) -> Result<Move> {
    let files = Files::default();
    let catalog = Catalog::load(
        &files,
        Scope::of(&files, Path::new("."))?.whole(),
        &Flags::default(),
    )?
    .with_skills()?;
    plan(&catalog, Intent::of(request, &files, &catalog)?)
}

/// Plans to give each skill's folder a new path, and its prompt file the new name. Of their text, only links change.
pub(super) fn rename_folders<'a>(
    catalog: &Catalog,
    renames: impl Iterator<Item = (&'a Path, &'a Path)>,
) -> Result<Move> {
    let mut intent = Intent::default();
    for (from, to) in renames {
        let skill = catalog
            .skill_in(from)
            .with_context(|| format!("`{}` is no skill", paths::display(from)))?;
        intent
            .relocation
            .moves
            .extend(Rename::new(catalog, skill, &paths::name(to))?.prompt_move(catalog));
        intent
            .relocation
            .moves
            .insert(from.to_owned(), to.to_owned());
        intent.named.push(from.to_owned());
    }
    intent.relocation.moves.retain(|from, to| from != to);
    plan(catalog, intent)
}

fn plan(catalog: &Catalog, intent: Intent<'_>) -> Result<Move> {
    let files = &catalog.files;
    if let Some(crash) = catalog.crashes.first() {
        bail!(
            "a bug in skillkit left `{}` unread, so nothing was moved",
            paths::display(&crash.path)
        );
    }
    let is_needed = |path: &&PathBuf| {
        path.starts_with(catalog.root()) && survey::may_name_a_skill(path, catalog)
    };
    sparse::refuse(files.left_out().find(is_needed))
        .context("links are mended in the whole catalog, so nothing was moved")?;
    let Intent {
        mut relocation,
        named,
        rename,
        refile,
        mut notes,
    } = intent;
    let mut survey = Survey::take(files, catalog, &relocation, &mut notes)?;
    symlinks::rename_aliases(&survey.symlinks, &mut relocation);

    let mut plan = Plan {
        named,
        ..Plan::new(catalog.root())
    };
    plan.steps = folders::steps(files, catalog, &mut relocation)?;
    plan.steps
        .extend(symlinks::steps(&survey.symlinks, &relocation, &mut notes));

    let mut drafts = read_drafts(files, &survey.markdown, &mut notes);
    if let Some((skill, category)) = &refile {
        refile::edit(skill, category, catalog, &mut drafts)?;
    }
    let relinker = Relinker::new(files, catalog.root(), &relocation);
    drafts
        .par_iter_mut()
        .for_each(|draft| relinker.relink(draft));
    if let Some(rename) = &rename {
        rename.edit(catalog, &mut drafts)?;
    }
    relinker.follow_headings(&mut drafts);
    let mut manifests = ManifestEdits::for_move(catalog, &relocation);
    notes.append(&mut manifests.notes);
    for (path, (source, edits)) in manifests.files {
        match survey
            .others
            .binary_search(&path)
            .ok()
            .zip(RelinkedPage::of(source).ok())
        {
            Some((position, mut draft)) => {
                survey.others.remove(position);
                draft.edit(edits);
                drafts.push(draft);
            }
            None => notes.push(format!(
                "`{}` was left as it is; mend its paths yourself",
                paths::display(&path)
            )),
        }
    }

    let mut texts: FxHashMap<PathBuf, String> = (drafts.iter().filter(|draft| draft.is_changed()))
        .map(|draft| (relocation.new_path(draft.document.path()), draft.text()))
        .collect();
    let planned = planned_catalog(catalog, &survey, &relocation, &texts)?;
    let index = IndexUpdate::of(&planned, catalog);
    notes.extend(index.notes());
    for (page, text) in index.pages {
        texts.insert(relocation.new_path(&survey.locate(page.path())), text);
    }
    for draft in &drafts {
        let path = relocation.new_path(draft.document.path());
        plan.steps.extend(
            texts
                .get(&path)
                .and_then(|text| draft.replacement(&path, text)),
        );
    }
    ignored::check(files, &survey.top, &relocation, &mut notes)?;
    let baselines = baselines::find(files, &survey.possible_baselines);
    plan.steps.extend(baselines::steps(
        &baselines,
        catalog.root(),
        &relocation,
        &drafts,
    )?);
    survey
        .others
        .retain(|path| baselines.iter().all(|baseline| baseline.path() != path));
    // Links to a catalog in a subfolder come from the whole repository.
    plan.root = survey.top;
    let mut mentions = mentions::find(files, catalog, &relocation, &drafts, &survey.others)?;
    if let Some(rename) = &rename {
        mentions.extend(rename.doubtful_calls(&relocation));
        mentions.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        // The search for the name may have found the same command.
        mentions.dedup_by(|a, b| {
            (&a.path, a.line) == (&b.path, b.line) && a.old.strip_prefix('/') == Some(&b.old)
        });
    }
    Ok(Move {
        plan,
        mentions,
        notes,
        index_record: index.record,
    })
}

impl<'a> Intent<'a> {
    fn of(request: &MoveRequest, files: &Files, catalog: &'a Catalog) -> Result<Self> {
        let mut intent = Self::default();
        match request {
            MoveRequest::Layout(name) => {
                intent.relocation.moves =
                    destinations::in_layout(files, catalog, *name, &mut intent.notes)?;
            }
            MoveRequest::Skill {
                name,
                new_name,
                category,
            } => {
                let skill = destinations::find_skill(catalog, name)?;
                if let Some(trespass) = boundary::trespass(
                    catalog.root(),
                    &skill.folder,
                    &[paths::absolute(Path::new(name))],
                ) {
                    bail!("`{name}` was not moved: {trespass}");
                }
                intent.named.push(skill.folder.clone());
                let mut folder = skill.folder.clone();
                if category.is_some() {
                    let category = choose(
                        "category",
                        category.as_deref(),
                        &catalog.config.settings.categories,
                        "",
                    )?;
                    folder = destinations::in_category(catalog, skill, &category);
                    intent.refile = Some((skill, category));
                }
                if let Some(new_name) = new_name {
                    naming::check_legal(new_name)?;
                    let rename = Rename::new(catalog, skill, new_name)?;
                    folder.set_file_name(new_name);
                    intent.relocation.moves.extend(rename.prompt_move(catalog));
                    intent.notes.extend(rename.shadowing(catalog));
                    intent.rename = Some(rename);
                }
                intent.relocation.moves.insert(skill.folder.clone(), folder);
            }
        }
        intent.relocation.moves.retain(|from, to| from != to);
        Ok(intent)
    }
}

fn read_drafts(files: &Files, markdown: &[PathBuf], notes: &mut Vec<String>) -> Vec<RelinkedPage> {
    let read: Vec<_> = markdown
        .par_iter()
        .map(|path| (path, RelinkedPage::read(files, path)))
        .collect();
    let mut note = |path, error| {
        notes.push(format!(
            "`{}` {error}; check its links yourself",
            paths::display(path)
        ))
    };
    read.into_iter()
        .filter_map(|(path, draft)| draft.map_err(|error| note(path, error)).ok())
        .collect()
}

/// The draft of a skill's own file, which may be a symlink to it.
fn draft_of<'a>(
    drafts: &'a mut [RelinkedPage],
    path: &Path,
    catalog: &Catalog,
) -> Result<&'a mut RelinkedPage> {
    let real = paths::real(path);
    let found = drafts
        .iter_mut()
        .find(|draft| draft.document.path() == real);
    match found.filter(|_| real.starts_with(catalog.root())) {
        Some(draft) => Ok(draft),
        None => bail!(
            "`{}` leads to `{}`, outside the catalog; replace the symlink with the file itself",
            paths::display(path),
            paths::display(&real)
        ),
    }
}

/// The catalog as the move will leave it, as far as finding skills and writing the index go.
fn planned_catalog(
    catalog: &Catalog,
    survey: &Survey,
    relocation: &Relocation,
    texts: &FxHashMap<PathBuf, String>,
) -> Result<Catalog> {
    let mut files = catalog.files.clone();
    let slots = || {
        catalog
            .skills
            .iter()
            .flat_map(Skill::slots)
            .chain(&catalog.pages)
    };
    for slot in slots().filter(|slot| relocation.carrier(slot.path()).is_some()) {
        files.hide(slot.path().to_owned());
    }
    for page in slots().filter_map(|slot| slot.page()) {
        let path = relocation.new_path(page.path());
        let edited = texts.get(&relocation.new_path(&survey.locate(page.path())));
        if edited.is_some() || path != page.path() {
            let text = edited.unwrap_or(&page.file.text).clone();
            files.put(SourceFile::new(path, text, page.file.encoding));
        }
    }
    let mut scope = catalog.scope.clone();
    scope
        .named
        .iter_mut()
        .filter(|named| *named != catalog.root())
        .for_each(|named| *named = relocation.new_path(named));
    let config = Config::load(&files, &scope.root, &Flags::default())?;
    let planned = catalog.load_variant(&files, scope, config);
    let readable = catalog
        .skills
        .iter()
        .filter(|skill| skill.metadata.is_some());
    match readable
        .map(|skill| relocation.new_path(&skill.folder))
        .find(|folder| planned.skill_in(folder).is_none())
    {
        Some(lost) => bail!(
            "`{}` is ignored by `.gitignore` or `exclude`, so the skill would drop out of the catalog; change that pattern first",
            paths::display(&lost)
        ),
        None => Ok(planned),
    }
}
