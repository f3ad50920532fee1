//! What the rules say of a skill's copies, as far as the merge goes by it.

use super::{Copies, touches};
use crate::{catalog::Skill, source::Place, sync::Side};

/// Where a finding points: at one place, and perhaps back at the frontmatter.
pub struct Disagreement {
    side: Side,
    at: usize,
    in_frontmatter: Option<usize>,
}

#[derive(Default)]
pub struct Differences {
    pub reported: Vec<Disagreement>,
    /// A difference that a comment suppresses is the author's to keep.
    pub suppressed: Vec<Disagreement>,
}

impl Disagreement {
    pub fn new(skill: &Skill, place: &Place, related: Option<&Place>) -> Self {
        let side = match skill
            .definition
            .page()
            .filter(|page| page.path() == place.file.path)
        {
            Some(page) if place.span.start < page.body_start => Side::Frontmatter,
            Some(_) => Side::Body,
            None if skill.readme.path() == place.file.path => Side::Readme,
            None => Side::Prompt,
        };
        Self {
            side,
            at: place.span.start,
            in_frontmatter: related.map(|related| related.span.start),
        }
    }

    fn concerns(&self, copies: &Copies<'_>) -> bool {
        copies.iter().any(|&(side, copy)| {
            let points_back = side == Side::Frontmatter
                && self.in_frontmatter.is_some_and(|at| touches(copy.span, at));
            points_back || (side == self.side && touches(copy.span, self.at))
        })
    }
}

impl Differences {
    pub(super) fn reports(&self, copies: &Copies<'_>) -> bool {
        self.reported
            .iter()
            .any(|difference| difference.concerns(copies))
    }

    /// Whether a difference about `copies` is reported in `side`.
    pub(super) fn reports_in(&self, side: Side, copies: &Copies<'_>) -> bool {
        self.reported
            .iter()
            .any(|difference| difference.side == side && difference.concerns(copies))
    }

    /// Whether `side` is meant to differ from the rest of `copies`.
    pub(super) fn suppresses(&self, side: Side, copies: &Copies<'_>) -> bool {
        self.suppressed
            .iter()
            .any(|difference| difference.side == side && difference.concerns(copies))
    }
}
