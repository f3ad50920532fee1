//! Pairs the entries of two lists of limitations, whatever their order and wording.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{Comparison, Wording, are_related, plain_words};

/// Entries that differ are compared each with each, so only this many of a side are.
const MAX_REWORDED: usize = 200;
/// Two entries are on one subject when the shorter has this share of its words in the other.
const ONE_SUBJECT: f32 = 0.25;
/// An entry is part of another that has this share of the words which set it apart.
const PART_OF: f32 = 0.5;
/// An entry that has this share of another's words says it again.
const REPEATED: f32 = 0.75;

/// Entries that answer to each other, by their positions in the two lists.
#[derive(Debug, PartialEq, Eq)]
pub struct Counterparts {
    /// Several, where the other side has merged them. None, for an entry that only the other side has.
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    /// False when they are paired only because each was left over.
    pub share_subject: bool,
}

/// Every entry of `left` and `right` is in the result. The entries of `right` from `optional` on are remarks, which
/// may state an entry of `left` and are otherwise left out.
pub fn pair_up(left: &[&str], right: &[&str], optional: usize) -> Vec<Counterparts> {
    let mut pairs = Vec::new();
    let mut by_words: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, text) in right.iter().enumerate().rev() {
        by_words.entry(plain_words(text)).or_default().push(at);
    }
    for (at, text) in left.iter().enumerate() {
        pairs.extend(
            by_words
                .get_mut(&plain_words(text))
                .and_then(Vec::pop)
                .map(|other| Counterparts::of(at, other)),
        );
    }
    if pairs.len() == left.len()
        && pairs.iter().filter(|pair| pair.right[0] < optional).count() == optional
    {
        return pairs;
    }

    let mut lists = [
        List::new(left, pairs.iter().map(|pair| pair.left[0])),
        List::new(right, pairs.iter().map(|pair| pair.right[0])),
    ];
    pair_alike(&mut lists, optional, &mut pairs);
    for side in [0, 1] {
        for at in lists[side].spare.clone().into_iter().take(MAX_REWORDED) {
            if join(&lists, side, at, &mut pairs)
                || (side == 1 && at < optional && repeat(&lists, at, &mut pairs))
            {
                lists[side].spare.retain(|&other| other != at);
            }
        }
    }

    let [left, right] = lists;
    let (mut left, mut right) = (
        left.spare.into_iter(),
        right.spare.into_iter().filter(|&at| at < optional),
    );
    loop {
        let (left, right) = (Vec::from_iter(left.next()), Vec::from_iter(right.next()));
        if left.is_empty() && right.is_empty() {
            return pairs;
        }
        pairs.push(Counterparts {
            left,
            right,
            share_subject: false,
        });
    }
}

impl Counterparts {
    fn of(left: usize, right: usize) -> Self {
        Self {
            left: vec![left],
            right: vec![right],
            share_subject: true,
        }
    }

    fn side(&self, side: usize) -> &[usize] {
        if side == 0 { &self.left } else { &self.right }
    }
}

struct List {
    wordings: Vec<Wording>,
    /// For each entry, the keys of the words that say what it is about.
    subjects: Vec<FxHashSet<String>>,
    /// The entries that have no counterpart yet.
    spare: Vec<usize>,
}

impl List {
    fn new(texts: &[&str], paired: impl Iterator<Item = usize>) -> Self {
        let paired: FxHashSet<usize> = paired.collect();
        let wordings: Vec<Wording> = texts.iter().map(|text| Wording::of(text)).collect();
        let subject = |wording: &Wording| {
            let words = wording
                .words()
                .iter()
                .filter(|word| word.is_open_class() && !word.is_light());
            words
                .take(MAX_REWORDED)
                .map(|word| word.key.clone())
                .collect()
        };
        let spare = (0..texts.len()).filter(|at| !paired.contains(at)).collect();
        Self {
            subjects: wordings.iter().map(subject).collect(),
            wordings,
            spare,
        }
    }
}

/// Pairs the most alike first, so that a loose likeness only counts between two that are left over.
fn pair_alike([left, right]: &mut [List; 2], optional: usize, pairs: &mut Vec<Counterparts>) {
    let are_few = left.spare.len() * right.spare.len() <= MAX_REWORDED;
    let mut candidates = Vec::new();
    for &l in left.spare.iter().take(MAX_REWORDED) {
        for &r in right.spare.iter().take(MAX_REWORDED) {
            let (own, other) = (&left.subjects[l], &right.subjects[r]);
            let is_near = |key: &&String| {
                other.contains(*key) || (are_few && other.iter().any(|it| are_related(key, it)))
            };
            let shared = own.iter().filter(is_near).count() as f32;
            let least = if r < optional {
                ONE_SUBJECT * own.len().min(other.len()) as f32
            } else {
                PART_OF * own.len() as f32
            };
            if shared > 0.0 && shared >= least {
                let frame = if are_few {
                    Comparison::of(&left.wordings[l], &right.wordings[r]).frame
                } else {
                    0.0
                };
                let likeness = 2.0 * shared / (own.len() + other.len()) as f32;
                candidates.push((likeness + frame, l, r));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, l, r) in candidates {
        if let (Ok(in_left), Ok(in_right)) =
            (left.spare.binary_search(&l), right.spare.binary_search(&r))
        {
            pairs.push(Counterparts::of(
                left.spare.remove(in_left),
                right.spare.remove(in_right),
            ));
        }
    }
}

/// Adds the entry `at` of `side` to the pair whose other side states it too: two merged into one, or one split in two.
fn join(lists: &[List; 2], side: usize, at: usize, pairs: &mut [Counterparts]) -> bool {
    let has = |side: usize, pair: &Counterparts, key: &String| {
        pair.side(side)
            .iter()
            .any(|&member| lists[side].subjects[member].contains(key))
    };
    let stated_in = |pair: &Counterparts| {
        let apart: Vec<&String> = lists[side].subjects[at]
            .iter()
            .filter(|key| !has(side, pair, key))
            .collect();
        apart.iter().filter(|key| has(1 - side, pair, key)).count() as f32
            / apart.len().max(1) as f32
    };
    let scored = pairs
        .iter_mut()
        .map(|pair| (stated_in(pair), pair))
        .filter(|(share, _)| *share >= PART_OF);
    let Some((_, pair)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return false;
    };
    let members = if side == 0 {
        &mut pair.left
    } else {
        &mut pair.right
    };
    members.insert(members.partition_point(|&member| member < at), at);
    true
}

/// Pairs the right side's entry `at` with one that has a counterpart already, as when two sections both list it.
fn repeat([left, right]: &[List; 2], at: usize, pairs: &mut Vec<Counterparts>) -> bool {
    let is_repeated = |own: &FxHashSet<String>| {
        let shared = own.intersection(&right.subjects[at]).count();
        shared > 1
            && (shared as f32 >= REPEATED * own.len() as f32 || shared == right.subjects[at].len())
    };
    let original = left
        .subjects
        .iter()
        .position(is_repeated)
        .filter(|original| !left.spare.contains(original));
    pairs.extend(original.map(|original| Counterparts::of(original, at)));
    original.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(left: &[&str], right: &[&str]) -> String {
        let shown = |pair: &Counterparts| {
            format!(
                "{:?}{}{:?}",
                pair.left,
                if pair.share_subject { '=' } else { '?' },
                pair.right
            )
        };
        pair_up(left, right, right.len())
            .iter()
            .map(shown)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn entries_meet_across_order_merging_and_splitting() {
        let (two, one) = (
            ["Cannot run tests", "Cannot sign commits"],
            ["Cannot run tests or sign commits"],
        );
        assert_eq!(
            paired(&two, &["Never signs a commit", "Cannot run tests."]),
            "[0]=[1] [1]=[0]"
        );
        assert_eq!(
            (paired(&two, &one), paired(&one, &two)),
            ("[0, 1]=[0]".into(), "[0]=[0, 1]".into())
        );
        assert_eq!(
            paired(&two, &["Cannot run tests", "Needs a network"]),
            "[0]=[0] [1]?[1]"
        );
    }

    #[test]
    fn an_entry_is_not_stated_by_its_look_alike() {
        let both = [
            "Cannot read the unit tests of a Python project",
            "Cannot read the unit tests of a Java project",
        ];
        assert_eq!(paired(&both, &both[..1]), "[0]=[0] [1]?[]");
    }
}
