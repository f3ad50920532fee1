//! One rule's findings, outside a run of all: for a later version of a skill, or for a change since a revision.

use super::{Checker, Diagnostic, Outcome};
use crate::{
    catalog::{Owner, Skill},
    rules::{Finding, Rule, RuleId},
    source::Place,
};

impl Checker<'_> {
    /// What the rule `id` finds, before settings and comments have their say.
    pub fn raised(&self, id: RuleId, skill: &Skill) -> Vec<Finding> {
        (id.rule().each_skill)(skill, self.catalog)
    }

    /// Those of the findings `raised` under the rule `id` that no setting or comment silences.
    pub fn settled(&self, id: RuleId, skill: &Skill, raised: Vec<Finding>) -> Vec<Diagnostic> {
        let rule = self.rules_for(Some(skill)).find(|rule| rule.is(id));
        let Some(rule) = rule.filter(|_| !raised.is_empty()) else {
            return Vec::new();
        };
        let raised = raised
            .into_iter()
            .map(|finding| (rule, Box::new(finding)))
            .collect();
        let mut settled = self
            .settle(raised, &skill.open_files().collect::<Vec<_>>(), Some(skill))
            .diagnostics;
        settled.retain(|found| found.rule == rule);
        settled
    }

    /// Applies comments and settings to a finding in any file of the catalog.
    pub fn report(&self, rule: &'static Rule, finding: Finding) -> Outcome {
        let (catalog, path) = (self.catalog, &finding.place.file.path);
        let file = catalog.inventory.file(path);
        let skill = match file.as_ref().map(|file| &file.owner) {
            Some(Owner::Skill(id)) => catalog.skill_in(id.folder()),
            _ => catalog
                .selected()
                .find(|skill| skill.prompt.path().as_os_str() == path.as_os_str()),
        };
        if !self.rules_for(skill).any(|active| active == rule) {
            return Outcome::default();
        }
        // Either side of a disagreement may hold the comment.
        let content = file.as_ref().map(|file| (file, file.read(&catalog.files)));
        let mut files = Vec::from_iter(skill.into_iter().flat_map(Skill::open_files));
        files.extend(content.as_ref().map(|(file, content)| file.with(content)));
        let mut settled = self.settle(vec![(rule, Box::new(finding))], &files, skill);
        // The comments for other findings only seem unused here.
        settled.diagnostics.retain(|found| found.rule == rule);
        settled
    }

    /// Whether its rule reports the same places in `skill` even without knowing of the change that `found` is about.
    pub fn is_reported_anyway(&self, found: &Diagnostic, skill: &Skill) -> bool {
        let raised = (found.rule.each_skill)(skill, self.catalog);
        let raised = raised
            .into_iter()
            .map(|finding| (found.rule, Box::new(finding)))
            .collect();
        let reported = self.settle(raised, &Vec::from_iter(skill.open_files()), Some(skill));
        reported
            .diagnostics
            .iter()
            .any(|other| other.rule == found.rule && lies_within(other, found))
    }
}

fn lies_within(inner: &Diagnostic, outer: &Diagnostic) -> bool {
    places(inner).all(|own| {
        places(outer)
            .any(|other| other.file.path == own.file.path && other.span.contains(own.span.start))
    })
}

fn places(found: &Diagnostic) -> impl Iterator<Item = &Place> {
    let related = found.finding.related.as_ref().map(|(place, _)| place);
    [&found.finding.place].into_iter().chain(related)
}
