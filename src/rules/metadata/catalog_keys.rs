//! V-01 for the keys that the `catalog` profile adds. V-09 and V-10 have the other two.

use super::unusable;
use crate::{
    catalog::{Catalog, Field, Metadata, Page, SUPPORTS, Skill, name, slash_commands},
    rules::TaskKind,
    rules::{Finding, choice::unknown_value, repair},
    source::Spanned,
    text::phrasing::{clip, code_series},
};

pub fn check(skill: &Skill, page: &Page, metadata: &Metadata, catalog: &Catalog) -> Vec<Finding> {
    let settings = &catalog.config.settings;
    let keys = [
        (
            "platforms",
            metadata.platforms.is_missing(),
            "a list",
            format!("[{}]", settings.platforms.join(", ")),
        ),
        (
            "shortcut",
            metadata.shortcut.is_missing(),
            "a string",
            format!("/{}", skill.legal_name()),
        ),
        (
            "supports",
            metadata.supports.is_missing(),
            "a list",
            format!("[{}]", SUPPORTS.join(", ")),
        ),
        (
            "limitations",
            metadata.limitations.is_missing(),
            "a list",
            "[none]".to_owned(),
        ),
    ];
    let mut findings = Vec::new();
    let (missing, examples): (Vec<&str>, Vec<String>) = keys
        .iter()
        .filter(|(_, is_missing, ..)| *is_missing)
        .map(|(key, _, _, example)| (*key, format!("{key}: {example}")))
        .unzip();
    if !missing.is_empty() {
        let message = format!(
            "{} {} missing",
            code_series(&missing, "and"),
            if missing.len() == 1 { "is" } else { "are" }
        );
        findings.push(
            Finding::new(
                page.top(),
                message,
                format!("add {}", code_series(examples, "and")),
            )
            .about(missing.join(", "))
            .fix(repair::keys::required(skill, catalog)),
        );
    }
    let fill = |finding: Option<Finding>, is_unset: bool| {
        Some(finding?.or_fix(|| is_unset.then(|| repair::keys::required(skill, catalog))?))
    };
    let malformed = keys
        .iter()
        .filter(|(_, is_missing, ..)| !is_missing)
        .filter_map(|(key, _, wanted, example)| match *key {
            "platforms" => fill(
                unusable(page, key, &metadata.platforms, wanted, example),
                metadata.platforms.is_unset(),
            ),
            "shortcut" => fill(
                unusable(page, key, &metadata.shortcut, wanted, example),
                metadata.shortcut.is_unset(),
            ),
            "supports" => fill(
                unusable(page, key, &metadata.supports, wanted, example),
                metadata.supports.is_unset(),
            ),
            _ => fill(
                unusable(page, key, &metadata.limitations, wanted, example),
                metadata.limitations.is_unset(),
            ),
        });
    findings.extend(malformed);
    findings.extend(
        items(&metadata.platforms)
            .filter_map(|item| unknown_value(page, "platform", item, &settings.platforms)),
    );
    findings.extend(
        items(&metadata.supports)
            .filter_map(|item| unknown_value(page, "value of `supports`", item, &SUPPORTS)),
    );
    let shortcut = metadata
        .shortcut
        .get()
        .and_then(|shortcut| check_shortcut(skill, page, shortcut));
    findings.extend(shortcut.map(|finding| finding.about("shortcut")));
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.subject == "shortcut")
    {
        finding.task = Some(TaskKind::Shortcuts);
    }
    findings
}

fn items(field: &Field<Vec<Spanned>>) -> impl Iterator<Item = &Spanned> {
    field.get().into_iter().flat_map(|list| &list.value)
}

fn check_shortcut(skill: &Skill, page: &Page, shortcut: &Spanned) -> Option<Finding> {
    let (place, text) = (page.at(shortcut.span), &shortcut.value);
    if !name::is_shortcut(text) {
        let meant = name::suggest(text).unwrap_or_else(|| skill.legal_name());
        let message = format!("the shortcut `{}` is not a `/kebab-name`", clip(text, 70));
        let finding = Finding::new(place, message, format!("write `shortcut: /{meant}`"));
        return Some(finding.fix(repair::values::shortcut(page, shortcut, &meant)));
    }
    let command = &text[1..];
    let prompt = skill.prompt().filter(|_| {
        command != skill.name
            && skill.metadata.as_ref().and_then(|own| own.name.text()) != Some(command)
    })?;
    // Where another file gives a different shortcut, that disagreement is the fault, and V-06 reports it.
    let readme = skill.readme().map(|readme| readme.0.body());
    let readme_agrees =
        readme.is_none_or(|body| slash_commands(body).any(|range| body[range] == **text));
    (prompt.string("name").is_none() && readme_agrees).then(|| {
        let message = format!(
            "nothing provides the shortcut `{text}`: hosts call this skill `/{}`",
            skill.name
        );
        let help = format!(
            "add `name: {command}` to the prompt file, or write `shortcut: /{}`",
            skill.legal_name()
        );
        Finding::new(place, message, help)
            .related(prompt.top(), "the prompt file has no `name`")
            .fix(repair::keys::prompt_name(prompt, command))
    })
}
