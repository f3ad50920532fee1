//! Works out which of a skill's files was edited, and what carries that edit to the others.

mod limitations;
mod purpose;
mod values;
mod versions;
mod write;

pub use versions::Versions;
use versions::{Half, Reported};
pub use write::Carry;

use crate::{rules::Finding, sync::Side};

impl Versions<'_> {
    /// What takes each edit since `then` to the places that still have the old words.
    pub fn edits(self) -> Vec<Carry> {
        [
            purpose::edits(self),
            limitations::edits(self),
            values::edits(self),
        ]
        .concat()
    }

    /// What settles those of V-06's `findings` where neither side has changed, in favour of SKILL.md.
    pub fn defaults(self, findings: &[Finding]) -> Vec<Carry> {
        let reported = Reported(findings);
        [
            purpose::defaults(self, reported),
            limitations::defaults(self, reported),
            values::defaults(self, reported),
        ]
        .concat()
    }

    /// V-06's warnings for a paraphrase of which only one side has changed. No comparison of words can see that.
    pub fn one_sided(self, revision: &str) -> Vec<Finding> {
        let halves = purpose::one_sided(self)
            .into_iter()
            .chain(limitations::one_sided(self));
        let finding = |Half {
                           what,
                           side,
                           span,
                           declared,
                           has_changed,
                       }: Half| {
            let (definition, page) = (self.now.definition.page()?, side.page(self.now)?);
            let [kept, changed] = [
                (side, page.at(span)),
                (Side::Frontmatter, definition.at(declared)),
            ];
            let ((kept, place), (changed, edit)) = if has_changed {
                (changed, kept)
            } else {
                (kept, changed)
            };
            let message = format!(
                "{what} has changed in {} since {revision}, but not in {}",
                changed.title(),
                kept.title()
            );
            let help = "the two are in different words, so check that this one still holds, and reword it if not";
            Some(
                Finding::new(place, message, help)
                    .related(edit, "changed here")
                    .minor(),
            )
        };
        halves.filter_map(finding).collect()
    }
}
