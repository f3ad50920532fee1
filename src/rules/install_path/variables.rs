//! The variables in a page's text that Claude Code leaves as they are. The shell that its model uses has none of them.

use std::path::Path;

use crate::{
    catalog::{Catalog, Page, Skill, references::Mention},
    hosts::{FILLED_IN, Host, PluginFormat},
    rules::{Finding, Fix, plugin::launch::PLUGIN_ROOT},
    source::Span,
    text::lists,
};

const SKILL_FOLDER: &str = "CLAUDE_SKILL_DIR";

/// Whether `name` looks like one by which Claude Code gives a plugin's or a skill's folder, and is none.
pub fn is_made_up(name: &str) -> bool {
    (name.starts_with("CLAUDE_PLUGIN") || name.starts_with("CLAUDE_SKILL"))
        && !name.starts_with("CLAUDE_PLUGIN_OPTION_")
        && !lists(FILLED_IN, name)
}

/// A variable at the start of a path.
struct PathStart<'a> {
    /// From the `$` on.
    span: Span,
    name: &'a str,
    is_braced: bool,
    rest: &'a str,
}

impl<'a> PathStart<'a> {
    /// The one whose name starts at `start`.
    fn at(text: &'a str, start: usize) -> Option<Self> {
        let is_braced = text[..start].ends_with("${");
        let before = text[..start].strip_suffix(if is_braced { "${" } else { "$" })?;
        let after = text[start..].trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
        let name = &text[start..text.len() - after.len()];
        let after = if is_braced {
            after.strip_prefix('}')?
        } else {
            after
        };
        let path = after.trim_start_matches('"').strip_prefix('/')?;
        let rest = path
            .split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))
            .next()?
            .trim_end_matches('.');
        (!rest.is_empty() && !before.ends_with('\\')).then(|| Self {
            span: Span::new(before.len(), text.len() - after.len()),
            name,
            is_braced,
            rest,
        })
    }
}

pub fn check(page: &Page, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let mut starts = page
        .spans_of("CLAUDE_")
        .filter_map(|name| PathStart::at(&page.file.text, name.start))
        .peekable();
    if starts.peek().is_none() {
        return Vec::new();
    }
    let plugin = catalog
        .plugin_around(page.path())
        .filter(|plugin| plugin.is_for(PluginFormat::Of(Host::Claude)));
    let own = skill.filter(|skill| {
        skill.definition.path() == page.path() && catalog.hosts_of(skill).contains(&Host::Claude)
    });
    let folders: [(&str, Option<&Path>); 2] = [
        (PLUGIN_ROOT, plugin.map(|plugin| plugin.folder())),
        (SKILL_FOLDER, own.map(|skill| skill.folder.as_path())),
    ];
    let describe = |start: PathStart<'_>| {
        let is_meant = |name: &str| match is_made_up(start.name) {
            true => start.name.starts_with("CLAUDE_SKILL") == (name == SKILL_FOLDER),
            false => start.name == name && !start.is_braced,
        };
        let mut meant = folders.into_iter().filter(|(name, _)| is_meant(name));
        // Any other path is an example, for the reader's own plugin.
        let (meant, _) = meant.find(|(_, folder)| {
            folder.is_some_and(|folder| catalog.existing(folder, start.rest).is_some())
        })?;
        report(page, &start, meant)
    };
    starts.filter_map(describe).collect()
}

fn report(page: &Page, start: &PathStart<'_>, meant: &str) -> Option<Finding> {
    let (name, place, mention) = (
        start.name,
        page.at(start.span),
        Mention::new(page, start.span),
    );
    // A page that sets the variable, or falls back on another path, knows that it may be unset.
    let provides_for_it = ["=", ":-"]
        .iter()
        .any(|sign| page.body().contains(&format!("{name}{sign}")));
    // A hook's shell has the variable.
    let is_in_settings = mention
        .fence_language()
        .is_some_and(|language| lists("json jsonc yaml yml", language));
    if provides_for_it || is_in_settings || mention.is_warned_against() {
        return None;
    }
    let braced = format!("${{{meant}}}");
    let help = format!("write `{braced}`");
    let (message, fix) = if name == meant {
        // A here-document may write a file that is to hold the variable itself.
        let fix = Fix::replace("add the braces", &place, braced)
            .guess_if(mention.block_so_far().contains("<<"));
        (
            format!("`${name}` has no braces, so Claude Code does not fill it in"),
            fix,
        )
    } else {
        (
            format!("Claude Code has no variable `{name}`, and does not fill it in"),
            Fix::replace(&help, &place, braced).guess_if(true),
        )
    };
    Some(
        Finding::new(place, message, help)
            .about(start.rest)
            .fix(fix),
    )
}
