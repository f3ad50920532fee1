//! `--from`: the user names the place that is right, for the differences that no base settles.

use super::{
    Copies, Differences, Versions,
    entries::Relation,
    limitations::texts,
    platforms::unmatched,
    purpose::most_alike,
    values::{as_allowed, everywhere},
};
use crate::{
    sync::{
        Replacement, Side, Topic, compare::matching::pair_up, stated::StatedText,
        write::limitations::MAX_ENTRIES,
    },
    text::sentences,
};

/// Two places, of which the first is right.
#[derive(Clone, Copy)]
struct Contest<'a> {
    versions: Versions<'a>,
    differences: &'a Differences,
    winner: Side,
    loser: Side,
}

/// What gives `loser` the words of `winner`, where a rule reports the two as different.
pub(super) fn replacements(
    versions: Versions<'_>,
    differences: &Differences,
    winner: Side,
    loser: Side,
) -> Vec<Replacement> {
    let Some((right, wrong)) = versions.now.get(&winner).zip(versions.now.get(&loser)) else {
        return Vec::new();
    };
    let contest = Contest {
        versions,
        differences,
        winner,
        loser,
    };
    match versions.topic {
        Topic::Purpose => contest.purpose(right, wrong),
        Topic::Limitations => contest.limitations(right, wrong),
        Topic::Shortcut | Topic::Category | Topic::Tier => contest.value(right, wrong),
        Topic::Platforms => contest.platforms(),
    }
}

/// `truth`, between those sentences of `old` that it does not restate.
pub fn restated(old: &str, truth: &str) -> String {
    let own: Vec<&str> = sentences(old).collect();
    let count = sentences(truth).count().max(1);
    if own.len() <= count {
        return truth.to_owned();
    }
    let runs: Vec<String> = own.windows(count).map(|run| run.join(" ")).collect();
    let at = most_alike(truth, &runs.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or(0);
    let needs_stop = at + count < own.len() && truth.ends_with(char::is_alphanumeric);
    let truth = format!("{truth}{}", if needs_stop { "." } else { "" });
    [&own[..at], &[truth.as_str()], &own[at + count..]]
        .concat()
        .join(" ")
}

impl Contest<'_> {
    /// The rules compare each place with the frontmatter, and report a difference in the other place.
    fn is_reported(self, copies: &Copies<'_>) -> bool {
        let side = if self.loser == Side::Frontmatter {
            self.winner
        } else {
            self.loser
        };
        let declared = self
            .versions
            .now
            .get(&Side::Frontmatter)
            .into_iter()
            .flatten();
        let same_in_frontmatter = declared.filter(|own| {
            copies
                .iter()
                .any(|(_, copy)| self.versions.are_same(&own.text, &copy.text))
        });
        let mut all = copies.to_vec();
        all.extend(same_in_frontmatter.map(|own| (Side::Frontmatter, own)));
        self.differences.reports_in(side, &all)
    }

    fn replace(self, old: Option<&str>, new: Option<&str>) -> Replacement {
        self.versions.replacement(self.winner, self.loser, old, new)
    }

    fn purpose(self, right: &[StatedText], wrong: &[StatedText]) -> Vec<Replacement> {
        let mut found = Vec::new();
        let mut spare: Vec<&StatedText> = wrong.iter().filter(|own| !right.contains(own)).collect();
        for (index, truth) in right
            .iter()
            .enumerate()
            .filter(|(_, truth)| !wrong.contains(truth))
        {
            let texts: Vec<&str> = spare.iter().map(|own| own.text.as_str()).collect();
            let Some(at) = most_alike(&truth.text, &texts) else {
                break;
            };
            // Only the first sentence must be there, so a later one replaces nothing but an edited copy.
            let is_its_copy =
                index == 0 || self.versions.relation(&truth.text, texts[at]) == Relation::Edited;
            if is_its_copy && self.is_reported(&[(self.winner, truth), (self.loser, spare[at])]) {
                found.push(self.replace(Some(&spare.remove(at).text), Some(&truth.text)));
            }
        }
        found
    }

    fn limitations(self, right: &[StatedText], wrong: &[StatedText]) -> Vec<Replacement> {
        let mut found = Vec::new();
        // A page without the section does not say that there are no limitations.
        let page = self
            .winner
            .page(self.versions.skill)
            .filter(|_| self.winner != Side::Frontmatter);
        let is_silent = page.is_some_and(|page| page.limitations().first_section().is_none());
        if is_silent || right.len().max(wrong.len()) > MAX_ENTRIES {
            return found;
        }
        for pair in pair_up(&texts(right), &texts(wrong), wrong.len()) {
            let mut copies: Vec<(Side, &StatedText)> = pair
                .left
                .iter()
                .map(|&at| (self.winner, &right[at]))
                .collect();
            copies.extend(pair.right.iter().map(|&at| (self.loser, &wrong[at])));
            if !self.is_reported(&copies) {
                continue;
            }
            let mut truths = pair.left.iter().map(|&at| right[at].text.as_str());
            for old in pair.right.iter().map(|&at| wrong[at].text.as_str()) {
                let new = truths.next().map(|truth| restated(old, truth));
                found.push(self.replace(Some(old), new.as_deref()));
            }
            found.extend(truths.map(|truth| self.replace(None, Some(truth))));
        }
        found.retain(|replacement| replacement.old != replacement.new);
        found
    }

    fn value(self, right: &[StatedText], wrong: &[StatedText]) -> Vec<Replacement> {
        // A README that lists the declared value beside another has not replaced it.
        let declared = &self.versions.now[&Side::Frontmatter];
        let Some(truth) = right
            .iter()
            .find(|own| declared.contains(own))
            .or(right.first())
        else {
            return Vec::new();
        };
        let Some(new) = as_allowed(self.versions, &truth.text) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for old in wrong
            .iter()
            .filter(|old| !old.text.eq_ignore_ascii_case(&new))
        {
            if !self.is_reported(&[(self.winner, truth), (self.loser, old)]) {
                continue;
            }
            if self.loser == Side::Frontmatter {
                found.extend(everywhere(self.versions, self.winner, &old.text, &new));
            } else if !wrong.contains(truth) || self.versions.topic != Topic::Shortcut {
                found.push(self.replace(Some(&old.text), Some(&new)));
            }
        }
        found
    }

    fn platforms(self) -> Vec<Replacement> {
        let mut found = Vec::new();
        for (has, own, _) in unmatched(self.versions) {
            let id = Some(own.text.as_str());
            if self.is_reported(&[(has, own)]) {
                found.push(if has == self.winner {
                    self.replace(None, id)
                } else {
                    self.replace(id, None)
                });
            }
        }
        found
    }
}
