//! `validate --fix`: applies fixes in memory and checks again until nothing changes.

mod batch;
mod dependents;
mod draft;
mod drift;
mod folders;
mod loss;
mod outer_index;
mod soundness;
mod verdict;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use batch::{Candidate, FindingOwner, FixBatch};
use dependents::Dependents;
use draft::Draft;
use drift::{DriftMerger, MergedEdits};
use rustc_hash::{FxHashMap, FxHashSet};
use verdict::View;

use super::StaleMention;
use crate::{
    catalog::{Catalog, Page, Skill, SkillId, Slot},
    change::{Plan, Step},
    check::{Checker, Diagnostic, Outcome},
    config::{Config, Flags},
    rules::{Change, RuleId},
    source::{SourceFile, boundary, paths},
    sync::{BaseRecord, index::IndexRecord},
};

/// A skill needs about six. Only a frontmatter with very many unquoted values needs more, one for each.
const MAX_PASSES: usize = 200;

pub struct Repair {
    pub plan: Plan,
    /// In the order in which they were applied.
    pub applied: Vec<Attempt>,
    pub dropped: Vec<Attempt>,
    /// Places that still name a folder that a fix renames.
    pub mentions: Vec<StaleMention>,
    /// False when it stopped at the limit of passes.
    pub is_complete: bool,
    /// The catalog as the plan leaves it.
    pub catalog: Catalog,
    /// What is still wrong with that.
    pub remaining: Outcome,
    /// These two are to be saved once the plan is written.
    pub record: Option<BaseRecord>,
    pub index_record: Option<IndexRecord>,
}

/// A fix that was tried.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub rule: &'static str,
    /// The first file that it changes.
    pub path: PathBuf,
    pub title: String,
    pub is_safe: bool,
    /// Why it was dropped.
    pub objection: Option<String>,
}

type Pages<'a> = FxHashMap<&'a Path, &'a Page>;

/// Plans the fixes for `catalog`, with those that guess if `may_guess`.
pub fn repair(catalog: Catalog, flags: &Flags, may_guess: bool) -> Result<Repair> {
    let mut plan = Plan {
        named: catalog.scope.named.clone(),
        ..Plan::new(catalog.root())
    };
    let mut mentions = Vec::new();
    let deleted = outer_index::deleted_skills(&catalog);
    let draft = Draft::over(catalog.files.clone());
    let mut state = State::of(catalog, draft)?;
    let mut fix_loop = FixLoop {
        may_guess,
        aliases: aliases(&state),
        ..FixLoop::default()
    };
    let mut is_complete = false;
    for _ in 0..MAX_PASSES {
        let mut merged = fix_loop.merge_drift(&state)?;
        if !merged.changes.is_empty() {
            fix_loop.applied.append(&mut merged.attempts);
            let (catalog, draft) =
                state.load_after(merged.changes.iter(), std::iter::empty(), flags)?;
            state = State::of(catalog, draft)?;
            continue;
        }
        let batch = fix_loop.choose(&state);
        if batch.is_empty() && !state.is_checked_whole {
            state = state.checked_whole()?;
            continue;
        }
        if batch.is_empty() {
            // A folder's turn comes last, since the frontmatter that names it may need mending first.
            let renames = folders::compatible(&state.catalog, fix_loop.candidates(&state));
            if !renames.is_empty() {
                let whole = Catalog::load(
                    &state.catalog.files,
                    state.catalog.scope.clone().whole(),
                    flags,
                )?;
                match folders::plan(&whole, &renames) {
                    Ok(mut moved) => {
                        fix_loop.record(&renames, &state.pages());
                        state.draft.add_to(&mut plan);
                        state = state.after_move(&moved.plan.steps, flags)?;
                        plan.steps.append(&mut moved.plan.steps);
                        plan.root = moved.plan.root;
                        mentions.append(&mut moved.mentions);
                    }
                    Err(error) => {
                        let culprits = folders::culprits(&whole, &renames, &error);
                        culprits.into_iter().for_each(|(candidate, objection)| {
                            fix_loop.reject(&candidate, objection)
                        });
                    }
                }
                continue;
            }
            is_complete = !fix_loop.reconsider();
            if is_complete {
                break;
            }
            continue;
        }
        let next = state.after(&batch, flags)?;
        if fix_loop.accepts(&batch, &state, &next, flags) {
            state = next;
        }
    }
    let State {
        draft,
        catalog,
        outcome: mut remaining,
        ..
    } = state.checked_whole()?;
    let mut dropped = Vec::new();
    for diagnostic in &mut remaining.diagnostics {
        if let Some(attempt) = fix_loop.dropped.get(&identity(diagnostic)) {
            dropped.push(attempt.clone());
            diagnostic.finding.fix = None;
        }
    }
    draft.add_to(&mut plan);
    if deleted.iter().any(|gone| catalog.skill_in(gone).is_none()) {
        let refreshed = outer_index::refresh(&catalog, flags, &mut plan)?;
        fix_loop.applied.extend(refreshed);
    }
    let stale_index = RuleId::StaleIndex.rule().id();
    let writes_index = fix_loop.applied.iter().any(|fix| fix.rule == stale_index);
    Ok(Repair {
        plan,
        record: fix_loop.drift.record,
        index_record: writes_index.then(|| IndexRecord::of(&catalog)),
        applied: fix_loop.applied,
        dropped,
        mentions,
        is_complete,
        catalog,
        remaining,
    })
}

struct State {
    draft: Draft,
    catalog: Catalog,
    outcome: Outcome,
    /// False when only the skills that were last changed have been checked.
    is_checked_whole: bool,
}

impl State {
    fn of(catalog: Catalog, draft: Draft) -> Result<Self> {
        let outcome = Checker::validating(&catalog)?.run();
        Ok(Self {
            draft,
            catalog,
            outcome,
            is_checked_whole: true,
        })
    }

    fn checked_whole(self) -> Result<Self> {
        if self.is_checked_whole {
            return Ok(self);
        }
        Self::of(self.catalog, self.draft)
    }

    fn after(&self, batch: &FixBatch<'_>, flags: &Flags) -> Result<Self> {
        let changes = batch
            .values()
            .flatten()
            .flat_map(|candidate| &candidate.fix.changes);
        // A bundled file's text is kept only by the findings in it.
        let found_in = batch.values().flatten().flat_map(|candidate| {
            let finding = &candidate.diagnostic.finding;
            finding
                .related
                .iter()
                .map(|(place, _)| &place.file)
                .chain([&finding.place.file])
        });
        let (catalog, draft) = self.load_after(changes, found_in, flags)?;
        let has_spared_most = batch.len() * 2 < catalog.selected().count();
        if batch.contains_key(&None) || !has_spared_most {
            return Self::of(catalog, draft);
        }
        // A few skills may need many passes, and the others can wait for the last.
        let outcome = Checker::validating(&catalog)?.run_for(|owner| batch.contains_key(&owner));
        Ok(Self {
            draft,
            catalog,
            outcome,
            is_checked_whole: false,
        })
    }

    /// The catalog and the draft after `changes` to the pages, and to the files that findings were `found_in`.
    fn load_after<'a>(
        &'a self,
        changes: impl Iterator<Item = &'a Change>,
        found_in: impl Iterator<Item = &'a Arc<SourceFile>>,
        flags: &Flags,
    ) -> Result<(Catalog, Draft)> {
        let pages = self.pages().into_values().map(|page| &page.file);
        let sources = found_in
            .filter(|file| !file.text.trim().is_empty())
            .chain(pages);
        let draft = self.draft.with(
            changes,
            &sources.map(|file| (file.path.as_path(), file)).collect(),
        )?;
        let (files, scope) = (draft.files(), self.catalog.scope.clone());
        let config = Config::load(&files, &scope.root, flags)?;
        Ok((self.catalog.load_variant(&files, scope, config), draft))
    }

    fn after_move(&self, steps: &[Step], flags: &Flags) -> Result<Self> {
        let (draft, mut scope) = (self.draft.after_move(steps)?, self.catalog.scope.clone());
        for step in steps {
            let Step::Rename { from, to } = step else {
                continue;
            };
            scope
                .named
                .iter_mut()
                .for_each(|named| *named = paths::rebase(named, from, to));
        }
        Self::of(Catalog::load(&draft.files(), scope, flags)?, draft)
    }

    fn pages(&self) -> Pages<'_> {
        let others = self.catalog.pages.iter().filter_map(Slot::page);
        self.catalog
            .skills
            .iter()
            .flat_map(Skill::pages)
            .chain(others)
            .map(|page| (page.path(), page))
            .collect()
    }

    fn by_owner(&self) -> FxHashMap<FindingOwner<'_>, Vec<&Diagnostic>> {
        let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for diagnostic in &self.outcome.diagnostics {
            groups
                .entry(diagnostic.skill.as_ref())
                .or_default()
                .push(diagnostic);
        }
        groups
    }
}

/// What the loop has learnt so far.
#[derive(Default)]
struct FixLoop {
    may_guess: bool,
    aliases: FxHashSet<PathBuf>,
    dependents: Dependents,
    drift: DriftMerger,
    applied: Vec<Attempt>,
    dropped: FxHashMap<Identity, Attempt>,
    /// Skills whose fixes failed together, and are now tried one by one to find the cause.
    suspects: FxHashSet<Option<SkillId>>,
    /// Whether a fix was applied after one was dropped, which may have cleared its way.
    has_moved_on: bool,
}

impl FixLoop {
    fn candidate<'a>(&self, diagnostic: &'a Diagnostic) -> Option<Candidate<'a>> {
        let fix = diagnostic
            .finding
            .fix
            .as_ref()
            .filter(|fix| fix.is_safe || self.may_guess)?;
        let is_dropped =
            !self.dropped.is_empty() && self.dropped.contains_key(&identity(diagnostic));
        (!is_dropped).then_some(Candidate { diagnostic, fix })
    }

    fn candidates<'a>(&self, state: &'a State) -> impl Iterator<Item = Candidate<'a>> {
        state
            .outcome
            .diagnostics
            .iter()
            .filter_map(|diagnostic| self.candidate(diagnostic))
    }

    /// What `sync` would do about the differences in `state`. If that is nothing, drops each guess that would lose words.
    fn merge_drift(&mut self, state: &State) -> Result<MergedEdits> {
        let guesses: Vec<_> = self.candidates(state).filter(drift::takes_a_side).collect();
        if guesses.is_empty() {
            return Ok(MergedEdits::default());
        }
        let (catalog, aliases) = (&state.catalog, &self.aliases);
        let may_write = |changes: &[Change]| forbidden(changes.iter(), aliases, catalog).is_none();
        let merged = self.drift.merge(catalog, &guesses, may_write)?;
        if merged.changes.is_empty() {
            let pages = state.pages();
            for guess in &guesses {
                if let Some(objection) = self.drift.objection(guess, &pages) {
                    self.reject(guess, objection);
                }
            }
        }
        Ok(merged)
    }

    fn choose<'a>(&self, state: &'a State) -> FixBatch<'a> {
        let candidates = self
            .candidates(state)
            .filter(|candidate| folders::renamed_by(candidate.fix).is_none());
        batch::choose(candidates, |owner| self.suspects.contains(&owner.cloned()))
    }

    /// Whether `batch`, which led from `before` to `after`, may stand. If not, the next choice is another.
    fn accepts(
        &mut self,
        batch: &FixBatch<'_>,
        before: &State,
        after: &State,
        flags: &Flags,
    ) -> bool {
        let (old, new, old_pages, new_pages) = (
            before.by_owner(),
            after.by_owner(),
            before.pages(),
            after.pages(),
        );
        let catalog = &before.catalog;
        let mut is_accepted = true;
        for (owner, applied) in batch {
            let before = View {
                diagnostics: old.get(owner).map_or(&[], Vec::as_slice),
                pages: &old_pages,
                catalog,
            };
            let after = View {
                diagnostics: new.get(owner).map_or(&[], Vec::as_slice),
                pages: &new_pages,
                catalog: &after.catalog,
            };
            let changes = applied.iter().flat_map(|candidate| &candidate.fix.changes);
            let objection = forbidden(changes.clone(), &self.aliases, catalog)
                .or_else(|| {
                    changes
                        .filter(|_| !self.may_guess)
                        .find_map(|change| self.dependents.objection(change, catalog, flags))
                })
                .or_else(|| {
                    applied
                        .iter()
                        .find_map(|candidate| loss::objection(candidate, &old_pages))
                })
                .or_else(|| {
                    verdict::objection(applied, &before, &after, |found| {
                        self.candidate(found).is_some()
                    })
                });
            is_accepted &= objection.is_none();
            match (objection, applied.as_slice()) {
                (None, _) => {}
                (Some(objection), [only]) => {
                    self.reject(only, objection);
                    self.suspects.remove(&owner.cloned());
                }
                _ => _ = self.suspects.insert(owner.cloned()),
            }
        }
        if is_accepted {
            batch
                .values()
                .for_each(|applied| self.record(applied, &old_pages));
        }
        is_accepted
    }

    fn record(&mut self, applied: &[Candidate<'_>], pages: &Pages<'_>) {
        let quoting = |candidate| Attempt {
            title: loss::full_title(candidate, pages),
            ..attempt(candidate, None)
        };
        self.applied.extend(applied.iter().map(quoting));
        self.has_moved_on = !self.dropped.is_empty();
    }

    fn reject(&mut self, candidate: &Candidate<'_>, objection: String) {
        self.dropped.insert(
            identity(candidate.diagnostic),
            attempt(candidate, Some(objection)),
        );
    }

    /// Gives the dropped fixes another chance if things have changed since, as a second run would.
    fn reconsider(&mut self) -> bool {
        let has_moved_on = std::mem::take(&mut self.has_moved_on);
        if has_moved_on {
            self.dropped.clear();
        }
        has_moved_on
    }
}

/// Why one of `changes` must not be made. A symlink can lead from a skill to a file with another job, into a submodule or
/// into another installer's copy. The writer would refuse the whole plan for that.
fn forbidden<'a>(
    mut changes: impl Iterator<Item = &'a Change>,
    aliases: &FxHashSet<PathBuf>,
    catalog: &Catalog,
) -> Option<String> {
    let root = paths::real(catalog.root());
    changes.find_map(|change| {
        let path = batch::extent(change).0;
        if aliases.contains(path) {
            return Some(format!(
                "`{}` is a symlink to a file that serves another purpose too",
                paths::name(path)
            ));
        }
        let path = paths::real(path);
        boundary::trespass(&root, &path, &catalog.scope.named)
            .or_else(|| Some(catalog.foreign_installer(&path)?.advice()))
    })
}

/// What stays the same about a finding while the text around it moves.
type Identity = (PathBuf, &'static str, String);

fn identity(diagnostic: &Diagnostic) -> Identity {
    (
        diagnostic.finding.place.file.path.clone(),
        diagnostic.rule.id(),
        diagnostic.finding.message.clone(),
    )
}

fn attempt(Candidate { diagnostic, fix }: &Candidate<'_>, objection: Option<String>) -> Attempt {
    let path = fix
        .changes
        .first()
        .map_or(diagnostic.finding.place.file.path.as_path(), |change| {
            batch::extent(change).0
        });
    Attempt {
        rule: diagnostic.rule.id(),
        path: path.to_owned(),
        title: fix.title.clone(),
        is_safe: fix.is_safe,
        objection,
    }
}

/// Symlinks to a file that is also read under another name. What mends one would spoil the other.
fn aliases(state: &State) -> FxHashSet<PathBuf> {
    let (pages, files) = (state.pages(), state.draft.files());
    let is_symlink = |path: &&Path| files.entry(path).is_some_and(|entry| entry.is_symlink);
    if !pages.keys().any(is_symlink) {
        return FxHashSet::default();
    }
    let mut names: FxHashMap<PathBuf, Vec<&Path>> = FxHashMap::default();
    pages
        .keys()
        .for_each(|path| names.entry(paths::real(path)).or_default().push(path));
    names
        .into_values()
        .filter(|names| names.len() > 1)
        .flatten()
        .filter(is_symlink)
        .map(Path::to_owned)
        .collect()
}

#[cfg(test)]
mod tests;
