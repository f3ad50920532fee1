use rustc_hash::FxHashSet;

use super::Finding;
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill,
        references::{Mention, NameReference, Naming, line_around},
    },
    hosts::{Host, listed_names},
    source::{Span, paths},
    text::{Context, has_phrase, is_stand_in, is_stop_word, lists, nearest},
};

rule! {
    /// SKILL.md hands off to, or lists as related, a skill that the catalog does not have.
    ///
    /// The model looks for it and finds nothing. In a plugin's agents and commands, the rule reads only calls such as
    /// `/plugin:name`, and in any agent its `skills`. A name passes in these cases:
    ///
    /// - It is that of an agent, a command or a prompt in the catalog, or of a page or folder in the skill itself.
    /// - A host provides the skill, or its `plugin:` prefix is not one of the catalog's.
    /// - The text gives it as an example, or says that it is installed separately or may be absent.
    ///
    /// Users often have skills from several sources. So a finding is pedantic unless something ties the name to this
    /// catalog: the prefix of one of its plugins, a likeness to one of its skills or, in a hand-off, the same first word.
    /// A skill that you have deleted or renamed since the last commit is tied to it too.
    /// A finding is also pedantic in a table's first cell, if the next cell starts with a skill that is here, where the
    /// sentence places the skill in another project, and where plain prose leaves out the first words of a name.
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
    name: "unknown-skill", profiles: Both, each_skill: check, each_file: check_calls,
    reads: |kind| matches!(kind, FileKind::Agent | FileKind::Command), task: TaskKind::NamedThings
}

/// Phrases that say where a skill comes from, if not from the catalog.
#[rustfmt::skip]
const FROM_ELSEWHERE: &[&str] = &[
    "install", "installs", "installed", "external", "separately", "third party", "upstream", "built in", "http", "https",
];

/// A file with this many needs reading from end to end anyway.
const MAX_PER_FILE: usize = 100;

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    // A copy's neighbours are whatever else was installed.
    let Some(page) = skill.definition.page().filter(|_| !skill.is_copy()) else {
        return Vec::new();
    };
    let is_unknown = |name: &str, naming| match naming {
        Naming::Called | Naming::Referred | Naming::Related => !is_known(name, skill, catalog),
        Naming::Unmarked => !is_known(name, skill, catalog) && lookalike(name, catalog).is_some(),
        Naming::Qualified => {
            catalog.plugin_around(page.path()).is_some() && !is_known(name, skill, catalog)
        }
        Naming::Subagent | Naming::Server => false,
    };
    unknown_names(page, is_unknown, catalog)
}

fn check_calls(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    if file.kind == FileKind::Agent {
        findings.extend(not_preloaded(page, catalog).into_iter().flatten());
    }
    if catalog.plugin_around(file.path).is_none() {
        return findings;
    }
    let is_unknown = |name: &str, naming| {
        naming == Naming::Qualified
            && lacks_qualified(name, catalog)
            && page.body().contains(&format!("/{name}"))
    };
    findings.extend(unknown_names(page, is_unknown, catalog));
    findings
}

/// The names under an agent's `skills` that are meant for skills of this catalog. Claude Code starts the agent without them.
fn not_preloaded(agent: &Page, catalog: &Catalog) -> Option<Vec<Finding>> {
    let value = &agent.frontmatter.as_ref().ok()?.get("skills")?.value;
    let describe = |name: &str| {
        let is_unknown = match name.contains(':') {
            true => lacks_qualified(name, catalog),
            false => !catalog.callable().has(name) && !is_from_outside(name, catalog),
        };
        let span = find_name(agent.file.slice(value.span), name)
            .filter(|_| is_unknown)?
            .shifted(value.span.start);
        let is_tied = name.contains(':')
            || lookalike(name, catalog).is_some()
            || catalog.has_lost_skill(name);
        Some(report(agent, span, catalog).pedantic_if(!is_tied))
    };
    Some(
        listed_names(value)
            .into_iter()
            .filter_map(describe)
            .collect(),
    )
}

/// Where `name` stands in `list`, and not as a part of a longer one.
fn find_name(list: &str, name: &str) -> Option<Span> {
    let goes_on = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let mut spans = list
        .match_indices(name)
        .map(|(at, _)| Span::sized(at, name.len()));
    spans.find(|span| {
        !list[..span.start].ends_with(goes_on) && !list[span.end..].starts_with(goes_on)
    })
}

/// Whether a host provides the skill, or each developer installs it.
fn is_from_outside(name: &str, catalog: &Catalog) -> bool {
    Host::ALL.iter().any(|host| host.facts().provides(name)) || catalog.is_in_lock_file(name)
}

fn unknown_names(
    page: &Page,
    is_unknown: impl Fn(&str, Naming) -> bool,
    catalog: &Catalog,
) -> Vec<Finding> {
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for name in page
        .names_where(is_unknown)
        .into_iter()
        .take(MAX_PER_FILE * 10)
    {
        if is_meant(page, name, catalog) && reported.insert(page.file.slice(name.span)) {
            let is_pedantic = may_be_installed_separately(page, name, catalog)
                || is_short_for_a_skill(page, name, catalog)
                || is_placed_in_a_project(page, name.span)
                || is_replaced_in_row(page, name.span, catalog);
            findings.push(report(page, name.span, catalog).pedantic_if(is_pedantic));
        }
    }
    findings.truncate(MAX_PER_FILE);
    findings
}

/// Whether `written` is `plugin:name` for one of the catalog's plugins, and nothing here has that name.
fn lacks_qualified(written: &str, catalog: &Catalog) -> bool {
    let callable = catalog.callable();
    written.rsplit_once(':').is_some_and(|(plugin, name)| {
        // A skill's `name` may have the plugin's in it, and Claude Code then answers to that.
        callable.has_plugin(plugin)
            && !callable.has(name)
            && !callable.has(written)
            && !is_stand_in(name)
    })
}

fn is_known(written: &str, skill: &Skill, catalog: &Catalog) -> bool {
    let callable = catalog.callable();
    if written.contains(':') {
        return !lacks_qualified(written, catalog);
    }
    callable.has(written)
        || callable.has_plugin(written)
        || is_from_outside(written, catalog)
        // `skill-a` and `example-name` are made up, whatever follows.
        || is_stand_in(written)
        // "Use **this** skill" stresses a word.
        || is_stop_word(written)
        || written.split('-').next().is_some_and(is_stand_in)
        // The paths that were named may have left its neighbours out of the catalog.
        || catalog.has_entry(paths::parent(&skill.folder), written)
        || [written, &format!("{written}.md")]
            .iter()
            .any(|name| catalog.files_named(&skill.folder, name).next().is_some())
}

/// Whether the text sends the model to a skill of this name, and expects to find it here.
fn is_meant(page: &Page, name: NameReference, catalog: &Catalog) -> bool {
    let mention = Mention::new(page, name.span);
    let is_excused_by = |text: &str| {
        FROM_ELSEWHERE.iter().any(|sign| has_phrase(text, sign))
            || Context::between(text, "").is_doubted()
    };
    let is_from_elsewhere = mention.line_has(FROM_ELSEWHERE)
        || mention.context().is_doubted()
        || mention
            .titles()
            .take(1)
            .chain(mention.introduction())
            .any(is_excused_by);
    // "The logs skill, `ci-logs`", or a link to its folder.
    let is_short_for_full_name = || {
        let (written, rest) = (
            page.file.slice(name.span),
            line_around(&page.file.text, name.span).1,
        );
        ['`', '/']
            .iter()
            .any(|end| rest.contains(&format!("-{written}{end}")))
    };
    (name.naming != Naming::Qualified || is_qualified_call(page, name.span, catalog))
        && mention.fence_language().is_none()
        && !mention.is_quoted()
        && !mention.is_example()
        && !mention.is_in_broken_sample()
        && !is_from_elsewhere
        // The line itself says that the name is gone.
        && !mention.line_has(&["no longer"])
        && !is_short_for_full_name()
        // An attempt allows for the skill's absence.
        && !mention.context().words_before().ends_with(&["to".to_owned(), "try".to_owned()])
}

/// Whether nothing in `name` ties it to this catalog: no plugin's prefix, no likeness to a skill here, no such skill
/// in the last commit and, for a skill that the model is to use, no first word in common with one.
fn may_be_installed_separately(page: &Page, name: NameReference, catalog: &Catalog) -> bool {
    let written = page.file.slice(name.span);
    let is_of_a_family = || {
        let family = written.split_inclusive('-').next().unwrap_or(written);
        let mut skills = catalog.callable().skills.iter();
        family.ends_with('-') && skills.any(|known| known.starts_with(family))
    };
    !written.contains(':')
        && lookalike(written, catalog).is_none()
        && (name.naming == Naming::Related || !is_of_a_family())
        && !catalog.has_lost_skill(written)
}

/// Whether plain prose gives a skill's name without its first words, which the model can still find.
fn is_short_for_a_skill(page: &Page, name: NameReference, catalog: &Catalog) -> bool {
    let written = page.file.slice(name.span);
    name.naming == Naming::Unmarked
        && lookalike(written, catalog).is_some_and(|meant| meant.ends_with(&format!("-{written}")))
}

/// Whether the sentence goes on to say where the skill is, as "in the harbour project" does.
fn is_placed_in_a_project(page: &Page, name: Span) -> bool {
    let after = Mention::new(page, name).context().words_after();
    let place: Vec<&String> = after
        .iter()
        .skip_while(|word| !lists("in from of", word))
        .collect();
    // With no name before it, "the repo" is this one.
    place
        .windows(2)
        .any(|pair| !is_stop_word(pair[0]) && lists("project repo repository", pair[1]))
}

/// Whether `name` is in a table's first cell and the next cell calls a skill that is here, as in a table of old and new.
fn is_replaced_in_row(page: &Page, name: Span, catalog: &Catalog) -> bool {
    let (before, after) = line_around(&page.file.text, name);
    let next_cell = after.split('|').nth(1).unwrap_or_default();
    let call = next_cell
        .trim_start_matches([' ', '`', '/'])
        .split([' ', '`'])
        .next();
    let successor = call.and_then(|call| call.rsplit(':').next());
    before.trim_matches([' ', '`', '/']) == "|"
        && successor.is_some_and(|name| catalog.callable().has(name))
}

/// Whether `nearest_first`, the words on one side of a name, has a "skill" that is near, or is beside no other name.
fn speaks_of_a_skill<'a>(nearest_first: impl Iterator<Item = &'a str>) -> bool {
    const MAX_WORDS_BETWEEN: usize = 2;
    let words = Vec::from_iter(nearest_first.filter(|word| word.contains(char::is_alphabetic)));
    let is_name = |word: &&str| word.starts_with('`');
    let is_about_it = |at: usize| {
        let mut neighbours = words[at.saturating_sub(1)..].iter().take(3);
        words[..at].iter().filter(|word| !is_name(word)).count() <= MAX_WORDS_BETWEEN
            || !neighbours.any(is_name)
    };
    (0..words.len()).any(|at| has_phrase(words[at], "skill") && is_about_it(at))
}

/// Whether `plugin:name` is a slash command, or is called a skill. Labels, tags and directives have the same form.
fn is_qualified_call(page: &Page, name: Span, catalog: &Catalog) -> bool {
    // `plugin:skills/name` gives a path in that plugin.
    // `plugin:group:{name}` is a pattern, and "there is no `/plugin:name`" is true.
    let rest = &page.file.text[name.end..];
    let is_partial = ["/", ":{", ":<", ":*"]
        .iter()
        .any(|more| rest.starts_with(more));
    if is_partial || Mention::new(page, name).context().is_denied() {
        return false;
    }
    let (before, _) = line_around(&page.file.text, name);
    // A plugin marks what it writes with comments such as `<!-- plugin:start -->` and `<!-- /plugin:start -->`.
    if before.trim_end_matches([' ', '/']).ends_with("<!--") {
        return false;
    }
    // Two slashes start a comment, as in Go's `//go:build`.
    if !before.ends_with('/') || before.ends_with("//") {
        let sentence = Mention::new(page, name).context();
        return speaks_of_a_skill(sentence.before.split_whitespace().rev())
            || speaks_of_a_skill(sentence.after.split_whitespace());
    }
    // A workflow is a slash command too, and only running it tells its name.
    let plugin = catalog.plugin_around(page.path());
    !plugin.is_some_and(|plugin| catalog.has_entry(plugin.folder(), "workflows"))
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
    let joined = written.replace(':', "-");
    let help = match Some(joined.as_str())
        .filter(|name| catalog.callable().has(name))
        .or_else(|| lookalike(bare, catalog))
    {
        Some(meant) => format!("did you mean `{prefix}{meant}`?"),
        None => "name a skill that is here, say where to install this one, or remove it".to_owned(),
    };
    Finding::new(
        page.at(name),
        format!(
            "the catalog has no skill{} `{written}`",
            if prefix.is_empty() { "" } else { " or command" }
        ),
        help,
    )
    .about_its_text()
}
