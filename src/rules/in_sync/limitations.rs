//! Whether each file lists the limitations that the frontmatter does.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::SYNC_HELP;
use crate::{
    catalog::{Metadata, Page, Skill, platforms},
    config::{Closeness, Settings},
    rules::{
        Finding, Fix, limitations_section::under_unknown_heading,
        platform_limitations::undocumented, repair,
    },
    source::{Place, Spanned},
    sync::compare::{
        limitations::{LimitationsList, counterparts, declared, is_placeholder, listings},
        passage::{Passage, fault},
        verbatim::is_verbatim,
        verdict::{Changed, Drift, Verdict, judge, new_claim},
    },
    sync::write::limitations::MAX_ENTRIES,
    syntax::markdown::BlockKind,
    text::{
        Word, Wording,
        phrasing::{clip, series},
    },
};

pub fn check(
    skill: &Skill,
    definition: &Page,
    metadata: &Metadata,
    settings: &Settings,
) -> Vec<Finding> {
    let Some(declared) = declared(metadata) else {
        return Vec::new();
    };
    let listings: Vec<LimitationsList<'_>> = listings(skill).collect();
    let gaps = LazyCell::new(|| undocumented(skill, settings));
    // Where V-05 asks for a platform to be named in one more place, that is the whole fault.
    let is_left_to_v05 = |entry: &Spanned| {
        gaps.iter()
            .any(|gap| platforms::is_named_in(&entry.value, gap.platform))
    };

    let mut findings = Vec::new();
    for listing in &listings {
        let check = LimitationsCheck {
            skill,
            definition,
            metadata,
            settings,
            declared: &declared,
            listing,
        };
        let mut matched: FxHashSet<&str> = FxHashSet::default();
        for (pair, mut truths, copies) in counterparts(&declared, listing.found, settings) {
            if pair.share_subject {
                matched.extend(truths.iter().map(|truth| &*truth.value));
            } else {
                // An entry that is declared twice need not be copied twice.
                truths.retain(|truth| !matched.contains(&*truth.value));
            }
            let is_excused = |entry: &Spanned| {
                is_left_to_v05(entry)
                    || rules_out_listed_platform(entry, metadata, settings)
                    || check.elaborates(entry)
            };
            match (&truths[..], &copies[..]) {
                _ if pair.share_subject => findings.extend(check.compare(&truths, &copies)),
                ([truth], [copy]) if !is_left_to_v05(truth) && !is_excused(copy) => {
                    findings.push(check.unrelated(truth, copy))
                }
                _ => {
                    findings.extend(
                        truths
                            .iter()
                            .filter(|entry| !is_left_to_v05(entry))
                            .map(|entry| check.missing(entry)),
                    );
                    findings.extend(
                        copies
                            .iter()
                            .filter(|entry| !is_excused(entry))
                            .map(|entry| check.extra(entry)),
                    );
                }
            }
        }
    }
    findings
}

struct LimitationsCheck<'a> {
    skill: &'a Skill,
    definition: &'a Page,
    metadata: &'a Metadata,
    settings: &'a Settings,
    declared: &'a [Spanned],
    listing: &'a LimitationsList<'a>,
}

impl LimitationsCheck<'_> {
    fn compare(&self, truths: &[&Spanned], copies: &[&Spanned]) -> Option<Finding> {
        let (page, title) = (self.listing.page, self.listing.side.title());
        let one_each = if let ([truth], [copy]) = (truths, copies) {
            Some((*truth, *copy))
        } else {
            None
        };
        if let Some((truth, copy)) = one_each {
            if is_verbatim(&truth.value, &copy.value, self.skill, self.settings) {
                return None;
            }
            if is_placeholder(truth) || is_placeholder(copy) {
                return Some(self.unrelated(truth, copy));
            }
        }
        let (truth, copy) = (
            Passage::new(self.definition, truths.iter().copied()),
            Passage::new(page, copies.iter().copied()),
        );
        let drift = match judge(&truth.wording, &copy.wording) {
            Verdict::Edited(drift) => {
                Some(drift).filter(|drift| !self.only_says_more(drift, copies))
            }
            Verdict::Reworded => new_claim(&truth.wording, &copy.wording, &self.skill.name),
            Verdict::Same => None,
        };
        let is_exact = self.settings.limitations_sync == Closeness::Exact;
        let finding = match &drift {
            Some(drift) => {
                let place = copy.place_of(&drift.copy);
                match drift.change {
                    Changed::Number => other_number(drift, &truth, &copy, title),
                    Changed::Negation => {
                        let verb = if drift.is_certain { "says" } else { "may say" };
                        Finding::new(
                            place,
                            format!("{title} {verb} the opposite of this limitation"),
                            SYNC_HELP,
                        )
                    }
                    _ => Finding::new(
                        place,
                        format!("{title} {}", fault(drift, &truth, &copy, "`limitations`")),
                        SYNC_HELP,
                    ),
                }
            }
            None if is_exact => {
                let help = format!("write \"{}\"", clip(&truths[0].value, 200));
                Finding::new(
                    copy.whole(),
                    format!("{title} does not repeat this limitation word for word"),
                    help,
                )
            }
            None => return None,
        };
        let is_certain = is_exact || drift.as_ref().is_some_and(|drift| drift.is_certain);
        let finding = finding
            .about(&truths[0].value)
            .also_at(
                drift
                    .iter()
                    .flat_map(|drift| self.other_places(drift, truths, copies)),
            )
            .related(
                truth.place_of(drift.as_ref().map_or(&[], |drift| &drift.truth)),
                "the skill's limitation",
            )
            .fix(one_each.and_then(|(truth, copy)| self.restate(truth, copy)));
        Some(if is_certain { finding } else { finding.minor() })
    }

    /// An edit may be taken for an entry added or one removed, so a comment at either's place covers it.
    fn other_places(&self, drift: &Drift, truths: &[&Spanned], copies: &[&Spanned]) -> Vec<Place> {
        let mut places = Vec::from_iter(copies.iter().map(|copy| self.listing.page.at(copy.span)));
        if matches!(drift.change, Changed::Name | Changed::Words) {
            places.extend(truths.iter().map(|truth| self.heading_for(truth)));
        }
        places
    }

    /// The heading under which `entry` belongs.
    fn heading_for(&self, entry: &Spanned) -> Place {
        let LimitationsList { page, found, .. } = self.listing;
        let section = found
            .platform
            .filter(|_| platforms::names_any(&entry.value))
            .or(found.first_section());
        section.map_or_else(|| page.top(), |section| page.at(section.heading))
    }

    /// For two entries that are left over. One may have replaced the other, or put it in other words.
    fn unrelated(&self, truth: &Spanned, copy: &Spanned) -> Finding {
        let (page, title) = (self.listing.page, self.listing.side.title());
        let message = match (is_placeholder(truth), is_placeholder(copy)) {
            (_, true) => format!("{title} still has the placeholder for this limitation"),
            (true, _) => {
                format!("`limitations` still has the placeholder for this limitation of {title}")
            }
            _ => format!(
                "{title} has \"{}\" in place of \"{}\"",
                clip(&copy.value, 80),
                clip(&truth.value, 80)
            ),
        };
        let finding = Finding::new(page.at(copy.span), message, SYNC_HELP)
            .about(&truth.value)
            .also_at([self.heading_for(truth)])
            .related(self.definition.at(truth.span), "the skill's limitation")
            .fix(self.restate(truth, copy).filter(|_| !is_placeholder(truth)));
        let is_certain = is_placeholder(truth)
            || is_placeholder(copy)
            || self.settings.limitations_sync == Closeness::Exact;
        if is_certain { finding } else { finding.minor() }
    }

    fn missing(&self, entry: &Spanned) -> Finding {
        let (LimitationsList { page, found, .. }, title) =
            (self.listing, self.listing.side.title());
        let place = self.heading_for(entry);
        let message = format!(
            "{title} lacks the limitation \"{}\"",
            clip(&entry.value, 80)
        );
        let add =
            || repair::limitations::add(self.skill, self.listing.side, &entry.value, self.settings);
        let help = "add it here or remove it from `limitations`; `skillkit sync` does whichever follows your edit";
        let finding = match self
            .is_mendable()
            .then(|| found.unknown_heading_over(page, &entry.value))
            .flatten()
        {
            Some(heading) => under_unknown_heading(page, title, &heading).also_at([place]),
            None => Finding::new(place, message, help),
        };
        let finding = if self.is_within(entry, &found.entries) {
            finding.minor()
        } else {
            finding
        };
        finding
            .about(&entry.value)
            .related(self.definition.at(entry.span), "listed here")
            .fix(self.is_mendable().then(add).flatten())
    }

    fn extra(&self, entry: &Spanned) -> Finding {
        let page = self.listing.page;
        let list = self.metadata.limitations.get().map_or_else(
            || self.definition.top(),
            |list| self.definition.at(list.span),
        );
        let help = "add it to `limitations` or remove it here; `skillkit sync` does whichever follows your edit";
        let message = format!(
            "{} has a limitation that `limitations` lacks: \"{}\"",
            self.listing.side.title(),
            clip(&entry.value, 80)
        );
        let finding = Finding::new(page.at(entry.span), message, help).about(&entry.value);
        let finding = if self.is_within(entry, self.declared) {
            finding.minor()
        } else {
            finding
        };
        finding.related(list, "not listed here").fix(
            self.is_mendable()
                .then(|| repair::limitations::remove(self.skill, self.listing.side, entry))
                .flatten(),
        )
    }

    /// Whether one of `others` has every word of substance in `entry`, which may then only say it a second time.
    fn is_within(&self, entry: &Spanned, others: &[Spanned]) -> bool {
        if !self.is_mendable() || self.settings.limitations_sync == Closeness::Exact {
            return false;
        }
        let own = Wording::of(&entry.value);
        let words: Vec<&Word> = own
            .words()
            .iter()
            .filter(|word| word.is_open_class())
            .collect();
        let has_all = |other: Wording| words.iter().all(|word| other.has(&word.key));
        !words.is_empty()
            && others
                .iter()
                .map(|other| Wording::of(&other.value))
                .any(has_all)
    }

    fn restate(&self, truth: &Spanned, copy: &Spanned) -> Option<Fix> {
        let restate = || {
            repair::limitations::restate(
                self.skill,
                self.listing.side,
                copy,
                &truth.value,
                self.settings,
            )
        };
        self.is_mendable().then(restate).flatten()
    }

    fn is_mendable(&self) -> bool {
        self.declared.len().max(self.listing.found.entries.len()) <= MAX_ENTRIES
    }

    /// Whether the extra words are in a place for saying more: a remark, a table's other cells, a workaround.
    fn only_says_more(&self, drift: &Drift, copies: &[&Spanned]) -> bool {
        let is_aside = |copy: &&Spanned| {
            self.listing
                .found
                .remarks
                .iter()
                .any(|remark| remark.span == copy.span)
                || self
                    .listing
                    .page
                    .markdown()
                    .block_at(copy.span.start)
                    .is_some_and(|block| block.kind == BlockKind::Row)
        };
        let opens_workaround = drift
            .copy
            .first()
            .is_some_and(|word| word.key == "workaround");
        drift.truth.is_empty()
            && !drift.is_certain
            && (opens_workaround || copies.iter().any(is_aside))
    }

    /// Whether `entry` only says more about a platform that `limitations` already rules out.
    fn elaborates(&self, entry: &Spanned) -> bool {
        let mut limited = self
            .declared
            .iter()
            .flat_map(|own| platforms::claims_in(&own.value, &self.settings.platforms));
        self.listing
            .found
            .platform
            .is_some_and(|section| section.whole.contains(entry.span.start))
            && limited.any(|(platform, _)| platforms::is_named_in(&entry.value, platform))
    }
}

fn other_number(drift: &Drift, truth: &Passage<'_>, copy: &Passage<'_>, title: &str) -> Finding {
    let spelt = |passage: &Passage<'_>, words: &[Word]| -> Vec<String> {
        words
            .iter()
            .map(|word| passage.wording.spelling(word).to_owned())
            .collect()
    };
    let (wanted, found) = (spelt(truth, &drift.truth), spelt(copy, &drift.copy));
    let message = format!(
        "this limitation says {} in {title}, but {} in `limitations`",
        series(&found, "and"),
        series(&wanted, "and")
    );
    Finding::new(copy.place_of(&drift.copy), message, SYNC_HELP)
}

/// That contradiction is V-08's to report.
fn rules_out_listed_platform(entry: &Spanned, metadata: &Metadata, settings: &Settings) -> bool {
    let is_listed = |platform: &str| {
        metadata
            .platforms
            .get()
            .is_some_and(|list| list.value.iter().any(|item| item.value == platform))
    };
    platforms::claims_in(&entry.value, &settings.platforms)
        .any(|(platform, stance)| stance == platforms::Stance::Unsupported && is_listed(platform))
}
