//! What to tell someone who installs a skill from outside the project: what it can do, and what in it looks risky.
//! The skill's own settings and comments have no say in that.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::origin::plain_skills;
use crate::{
    catalog::{Catalog, SKILL_FILE, Scope, Skill, Slot},
    check::{Checker, Diagnostic},
    config::{Flags, Severity},
    rules::RuleId,
    ship::Abilities,
    source::{Files, paths},
};

/// A skill from outside that this run installs or changes.
pub struct OutsideSkill {
    pub folder: PathBuf,
    /// The copy that it replaces.
    pub earlier_copy: Option<PathBuf>,
    /// Where it is installed.
    pub place: PathBuf,
}

/// What a skill brings, or brings that its earlier copy did not.
#[derive(Clone, Default)]
pub struct Review {
    pub abilities: Abilities,
    risks: Vec<ReviewedRisk>,
}

#[derive(Clone)]
struct ReviewedRisk {
    /// The rule, the file in the skill, and the line's text. They stay the same when the line moves.
    identity: (&'static str, String, String),
    warning: String,
}

impl Review {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.risks.iter().map(|risk| risk.warning.clone())
    }
}

/// One review for each of `incoming`, in their order.
pub fn review(incoming: &[OutsideSkill]) -> Result<Vec<Review>> {
    let new = load(incoming.iter().map(|skill| &skill.folder))?;
    let old = load(incoming.iter().flat_map(|skill| &skill.earlier_copy))?;
    let (new, old) = (checkers(&new)?, checkers(&old)?);
    let reviews = incoming.par_iter().map(|skill| {
        let mut review = review_one(&new, &skill.folder);
        if let Some(copy) = &skill.earlier_copy {
            let earlier = review_one(&old, copy);
            let known: FxHashSet<_> = earlier.risks.iter().map(|risk| &risk.identity).collect();
            review.risks.retain(|risk| !known.contains(&risk.identity));
            review.abilities = review.abilities.beyond(&earlier.abilities);
        }
        review
    });
    Ok(reviews.collect())
}

fn load<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<Catalog>> {
    let files = Files::default();
    let mut folders: Vec<PathBuf> = folders
        .filter(|folder| files.kind(folder).is_some())
        .cloned()
        .collect();
    if folders.is_empty() {
        return Ok(Vec::new());
    }
    folders.sort();
    folders.dedup();
    let flags = Flags {
        is_isolated: true,
        ..plain_skills()
    };
    let scopes = Scope::of_all(&files, &folders)?;
    scopes
        .into_iter()
        .map(|scope| Catalog::load(&files, scope, &flags))
        .collect()
}

fn checkers(catalogs: &[Catalog]) -> Result<Vec<(&Catalog, Checker<'_>)>> {
    catalogs
        .iter()
        .map(|catalog| Ok((catalog, Checker::new(catalog, Severity::Advice)?)))
        .collect()
}

fn review_one(checkers: &[(&Catalog, Checker<'_>)], folder: &Path) -> Review {
    let found = checkers
        .iter()
        .find_map(|(catalog, checker)| Some((catalog, checker, catalog.skill_in(folder)?)));
    let Some((catalog, checker, skill)) = found else {
        return Review::default();
    };
    let tree = &catalog.inventory.tree;
    let with_nested = tree
        .within(folder)
        .filter_map(|at| catalog.skill_in(&tree.folders[at].path));
    let mut risks = Vec::new();
    for checked in with_nested {
        if let Slot::Unreadable(path, error) = &checked.definition {
            risks.push(ReviewedRisk {
                identity: (
                    RuleId::UnreadableFile.rule().name,
                    SKILL_FILE.to_owned(),
                    String::new(),
                ),
                warning: format!(
                    "`{}` {error}, so its instructions were not checked",
                    paths::display(path)
                ),
            });
        }
        let diagnostics = checker.check_skill(checked).diagnostics;
        risks.extend(diagnostics.iter().filter_map(|found| risk(found, skill)));
    }
    Review {
        abilities: Abilities::of(skill, catalog),
        risks,
    }
}

fn risk(found: &Diagnostic, skill: &Skill) -> Option<ReviewedRisk> {
    // A file that cannot be read has not been judged.
    let rules = [
        RuleId::RiskyInstruction,
        RuleId::HiddenText,
        RuleId::UnreadableFile,
    ];
    if !rules.iter().any(|&rule| found.rule.is(rule)) {
        return None;
    }
    let (place, rule) = (&found.finding.place, found.rule.name);
    let (file, line) = (&place.file, place.start().line);
    let in_skill =
        paths::below(&skill.folder, &file.path).map(|path| path.to_string_lossy().into_owned());
    Some(ReviewedRisk {
        identity: (
            rule,
            in_skill.unwrap_or_default(),
            file.slice(file.line_span(line)).to_owned(),
        ),
        warning: format!(
            "{}:{line}: [{rule}] {}",
            paths::display(&file.path),
            found.finding.message
        ),
    })
}
