//! `skillkit sync`: makes an edit to one of a skill's files in the others too.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::index::IndexUpdate;
use crate::{
    catalog::{Catalog, Skill, Slot, index},
    change::{Edit, Plan},
    check::{Checker, Diagnostic},
    config::{Flags, Profile},
    rules::{Change, Finding, Fix, RuleId, one_sided_findings},
    source::{Files, SourceFile, Span, paths},
    sync::{
        BaseRecord, Bases, Differences, Disagreement, Merge, Reference, Replacement, Side, Stated,
        Topic, calls, index::IndexRecord,
    },
    text::plain_words,
};

/// The rules that compare a skill's places with each other.
const COMPARING: [RuleId; 2] = [RuleId::InSync, RuleId::PlatformSupport];

#[derive(Clone, Copy, Default)]
pub struct SyncRequest<'a> {
    /// A revision to take as the only base.
    pub since: Option<&'a str>,
    /// The place that is right, where no base shows it.
    pub from: Option<Side>,
}

/// What `sync` would do to one catalog.
pub struct SyncPlan {
    pub plan: Plan,
    pub synced: Vec<SyncedSkill>,
    /// What the author has to settle.
    pub left: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// False when a skill, or its cell in the index, was passed over.
    pub is_complete: bool,
    /// To be saved once the plan is written.
    pub record: BaseRecord,
    pub index_record: Option<IndexRecord>,
}

pub struct SyncedSkill {
    pub name: String,
    pub replacements: Vec<Replacement>,
}

pub fn plan_sync(catalog: &Catalog, flags: &Flags, request: SyncRequest<'_>) -> Result<SyncPlan> {
    let (mut skills, mut notes) = (Vec::new(), Vec::new());
    for skill in catalog
        .selected()
        .filter(|skill| has_copies(catalog, skill))
    {
        match obstacle(skill) {
            Some(why) => notes.push(format!("`{}` was passed over, as {why}", skill.name)),
            None => skills.push(skill),
        }
    }
    let mut is_complete = notes.is_empty();

    let checker = Checker::validating(catalog)?;
    let find_differences = |skill: &Skill| differences(&checker, skill);
    let (bases, mut merges) = rayon::join(
        || Bases::open(catalog, request.since),
        || {
            skills
                .par_iter()
                .map(|skill| Merge::new(catalog, skill, &find_differences))
                .collect::<Vec<_>>()
        },
    );
    let mut bases = bases?;
    let references = bases.merge(&mut merges);
    let left: Vec<Vec<Diagnostic>> = merges
        .par_iter_mut()
        .zip(references)
        .map(|(merge, reference)| finish(&checker, merge, reference, request))
        .collect();
    if let Some(cause) = bases
        .git_failure
        .as_ref()
        .filter(|_| left.iter().any(|own| !own.is_empty()))
    {
        notes.push(format!("the history cannot be read: {cause}"));
    }

    let (mut plan, mut synced) = (Plan::new(catalog.root()), Vec::new());
    let (mut files, mut written) = (catalog.files.clone(), FxHashSet::default());
    for (before, merge) in skills.into_iter().zip(&merges) {
        notes.extend(misfiled(catalog, &merge.skill));
        if merge.made.is_empty() {
            continue;
        }
        // Two skills of one name share a prompt file, which cannot follow both.
        for (old, new) in
            changes(before, &merge.skill).filter(|(old, _)| written.insert(old.path.clone()))
        {
            plan.replace(old, &new.text);
            files.put(Arc::clone(new));
        }
        notes.extend(doubtful_calls(merge));
        synced.push(SyncedSkill {
            name: before.name.clone(),
            replacements: merge.made.clone(),
        });
    }
    let whole = catalog.scope.clone().whole();
    let is_whole = whole.named == catalog.scope.named;
    let reloaded = (!synced.is_empty() || !is_whole).then(|| Catalog::load(&files, whole, flags));
    let reloaded = reloaded.transpose()?;
    let mut index = IndexUpdate::of(reloaded.as_ref().unwrap_or(catalog), catalog);
    index.add_to(&mut plan);
    let chosen: FxHashSet<&str> = catalog.selected().map(|skill| &*skill.name).collect();
    is_complete &= !(index.kept.iter()).any(|cell| is_whole || chosen.contains(&*cell.skill));
    // What the merge has replaced is printed already.
    let printed: FxHashSet<String> = synced
        .iter()
        .flat_map(|skill| &skill.replacements)
        .filter_map(|replacement| replacement.old.as_deref().map(plain_words))
        .collect();
    index
        .replaced
        .retain(|purpose| !printed.contains(&plain_words(purpose)));
    notes.extend(index.notes());

    let states = merges
        .into_iter()
        .zip(&left)
        .map(|(merge, left)| Some((merge.stated, merge.made, left.is_empty())));
    let record = bases.into_record(states);
    let left = left.into_iter().flatten().collect();
    Ok(SyncPlan {
        plan,
        synced,
        left,
        notes,
        is_complete,
        record,
        index_record: index.record,
    })
}

/// What `sync` would do to the three files of `skill`, for an editor. `None` when that is nothing.
pub fn sync_fix(catalog: &Catalog, skill: &Skill) -> Option<Fix> {
    if !can_be_merged(catalog, skill) {
        return None;
    }
    let checker = Checker::validating(catalog).ok()?;
    let find_differences = |skill: &Skill| differences(&checker, skill);
    let mut merges = [Merge::new(catalog, skill, &find_differences)];
    Bases::open(catalog, None).ok()?.merge(&mut merges);
    let fix = Fix::new(
        "carry the edit to the skill's other files (`skillkit sync`)",
        edits_between(skill, &merges[0].skill),
    );
    (!fix.changes.is_empty()).then_some(fix)
}

/// Records what the skill with the file `saved` says on disk, if its places all say the same.
/// An editor's quick fix then counts as a `sync` does, once its files are saved. So does one that refreshes the index.
pub fn record_agreement(catalog: &Catalog, saved: &Path) -> Result<()> {
    let mut pages = catalog.pages.iter().filter_map(Slot::page);
    let has_index = pages.any(|page| page.path() == saved && index::markers(page).is_some());
    if has_index && IndexUpdate::of(catalog, catalog).pages.is_empty() {
        IndexRecord::of(catalog).save()?;
    }
    let has_file = |skill: &&Skill| skill.slots().iter().any(|slot| slot.path() == saved);
    let Some(skill) = catalog
        .selected()
        .find(has_file)
        .filter(|skill| has_copies(catalog, skill))
    else {
        return Ok(());
    };
    let on_disk = catalog.reread(&Files::default(), skill);
    if obstacle(&on_disk).is_none() && Stated::of(&on_disk, catalog).is_uniform() {
        Bases::record_settled(catalog, &on_disk)?.save()?;
    }
    Ok(())
}

pub(super) fn can_be_merged(catalog: &Catalog, skill: &Skill) -> bool {
    has_copies(catalog, skill) && obstacle(skill).is_none()
}

/// The edits that make the three files of `before` those of `after`.
pub(super) fn edits_between(before: &Skill, after: &Skill) -> Vec<Change> {
    let edit = |(old, new): (&Arc<SourceFile>, &Arc<SourceFile>)| Change::Edit {
        path: old.path.clone(),
        edit: between(&old.text, &new.text),
    };
    changes(before, after).map(edit).collect()
}

fn has_copies(catalog: &Catalog, skill: &Skill) -> bool {
    skill.profile == Profile::Catalog && !catalog.inventory.is_in_package(&skill.folder)
}

/// Why the files of `skill` must be left alone.
fn obstacle(skill: &Skill) -> Option<String> {
    for slot in skill.slots() {
        if let Slot::Unreadable(path, error) = slot {
            return Some(format!(
                "`{}` {error}; {}",
                paths::display(path),
                error.help()
            ));
        }
    }
    for page in skill.pages() {
        if let Some(at) = page.conflict_markers().next() {
            let (path, line) = (paths::display(page.path()), page.file.line_of(at));
            return Some(format!(
                "`{path}:{line}` has a merge conflict; settle that first"
            ));
        }
    }
    skill
        .metadata
        .is_none()
        .then(|| "its frontmatter cannot be read; `skillkit validate` says why".to_owned())
}

pub(super) fn differences(checker: &Checker<'_>, skill: &Skill) -> Differences {
    let difference = |finding: &Finding| {
        Disagreement::new(
            skill,
            &finding.place,
            finding.related.as_ref().map(|(place, _)| place),
        )
    };
    let mut differences = Differences::default();
    for rule in COMPARING {
        let raised = checker.raised(rule, skill);
        if raised.is_empty() {
            continue;
        }
        let reported = checker.settled(rule, skill, raised.clone());
        let is_reported = |finding: &Finding| {
            let is_it = |other: &Finding| {
                other.place.span == finding.place.span && other.message == finding.message
            };
            reported.iter().any(|found| is_it(&found.finding))
        };
        if skill
            .pages()
            .any(|page| page.file.text.contains("skillkit-ignore"))
        {
            differences.suppressed.extend(
                raised
                    .iter()
                    .filter(|finding| !is_reported(finding))
                    .map(difference),
            );
        }
        differences
            .reported
            .extend(reported.iter().map(|found| difference(&found.finding)));
    }
    differences
}

/// Applies `--from`, and returns what is left to the author.
fn finish(
    checker: &Checker<'_>,
    merge: &mut Merge<'_>,
    reference: Option<Reference>,
    request: SyncRequest<'_>,
) -> Vec<Diagnostic> {
    if let Some(winner) = request.from.filter(|_| merge.has_reported()) {
        merge.let_win(winner);
    }
    let mut left = Vec::new();
    for rule in COMPARING.into_iter().filter(|_| merge.has_reported()) {
        let raised = checker.raised(rule, &merge.skill);
        left.extend(checker.settled(rule, &merge.skill, raised));
    }
    for Diagnostic { rule, finding, .. } in &mut left {
        if finding.help.contains("skillkit sync")
            || (rule.is(RuleId::PlatformSupport) && request.from.is_none())
        {
            finding.help = help_to_settle(&merge.skill, finding, request);
        }
    }
    let (base, name) = match reference {
        Some(Reference::Committed(base)) => {
            (base, format!("`{}`", request.since.unwrap_or("HEAD")))
        }
        Some(Reference::Recorded(base)) => (base, "the last `sync`".to_owned()),
        None => return left,
    };
    let one_sided =
        one_sided_findings(&merge.skill, checker.catalog, [&merge.stated, &base], &name);
    let warnings = checker.settled(RuleId::InSync, &merge.skill, one_sided);
    left.extend(
        warnings
            .into_iter()
            .filter(|found| !checker.is_reported_anyway(found, &merge.skill)),
    );
    left
}

fn help_to_settle(skill: &Skill, finding: &Finding, request: SyncRequest<'_>) -> String {
    let path = &finding.place.file.path;
    let other = match request.from {
        Some(_) => return "make the two agree by hand; `sync` drops no link, comment, note or further sentence".to_owned(),
        None if path == skill.readme.path() => " or `--from readme`",
        None if path == skill.prompt.path() => " or `--from prompt`",
        None => "",
    };
    format!(
        "name the side that is right with `skillkit sync --from skill`{other}, or make the two agree by hand"
    )
}

/// A note for each place that still has a replaced shortcut.
fn doubtful_calls(merge: &Merge<'_>) -> Vec<String> {
    let Some(Replacement {
        old: Some(old),
        new: Some(new),
        ..
    }) = merge.made.iter().find(|made| made.topic == Topic::Shortcut)
    else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    for page in merge.skill.pages() {
        for call in calls(page, old) {
            let (path, line) = (
                paths::display(page.path()),
                page.file.line_of(call.span.start),
            );
            notes.push(format!(
                "`{path}:{line}` still has `{old}`; if it calls the skill, write `{new}`"
            ));
        }
    }
    notes
}

/// Each file that differs, before and after.
fn changes<'a>(
    before: &'a Skill,
    after: &'a Skill,
) -> impl Iterator<Item = (&'a Arc<SourceFile>, &'a Arc<SourceFile>)> {
    let files = |skill: &'a Skill| {
        skill
            .slots()
            .map(|slot| Slot::page(slot).map(|page| &page.file))
    };
    files(before)
        .into_iter()
        .zip(files(after))
        .filter_map(|(old, new)| old.zip(new))
        .filter(|(old, new)| old.text != new.text)
}

/// The one edit that makes `new` of `old`, in whole lines.
fn between(old: &str, new: &str) -> Edit {
    let (old_lines, new_lines) = (old.split_inclusive('\n'), new.split_inclusive('\n'));
    let same_bytes = |pairs: &mut dyn Iterator<Item = (&str, &str)>| {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len())
            .sum::<usize>()
    };
    let start = same_bytes(&mut old_lines.zip(new_lines));
    let end = same_bytes(
        &mut old[start..]
            .split_inclusive('\n')
            .rev()
            .zip(new[start..].split_inclusive('\n').rev()),
    );
    Edit::replace(
        Span::new(start, old.len() - end),
        &new[start..new.len() - end],
    )
}

/// Moving a folder changes links everywhere, which is a command of its own.
fn misfiled(catalog: &Catalog, skill: &Skill) -> Option<String> {
    let category = skill.metadata.as_ref()?.category.text().filter(|own| {
        catalog
            .config
            .settings
            .categories
            .iter()
            .any(|known| known == own)
    })?;
    let folder =
        Some(paths::name(catalog.category_folder(skill)?)).filter(|folder| folder != category)?;
    Some(format!(
        "`{0}` is still filed under `{folder}`; `skillkit move {0} --category {category}` moves it",
        skill.name
    ))
}
