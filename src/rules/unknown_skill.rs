use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{
    Finding,
    mention::{Mention, has, line_around},
};
use crate::{
    catalog::{Catalog, Page, Skill},
    hosts::Host,
    source::{Span, paths},
    syntax::lines,
    text::{lists, nearest, words},
};

rule! {
    /// SKILL.md hands off to, or lists as related, a skill that the catalog does not have.
    ///
    /// The model looks for it and finds nothing. The catalog's agents, commands and prompts count as known. A skill
    /// passes if it is an example, if a host provides it, if the text says that it is installed separately or may be
    /// absent, or if its `plugin:` prefix is not one of the catalog's.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. If a test fails at random, use the `flaky-test` skill.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. If a test fails at random, use the `flaky-tests` skill.
    /// ```
    name: "unknown-skill", profiles: Both, each_skill: check
}

const HAND_OFFS: &str = "use invoke invokes call run load see follow apply activate consult via to";
/// What makes "skills" in a heading mean others than this one.
const RELATIONS: &str = "related other companion complementary sibling sub invoke required";
#[rustfmt::skip]
const FROM_ELSEWHERE: &[&str] = &[
    "install", "installs", "installed", "external", "separately", "third party", "upstream", "built in", "if available",
    "when available", "if present", "if you have", "planned", "future", "coming soon", "would", "http", "https",
];

/// A file with this many needs reading from end to end anyway.
const MOST_PER_FILE: usize = 100;

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    // A copy's neighbours are whatever else was installed.
    let Some(page) = skill.definition.page().filter(|_| !skill.is_copy()) else {
        return Vec::new();
    };
    let text = &page.file.text;
    let mut names = Vec::new();
    let mut listed_to = 0;
    for at in memmem::find_iter(page.body().as_bytes(), "kill").map(|at| page.body_start + at) {
        if !text[..at].ends_with(['s', 'S']) {
            continue;
        }
        let word = Span::new(at - 1, at + "kill".len());
        if at >= listed_to
            && let Some(list) = related_list(text, word)
        {
            listed_to = list.end;
            names.extend(entries(text, list));
        }
        names.extend(handed_to(text, word, catalog));
    }
    names.extend(handed_off(page));
    names.extend(in_own_plugin(page, catalog));
    names.sort();

    let mut reported = FxHashSet::default();
    let unknown = names
        .into_iter()
        .filter(|&name| !is_known(page.file.slice(name), skill, catalog));
    let meant = unknown
        .take(MOST_PER_FILE * 10)
        .filter(|&name| is_meant(page, name) && reported.insert(page.file.slice(name)));
    meant
        .take(MOST_PER_FILE)
        .map(|name| report(page, name, catalog))
        .collect()
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | ':')
}

/// The name that `part` of `text` is, without its markup; and whether it has any.
fn as_name(text: &str, part: &str) -> Option<(Span, bool)> {
    let part = part.trim().trim_end_matches(['.', ':']);
    let name = part
        .trim_start_matches(['`', '*', '@', '/', '$'])
        .trim_end_matches(['`', '*', ':']);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.contains(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(is_name_part);
    let start = name.as_ptr() as usize - text.as_ptr() as usize;
    is_name.then_some((
        Span::sized(start, name.len()),
        part.ends_with(['`', '*']) && part.starts_with(['`', '*']) || part.starts_with('@'),
    ))
}

/// What follows a heading or a label such as "Related skills", of which `word` is part.
fn related_list(text: &str, word: Span) -> Option<Span> {
    text[word.end..].starts_with('s').then_some(())?;
    let (before, after) = line_around(text, word);
    let (after, is_heading) = (&after[1..], before.starts_with('#'));
    let label_end = if is_heading {
        after.len()
    } else {
        after.find(':').filter(|&colon| colon <= 2)?
    };
    let title: Vec<String> = words(before)
        .chain(words(&after[..label_end]))
        .map(str::to_lowercase)
        .collect();
    if title.len() > 4 || !title.iter().any(|word| lists(RELATIONS, word)) {
        return None;
    }
    let start = word.end + 1 + label_end;
    let ends_list = |line: &str| {
        line.starts_with('#')
            || (!is_heading
                && !line.is_empty()
                && !line.trim_start().starts_with(['-', '|'])
                && list_item(line).is_none())
    };
    let next = lines(&text[start..])
        .skip(usize::from(
            !is_heading || text[start..].starts_with(['\n', '\r']),
        ))
        .find(|(_, line)| ends_list(line));
    Some(Span::new(
        start,
        next.map_or(text.len(), |(line, _)| start + line.start),
    ))
}

/// What follows the bullet or the number that `line` starts with.
fn list_item(line: &str) -> Option<&str> {
    let (marker, item) = line.split_once(' ')?;
    let is_number = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.parse::<u32>().is_ok());
    (is_number || matches!(marker, "-" | "*" | "+")).then_some(item)
}

/// The names that lead a list's items, fill a table's cells, or make up a series.
fn entries(text: &str, list: Span) -> Vec<Span> {
    let marked = |part: &str| {
        as_name(text, part)
            .filter(|&(_, is_marked)| is_marked)
            .map(|(name, _)| name)
    };
    let mut names = Vec::new();
    for line in lines(&text[list.range()]).map(|(_, line)| line) {
        if line.starts_with('|') {
            names.extend(line.split('|').find_map(marked));
        } else if let Some(item) = list_item(line) {
            let (first, rest) = item.split_once(' ').unwrap_or((item, ""));
            let is_title = first.ends_with(':')
                || rest.is_empty()
                || rest.starts_with(['-', '–', '—', '→', '(']);
            let title = as_name(text, first).filter(|&(name, is_marked)| {
                is_marked || (is_title && text[name.range()].contains('-'))
            });
            names.extend(title.map(|(name, _)| name));
        } else {
            let series = line
                .split_once(": ")
                .or(line.split_once(":** "))
                .map_or(line, |(_, series)| series);
            names.extend(
                series
                    .split(',')
                    .map(marked)
                    .collect::<Option<Vec<_>>>()
                    .into_iter()
                    .flatten(),
            );
        }
    }
    names
}

/// The name in "use the `name` skill" or "use the skill `name`", of which `word` is part.
fn handed_to(text: &str, word: Span, catalog: &Catalog) -> Option<Span> {
    if text[word.end..].starts_with(|c: char| c.is_alphanumeric() || "-_/".contains(c))
        || !text[..word.start].ends_with(' ')
    {
        return None;
    }
    let (before, after) = line_around(text, word);
    let (lead, last) = before
        .trim_end()
        .rsplit_once(' ')
        .unwrap_or(("", before.trim_end()));
    let (lead, name, is_marked) = match as_name(text, last) {
        Some((name, is_marked)) if is_marked || last.contains('-') => (lead, name, is_marked),
        _ => (
            before,
            as_name(text, after.strip_prefix(" `")?.split_once('`')?.0)?.0,
            true,
        ),
    };
    let verb = lead
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty() && *word != "the")?;
    // Without markup, "the domain-specific skill" looks the same as a name.
    let is_name =
        || is_marked || (!catalog.callable().has(last) && lookalike(last, catalog).is_some());
    (lists(HAND_OFFS, &verb.to_lowercase()) && is_name()).then_some(name)
}

/// The name in each "hand off to `name`", which needs no "skill" to be one.
fn handed_off(page: &Page) -> impl Iterator<Item = Span> {
    const SIGN: &str = "off to `";
    let text = &page.file.text;
    memmem::find_iter(page.body().as_bytes(), SIGN).filter_map(move |at| {
        let (before, after) = line_around(text, Span::sized(page.body_start + at, SIGN.len()));
        words(before)
            .last()
            .filter(|verb| lists("hand hands", &verb.to_lowercase()))?;
        Some(as_name(text, after.split_once('`')?.0)?.0)
    })
}

/// Each `plugin:name` whose plugin is the skill's own. Text writes these in many ways, but they can be nothing else.
fn in_own_plugin(page: &Page, catalog: &Catalog) -> Vec<Span> {
    let text = &page.file.text;
    let Some(own) = catalog.plugin_around(page.path()) else {
        return Vec::new();
    };
    // A workflow is a slash command too, and only running it tells its name.
    let has_workflows = catalog.has_entry(own.folder(), "workflows");
    let around = |colon: usize| {
        text[colon + 1..].starts_with(is_name_part).then_some(())?;
        let plugin = text[..colon]
            .rsplit(|c| !is_name_part(c) || c == ':')
            .next()?;
        let name = text[colon + 1..]
            .split(|c| !is_name_part(c) || c == ':')
            .next()
            .filter(|name| !name.is_empty())?;
        let whole = Span::new(colon - plugin.len(), colon + 1 + name.len());
        let is_called = || {
            if text[..whole.start].ends_with('/') {
                !has_workflows
            } else {
                Mention::new(page, whole).line_has(&["skill"])
            }
        };
        (catalog.callable().has_plugin(plugin)
            && !catalog.callable().has(name)
            && !name.ends_with('-')
            && is_called())
        .then_some(whole)
    };
    memchr::memchr_iter(b':', page.body().as_bytes())
        .filter_map(|at| around(page.body_start + at))
        .collect()
}

fn is_known(written: &str, skill: &Skill, catalog: &Catalog) -> bool {
    let callable = catalog.callable();
    if let Some((plugin, name)) = written.rsplit_once(':') {
        return !callable.has_plugin(plugin) || callable.has(name);
    }
    callable.has(written)
        || callable.has_plugin(written)
        || Host::ALL.iter().any(|host| host.facts().provides(written))
        || written.split('-').any(|part| lists("skill my your foo example", part) && !written.ends_with("-skill"))
        // The paths that were named may have left its neighbours out of the catalog.
        || catalog.has_entry(paths::parent(&skill.folder), written)
        || catalog.has_entry(&skill.folder, written)
}

fn is_meant(page: &Page, name: Span) -> bool {
    let mention = Mention::new(page, name);
    let is_from_elsewhere = mention.line_has(FROM_ELSEWHERE)
        || [mention.heading(), mention.introduction()]
            .iter()
            .flatten()
            .any(|text| FROM_ELSEWHERE.iter().any(|sign| has(text, sign)));
    mention.fence_language().is_none()
        && !mention.is_comment()
        && !mention.is_quoted()
        && !mention.is_example()
        && !is_from_elsewhere
}

/// The skill that `name` is a slip for, or the only one whose name is `name` with a few more words at one end.
fn lookalike<'a>(name: &str, catalog: &'a Catalog) -> Option<&'a str> {
    let skills = || catalog.callable().skills.iter().map(String::as_str);
    let extends = |known: &&str| {
        let added = known
            .strip_suffix(name)
            .and_then(|rest| rest.strip_suffix('-'));
        let added = added.or_else(|| known.strip_prefix(name)?.strip_prefix('-'));
        added.is_some_and(|added| added.matches('-').count() <= name.matches('-').count())
    };
    let mut longer = skills().filter(extends);
    let is_slip = |known: &&str| {
        known.len().abs_diff(name.len()) <= 2 && known.as_bytes().first() == name.as_bytes().first()
    };
    longer
        .next()
        .filter(|_| longer.next().is_none())
        .or_else(|| nearest(name, skills().filter(is_slip)))
}

fn report(page: &Page, name: Span, catalog: &Catalog) -> Finding {
    let written = page.file.slice(name);
    let (prefix, bare) = written.split_at(written.rfind(':').map_or(0, |colon| colon + 1));
    let help = match lookalike(bare, catalog) {
        Some(meant) => format!("did you mean `{prefix}{meant}`?"),
        None => "name a skill that is here, say where to install this one, or remove it".to_owned(),
    };
    Finding::new(
        page.at(name),
        format!("the catalog has no skill `{written}`"),
        help,
    )
    .about_its_text()
}
