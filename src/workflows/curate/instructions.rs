//! What the project's instructions say of the installed tools. Only a table or a list of ranks sets one. Any other
//! sentence that names a tool is handed on as evidence, for a reader to judge.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    rank::Rank,
    tool::{Tool, ToolKind},
};
use crate::{
    source::paths,
    syntax::{
        Document,
        markdown::{Block, BlockKind, Markdown, heading_key},
    },
    text::{phrasing::clip, sentences},
};

pub const FILES: [&str; 4] = [
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "CLAUDE.local.md",
];

const MAX_SENTENCES_PER_TOOL: usize = 10;
const MAX_SENTENCE_CHARACTERS: usize = 400;

/// A sentence that names a tool.
#[derive(Clone, Debug, Serialize)]
pub struct ToolEvidence {
    /// As in `CLAUDE.md:12`.
    pub source: String,
    /// The heading or the line that introduces it, if there is one.
    pub under: Option<String>,
    pub text: String,
}

/// What is said of one tool.
#[derive(Clone, Default)]
pub struct ToolRemarks {
    /// The last rank that it is given, and where.
    pub rank: Option<(Rank, String)>,
    pub evidence: Vec<ToolEvidence>,
}

/// The remarks on each of `tools`, in their order.
pub fn read(documents: &[Document], tools: &[Tool]) -> Vec<ToolRemarks> {
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, tool) in tools.iter().enumerate() {
        for name in [&tool.id, &tool.alias] {
            by_name.entry(name.to_lowercase()).or_default().push(index);
        }
    }
    let tools_named = |name: &str| {
        if let Some(prefix) = name.strip_suffix('*').filter(|it| it.ends_with(['-', ':'])) {
            return Vec::from_iter((0..tools.len()).filter(|&at| tools[at].id.starts_with(prefix)));
        }
        let name = name.to_lowercase();
        let without_plugin = || by_name.get(name.rsplit(':').next()?);
        let found = by_name.get(&name).or_else(without_plugin);
        found.cloned().unwrap_or_default()
    };
    let mut remarks = vec![ToolRemarks::default(); tools.len()];
    for document in documents {
        let markdown = document.markdown();
        let mut under: Option<String> = None;
        for block in markdown.blocks.iter().filter(|block| block.is_prose()) {
            let text = markdown.cells(block).join(" | ");
            let line = document.file.line_of(block.span.start);
            let source = format!("{}:{line}", paths::display(document.path()));
            if let Some((name, rank)) = stated_rank(block, &text, under.as_deref()) {
                for index in tools_named(name) {
                    remarks[index].rank = Some((rank, source.clone()));
                }
            }
            for sentence in sentences(&text) {
                let mut named: Vec<usize> = names_in(sentence, markdown, block)
                    .flat_map(tools_named)
                    .collect();
                named.sort_unstable();
                named.dedup();
                // AGENTS.md and CLAUDE.md are often copies.
                named.retain(|&index| {
                    let known = &remarks[index].evidence;
                    known.len() < MAX_SENTENCES_PER_TOOL
                        && known
                            .iter()
                            .all(|other| other.text != sentence || other.under != under)
                });
                for index in named {
                    remarks[index].evidence.push(ToolEvidence {
                        source: source.clone(),
                        under: under.clone(),
                        text: clip(sentence, MAX_SENTENCE_CHARACTERS).into_owned(),
                    });
                }
            }
            let is_lead_in = block.kind == BlockKind::Paragraph && text.ends_with(':');
            if block.heading_level().is_some() || markdown.is_bold_line(block) || is_lead_in {
                under = Some(clip(&text, MAX_SENTENCE_CHARACTERS).into_owned());
            }
        }
    }
    remarks
}

/// A name with what invokes it: `/ship`, `@agent-scout`, `kit:deploy`, `azure-*`.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u:(@agent-|[@/])?([[:alnum:]](?:[-\w:]*[\w*])?))").unwrap());

/// A row or an item such as "sql-tuner: MED", or an item of a list headed "Excluded tools" or "Preferred agents".
fn stated_rank<'a>(block: &Block, text: &'a str, under: Option<&str>) -> Option<(&'a str, Rank)> {
    let name = NAME
        .captures(text)
        .filter(|name| name.get_match().start() == 0)?;
    let rest = text[name.get_match().end()..].trim_start();
    let is_entry = rest.is_empty() || rest.starts_with([':', '|', '-', '–', '—', '(']);
    if !is_entry || !matches!(block.kind, BlockKind::Item | BlockKind::Row) {
        return None;
    }
    let mut cells = rest.split([':', '|', '–', '—', '(', ')']).map(str::trim);
    let by_cell = cells.find_map(|cell| Rank::ALL.into_iter().find(|rank| rank.name() == cell));
    let by_heading = || {
        let heading = heading_key(under?);
        let (verb, things) = heading.split_once(' ').unwrap_or((&heading, "tools"));
        let is_of_tools = things == "tools"
            || ToolKind::ALL
                .iter()
                .any(|kind| kind.heading().eq_ignore_ascii_case(things));
        match verb {
            "excluded" if is_of_tools => Some(Rank::Low),
            "preferred" if is_of_tools => Some(Rank::High),
            _ => None,
        }
    };
    Some((name.get(2)?.as_str(), by_cell.or_else(by_heading)?))
}

/// A name of one word, such as `review`, counts only where it is set apart: in code, after a `/`, or as a whole item.
fn names_in<'a>(
    sentence: &'a str,
    markdown: &'a Markdown,
    block: &'a Block,
) -> impl Iterator<Item = &'a str> {
    NAME.captures_iter(sentence).filter_map(move |found| {
        let name = found.get(2)?.as_str();
        let is_in_path = sentence[..found.get_match().start()]
            .ends_with(|c: char| c.is_alphanumeric() || c == '.');
        let is_set_apart = found.get(1).is_some()
            || name.contains(['-', '_', ':'])
            || name == sentence
            || markdown
                .literals(block)
                .any(|span| markdown.file.slice(span).trim_matches('`') == name);
        (is_set_apart && !is_in_path).then_some(name)
    })
}
