//! Statements with one frame and a few different words. Only a reader can tell whether those words clash, so each
//! pair is potential.

use super::{
    certain,
    finding::{Clash, ConflictType},
    reading::{Footing, Side, is_plain},
    statement::Section,
};
use crate::text::{Comparison, Neighbours, WordClass};

/// Cosines of the words, weighted by rarity. Below the first, two statements are not compared at all.
const RELATED: f32 = 0.3;
const ALIKE_IF_POINTED: f32 = 0.4;
const ALIKE: f32 = 0.52;
const NEARLY_SAME: f32 = 0.7;
/// The share of two sentences that must align for one to be an edit of the other.
const ONE_FRAME: f32 = 0.7;
const HALF_A_FRAME: f32 = 0.5;
const FEW_WORDS: usize = 3;
/// A third statement that is almost as near, by this ratio of distances, shows that all three fill in a template.
const CROWDED: f32 = 0.8;

/// The statement that is most like another, and how alike the runner-up is.
#[derive(Clone, Copy, Default)]
struct Nearest {
    side: usize,
    likeness: f32,
    runner_up: f32,
}

pub fn clashes(sides: &[Side<'_>]) -> Vec<Clash> {
    // Scenarios vary one case on purpose. A story's title can still differ in priority.
    let is_compared =
        |side: &&Side<'_>| !side.statement.section.is_example() || side.statement.is_title;
    let sides: Vec<Side<'_>> = sides.iter().filter(is_compared).copied().collect();
    let neighbours = Neighbours::new(
        sides
            .iter()
            .map(|side| side.reading.terms.iter().collect())
            .collect(),
    );
    let mut nearest = vec![Nearest::default(); sides.len()];
    for pair in neighbours.pairs(RELATED) {
        let ([a, b], likeness) = (pair.texts, pair.likeness);
        for (own, side) in [(a, b), (b, a)] {
            let known = &mut nearest[own];
            if likeness > known.likeness {
                *known = Nearest {
                    side,
                    likeness,
                    runner_up: known.likeness,
                };
            } else {
                known.runner_up = known.runner_up.max(likeness);
            }
        }
    }
    let is_mutual = |&(at, own): &(usize, &Nearest)| at < own.side && nearest[own.side].side == at;
    let clash = |(at, own): (usize, &Nearest)| {
        let runner_up = own.runner_up.max(nearest[own.side].runner_up);
        let is_crowded = 1.0 - own.likeness > CROWDED * (1.0 - runner_up);
        Some(Clash {
            likeness: own.likeness,
            ..judge(sides[at], sides[own.side], own.likeness, is_crowded)?
        })
    };
    nearest
        .iter()
        .enumerate()
        .filter(is_mutual)
        .filter_map(clash)
        .collect()
}

fn judge(a: Side<'_>, b: Side<'_>, likeness: f32, is_crowded: bool) -> Option<Clash> {
    let (own, theirs) = (a.statement, b.statement);
    if own.is_title || theirs.is_title {
        return of_titles(a, b).filter(|_| likeness >= NEARLY_SAME);
    }
    let (x, y) = a.reading.claims.first().zip(b.reading.claims.first())?;
    let comparison = Comparison::of(&a.reading.wording, &b.reading.wording);
    let left = comparison.only_left().filter(|word| is_plain(word)).count();
    let right = comparison
        .only_right()
        .filter(|word| is_plain(word))
        .count();
    let replaces_limit =
        comparison.replaces(WordClass::Number) || comparison.replaces(WordClass::Symbol);
    let is_pointed = replaces_limit || x.force.opposes(y.force);
    let may_be_one_actor = x.has_actor_of(y) || x.actor_len.min(y.actor_len) == 0;
    let is_alike = likeness
        >= if is_pointed && may_be_one_actor {
            ALIKE_IF_POINTED
        } else {
            ALIKE
        };
    // A paraphrase has the words without the frame.
    let is_alike =
        is_alike && (comparison.frame >= HALF_A_FRAME || is_pointed || likeness >= NEARLY_SAME);
    let is_edit = comparison.frame >= ONE_FRAME && left.max(right) <= FEW_WORDS;
    // In a short sentence, one word is much of the whole.
    let is_swap = is_edit
        && left == right
        && left <= 1
        && comparison.differences.len() == 1
        && x.has_actor_of(y);
    let is_listed = match [own.section, theirs.section] {
        [Section::Decision, Section::Decision] => is_swap,
        [
            Section::Decision | Section::Requirement,
            Section::Decision | Section::Requirement,
        ] => is_alike || is_swap,
        // Most lines of one entity differ in the fields that they list, which is no conflict.
        [Section::Entity, Section::Entity] => is_swap && is_alike && !own.is_beside(theirs),
        // The other parts of a spec are there to say its requirements again, in more words or fewer.
        _ => {
            is_swap
                || (is_alike
                    && left.min(right) <= FEW_WORDS
                    && (replaces_limit || is_edit && is_pointed))
        }
    };
    let is_template = is_crowded && !is_pointed && left.min(right) > 0;
    let clash = (is_listed && !is_template && a.footing(b) != Footing::Apart)
        .then(|| Clash::between(a, b))?;
    let differs = clash.differences.iter().any(|words| !words.is_empty());
    differs.then(|| {
        clash.doubted(
            true,
            "they are worded alike; what differs may clash, add detail, or say the same",
        )
    })
}

/// Stories of two specs with two priorities, or entities with one definition and two names.
fn of_titles(a: Side<'_>, b: Side<'_>) -> Option<Clash> {
    let (own, theirs) = (a.statement, b.statement);
    if own.is_title != theirs.is_title || own.section != theirs.section || own.is_beside(theirs) {
        return None;
    }
    if own.section == Section::Entity {
        let names = [own, theirs].map(|entity| entity.owners.concat());
        let is_renamed = !Comparison::of(a.reading.owners.first()?, b.reading.owners.first()?)
            .differences
            .is_empty();
        let clash =
            Clash::over(&names[0], names.clone(), [a, b]).of_kind(ConflictType::Terminology);
        return is_renamed.then(|| {
            clash.doubted(
                true,
                "their definitions are alike, but they could be two entities",
            )
        });
    }
    (own.priority? != theirs.priority?).then(|| {
        certain::reprioritised(a, b)
            .doubted(true, "the wording differs, so the capabilities may too")
    })
}
