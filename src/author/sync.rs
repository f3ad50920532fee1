//! `skillkit sync`: carries an edit from one of a skill's files to the others.

use std::{path::Path, sync::Arc};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{former::former_files, index};
use crate::{
    catalog::{Catalog, Skill, Slot},
    change::{Edit, Plan},
    check::{Checker, Diagnostic},
    config::{Flags, Profile},
    rules::{Carry, Change, Finding, Fix, Versions},
    source::{Commit, Files, SourceFile, Span, paths},
};

/// What `sync` would do to one catalog.
pub struct SyncPlan {
    pub plan: Plan,
    /// A line for each edit that is carried.
    pub carried: Vec<String>,
    /// What the author has to settle.
    pub left: Vec<Diagnostic>,
    pub notes: Vec<String>,
    /// False when a skill could not be read.
    pub is_complete: bool,
}

/// One skill, in step as far as it can be brought.
struct Synced {
    skill: Skill,
    carried: Vec<String>,
    left: Vec<Diagnostic>,
}

/// `since` names the revision that tells which side has changed. Without it, that is HEAD, if there is one.
pub fn plan_sync(catalog: &Catalog, flags: &Flags, since: Option<&str>) -> Result<SyncPlan> {
    let commit = match since {
        Some(revision) => Some(Commit::since(catalog.root(), revision)?),
        None => Commit::head(catalog.root()),
    };
    let skills: Vec<&Skill> = catalog
        .selected()
        .filter(|skill| is_syncable(catalog, skill))
        .collect();
    let earlier = earlier_files(catalog.root(), &catalog.files, commit, &skills)?;
    let (checker, revision) = (
        Checker::validating(catalog)?,
        format!("`{}`", since.unwrap_or("HEAD")),
    );
    let synced: Vec<Synced> = skills
        .par_iter()
        .map(|skill| sync(catalog, &checker, skill, &earlier, &revision))
        .collect();

    let mut planned = SyncPlan {
        plan: Plan::new(catalog.root()),
        carried: Vec::new(),
        left: Vec::new(),
        notes: Vec::new(),
        is_complete: true,
    };
    let (mut files, mut written) = (catalog.files.clone(), FxHashSet::default());
    for (
        before,
        Synced {
            skill,
            carried,
            left,
        },
    ) in skills.into_iter().zip(synced)
    {
        for (old, new) in changes(before, &skill) {
            // Two skills of one name share a prompt file, which cannot follow both.
            if written.insert(old.path.clone()) {
                planned.plan.replace(old, &new.text);
                files.put(Arc::clone(new));
            }
        }
        planned.notes.extend(misfiled(catalog, &skill));
        planned.carried.extend(carried);
        planned.left.extend(left);
    }
    for skill in catalog
        .selected()
        .filter(|skill| skill.profile == Profile::Catalog && skill.metadata.is_none())
    {
        planned.is_complete = false;
        planned.notes.push(format!(
            "`{}` was passed over, as its frontmatter cannot be read; `skillkit validate` says why",
            skill.name
        ));
    }
    index::refresh(
        &Catalog::load(&files, catalog.scope.clone().whole(), flags)?,
        &mut planned.plan,
    );
    Ok(planned)
}

/// What `sync` would do to the three files of `skill`, for an editor. `None` when that is nothing.
pub fn sync_fix(catalog: &Catalog, skill: &Skill) -> Option<Fix> {
    let skills = [Some(skill).filter(|skill| is_syncable(catalog, skill))?];
    let earlier = earlier_files(
        catalog.root(),
        &as_read(catalog, skill),
        Commit::head(catalog.root()),
        &skills,
    )
    .ok()?;
    let synced = sync(
        catalog,
        &Checker::validating(catalog).ok()?,
        skill,
        &earlier,
        "`HEAD`",
    );
    let edit = |(old, new): (&Arc<SourceFile>, &Arc<SourceFile>)| Change::Edit {
        path: old.path.clone(),
        edit: between(&old.text, &new.text),
    };
    let fix = Fix::new(
        "carry the edit to the skill's other files (`skillkit sync`)",
        changes(skill, &synced.skill).map(edit),
    );
    (!fix.changes.is_empty()).then_some(fix)
}

fn is_syncable(catalog: &Catalog, skill: &Skill) -> bool {
    skill.profile == Profile::Catalog
        && skill.metadata.is_some()
        && !catalog.inventory.is_in_package(&skill.folder)
}

/// The catalog's files, with those of `skill` as they were read. An editor's may be unsaved.
fn as_read(catalog: &Catalog, skill: &Skill) -> Files {
    let mut files = catalog.files.clone();
    skill
        .pages()
        .for_each(|page| files.put(Arc::clone(&page.file)));
    files
}

fn earlier_files(
    root: &Path,
    files: &Files,
    commit: Option<Commit>,
    skills: &[&Skill],
) -> Result<Files> {
    let Some(commit) = commit else {
        return Ok(files.clone());
    };
    let paths: Vec<&Path> = skills
        .iter()
        .flat_map(|skill| skill.pages())
        .map(|page| page.path())
        .collect();
    let mut earlier = commit
        .over(files, &paths)
        .map_err(|cause| anyhow!("cannot tell which file was edited: {cause}"))?;
    if let Ok(snapshot) = commit.snapshot() {
        former_files(root, &snapshot, skills)
            .into_iter()
            .for_each(|file| earlier.put(file));
    }
    Ok(earlier)
}

fn sync(
    catalog: &Catalog,
    checker: &Checker<'_>,
    skill: &Skill,
    earlier: &Files,
    revision: &str,
) -> Synced {
    let mut files = as_read(catalog, skill);
    let (then, mut carried) = (catalog.reread(earlier, skill), Vec::new());
    let mut now = catalog.reread(&files, skill);
    let mut carry_out = |now: &mut Skill, carries: Vec<Carry>| {
        for carry in carries {
            let Some((page, text)) = carry.apply(now, &catalog.config.settings) else {
                continue;
            };
            files.put(SourceFile::new(
                page.path().to_owned(),
                text,
                page.file.encoding,
            ));
            *now = catalog.reread(&files, skill);
            let line = format!(
                "{} of `{}` from {}",
                carry.subject(),
                skill.name,
                carry.from.title()
            );
            if !carried.contains(&line) {
                carried.push(line);
            }
        }
    };
    carry_out(
        &mut now,
        Versions {
            now: skill,
            then: &then,
            catalog,
        }
        .edits(),
    );
    let findings: Vec<Finding> = checker
        .out_of_sync(&now)
        .into_iter()
        .map(|found| *found.finding)
        .collect();
    if !findings.is_empty() {
        let defaults = Versions {
            now: &now,
            then: &then,
            catalog,
        }
        .defaults(&findings);
        carry_out(&mut now, defaults);
    }

    let mut left = checker.out_of_sync(&now);
    for found in left
        .iter_mut()
        .filter(|found| found.finding.help.contains("skillkit sync"))
    {
        found.finding.help =
            "nothing shows which of the two is meant, so make them agree by hand".to_owned();
    }
    left.extend(checker.one_sided(&now, &then, revision));
    Synced {
        skill: now,
        carried,
        left,
    }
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
