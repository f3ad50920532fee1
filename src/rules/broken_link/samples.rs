//! The dead links that a page only shows.

use crate::{
    catalog::{
        Catalog, LocalLink, Page,
        references::{Mention, following, line_around},
    },
    source::paths,
    syntax::{lines, markdown::BlockKind},
    text::{
        Context, has_phrase,
        lexicon::{REFERENCE_FOLDERS, SHARED_FOLDERS},
        lists, names_a_sample, plain_words, words,
    },
};

/// Whether the name in `link` is a gap that the page marks elsewhere, as `PLAN-ID.md` is beside `[PLAN-ID]`.
fn is_gap(page: &Page, link: &LocalLink) -> bool {
    let stem = link.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_marked = |gap: &String| {
        let mut rests = page.file.text.split(gap.as_str()).skip(1);
        // Those would make a link of the brackets.
        rests.any(|rest| !rest.starts_with(['(', '[', ':']))
    };
    stem.contains(char::is_uppercase)
        && !stem.contains(char::is_lowercase)
        && [
            format!("[{stem}]"),
            format!("<{stem}>"),
            format!("{{{stem}}}"),
        ]
        .iter()
        .any(is_marked)
}

/// Whether nobody is sent along `link`, since it is in a record of the past or in a sample.
pub fn is_only_shown(page: &Page, link: &LocalLink, catalog: &Catalog) -> bool {
    const RECORDS: [&str; 5] = [
        "changelog",
        "change log",
        "changes",
        "history",
        "release notes",
    ];
    let is_record = |title: &str| RECORDS.contains(&plain_words(title).as_str());
    let stem = page
        .path()
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let folder = paths::name(paths::parent(page.path()));
    let is_bundled = !lists("SKILL README", &stem) && !stem.ends_with(".prompt");
    let is_sample_file =
        names_a_sample(&stem) || words(&folder).any(|word| lists("examples samples", word));
    let mention = Mention::new(page, link.span);
    // Words in quotes are for the model to write, so their link is to a file of the user's.
    let is_quoted = || {
        let (before, after) = line_around(&page.file.text, link.path_span);
        before.ends_with("](") && after.contains(['"', '”']) && mention.is_quoted()
    };
    // A section that is headed by the name of a page that is not here says what to write in that page.
    let describes_other_page = |title: &str| {
        let name = title.split('`').nth(1).unwrap_or_default();
        name.ends_with(".md")
            && !link.path.ends_with(name)
            && catalog.existing(paths::parent(page.path()), name).is_none()
    };
    let (before, after) = line_around(&page.file.text, link.span);
    // A line that also has a link with dots for its target says how to write one.
    let teaches_links = [before, after]
        .iter()
        .any(|text| text.contains("](...)") || text.contains("](…)"));
    // A table that ends in a row of dots is a form to fill in.
    let is_in_form = || {
        let below = lines(following(&page.file.text, link.span.end))
            .skip(1)
            .map(|(_, line)| line);
        let mut rows = below.take_while(|line| line.trim_start().starts_with('|'));
        rows.any(|row| row.contains(['.', '…']) && row.chars().all(|c| "|.… ".contains(c)))
    };
    // A pipe ends a table's cell even in code, which leaves the rest of that code to be read as a link.
    let is_in_split_code = before.trim_start().starts_with('|')
        && before.matches('`').count() % 2 == 1
        && after.contains('`');
    // Its links are for the page that is made from it. A tag that is never closed is a gap, such as `<template-name>`.
    let is_in_template_tags = || {
        mention.is_in_tags_about("template")
            && page.file.text[link.span.end..].contains("template>")
    };
    teaches_links
        || is_in_split_code
        || is_in_form()
        || (is_bundled && (is_record(&stem) || is_sample_file))
        || mention.is_in_sample()
        || is_in_template_tags()
        || mention.is_in_broken_sample()
        || is_quoted()
        || is_gap(page, link)
        || is_in_sample_of_output(page, link, catalog)
        || mention.titles().next().is_some_and(describes_other_page)
        || mention
            .titles()
            .any(|title| plain_words(title) == "changelog")
}

/// Whether `link` is in a sample of what the model is to write, and leads into a folder that only the user's project has.
fn is_in_sample_of_output(page: &Page, link: &LocalLink, catalog: &Catalog) -> bool {
    let (folder, mention) = (paths::parent(page.path()), Mention::new(page, link.span));
    let way = paths::relative(folder, &link.path);
    let enters_foreign_folder = way.split_once('/').is_some_and(|(first, _)| {
        let is_usual = lists(REFERENCE_FOLDERS, first) || lists(SHARED_FOLDERS, first);
        first != ".." && !is_usual && !catalog.has_entry(folder, first)
    });
    let context = mention.context();
    // "For example, write: …".
    let is_dictated = || {
        let order = context.before.split_once(": ").map(|(order, _)| order);
        order.is_some_and(|order| Context::between(order, "").is_made()) && context.is_example()
    };
    let lead_in = mention.lead_in().unwrap_or_default();
    let is_announced =
        lead_in.contains(':') && (names_a_sample(lead_in) || has_phrase(lead_in, "like this"));
    // A sentence under such a title may as well say where the sample is.
    let is_listed_as_output = || {
        let is_titled = names_a_sample(lead_in) && has_phrase(lead_in, "output");
        mention.block_kind() == Some(BlockKind::Item)
            && (is_titled || mention.is_in_tags_about("output"))
    };
    let is_shown = || (is_announced || is_listed_as_output()) && !context.follows_an_order();
    enters_foreign_folder && (is_dictated() || is_shown())
}
