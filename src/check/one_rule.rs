//! One rule's findings for a version of a skill that may be later than the catalog's.

use super::{Checker, Diagnostic};
use crate::{
    catalog::Skill,
    rules::{Finding, RuleId, one_sided_finding},
    source::Place,
    sync::{Stated, one_sided},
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

    /// V-06's warnings for paraphrases of which one side has changed since `base`, unless it reports the pair anyway.
    pub fn one_sided(
        &self,
        skill: &Skill,
        now: &Stated,
        base: &Stated,
        base_name: &str,
    ) -> Vec<Diagnostic> {
        let edits = one_sided(skill, self.catalog, now, base);
        let raised = edits
            .iter()
            .filter_map(|edit| one_sided_finding(skill, edit, base_name));
        let mut warnings = self.settled(RuleId::InSync, skill, raised.collect());
        if !warnings.is_empty() {
            let raised = self.raised(RuleId::InSync, skill);
            let reported = self.settled(RuleId::InSync, skill, raised);
            warnings.retain(|warning| !reported.iter().any(|found| lies_within(found, warning)));
        }
        warnings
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
