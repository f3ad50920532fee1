//! Which of the skills that are gone are still there under another name.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words;

/// A pair of words that more skills than this have tells none of them apart, so it suggests none.
const MAX_HOLDERS: usize = 16;
/// How many of the skills with most in common are compared in full.
const MAX_COMPARED: usize = 4;

/// A skill's name, and the pairs of neighbouring words in its text.
pub struct Likeness {
    name: String,
    pairs: FxHashSet<[u64; 2]>,
    name_words: Vec<u64>,
}

impl Likeness {
    pub fn new(name: &str, text: &str) -> Self {
        let hashed = |text: &str| -> Vec<u64> {
            words(text)
                .map(|word| FxBuildHasher.hash_one(word.to_lowercase()))
                .collect()
        };
        Self {
            name: name.to_owned(),
            pairs: hashed(text)
                .windows(2)
                .map(|two| [two[0], two[1]])
                .collect(),
            name_words: hashed(name),
        }
    }

    /// The share of their pairs that the two have in common.
    /// The words of the names do not count, since a rename may or may not have changed them in the text.
    pub fn share(&self, other: &Self) -> f64 {
        let counts = |pair: &&[u64; 2]| {
            !pair
                .iter()
                .any(|word| self.name_words.contains(word) || other.name_words.contains(word))
        };
        let shared = self.pairs.intersection(&other.pairs).filter(counts).count();
        shared as f64 / self.pairs.union(&other.pairs).filter(counts).count().max(1) as f64
    }
}

/// Pairs skills of `gone` with those of `new` that they have become, by their positions.
/// A skill keeps its name, or else at least the share `least` of its text.
pub fn find_renames(gone: &[Likeness], new: &[Likeness], least: f64) -> Vec<(usize, usize)> {
    let mut scored = Vec::new();
    for (old, at) in candidates(gone, new) {
        let (is_namesake, share) = (gone[old].name == new[at].name, gone[old].share(&new[at]));
        if is_namesake || share >= least {
            scored.push((is_namesake, share, old, at));
        }
    }
    scored.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));

    let (mut is_found, mut is_taken) = (vec![false; gone.len()], vec![false; new.len()]);
    let mut renames = Vec::new();
    for (_, _, old, at) in scored {
        if !is_found[old] && !is_taken[at] {
            (is_found[old], is_taken[at]) = (true, true);
            renames.push((old, at));
        }
    }
    renames
}

/// The pairs of skills that are worth comparing. Each of `gone` has a bounded number of them.
fn candidates(gone: &[Likeness], new: &[Likeness]) -> Vec<(usize, usize)> {
    let mut holders: FxHashMap<[u64; 2], Vec<usize>> = FxHashMap::default();
    let mut namesakes: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, skill) in new.iter().enumerate().filter(|_| !gone.is_empty()) {
        namesakes.entry(&skill.name).or_default().push(at);
        for pair in &skill.pairs {
            holders.entry(*pair).or_default().push(at);
        }
    }
    holders.retain(|_, skills| skills.len() <= MAX_HOLDERS);

    let mut found = Vec::new();
    for (old, skill) in gone.iter().enumerate() {
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for &at in skill
            .pairs
            .iter()
            .filter_map(|pair| holders.get(pair))
            .flatten()
        {
            *shared.entry(at).or_default() += 1;
        }
        let mut ranked: Vec<(usize, usize)> = shared.into_iter().collect();
        ranked.sort_by_key(|&(at, count)| (std::cmp::Reverse(count), at));
        found.extend(
            ranked
                .into_iter()
                .take(MAX_COMPARED)
                .map(|(at, _)| (old, at)),
        );
        let same_name = namesakes.get(skill.name.as_str()).into_iter().flatten();
        found.extend(same_name.take(MAX_HOLDERS).map(|&at| (old, at)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Skills that share a frame, and have a few words of their own.
    fn skills(prefix: &str, count: usize) -> Vec<Likeness> {
        let text = |n| {
            format!(
                "Reads the logs of service{n} in region{n} for team{n}. Use when a build fails."
            )
        };
        (0..count)
            .map(|n| Likeness::new(&format!("{prefix}-{n}"), &text(n)))
            .collect()
    }

    #[test]
    fn the_comparisons_grow_with_the_skills_and_not_with_their_square() {
        for count in [10, 100, 1_000] {
            let (gone, new) = (skills("old", count), skills("new", count));
            assert!(candidates(&gone, &new).len() <= MAX_COMPARED * count);
            let mut renames = find_renames(&gone, &new, 0.5);
            renames.sort_unstable();
            assert_eq!(renames, (0..count).map(|at| (at, at)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_name_outweighs_any_text_and_another_subject_is_no_rename() {
        let gone = [
            Likeness::new("logs", "Reads the logs of a build."),
            Likeness::new("tags", "Tags a release."),
        ];
        let new = [
            Likeness::new("copy", "Reads the logs of a build."),
            Likeness::new("logs", "Finds errors."),
        ];
        assert_eq!(find_renames(&gone, &new, 0.5), [(0, 1)]);
    }
}
