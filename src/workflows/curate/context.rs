//! What PROJECT-CONTEXT.md declares: the project's type, its stack and its preferred sub-agents.

use super::{project_type::ProjectType, tool::is_name};
use crate::{
    source::Place,
    syntax::{
        Document,
        markdown::{Block, BlockKind, Markdown},
    },
    workflows::stack::ProjectReader,
};

const PLACES: [&str; 2] = [
    "_00-Project-Management/90-Standards/PROJECT-CONTEXT.md",
    "PROJECT-CONTEXT.md",
];

#[derive(Default)]
pub struct ProjectContext {
    /// Each type that is ticked.
    pub types: Vec<ProjectType>,
    /// The values under "Tech stack" that are filled in.
    pub stack: Vec<String>,
    pub preferred: Vec<Preferred>,
}

/// A name in the sub-agent map.
pub struct Preferred {
    pub agent: String,
    pub work: String,
    pub place: Place,
}

impl ProjectContext {
    pub fn read(reader: &mut ProjectReader<'_>) -> Option<Self> {
        PLACES
            .iter()
            .find_map(|place| reader.document(&reader.root.join(place)))
            .map(|document| Self::parse(&document))
    }

    fn parse(document: &Document) -> Self {
        let markdown = document.markdown();
        let under = |titles: &[&str]| -> Vec<&Block> {
            markdown
                .sections(|key| titles.contains(&key))
                .iter()
                .flat_map(|section| section.blocks)
                .collect()
        };
        let rows = under(&["sub agent mapping", "subagent mapping", "sub agent map"])
            .into_iter()
            .filter(|block| block.kind == BlockKind::Row);
        Self {
            types: under(&["project type"])
                .into_iter()
                .filter_map(|block| ticked_type(markdown, block))
                .collect(),
            stack: under(&["tech stack", "technology stack"])
                .into_iter()
                .filter_map(|block| stack_value(markdown, block))
                .collect(),
            preferred: rows.flat_map(|row| preferred_in(markdown, row)).collect(),
        }
    }
}

/// A ticked item's type, or that of a line which has replaced the list and starts with one.
fn ticked_type(markdown: &Markdown, block: &Block) -> Option<ProjectType> {
    let source = markdown.file.slice(markdown.content_span(block));
    let rest = match source
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
    {
        Some((tick, rest)) => (!tick.trim().is_empty()).then_some(rest)?,
        None => block.is_prose().then_some(source)?,
    };
    let name = rest
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .find(|word| !word.is_empty())?;
    ProjectType::ALL
        .into_iter()
        .find(|known| known.name().eq_ignore_ascii_case(name))
}

fn stack_value(markdown: &Markdown, block: &Block) -> Option<String> {
    let source = markdown.file.slice(block.span);
    let is_placeholder = source.contains("_<")
        || source.contains("*<e.g")
        || source.contains("<e.g.")
        || source.contains("<fill in>");
    let is_text = matches!(
        block.kind,
        BlockKind::Item | BlockKind::Row | BlockKind::Paragraph
    );
    if is_placeholder || !is_text {
        return None;
    }
    let text = markdown.text(block);
    let value = text
        .split_once([':', '|'])
        .map_or(text.as_str(), |(_, value)| value)
        .trim();
    let is_blank = ["", "n/a", "none", "tbd", "todo", "-"]
        .iter()
        .any(|blank| value.eq_ignore_ascii_case(blank));
    (!is_blank).then(|| value.to_owned())
}

fn preferred_in(markdown: &Markdown, row: &Block) -> Vec<Preferred> {
    let cells = markdown.cells(row);
    let [work, agents, ..] = &cells[..] else {
        return Vec::new();
    };
    let source = markdown.file.slice(row.span);
    let mut bars = source.match_indices('|').map(|(at, _)| at);
    let second_cell = row.span.start + bars.find(|&at| at > 0).unwrap_or(0);
    let mut names: Vec<&str> = markdown
        .literals(row)
        .filter(|span| span.start > second_cell)
        .map(|span| markdown.file.slice(span))
        .collect();
    if names.is_empty() && !source.contains('<') && !agents.eq_ignore_ascii_case("n/a") {
        let listed = agents.split('(').next().unwrap_or_default();
        names = listed.split(['/', ',']).map(str::trim).collect();
        names.retain(|name| name.contains('-'));
    }
    let preferred = |name: &str| Preferred {
        agent: name.to_owned(),
        work: work.clone(),
        place: markdown.file.at(row.span),
    };
    names
        .into_iter()
        .filter(|name| is_name(name))
        .map(preferred)
        .collect()
}
