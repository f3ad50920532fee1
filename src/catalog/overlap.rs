//! Pairs of skills that compete for the same request.

use std::{collections::BTreeMap, sync::LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Catalog, Skill,
    subjects::{self, MAX_DESCRIPTION_READ, Subjects},
};
use crate::{
    config::Profile,
    source::Place,
    text::{
        Neighbours, Term, Terms, in_double_quotes, phrasing::clip, plain_words, secrets::mask,
        word_count,
    },
};

/// A crowd of copies would otherwise make a pair of every two.
const MAX_PAIRS_PER_SKILL: usize = 3;

#[derive(Debug)]
pub struct Overlap {
    /// Positions in the catalog's skills. The first is a selected one.
    pub skills: [usize; 2],
    /// In each skill, the first shared phrase or else the description.
    pub places: [Place; 2],
    /// How alike the descriptions are, from 0 to 100.
    pub percent: usize,
    pub phrases: Vec<String>,
    /// The words that both descriptions have.
    pub words: Vec<String>,
    /// Whether the authors have shown that they mean two skills: one names the other, or each has a topic of its own,
    /// or most of its phrases to itself.
    pub is_deliberate: bool,
}

/// A trigger phrase, in plain words, and where it is.
type TriggerPhrase = (String, Place);

/// The phrases that two skills share, and where each has the first.
type SharedPhrases = (Vec<String>, [Place; 2]);

impl Catalog {
    /// The strongest first.
    pub fn overlaps(&self) -> &[Overlap] {
        self.lookups.overlaps.get_or_init(|| find(self))
    }
}

/// Two skills that may compete.
struct CandidatePair {
    skills: [usize; 2],
    likeness: f32,
    shared: Option<SharedPhrases>,
}

fn find(catalog: &Catalog) -> Vec<Overlap> {
    let skills = &catalog.skills;
    let mut candidates = candidates(catalog);
    candidates.retain(|pair| {
        let [a, b] = pair.skills.map(|position| &skills[position]);
        // Two skills of one name are `duplicate-name`'s or `stale-copy`'s to report.
        (a.is_selected || b.is_selected)
            && a.name != b.name
            && catalog.namespace_of(a) == catalog.namespace_of(b)
    });
    candidates.sort_by(|a, b| {
        let by_phrase = b.shared.is_some().cmp(&a.shared.is_some());
        by_phrase.then(b.likeness.total_cmp(&a.likeness))
    });

    let subjects = Subjects::of(catalog);
    let mut pairs_of = vec![0; skills.len()];
    let mut kept = Vec::new();
    for pair in candidates {
        let [a, b] = pair.skills;
        // Among skills with one description, a pair says something only if it names a new one.
        let is_same = skills[a].offer() == skills[b].offer();
        let has_room = pairs_of[a].min(pairs_of[b]) == 0
            || (!is_same && pairs_of[a].max(pairs_of[b]) < MAX_PAIRS_PER_SKILL);
        if has_room && compete(&pair, skills, &subjects) {
            pairs_of[a] += 1;
            pairs_of[b] += 1;
            kept.push(pair);
        }
    }
    kept.into_par_iter()
        .filter_map(|pair| describe(skills, pair))
        .collect()
}

/// The pairs that share a phrase, and those whose descriptions are as alike as the settings of both ask.
fn candidates(catalog: &Catalog) -> Vec<CandidatePair> {
    let skills = &catalog.skills;
    let terms = |skill| subject(skill).filter(|_| skill.is_matched()).collect();
    let neighbours = Neighbours::new(skills.par_iter().map(terms).collect());
    let shared = shared_phrases(skills);
    let mut thresholds = Vec::new();
    for skill in skills {
        let percent = catalog
            .config
            .thresholds(skill.definition.path())
            .overlap_percent;
        thresholds.push(percent as f32 / 100.0);
    }

    let mut candidates = Vec::new();
    for pair in neighbours.pairs(thresholds.iter().copied().fold(1.0, f32::min)) {
        let is_close = pair
            .texts
            .iter()
            .all(|&skill| pair.reaches(thresholds[skill]));
        if is_close && !shared.contains_key(&pair.texts) {
            candidates.push(CandidatePair {
                skills: pair.texts,
                likeness: pair.likeness,
                shared: None,
            });
        }
    }
    for (skills, shared) in shared {
        candidates.push(CandidatePair {
            skills,
            likeness: neighbours.likeness(skills),
            shared: Some(shared),
        });
    }
    candidates
}

fn compete(pair: &CandidatePair, skills: &[Skill], subjects: &Subjects<'_>) -> bool {
    let [a, b] = pair.skills.map(|position| &skills[position]);
    match &pair.shared {
        // A phrase in a description may be part of a longer request; one in a README is the whole of it.
        Some((_, places)) if places[0].file.path != a.definition.path() => true,
        Some(_) => !subjects.tell_apart(pair.skills),
        None => !subjects.tell_apart(pair.skills) && !subjects::fill_one_pattern(a, b),
    }
}

/// The description's terms, without those of "use when the user asks".
fn subject(skill: &Skill) -> impl Iterator<Item = &Term> {
    static FORMULA: LazyLock<Terms> = LazyLock::new(|| Terms::of("use user ask want need"));
    skill.description_terms().without(&FORMULA)
}

fn describe(
    all: &[Skill],
    CandidatePair {
        mut skills,
        likeness,
        shared,
    }: CandidatePair,
) -> Option<Overlap> {
    let [a, b] = skills.map(|position| &all[position]);
    let (phrases, mut places) = match shared {
        Some(shared) => shared,
        None => (Vec::new(), [a.description_place()?, b.description_place()?]),
    };
    if b.is_selected {
        skills.reverse();
        places.reverse();
    }
    // In reading order, and without the pieces of a credential.
    let text = mask(&clip(
        a.description().map_or("", |found| &found.value),
        MAX_DESCRIPTION_READ,
    ))
    .to_lowercase();
    let common = subject(a).filter(|term| b.description_terms().contains(&term.stem));
    let mut words: Vec<_> = common
        .filter_map(|term| Some((text.find(&term.word)?, &term.word)))
        .collect();
    words.sort_unstable();
    let words = words.into_iter().map(|(_, word)| word.clone()).collect();
    Some(Overlap {
        skills,
        places,
        percent: (likeness * 100.0).round() as usize,
        is_deliberate: is_deliberate(a, b, phrases.len()),
        phrases,
        words,
    })
}

/// `shared` is the number of phrases that the two have in common.
fn is_deliberate(a: &Skill, b: &Skill, shared: usize) -> bool {
    let mostly_differ = match shared {
        0 => subjects::have_own_topics(a, b),
        _ => 2 * shared < phrases_of(a).len().min(phrases_of(b).len()),
    };
    mostly_differ || subjects::names_in_body(a, b) || subjects::names_in_body(b, a)
}

/// Pairs each skill that has a phrase with the few before it that have it too.
fn shared_phrases(skills: &[Skill]) -> BTreeMap<[usize; 2], SharedPhrases> {
    let phrases: Vec<Vec<TriggerPhrase>> = skills.par_iter().map(phrases_of).collect();
    let mut holders: FxHashMap<&str, Vec<(usize, &Place)>> = FxHashMap::default();
    let mut shared: BTreeMap<[usize; 2], SharedPhrases> = BTreeMap::new();
    for (skill, own) in phrases.iter().enumerate() {
        for (phrase, place) in own {
            let earlier = holders.entry(phrase).or_default();
            if earlier.last().is_some_and(|&(last, _)| last == skill) {
                continue;
            }
            for &(other, other_place) in earlier.iter().rev().take(MAX_PAIRS_PER_SKILL - 1) {
                let entry = shared.entry([other, skill]);
                entry
                    .or_insert_with(|| (Vec::new(), [other_place.clone(), place.clone()]))
                    .0
                    .push(phrase.clone());
            }
            earlier.push((skill, place));
        }
    }
    shared
}

/// The README's phrases, and those that the description quotes. A shared shortcut is an error of its own.
fn phrases_of(skill: &Skill) -> Vec<TriggerPhrase> {
    let mut phrases = Vec::new();
    if let Some(readme) = skill.readme().filter(|_| skill.profile == Profile::Catalog) {
        let listed = readme
            .triggers()
            .into_iter()
            .flat_map(|triggers| &triggers.phrases);
        let spoken = listed.filter(|phrase| !phrase.value.starts_with('/'));
        phrases.extend(
            spoken.map(|phrase| (plain_words(&mask(&phrase.value)), readme.at(phrase.span))),
        );
    }
    if let Some(place) = skill.description_place().filter(|_| skill.is_matched()) {
        let offer = skill.offer();
        let requests = quoted(&offer).filter(|phrase| word_count(phrase) > 1);
        phrases.extend(requests.map(|phrase| (plain_words(&mask(phrase)), place.clone())));
    }
    phrases
}

/// What stands in double or single quotes. An apostrophe neither opens nor closes one.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let in_single = text.split(" '").skip(1).filter_map(|rest| {
        let (end, _) = rest
            .match_indices('\'')
            .find(|(at, _)| !rest[at + 1..].starts_with(char::is_alphanumeric))?;
        Some(&rest[..end])
    });
    in_double_quotes(text).chain(in_single)
}
