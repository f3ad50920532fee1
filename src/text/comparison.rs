//! The one comparison of two sentences: how much of their frame is shared, and which words differ.
//!
//! An edited copy keeps its frame and differs in a few words, while a paraphrase shares no frame. So the words are
//! aligned, and no list has to know what they mean.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Word, WordClass, Wording, synonyms};

/// Aligning is quadratic at worst. Words beyond this many are compared without regard to their order.
const MAX_ALIGNED: usize = 400;

pub struct Comparison<'a> {
    /// The share of all words, fillers too, that stand in the same order on both sides, from 0 to 1.
    pub frame: f32,
    /// The share of the meaningful words that both sides have, in any order, from 0 to 1.
    pub overlap: f32,
    /// How many meaningful words both sides have.
    pub shared: usize,
    /// In order. Each has a meaningful word on at least one side.
    pub differences: Vec<Difference<'a>>,
    /// The left side's meaningful words that the right has in another place.
    pub moved: Vec<&'a Word>,
}

/// A place where the two part: the meaningful words there that the other side has nowhere to spare. With words on both
/// sides, it is a replacement.
#[derive(Debug)]
pub struct Difference<'a> {
    pub left: Vec<&'a Word>,
    pub right: Vec<&'a Word>,
    /// How many aligned meaningful words come before it. Differences with only fillers between them have the same.
    pub place: usize,
}

impl<'a> Comparison<'a> {
    pub fn of(left: &'a Wording, right: &'a Wording) -> Self {
        let (a, b) = (left.words(), right.words());
        let keys = |words: &'a [Word]| {
            words
                .iter()
                .take(MAX_ALIGNED)
                .map(|word| word.key.as_str())
                .collect::<Vec<_>>()
        };
        let (mut aligned, mut place) = (0, 0);
        let mut gaps = Vec::new();
        for step in capture_diff_slices(Algorithm::Myers, &keys(a), &keys(b)) {
            match step.as_tag_tuple() {
                (DiffTag::Equal, same, _) => {
                    aligned += same.len();
                    place += a[same].iter().filter(|word| word.is_meaningful()).count();
                }
                (_, in_a, in_b) => gaps.push((&a[in_a], &b[in_b], place)),
            }
        }
        gaps.push((
            a.get(MAX_ALIGNED..).unwrap_or_default(),
            b.get(MAX_ALIGNED..).unwrap_or_default(),
            place,
        ));

        let mut differences = Vec::new();
        for (in_a, in_b, place) in gaps {
            if is_respaced(left, in_a, right, in_b) {
                aligned += in_a.len().min(in_b.len());
            } else {
                let meaningful =
                    |words: &'a [Word]| words.iter().filter(|word| word.is_meaningful()).collect();
                differences.push(Difference {
                    left: meaningful(in_a),
                    right: meaningful(in_b),
                    place,
                });
            }
        }
        let moved = take_moved(&mut differences);
        differences
            .retain(|difference| !difference.left.is_empty() || !difference.right.is_empty());

        let count =
            |side: fn(&Difference<'_>) -> usize| differences.iter().map(side).sum::<usize>();
        let (only_left, only_right) = (count(|it| it.left.len()), count(|it| it.right.len()));
        let shared =
            (left.meaningful().count() - only_left).min(right.meaningful().count() - only_right);
        Self {
            frame: share(aligned, a.len().min(MAX_ALIGNED) + b.len().min(MAX_ALIGNED)),
            overlap: share(shared, 2 * shared + only_left + only_right),
            shared,
            differences,
            moved,
        }
    }

    /// The meaningful words that only the left side has.
    pub fn only_left(&self) -> impl Iterator<Item = &'a Word> {
        self.differences
            .iter()
            .flat_map(|difference| difference.left.iter().copied())
    }

    pub fn only_right(&self) -> impl Iterator<Item = &'a Word> {
        self.differences
            .iter()
            .flat_map(|difference| difference.right.iter().copied())
    }

    /// Whether each side has a word of `class` that the other lacks: another number, another name.
    pub fn replaces(&self, class: WordClass) -> bool {
        self.only_left().any(|word| word.class == class)
            && self.only_right().any(|word| word.class == class)
    }

    /// Whether one side has an odd number of negations more than the other.
    pub fn is_reversed(&self) -> bool {
        self.only_left()
            .chain(self.only_right())
            .filter(|word| word.class == WordClass::Negation)
            .count()
            % 2
            == 1
    }
}

/// Dice's coefficient: `common` words on each side, of `total` on both.
fn share(common: usize, total: usize) -> f32 {
    if total == 0 {
        1.0
    } else {
        2.0 * common as f32 / total as f32
    }
}

/// Whether both are one word with and without a space or hyphen: "hot spots" and "hotspots".
fn is_respaced(left: &Wording, in_left: &[Word], right: &Wording, in_right: &[Word]) -> bool {
    let joined = |wording: &Wording, words: &[Word]| {
        synonyms::root(
            &words
                .iter()
                .map(|word| wording.spelling(word).to_lowercase())
                .collect::<String>(),
        )
    };
    let has_number = in_left
        .iter()
        .chain(in_right)
        .all(|word| word.class == WordClass::Number);
    matches!((in_left.len(), in_right.len()), (1, 2 | 3) | (2 | 3, 1))
        && !has_number
        && joined(left, in_left) == joined(right, in_right)
}

/// Removes the words that are unaligned on both sides, and returns the left one of each pair.
fn take_moved<'a>(differences: &mut [Difference<'a>]) -> Vec<&'a Word> {
    let mut spare: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for difference in differences.iter() {
        difference
            .left
            .iter()
            .for_each(|word| spare.entry(&word.key).or_default().0 += 1);
        difference
            .right
            .iter()
            .for_each(|word| spare.entry(&word.key).or_default().1 += 1);
    }
    let take = |count: &mut usize| count.checked_sub(1).map(|fewer| *count = fewer).is_some();
    let mut moved = Vec::new();
    for difference in differences {
        moved.extend(
            difference
                .left
                .extract_if(.., |word| take(&mut spare.entry(&word.key).or_default().1)),
        );
        difference
            .right
            .retain(|word| !take(&mut spare.entry(&word.key).or_default().0));
    }
    moved
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(left: &str, right: &str) -> String {
        let (left, right) = (Wording::of(left), Wording::of(right));
        let side = |wording: &Wording, words: &[&Word]| {
            words
                .iter()
                .map(|word| wording.spelling(word))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let shown =
            |it: &Difference<'_>| format!("{}/{}", side(&left, &it.left), side(&right, &it.right));
        Comparison::of(&left, &right)
            .differences
            .iter()
            .map(shown)
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn only_words_that_carry_meaning_differ() {
        assert_eq!(
            differences(
                "Supports npm and Cargo only.",
                "Supports npm and Poetry only."
            ),
            "Cargo/Poetry"
        );
        assert_eq!(
            differences("If T < LO, wait 50 s", "If T > LO, wait thirteen s"),
            "</>, 50 s/thirteen s"
        );
        assert_eq!(differences("Does not fix tests", "It fixes tests"), "not/");
        assert_eq!(
            differences(
                "Doesn't find hot spots or bugs",
                "Bugs or hot spots: it never finds them"
            ),
            ""
        );
        assert_eq!(
            differences("Finds hard-coded keys", "Finds hardcoded keys"),
            ""
        );
    }

    #[test]
    fn a_copy_shares_its_frame_and_a_paraphrase_does_not() {
        let [original, copy, paraphrase] = [
            "It does not fix the test",
            "It does not delete the test",
            "Failures stay as they are",
        ]
        .map(Wording::of);
        assert!(Comparison::of(&original, &copy).frame > 0.8);
        assert!(Comparison::of(&original, &paraphrase).frame < 0.2);
    }
}
