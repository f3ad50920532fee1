//! Whether each file lists the limitations that the frontmatter does.

use super::matching::{self, Difference};
use crate::{
    catalog::{Limitations, Metadata, Page, Skill, platforms, says_there_are_none},
    config::Settings,
    rules::{Finding, limitations_section::under_unknown_heading, platform_limitations::undocumented, repair},
    source::Spanned,
    text::phrasing::{clip, series},
};

pub fn check(skill: &Skill, definition: &Page, metadata: &Metadata, settings: &Settings) -> Vec<Finding> {
    let Some(list) = metadata.limitations.get() else { return Vec::new() };
    let declared: Vec<Spanned> =
        list.value.iter().filter(|entry| !says_there_are_none(&entry.value)).cloned().collect();
    let in_readme = skill.readme().map(|readme| (readme, readme.limitations()));
    // Where V-05 asks for a platform to be named in one more place, that is the whole fault.
    let gaps = undocumented(skill, in_readme.as_ref().map(|(readme, found)| (*readme, found)), settings);
    let is_left_to_v05 = |entry: &Spanned| gaps.iter().any(|gap| platforms::is_named_in(&entry.value, gap.platform));

    let copies = [
        in_readme.map(|(readme, found)| (readme.0, "the README", found)),
        Some((definition, "the body of SKILL.md", Limitations::of(definition)))
            .filter(|(.., found)| found.first_section().is_some()),
        skill
            .prompt()
            .map(|prompt| (prompt, "the prompt file", Limitations::of(prompt)))
            .filter(|(.., found)| !found.entries.is_empty()),
    ];
    let mut findings = Vec::new();
    for (page, title, found) in copies.into_iter().flatten() {
        for difference in matching::compare(&declared, &found) {
            let fix = || match &difference {
                _ if declared.len().max(found.entries.len()) > repair::limitations::MAX_ENTRIES => None,
                Difference::Missing(entry) => repair::limitations::add(skill, page, &found, &entry.value, settings),
                Difference::Extra(entry) => repair::limitations::remove(page, &found, entry),
                Difference::Negation { truth, copy } | Difference::Numbers { truth, copy, .. } => {
                    repair::limitations::restate(skill, page, copy.span, &truth.value, settings)
                }
            };
            let finding = match &difference {
                Difference::Missing(entry) | Difference::Extra(entry) if is_left_to_v05(entry) => continue,
                Difference::Extra(entry) if rules_out_listed_platform(entry, metadata, settings) => continue,
                Difference::Extra(entry) if elaborates(entry, &declared, &found, settings) => continue,
                Difference::Missing(entry) => {
                    let is_about_platform = platforms::names_any(&entry.value);
                    let section = found.platform.filter(|_| is_about_platform).or(found.first_section());
                    let place = section.map_or_else(|| page.top(), |section| page.at(section.heading));
                    let message = format!("{title} lacks the limitation \"{}\"", clip(&entry.value, 80));
                    let is_short = declared.len() <= repair::limitations::MAX_ENTRIES;
                    match is_short.then(|| found.unknown_heading_over(page, &entry.value)).flatten() {
                        Some(heading) => under_unknown_heading(page, title, &heading).known_as(message),
                        None => Finding::new(place, message, "add it here, or remove it from `limitations`"),
                    }
                    .related(definition.at(entry.span), "listed here")
                }
                Difference::Extra(entry) => {
                    let message =
                        format!("{title} has a limitation that `limitations` lacks: \"{}\"", clip(&entry.value, 80));
                    Finding::new(page.at(entry.span), message, "add it to `limitations`, or remove it here")
                        .related(definition.at(list.span), "not listed here")
                }
                Difference::Negation { truth, copy } => {
                    changed(definition, truth, page, copy, format!("{title} says the opposite of this limitation"))
                }
                Difference::Numbers { truth, copy, wanted, found } => {
                    let message = format!(
                        "this limitation says {} in {title}, but {} in `limitations`",
                        series(found, "and"),
                        series(wanted, "and")
                    );
                    changed(definition, truth, page, copy, message)
                }
            };
            findings.push(finding.fix(fix()));
        }
    }
    findings
}

fn changed(definition: &Page, truth: &Spanned, page: &Page, copy: &Spanned, message: String) -> Finding {
    Finding::new(page.at(copy.span), message, format!("write \"{}\"", clip(&truth.value, 200)))
        .related(definition.at(truth.span), "the skill's limitation")
}

/// Whether `entry` only says more about a platform that `limitations` already rules out.
fn elaborates(entry: &Spanned, declared: &[Spanned], found: &Limitations, settings: &Settings) -> bool {
    let mut limited = declared.iter().flat_map(|own| platforms::claims_in(&own.value, &settings.platforms));
    found.platform.is_some_and(|section| section.whole.contains(entry.span.start))
        && limited.any(|(platform, _)| platforms::is_named_in(&entry.value, platform))
}

/// That contradiction is V-08's to report.
fn rules_out_listed_platform(entry: &Spanned, metadata: &Metadata, settings: &Settings) -> bool {
    let is_listed = |platform: &str| {
        metadata.platforms.get().is_some_and(|list| list.value.iter().any(|item| item.value == platform))
    };
    platforms::claims_in(&entry.value, &settings.platforms)
        .any(|(platform, stance)| stance == platforms::Stance::Unsupported && is_listed(platform))
}
