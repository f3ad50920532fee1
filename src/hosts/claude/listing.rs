//! What Claude Code tells its model of the skills.

use unicode_width::UnicodeWidthStr;

use crate::{
    hosts::{Listed, ListingEntry, LoadedSkill, Omission},
    source::paths,
    syntax::yaml::Node,
};

const MAX_LISTED_DESCRIPTION: usize = 1_536;
const MAX_FIRST_LINE: usize = 100;

/// It calls a skill by its folder, and gives a `name` that differs in brackets.
pub(super) fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    let folder = paths::name(skill.folder);
    let name = skill.in_plugin(&folder);
    if skill.is_manual_only() || skill.value_of("paths").is_some_and(waits_for_a_file) {
        return ListingEntry::absent(&name, Omission::Hidden);
    }
    let mut description = skill
        .description
        .map_or_else(|| first_line(skill), str::to_owned);
    if let Some(when) = skill
        .value_of("when_to_use")
        .filter(|when| !when.is_blank())
        .and_then(Node::text)
    {
        description = format!("{} - {when}", description.trim());
    }
    let lines: Vec<&str> = description
        .trim()
        .split(char::is_control)
        .filter(|line| !line.is_empty())
        .collect();
    let escaped = lines.join(" ").replace('<', "&lt;").replace('>', "&gt;");
    let description = cut_to(escaped, MAX_LISTED_DESCRIPTION, "…");
    let text = match skill.declared_name() {
        declared if declared == folder => format!("- {name}: {description}\n"),
        declared => format!("- {name} ({declared}): {description}\n"),
    };
    ListingEntry {
        characters: text.trim_end().width() + 1,
        ..ListingEntry::new(&name, &description, text)
    }
}

/// Whether `paths` holds the skill back until the model touches a file that matches. `**` matches them all.
fn waits_for_a_file(paths: &Node) -> bool {
    let values = paths
        .items()
        .iter()
        .chain([paths])
        .filter(|value| !value.is_blank());
    let mut patterns = values
        .filter_map(Node::text)
        .flat_map(|text| text.split(','));
    patterns.any(|pattern| !matches!(pattern.trim(), "" | "**"))
}

fn first_line(skill: &LoadedSkill<'_>) -> String {
    let line = skill.body_lines().next().unwrap_or("Skill");
    cut_to(
        line.trim_start_matches('#').trim().to_owned(),
        MAX_FIRST_LINE,
        "...",
    )
}

fn cut_to(text: String, limit: usize, ending: &str) -> String {
    if text.chars().count() <= limit {
        return text;
    }
    let kept = text.chars().take(limit - ending.chars().count());
    kept.chain(ending.chars()).collect()
}

/// Every name stays. Each description in turn is kept whole if it still fits.
pub(super) fn fit_descriptions(entries: &mut [&mut ListingEntry], room: usize) -> String {
    fn name_only(entry: &ListingEntry) -> &str {
        entry.text.split_once(": ").map_or("", |(name, _)| name)
    }
    let name_size = |entry: &ListingEntry| name_only(entry).width() + 1;
    let mut left = room.saturating_sub(entries.iter().map(|entry| name_size(entry)).sum());
    let mut text = String::new();
    for entry in entries {
        match left.checked_sub(entry.characters.saturating_sub(name_size(entry))) {
            Some(rest) => {
                left = rest;
                text += &entry.text;
            }
            None => {
                entry.crowd_out(Listed::Named);
                text += &format!("{}\n", name_only(entry));
            }
        }
    }
    text
}
