//! Finds texts that are alike without comparing every pair.
//!
//! Each round draws a random order of the terms, rare ones tending to come first, sorts the texts by their
//! earliest terms, and compares each text with the next few. Texts that share most of their weight meet in
//! many rounds, and the work per text is the same whatever the vocabulary and however many texts are equal.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Term;

const ROUNDS: u64 = 24;
const COMPARED_PER_ROUND: usize = 3;
const SORT_KEY_TERMS: usize = 4;

/// Among a handful of texts, a term that two share is not yet a common one.
const MIN_TEXTS_FOR_RARITY: usize = 100;

/// Texts, known by their position, as vectors of terms weighted by rarity.
pub struct Neighbours {
    /// The numbers of each text's terms, ascending.
    texts: Vec<Vec<usize>>,
    /// How many texts have each term.
    holders: Vec<usize>,
    /// Each term's squared weight.
    weights: Vec<f32>,
    lengths: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NeighbourPair {
    /// The earlier text first.
    pub texts: [usize; 2],
    pub likeness: f32,
}

impl NeighbourPair {
    pub fn reaches(&self, likeness: f32) -> bool {
        // Rounding may leave equal texts just short of 1.
        self.likeness + 1e-4 >= likeness
    }
}

impl Neighbours {
    pub fn new(texts: Vec<Vec<&Term>>) -> Self {
        let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
        let mut number = |stem| {
            let next = numbers.len();
            *numbers.entry(stem).or_insert(next)
        };
        let mut texts: Vec<Vec<usize>> = texts
            .into_iter()
            .map(|terms| terms.into_iter().map(|term| number(&term.stem)).collect())
            .collect();
        let mut holders = vec![0; numbers.len()];
        for text in &mut texts {
            text.sort_unstable();
            text.iter().for_each(|&term| holders[term] += 1);
        }
        let total = texts.len().max(MIN_TEXTS_FOR_RARITY) as f32;
        let weights: Vec<f32> = holders
            .iter()
            .map(|&count| (1.0 + total / count as f32).ln().powi(2))
            .collect();
        let lengths = texts
            .iter()
            .map(|text| text.iter().map(|&term| weights[term]).sum::<f32>().sqrt())
            .collect();
        Self {
            texts,
            holders,
            weights,
            lengths,
        }
    }

    /// The cosine of two texts, from 0 to 1.
    pub fn likeness(&self, [a, b]: [usize; 2]) -> f32 {
        let (left, right) = (&self.texts[a], &self.texts[b]);
        let (mut i, mut j, mut shared) = (0, 0, 0.0);
        while let (Some(&x), Some(&y)) = (left.get(i), right.get(j)) {
            shared += if x == y { self.weights[x] } else { 0.0 };
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
        if shared == 0.0 {
            0.0
        } else {
            (shared / (self.lengths[a] * self.lengths[b])).min(1.0)
        }
    }

    /// Pairs with at least this `likeness`, in the order of the texts. A crowd of equal texts yields a few for each.
    pub fn pairs(&self, likeness: f32) -> Vec<NeighbourPair> {
        let mut met: Vec<[usize; 2]> = (0..ROUNDS)
            .into_par_iter()
            .flat_map_iter(|round| self.meet(round))
            .collect();
        met.par_sort_unstable();
        met.dedup();
        let measured = met.into_par_iter().map(|texts| NeighbourPair {
            texts,
            likeness: self.likeness(texts),
        });
        measured.filter(|pair| pair.reaches(likeness)).collect()
    }

    fn meet(&self, round: u64) -> Vec<[usize; 2]> {
        let draws: Vec<u32> = (0..self.weights.len())
            .map(|term| self.draw(round, term))
            .collect();
        let sort_key = |terms: &[usize]| {
            let mut earliest = [u32::MAX; SORT_KEY_TERMS];
            for &term in terms {
                let mut draw = draws[term];
                for slot in &mut earliest {
                    (*slot, draw) = (draw.min(*slot), draw.max(*slot));
                }
            }
            earliest
        };
        let mut order: Vec<_> = self
            .texts
            .iter()
            .enumerate()
            .map(|(text, terms)| (sort_key(terms), text))
            .collect();
        order.retain(|(key, _)| key[0] != u32::MAX);
        order.sort_unstable();
        let with_next = order.iter().enumerate().flat_map(|(at, &(key, a))| {
            let next = order[at + 1..].iter().take(COMPARED_PER_ROUND);
            let same_first = next.take_while(move |(other, _)| other[0] == key[0]);
            same_first
                .filter(move |(other, _)| is_promising(&key, other))
                .map(move |&(_, b)| [a.min(b), a.max(b)])
        });
        with_next.collect()
    }

    /// A term's turn in a round: a waiting time that is shorter the more the term weighs.
    fn draw(&self, round: u64, term: usize) -> u32 {
        if self.holders[term] < 2 {
            return u32::MAX;
        }
        let uniform = ((scramble(round << 40 | term as u64) >> 41) + 1) as f32 / (1 << 23) as f32;
        // The bits of positive floats sort as the floats do.
        (uniform.ln().abs() / self.weights[term]).to_bits()
    }
}

/// In a large collection most neighbours share their first term by chance, and nothing more.
fn is_promising(key: &[u32], other: &[u32]) -> bool {
    key[1] == u32::MAX || other[1] == u32::MAX || key[1..].iter().any(|draw| other.contains(draw))
}

/// SplitMix64's output function. The same catalog must give the same pairs on every run.
fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Terms;

    fn pairs(texts: &[Terms], likeness: f32) -> Vec<NeighbourPair> {
        Neighbours::new(texts.iter().map(|terms| terms.iter().collect()).collect()).pairs(likeness)
    }

    fn text(seed: u64, words: u64, vocabulary: u64) -> String {
        (0..words)
            .map(|at| format!("w{} ", scramble(seed * 100 + at) % vocabulary))
            .collect()
    }

    #[test]
    fn near_copies_are_found_in_a_crowd_with_a_small_vocabulary() {
        let originals = (0..1500).map(|seed| text(seed, 16, 80));
        let copies = (0..100).map(|seed| text(seed, 13, 80) + &text(9000 + seed, 3, 80));
        let terms: Vec<Terms> = originals
            .chain(copies)
            .map(|text| Terms::of(&text))
            .collect();
        let pairs = pairs(&terms, 0.7);
        assert_eq!(
            pairs
                .iter()
                .filter(|pair| pair.texts[0] + 1500 == pair.texts[1])
                .count(),
            100
        );
    }

    #[test]
    fn equal_texts_yield_a_few_pairs_each_and_empty_ones_none() {
        let mut terms = vec![Terms::of("summarise a diff for reviewers"); 500];
        terms.extend([Terms::default(), Terms::default()]);
        let pairs = pairs(&terms, 1.0);
        assert!(
            (499..=500 * COMPARED_PER_ROUND).contains(&pairs.len()),
            "{}",
            pairs.len()
        );
        assert!(pairs.iter().all(|pair| pair.texts[1] < 500));
    }
}
