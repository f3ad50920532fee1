//! Statements that are worded alike and differ in a few words. Only a reader can tell whether those words clash, so
//! each pair is potential.

use rustc_hash::FxHashMap;

use super::{
    finding::Clash,
    parsed::{Compared, HeadingRelation, is_plain},
    statement::SpecPart,
};
use crate::text::{Comparison, Neighbours, Word, WordClass};

/// Cosines of the words, weighted by rarity.
const MIN_COMPARED: f32 = 0.3;
const MIN_ALIKE_IF_REVERSED: f32 = 0.4;
const MIN_ALIKE: f32 = 0.52;
/// The share of two sentences that must stand in the same order. A paraphrase has less.
const MIN_ALIGNED: f32 = 0.5;
const MIN_ALIGNED_IN_EDIT: f32 = 0.7;
/// With more words of its own on each side, "must" and "must not" are said of two things.
const MAX_OWN_WORDS_IF_REVERSED: usize = 2;
/// A word that more statements have names a part of the product, such as "invoice". A rarer one may be a value.
const MAX_USES_OF_A_VALUE: usize = 2;

/// How many statements have each word.
type WordUses<'a> = FxHashMap<&'a str, usize>;

pub fn clashes(sides: &[Compared<'_>]) -> Vec<Clash> {
    let mut sides = sides.to_vec();
    // Scenarios vary one case on purpose, and entities differ in the fields that they list.
    sides.retain(|side| {
        let section = side.statement.section;
        !section.is_example() && section != SpecPart::Entity
    });
    let mut uses = WordUses::default();
    for term in sides.iter().flat_map(|side| side.parsed.terms.iter()) {
        *uses.entry(&term.stem).or_default() += 1;
    }
    let terms = sides.iter().map(|side| side.parsed.terms.iter().collect());
    let mut pairs = Neighbours::new(terms.collect()).pairs(MIN_COMPARED);
    pairs.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
    let mut has_nearer = vec![false; sides.len()];
    let mut clashes = Vec::new();
    for pair in pairs {
        let (first, second) = (
            pair.texts[0].min(pair.texts[1]),
            pair.texts[0].max(pair.texts[1]),
        );
        let (a, b) = (sides[first], sides[second]);
        let are_nearest = !has_nearer[first] && !has_nearer[second];
        (has_nearer[first], has_nearer[second]) = (true, true);
        if !are_nearest || !may_clash(a, b, pair.likeness, &uses) {
            continue;
        }
        let mut clash = Clash::between(a, b);
        clash.likeness = pair.likeness;
        if clash.differences.iter().any(|words| !words.is_empty()) {
            let why = "they are worded alike; what differs may clash, add detail, or say the same";
            clashes.push(clash.potential(why));
        }
    }
    clashes
}

/// Most statements that are worded alike ask the same of two things, or repeat an earlier spec in more detail.
/// Neither is a conflict.
fn may_clash(a: Compared<'_>, b: Compared<'_>, likeness: f32, uses: &WordUses<'_>) -> bool {
    let (Some(x), Some(y)) = (a.parsed.demands.first(), b.parsed.demands.first()) else {
        return false;
    };
    let (own, theirs) = (a.statement, b.statement);
    if a.relation(b) == HeadingRelation::Apart || (own.is_decision() && theirs.is_decision()) {
        return false;
    }
    let comparison = Comparison::of(&a.parsed.wording, &b.parsed.wording);
    let left: Vec<&Word> = comparison.only_left().filter(|it| is_plain(it)).collect();
    let right: Vec<&Word> = comparison.only_right().filter(|it| is_plain(it)).collect();
    let own_words = left.len().min(right.len());
    let is_alike = likeness >= MIN_ALIKE && comparison.frame >= MIN_ALIGNED;
    let is_bound = |word: &Word| word.class == WordClass::Symbol && word.key != "→";
    let replaces_limit = comparison.replaces(WordClass::Number)
        || (comparison.only_left().any(is_bound) && comparison.only_right().any(is_bound));
    if is_alike && replaces_limit && (own_words == 0 || !own.is_beside(theirs)) {
        return true;
    }
    // The other parts of a spec are there to say its requirements again.
    if own.section.max(theirs.section) > SpecPart::Requirement {
        return false;
    }
    if x.force.opposes(y.force) && own_words <= MAX_OWN_WORDS_IF_REVERSED {
        let may_be_one_actor = x.has_actor_of(y) || x.actor_len.min(y.actor_len) == 0;
        return likeness >= MIN_ALIKE || (may_be_one_actor && likeness >= MIN_ALIKE_IF_REVERSED);
    }
    let is_value = |word: &&Word| uses.get(&*word.key) <= Some(&MAX_USES_OF_A_VALUE);
    let replaces_value =
        comparison.differences.len() == 1 && left.iter().chain(&right).any(is_value);
    let mut differing = comparison.only_left().chain(comparison.only_right());
    let changes_scope =
        comparison.replaces(WordClass::Qualifier) || differing.any(|word| word.key == "only");
    match (left.len(), right.len()) {
        (0, 0) => likeness >= MIN_ALIKE,
        (1, 1) if replaces_value => x.has_actor_of(y) && comparison.frame >= MIN_ALIGNED_IN_EDIT,
        // Within one spec, the shorter may be a draft that was left behind.
        (0, _) | (_, 0) => is_alike && (changes_scope || own.is_beside(theirs)),
        (1, _) | (_, 1) => is_alike && (changes_scope || comparison.is_reversed()),
        _ => false,
    }
}
