use std::path::Path;

use crate::source::Place;

/// One item, paragraph or line of a spec or of the decisions.
pub struct SpecStatement {
    pub place: Place,
    /// None for a decision.
    pub feature: Option<String>,
    pub section: SpecPart,
    /// Such as `FR-004`.
    pub id: Option<String>,
    pub text: String,
    /// The entity that it describes, or the heading and lead-ins that it stands under, outermost first.
    pub owners: Vec<String>,
    /// Whether it is a user story's title, or the line that names an entity.
    pub is_title: bool,
    /// Only English statements are compared by their words.
    pub is_english: bool,
    /// 1 for P1, as marked on the statement or its heading.
    pub priority: Option<u8>,
    /// The priority of the user story that has most of its words. It is a guess, so it weighs severity and is not shown.
    pub story_priority: Option<u8>,
}

/// Ordered by which of two duplicates is the one to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum SpecPart {
    Decision, Requirement, Entity, SuccessCriterion, Clarification, Assumption, EdgeCase, Story, Scenario, Other,
}

#[rustfmt::skip]
const SECTION_NAMES: [&str; 10] = ["decision", "requirement", "entity", "success criterion", "clarification",
    "assumption", "edge case", "user story", "scenario", "statement"];

impl SpecPart {
    pub fn name(self) -> &'static str {
        SECTION_NAMES[self as usize]
    }

    /// Whether its statements tell of one case, and so differ from each other on purpose.
    pub fn is_example(self) -> bool {
        matches!(self, Self::Story | Self::Scenario)
    }
}

impl SpecStatement {
    pub fn path(&self) -> &Path {
        &self.place.file.path
    }

    /// Its first and last line.
    pub fn lines(&self) -> (usize, usize) {
        (
            self.place.file.line_of(self.place.span.start),
            self.place.file.line_of(self.place.span.end),
        )
    }

    /// The entity that it names or describes.
    pub fn entity(&self) -> Option<&str> {
        let first = self.owners.first().map(String::as_str);
        first.filter(|_| self.section == SpecPart::Entity)
    }

    pub fn is_decision(&self) -> bool {
        self.section == SpecPart::Decision
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.place.file, &other.place.file)
    }

    pub fn is_in_list_of(&self, other: &Self) -> bool {
        self.is_beside(other) && self.section == other.section
    }

    pub fn effective_priority(&self) -> Option<u8> {
        self.priority.or(self.story_priority)
    }

    /// What it stands under, unless it says so itself.
    pub fn context(&self) -> Option<String> {
        (!self.owners.is_empty() && !self.is_title).then(|| self.owners.join(" > "))
    }

    /// How a report refers to it: "004 FR-002", "the assumption in 004".
    pub fn label(&self) -> String {
        match (&self.feature, &self.id) {
            (Some(feature), Some(id)) => format!("{feature} {id}"),
            (Some(feature), None) => format!(
                "the {} in {feature} (line {})",
                self.section.name(),
                self.lines().0
            ),
            (None, _) => format!("the decision (line {})", self.lines().0),
        }
    }
}
