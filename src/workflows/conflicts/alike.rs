//! Statements that are worded alike and differ in a few words. Only a reader can tell whether those words clash, so
//! each pair is potential.

use super::{
    certain,
    finding::{Clash, ConflictType},
    parsed::{Compared, HeadingRelation, is_plain},
    statement::SpecPart,
};
use crate::text::{Comparison, Neighbours, Word, WordClass};

/// Cosines of the words, weighted by rarity. Below the first, two statements are not compared at all.
const MIN_COMPARED: f32 = 0.3;
const MIN_ALIKE_IF_OPPOSED: f32 = 0.4;
const MIN_ALIKE: f32 = 0.52;
const MIN_NEARLY_SAME: f32 = 0.7;
/// The share of two sentences that must align for one to be an edit of the other.
const MIN_ALIGNED_IN_EDIT: f32 = 0.7;
const MIN_ALIGNED: f32 = 0.5;
const MAX_EDITED_WORDS: usize = 3;
/// A third statement that is almost as near, by this ratio of distances, shows that all three fill in a template.
const MAX_DISTANCE_RATIO: f32 = 0.8;

/// The statement that is most like another, and how alike the runner-up is.
#[derive(Clone, Copy, Default)]
struct Nearest {
    side: usize,
    likeness: f32,
    runner_up: f32,
}

pub fn clashes(sides: &[Compared<'_>]) -> Vec<Clash> {
    // Scenarios vary one case on purpose. A story's title can still differ in priority.
    let is_compared =
        |side: &&Compared<'_>| !side.statement.section.is_example() || side.statement.is_title;
    let sides: Vec<Compared<'_>> = sides.iter().filter(is_compared).copied().collect();
    let neighbours = Neighbours::new(
        sides
            .iter()
            .map(|side| side.parsed.terms.iter().collect())
            .collect(),
    );
    let mut nearest = vec![Nearest::default(); sides.len()];
    for pair in neighbours.pairs(MIN_COMPARED) {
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
    let mut clashes = Vec::new();
    for (at, own) in nearest.iter().enumerate() {
        let other = nearest[own.side];
        // Each pair once, and only if each is the other's nearest.
        if own.side <= at || other.side != at {
            continue;
        }
        let (likeness, runner_up) = (own.likeness, own.runner_up.max(other.runner_up));
        let has_lookalike = 1.0 - likeness > MAX_DISTANCE_RATIO * (1.0 - runner_up);
        if let Some(clash) = judge(sides[at], sides[own.side], likeness, has_lookalike) {
            clashes.push(Clash { likeness, ..clash });
        }
    }
    clashes
}

fn judge(a: Compared<'_>, b: Compared<'_>, likeness: f32, has_lookalike: bool) -> Option<Clash> {
    let (own, theirs) = (a.statement, b.statement);
    if own.is_title || theirs.is_title {
        return of_titles(a, b).filter(|_| likeness >= MIN_NEARLY_SAME);
    }
    let (x, y) = a.parsed.demands.first().zip(b.parsed.demands.first())?;
    let comparison = Comparison::of(&a.parsed.wording, &b.parsed.wording);
    let left = comparison.only_left().filter(|word| is_plain(word)).count();
    let right = comparison
        .only_right()
        .filter(|word| is_plain(word))
        .count();
    let is_bound = |word: &Word| word.class == WordClass::Symbol && word.key != "→";
    let replaces_limit = comparison.replaces(WordClass::Number)
        || (comparison.only_left().any(is_bound) && comparison.only_right().any(is_bound));
    let is_opposed = replaces_limit || x.force.opposes(y.force);
    let may_be_one_actor = x.has_actor_of(y) || x.actor_len.min(y.actor_len) == 0;
    let least = if is_opposed && may_be_one_actor {
        MIN_ALIKE_IF_OPPOSED
    } else {
        MIN_ALIKE
    };
    // A paraphrase has the same words in another order.
    let is_paraphrase = comparison.frame < MIN_ALIGNED && likeness < MIN_NEARLY_SAME;
    let is_alike = likeness >= least && (is_opposed || !is_paraphrase);
    let is_edit = comparison.frame >= MIN_ALIGNED_IN_EDIT && left.max(right) <= MAX_EDITED_WORDS;
    // In a short sentence, one word is much of the whole.
    let is_swap = is_edit
        && left == right
        && left <= 1
        && comparison.differences.len() == 1
        && x.has_actor_of(y);
    let is_listed = match [own.section, theirs.section] {
        [SpecPart::Decision, SpecPart::Decision] => is_swap,
        // A spec is expected to say a decision again in words of its own.
        [SpecPart::Decision, SpecPart::Requirement] => is_swap || (is_alike && is_opposed),
        [SpecPart::Requirement, SpecPart::Requirement] => is_alike || is_swap,
        // Most lines of one entity differ in the fields that they list, which is no conflict.
        [SpecPart::Entity, SpecPart::Entity] => is_swap && is_alike && !own.is_beside(theirs),
        // The other parts of a spec are there to say its requirements again, in more words or fewer.
        _ => {
            is_swap
                || (is_alike
                    && left.min(right) <= MAX_EDITED_WORDS
                    && (replaces_limit || is_edit && is_opposed))
        }
    };
    let is_template = has_lookalike && !is_opposed && left.min(right) > 0;
    let clash = (is_listed && !is_template && a.relation(b) != HeadingRelation::Apart)
        .then(|| Clash::between(a, b))?;
    let differs = clash.differences.iter().any(|words| !words.is_empty());
    differs.then(|| {
        clash
            .potential("they are worded alike; what differs may clash, add detail, or say the same")
    })
}

/// Stories of two specs with two priorities, or entities with one definition and two names.
fn of_titles(a: Compared<'_>, b: Compared<'_>) -> Option<Clash> {
    let (own, theirs) = (a.statement, b.statement);
    if own.is_title != theirs.is_title || own.section != theirs.section || own.is_beside(theirs) {
        return None;
    }
    if own.section == SpecPart::Entity {
        let names = [own, theirs].map(|entity| entity.owners.concat());
        let is_renamed = !Comparison::of(a.parsed.owners.first()?, b.parsed.owners.first()?)
            .differences
            .is_empty();
        let clash =
            Clash::over(&names[0], names.clone(), [a, b]).of_kind(ConflictType::Terminology);
        return is_renamed.then(|| {
            clash.potential("their definitions are alike, but they could be two entities")
        });
    }
    (own.priority? != theirs.priority?).then(|| {
        certain::reprioritised(a, b).potential("the wording differs, so the capabilities may too")
    })
}
