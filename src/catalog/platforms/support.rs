//! Reads claims of support out of tables, lists and prose. A claim counts only
//! when it is about the platform itself: "inline comments are not supported in
//! Azure DevOps" is about comments.

use std::ops::Range;

use super::mentions;
use crate::{
    catalog::Limitations,
    source::Span,
    syntax::{
        Document,
        markdown::{Block, BlockKind, Markdown},
    },
    text::{lists, sentences, words},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Full,
    Partial,
    Unsupported,
    /// Named, with words that settle nothing.
    Unclear,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub platform: String,
    pub stance: Stance,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Support {
    /// The text of the "Supported platforms" heading.
    pub heading: Option<Span>,
    /// From that section, then from the limitations sections.
    pub claims: Vec<Claim>,
    /// The platforms that the section deals with. Empty if it only says "all of them".
    pub covered: Vec<String>,
    pub says_all: bool,
}

impl Support {
    pub fn of(document: &Document, limitations: &Limitations, platforms: &[String]) -> Self {
        let markdown = document.markdown();
        let is_wanted = |key: &str| {
            matches!(
                key,
                "supported platforms"
                    | "platforms"
                    | "platform support"
                    | "platforms supported"
                    | "platform compatibility"
            )
        };
        let section = markdown.sections(is_wanted).into_iter().next();
        let limits = limitations
            .platform
            .map_or(Span::default(), |extent| extent.whole);
        let blocks = section
            .iter()
            .flat_map(|section| section.blocks)
            .filter(|block| !limits.contains(block.span.start));

        let mut reader = SupportReader {
            markdown,
            platforms,
            lead_in: Stance::Full,
            header: Vec::new(),
            says_all: false,
            claims: Vec::new(),
        };
        blocks.for_each(|block| reader.read(block));
        let SupportReader {
            mut claims,
            says_all,
            ..
        } = reader;
        let covered = if says_all {
            Vec::new()
        } else {
            claims.iter().map(|claim| claim.platform.clone()).collect()
        };

        for entry in limitations.entries.iter().chain(&limitations.remarks) {
            claims.extend(
                claims_in(&entry.value, platforms).map(|(platform, stance)| Claim {
                    platform: platform.to_owned(),
                    stance,
                    span: entry.span,
                }),
            );
        }
        claims.extend(ruled_out_elsewhere(markdown, platforms));
        Self {
            heading: section.map(|section| markdown.content_span(section.heading)),
            claims,
            covered,
            says_all,
        }
    }

    /// The claims of the "Supported platforms" section. None, if it only says "all of them".
    pub fn in_section(&self) -> &[Claim] {
        &self.claims[..self.covered.len()]
    }

    pub fn find(&self, platform: &str, stance: Stance) -> Option<&Claim> {
        self.claims
            .iter()
            .find(|claim| claim.platform == platform && claim.stance == stance)
    }
}

/// The platforms that the opening, or a section about the skill as a whole, calls unsupported.
fn ruled_out_elsewhere(markdown: &Markdown, platforms: &[String]) -> Vec<Claim> {
    const GENERAL: &str = "compatibility availability requirements prerequisites support note notes purpose overview about usage";
    let mut claims = Vec::new();
    let mut is_general = true;
    for (index, block) in markdown.blocks.iter().enumerate() {
        if block.heading_level().is_some() {
            is_general = index == 0 || lists(GENERAL, markdown.heading_key(index));
        } else if is_general
            && block.is_prose()
            && !mentions_of(markdown.file.slice(block.span), platforms).is_empty()
        {
            let found = claims_in(&markdown.cells(block).join(": "), platforms)
                .filter(|(_, stance)| *stance == Stance::Unsupported);
            claims.extend(found.map(|(platform, stance)| Claim {
                platform: platform.to_owned(),
                stance,
                span: markdown.content_span(block),
            }));
        }
    }
    claims
}

/// The platforms that a limitation calls unsupported or partly supported.
pub fn claims_in<'a>(
    limitation: &str,
    platforms: &'a [String],
) -> impl Iterator<Item = (&'a str, Stance)> + use<'a> {
    let mut found = Vec::new();
    if platforms.iter().all(|id| super::known(id).is_some()) && !super::may_name_known(limitation) {
        return found.into_iter();
    }
    // After the first sentence, "it" is more likely some feature than the skill.
    for (index, sentence) in sentences(limitation).enumerate() {
        if index == 0 || !sentence.to_lowercase().starts_with("it ") {
            let (named, rest) =
                split_subject(sentence.split([';']).next().unwrap_or_default(), platforms);
            if named.is_empty() {
                continue;
            }
            let is_explicit = words(head(&rest)).any(|word| {
                !lists("no none n a not yes", &word.to_lowercase())
                    && !lists(FILLER, &word.to_lowercase())
            });
            let stance = stance(&rest).filter(|stance| {
                is_explicit && matches!(stance, Stance::Partial | Stance::Unsupported)
            });
            found.extend(
                stance
                    .into_iter()
                    .flat_map(|stance| named.iter().map(move |&platform| (platform, stance))),
            );
        }
    }
    found.into_iter()
}

struct SupportReader<'a, 'b> {
    markdown: &'b Markdown,
    platforms: &'a [String],
    /// What a bare name means here: "Not supported:" above a list changes it.
    lead_in: Stance,
    header: Vec<String>,
    says_all: bool,
    claims: Vec<Claim>,
}

impl<'a> SupportReader<'a, '_> {
    fn read(&mut self, block: &Block) {
        let span = self.markdown.content_span(block);
        let cells = self.markdown.cells(block);
        match (block.kind, cells.as_slice()) {
            (BlockKind::HeaderRow, _) => self.header = cells,
            (BlockKind::Row, _) => self.read_row(&cells, span),
            (_, [text]) if block.is_prose() => {
                let source = self.markdown.file.slice(span);
                let is_struck = source.starts_with("[ ]") || source.starts_with("~~");
                self.read_text(block, text, span, is_struck);
            }
            _ => {}
        }
    }

    fn read_row(&mut self, cells: &[String], span: Span) {
        let is_named = |cell: &String| !mentions_of(cell, self.platforms).is_empty();
        let pairs: Vec<(String, Option<&String>)> =
            if self.header.iter().filter(|cell| is_named(cell)).count() > 1 {
                // One column a platform. With a row for each feature, no cell speaks for the whole skill.
                let is_feature = self.header.first().is_some_and(|first| !is_named(first))
                    && stance(&cells[0]).is_some_and(|found| found == Stance::Unclear);
                self.header
                    .iter()
                    .zip(cells)
                    .map(|(name, cell)| (name.clone(), Some(cell).filter(|_| !is_feature)))
                    .collect()
            } else {
                let Some(column) = cells.iter().position(is_named) else {
                    return;
                };
                let is_status = |cell: &String| {
                    ["support", "status", "level", "works", "availab"]
                        .iter()
                        .any(|word| cell.to_lowercase().contains(word))
                };
                let status = self
                    .header
                    .iter()
                    .enumerate()
                    .position(|(index, cell)| index != column && is_status(cell));
                let is_about_gaps = self
                    .header
                    .get(column + 1)
                    .is_some_and(|cell| cell.to_lowercase().contains("limit"));
                vec![(
                    cells[column].clone(),
                    cells
                        .get(status.unwrap_or(column + 1))
                        .filter(|_| status.is_some() || !is_about_gaps),
                )]
            };
        for (subject, status) in pairs {
            let (named, _) = split_subject(&subject, self.platforms);
            self.claim(
                named,
                status
                    .and_then(|cell| stance(cell))
                    .unwrap_or(Stance::Unclear),
                span,
            );
        }
    }

    fn read_text(&mut self, block: &Block, text: &str, span: Span, is_struck: bool) {
        let says = |list: &str| words(text).any(|word| lists(list, &word.to_lowercase()));
        self.says_all |= says("all every") && says("platform platforms three");
        let mut named: Vec<&str> = mentions_of(text, self.platforms)
            .into_iter()
            .map(|(_, id)| id)
            .collect();
        named.dedup();
        if named.is_empty() {
            if text.ends_with(':') || block.heading_level().is_some() {
                self.lead_in = stance(text).unwrap_or(Stance::Full);
            }
            return;
        }
        if self.starts_with_all_except(text) {
            self.says_all = true;
            let (excepted, _) = split_subject(text, self.platforms);
            return self.claim(excepted, Stance::Unsupported, span);
        }
        let mut is_about_skill = true;
        for clause in sentences(text)
            .flat_map(|sentence| sentence.split(';'))
            .flat_map(|clause| clause.split(" but "))
        {
            let (subjects, rest) = split_subject(clause, self.platforms);
            let bare = if block.heading_level().is_some() {
                Stance::Unclear
            } else {
                self.lead_in
            };
            let found = if is_struck {
                Stance::Unsupported
            } else {
                stance(&rest).unwrap_or(bare)
            };
            self.claim(
                subjects,
                if is_about_skill {
                    found
                } else {
                    Stance::Unclear
                },
                span,
            );
            is_about_skill &= found != Stance::Unclear;
        }
        if block.kind == BlockKind::Paragraph {
            self.claim(named, Stance::Unclear, span);
        }
    }

    /// As "All platforms except Azure DevOps" does.
    fn starts_with_all_except(&self, text: &str) -> bool {
        let mentions = mentions_of(text, self.platforms);
        let first = mentions.iter().map(|(range, _)| range.start).min();
        let head = text[..first.unwrap_or_default()].to_lowercase();
        let last = words(&head).filter(|word| !lists(FILLER, word)).last();
        words(&head).any(|word| word == "all" || word.starts_with("every"))
            && matches!(last, Some("except" | "but"))
    }

    fn claim(&mut self, platforms: Vec<&'a str>, stance: Stance, span: Span) {
        self.claims
            .extend(platforms.into_iter().map(|platform| Claim {
                platform: platform.to_owned(),
                stance,
                span,
            }));
    }
}

fn mentions_of<'a>(text: &str, platforms: &'a [String]) -> Vec<(Range<usize>, &'a str)> {
    mentions(text, platforms.iter().map(String::as_str))
}

/// The first run of platform names in `clause`, and the clause without it.
fn split_subject<'a>(clause: &str, platforms: &'a [String]) -> (Vec<&'a str>, String) {
    let mut found = mentions_of(clause, platforms);
    found.sort_by_key(|(range, _)| range.start);
    let is_joined = |pair: &[(Range<usize>, &str)]| {
        let between = clause
            .get(pair[0].0.end..pair[1].0.start)
            .unwrap_or_default();
        words(between).all(|word| lists("and or nor in on", word))
            && !between.contains([':', '(', '—', '–', '-'])
    };
    found.truncate(found.windows(2).take_while(|pair| is_joined(pair)).count() + 1);
    let Some(((first, _), (last, _))) = found.first().zip(found.last()) else {
        return (Vec::new(), clause.to_owned());
    };
    let after = clause[last.end..].trim_start_matches([' ', ':', '—', '–', '-', '|', '(', '→']);
    let rest = format!(
        "{} {after}",
        clause[..first.start].trim_end_matches([' ', ':', '—', '–', '-'])
    );
    (found.into_iter().map(|(_, id)| id).collect(), rest)
}

const FILLER: &str = "is are this the skill it in on for by with at all currently yet has have does do be can also and or both \
    following these platform platforms contexts context chat there use used";

const POSITIVE: &str = "yes supported support supports work works run runs available applicable full fully complete primary native";
const NEGATIVE: &str = "no not none n a unsupported unavailable cannot doesn't isn't aren't";
const PARTIAL: &str = "partial partially partly limited only";

/// Whether `word` can be part of a bare verdict, such as "Not yet supported".
pub fn is_verdict_word(word: &str) -> bool {
    let word = word.to_lowercase();
    [POSITIVE, NEGATIVE, PARTIAL, FILLER]
        .iter()
        .any(|list| lists(list, &word))
}

/// The verdict at the start of a status, before any reason or detail.
fn head(status: &str) -> &str {
    const JOINS: [&str; 7] = ["- ", "via ", "through ", "because ", "since ", "as ", "so "];
    let ends_it = |&(at, c): &(usize, char)| match c {
        ' ' => JOINS.iter().any(|join| status[at + 1..].starts_with(join)),
        _ => matches!(c, ',' | '.' | ';' | ':' | '(' | ')' | '—' | '–'),
    };
    &status[..status
        .char_indices()
        .find(ends_it)
        .map_or(status.len(), |(at, _)| at)]
}

/// What a status such as "Full support via chat" says. `None` if it has no words at all.
fn stance(status: &str) -> Option<Stance> {
    let head = head(status);
    let symbols = [
        ("❌✗✘✖🚫⛔", Stance::Unsupported),
        ("⚠🟡◐🔶", Stance::Partial),
        ("✅✓✔☑", Stance::Full),
    ];
    let symbol = symbols
        .into_iter()
        .find(|(marks, _)| head.contains(|c: char| !c.is_ascii() && marks.contains(c)))
        .map(|(_, stance)| stance);
    let lowercase = head.to_lowercase();
    let said: Vec<&str> = words(&lowercase)
        .filter(|word| !lists(FILLER, word))
        .collect();
    let says = |list: &str| said.iter().any(|word| lists(list, word));
    let is_only = |list: &str| said.iter().all(|word| lists(list, word));

    let is_status = said
        .iter()
        .all(|word| lists(POSITIVE, word) || lists(NEGATIVE, word) || lists(PARTIAL, word));
    Some(match said.first() {
        None => return symbol,
        Some(&"partial" | &"partially" | &"partly") => Stance::Partial,
        _ if is_status && says("partial partially partly limited") => Stance::Partial,
        Some(&"limited") if said.get(1) == Some(&"support") => Stance::Partial,
        _ if is_status && says(NEGATIVE) => {
            if says("full fully") {
                Stance::Partial
            } else {
                Stance::Unsupported
            }
        }
        _ if is_only(POSITIVE) => symbol.unwrap_or(Stance::Full),
        Some(&"full" | &"fully") if !says("except") => Stance::Full,
        _ => symbol.unwrap_or(Stance::Unclear),
    })
}

#[cfg(test)]
mod tests {
    use super::{Stance::*, *};
    use crate::config::Settings;

    fn stance_on_azure(readme: &str) -> Stance {
        let (document, platforms) = (Document::from_text(readme), Settings::default().platforms);
        let support = Support::of(&document, &Limitations::of(&document), &platforms);
        [Unsupported, Partial, Full]
            .into_iter()
            .find(|&stance| support.find("azure-devops", stance).is_some())
            .unwrap_or(Unclear)
    }

    #[test]
    fn the_support_section_is_read_in_every_layout() {
        let table = |status: &str| {
            format!("| Platform | Support |\n|---|---|\n| Azure DevOps / Azure Repos | {status} |")
        };
        let cases = [
            (table("Full support. Does not need a token."), Full),
            (table("❌"), Unsupported),
            (table("Not supported (no editor)"), Unsupported),
            (table("Not fully supported"), Partial),
            (table("Partial: no comments"), Partial),
            (table("No setup is needed"), Unclear),
            (
                "| VS Code | Azure DevOps |\n|---|---|\n| Yes | No |".to_owned(),
                Unsupported,
            ),
            ("- VS Code\n- Azure DevOps".to_owned(), Full),
            ("- **Azure DevOps** — limited".to_owned(), Partial),
            ("All platforms except Azure DevOps.".to_owned(), Unsupported),
            ("Everything but Azure DevOps.".to_owned(), Unsupported),
            ("Not supported:\n\n- Azure DevOps".to_owned(), Unsupported),
            (
                "Works in VS Code and GitHub Copilot, but not in Azure DevOps.".to_owned(),
                Unsupported,
            ),
            (
                "Comments are posted on GitHub but not on Azure DevOps.".to_owned(),
                Unclear,
            ),
        ];
        for (section, expected) in cases {
            assert_eq!(
                stance_on_azure(&format!("## Supported platforms\n\n{section}\n")),
                expected,
                "{section}"
            );
        }
    }

    #[test]
    fn a_missing_feature_is_not_a_missing_platform() {
        let cases = [
            (
                "Azure DevOps is not supported, because it has no editor.",
                Unsupported,
            ),
            ("Does not work in Azure DevOps.", Unsupported),
            ("Azure DevOps support is limited.", Partial),
            ("Azure DevOps: inline comments are not supported.", Unclear),
            ("Draft reviews are not available in Azure DevOps.", Unclear),
            ("Azure Pipelines is not supported.", Unclear),
        ];
        for (entry, expected) in cases {
            assert_eq!(
                stance_on_azure(&format!("## Platform Limitations\n\n- {entry}\n")),
                expected,
                "{entry}"
            );
        }
    }
}
