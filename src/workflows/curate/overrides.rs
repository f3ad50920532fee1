//! What CLAUDE.md says to prefer or leave out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    rank::{Rank, Ranked},
    tool::Tool,
};
use crate::{
    syntax::{Document, markdown::BlockKind},
    text::{is_negation, sentences, words},
    workflows::stack::matches_any,
};

pub const FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

const EXCLUDES: &str =
    "exclu* ignore* avoid* disable* depriorit* skip* ban banned forbid* deprecated irrelevant off";
const PREFERS: &str = "always prefer* priorit* favo* pin pinned promote* essential required";
const USES: &str = "use used using run running invoke invoked call load needed need relevant applicable apply applies";
/// "Ranked high" or a list's "`x` (agent)" is a label. Anything longer is a sentence.
const MAX_WORDS_IN_A_LABEL: usize = 3;

#[derive(Clone, Debug)]
pub struct Override {
    pub rank: Rank,
    /// As in `CLAUDE.md:12`.
    pub source: String,
}

impl Override {
    pub fn ranked(&self) -> Ranked {
        let verb = match self.rank {
            Rank::High => "preferred",
            Rank::Med => "ranked MED",
            Rank::Low => "excluded",
        };
        (self.rank, format!("{verb} by {}", self.source))
    }
}

/// Adds the overrides in `document`, by the tool's index. A later line wins.
pub fn read(
    document: &Document,
    file: &str,
    tools: &[Tool],
    found: &mut FxHashMap<usize, Override>,
) {
    let markdown = document.markdown();
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, tool) in tools.iter().enumerate() {
        [&tool.id, &tool.alias]
            .into_iter()
            .for_each(|name| by_name.entry(name.to_lowercase()).or_default().push(index));
    }
    // What the heading, and a line that ends in a colon, say of the names listed under them.
    let (mut by_heading, mut by_lead): (Option<Rank>, Option<(Rank, usize)>) = (None, None);
    for block in markdown.blocks.iter().filter(|block| block.is_prose()) {
        let text = markdown.text(block).to_lowercase();
        if block.heading_level().is_some() || markdown.is_bold_line(block) {
            (by_heading, by_lead) = (verdict(&text).filter(|_| !text.contains("override")), None);
            continue;
        }
        by_lead = by_lead.filter(|(_, depth)| block.depth > *depth);
        let literals: Vec<String> = markdown
            .literals(block)
            .map(|span| bare(document.file.slice(span)).to_lowercase())
            .collect();
        let inherited = by_lead.map(|(rank, _)| rank).or(by_heading);
        for sentence in sentences(&text).flat_map(|sentence| sentence.split(';')) {
            let is_list_entry = block.kind != BlockKind::Paragraph
                && sentence.split_whitespace().count() <= MAX_WORDS_IN_A_LABEL;
            // A one-word name such as `review` is a name only where it is set apart.
            let is_name = |name: &str| {
                name.contains(['-', ':', '_'])
                    || is_list_entry
                    || literals.iter().any(|literal| literal == name)
            };
            let mut named: Vec<(Range<usize>, Vec<usize>)> = Vec::new();
            for range in name_ranges(sentence) {
                let token = &sentence[range.clone()];
                let name = bare(token);
                let indices = match name.strip_suffix('*').filter(|prefix| prefix.len() > 2) {
                    Some(prefix) => tools
                        .iter()
                        .enumerate()
                        .filter(|(_, tool)| tool.id.starts_with(prefix))
                        .map(|(index, _)| index)
                        .collect(),
                    None => by_name
                        .get(name)
                        .filter(|_| is_name(name) || token != name)
                        .cloned()
                        .unwrap_or_default(),
                };
                named.extend((!indices.is_empty()).then_some((range, indices)));
            }
            let source = format!("{file}:{}", document.file.line_of(block.span.start));
            for (rank, (_, indices)) in ranks(sentence, &named, inherited).into_iter().zip(&named) {
                found.extend(
                    rank.iter()
                        .flat_map(|&rank| indices.iter().map(move |&index| (index, rank)))
                        .map(|(index, rank)| {
                            (
                                index,
                                Override {
                                    rank,
                                    source: source.clone(),
                                },
                            )
                        }),
                );
            }
        }
        if text.ends_with(':') {
            by_lead = verdict(&text).map(|rank| (rank, block.depth));
        }
    }
}

/// The rank that `sentence` gives each name in it. The names' own words say nothing.
fn ranks(
    sentence: &str,
    named: &[(Range<usize>, Vec<usize>)],
    inherited: Option<Rank>,
) -> Vec<Option<Rank>> {
    let before = |at: usize| {
        &sentence[at
            .checked_sub(1)
            .map_or(0, |previous| named[previous].0.end)..named[at].0.start]
    };
    let after = |at: usize| {
        &sentence[named[at].0.end
            ..named
                .get(at + 1)
                .map_or(sentence.len(), |(next, _)| next.start)]
    };
    let is_joiner = |text: &str| {
        words(text).all(|word| matches_any("and or nor the agent skill command plugin", word))
    };
    let mut ranks: Vec<Option<Rank>> = Vec::new();
    while ranks.len() < named.len() {
        let first = ranks.len();
        let last = (first..named.len())
            .find(|&at| at + 1 == named.len() || !is_joiner(after(at)))
            .unwrap_or(first);
        let lead = before(first).rsplit(',').next().unwrap_or_default();
        let mut nearest: Vec<&str> = words(lead)
            .filter(|word| !matches_any("the using running calling invoking", word))
            .collect();
        nearest.reverse();
        let is_passed_over = match nearest[..] {
            ["of", "instead" | "place", ..] | ["than", "rather", ..] => true,
            ["over" | "not", ..] => first > 0,
            _ => false,
        };
        let trail = after(last).split([',', '(']).next().unwrap_or_default();
        let trail = trail.split(" for ").next().unwrap_or_default();
        let rank = if is_passed_over {
            Some(Rank::Low)
        } else {
            stated_rank(trail)
                .or_else(|| verdict(lead))
                .or_else(|| predicate(trail))
        };
        let is_plain_use = words(lead).filter(|word| *word != "the").last() == Some("use");
        ranks.resize(
            last + 1,
            rank.or(inherited).or(is_plain_use.then_some(Rank::High)),
        );
    }
    ranks
}

/// What follows a name, as in "is not used here" or ": excluded".
fn predicate(trail: &str) -> Option<Rank> {
    let opening: Vec<&str> = words(trail)
        .filter(|word| !matches_any("agent* skill* command* plugin*", word))
        .take(4)
        .collect();
    let is_about_it = opening.len() == 1
        || opening.first().is_some_and(|word| {
            matches_any(
                "is are isn't aren't must should does doesn't do don't never not always",
                word,
            )
        });
    is_about_it.then(|| verdict(&opening.join(" "))).flatten()
}

/// A rank that is given by name, as in ": HIGH" or "as low".
fn stated_rank(text: &str) -> Option<Rank> {
    let mut rest = words(text).filter(|word| {
        !matches_any(
            "as is are to at rank ranks ranked tier agent skill command plugin",
            word,
        )
    });
    let rank = rest.next().and_then(rank_named)?;
    // "high-level design" is no rank.
    (!text.contains("-level")).then_some(rank)
}

fn rank_named(word: &str) -> Option<Rank> {
    match word {
        "high" => Some(Rank::High),
        "med" | "medium" => Some(Rank::Med),
        "low" => Some(Rank::Low),
        _ => None,
    }
}

/// What words such as "never use" or "always run" ask for. "Never skip" and "never commit without" ask for use.
fn verdict(text: &str) -> Option<Rank> {
    let count = |patterns: &str| {
        words(text)
            .filter(|word| matches_any(patterns, word))
            .count()
    };
    // "For non-trivial changes, use…" negates no use.
    let negations = words(text)
        .filter(|word| is_negation(word) && *word != "non")
        .count();
    let exclusions = count(EXCLUDES);
    let is_short = words(text).count() <= MAX_WORDS_IN_A_LABEL;
    if let Some(rank) = words(text)
        .find_map(rank_named)
        .filter(|_| is_short && !text.contains("-level"))
    {
        Some(rank)
    } else if exclusions > 0 || (negations > 0 && count(USES) > 0) || negations == 2 {
        Some(if (negations + exclusions.min(1)) % 2 == 1 {
            Rank::Low
        } else {
            Rank::High
        })
    } else {
        (negations == 0 && count(PREFERS) > 0).then_some(Rank::High)
    }
}

/// Where each run of the characters that a name may have stands in `text`.
fn name_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_inner = |c: char| c.is_alphanumeric() || "-_:./@*".contains(c);
    let pieces = text
        .split_inclusive(move |c: char| !is_inner(c))
        .scan(0, move |at, piece| {
            let start = std::mem::replace(at, *at + piece.len());
            Some(
                start
                    ..start
                        + piece
                            .trim_end_matches(|c: char| !c.is_alphanumeric() && c != '*')
                            .len(),
            )
        });
    pieces.filter(|range| !range.is_empty())
}

/// A name without the mark that invokes it.
fn bare(token: &str) -> &str {
    token
        .strip_prefix("@agent-")
        .unwrap_or(token)
        .trim_start_matches(['/', '@'])
}
