//! Edits to the table or list of a README's "Supported platforms".

use super::{markup, reword};
use crate::{
    catalog::{
        Limitations, Page,
        platforms::{self, Stance, Support},
    },
    change::Edit,
    config::Settings,
    source::Span,
    sync::shown::ShownText,
    syntax::markdown::{Block, BlockKind, escape},
    text::words,
};

/// Makes the section say that the platform `id` is supported.
pub fn add(readme: &Page, id: &str, settings: &Settings) -> Option<Edit> {
    let (markdown, support) = (readme.markdown(), readme.support(&settings.platforms));
    let is_partial = support.find(id, Stance::Partial).is_some();
    let extent = if is_partial { "Partial" } else { "Full" };
    let edit = match own_block(readme, support, id) {
        Some(row) => restate_extent(readme, row, id, extent),
        None => {
            let last = markdown.block_at(support.in_section().last()?.span.start)?;
            let title = platforms::title(id);
            match last.kind {
                BlockKind::Row => {
                    let further_cells = " |".repeat(markdown.cells(last).len().saturating_sub(2));
                    let end = readme.file.line_at(last.span.start).end;
                    let row = format!("\n| {} | {extent} |{further_cells}", escape(title));
                    Some(Edit::replace(Span::empty(end), row))
                }
                BlockKind::Item => markup::add_entry(readme, section(readme, support)?, title),
                _ => None,
            }
        }
    };
    edit.filter(|edit| is_supported_after(readme, edit, id, settings) == Some(true))
}

/// Takes the platform `id` out of the section. A row with notes stays, and says "Not supported".
pub fn remove(readme: &Page, id: &str, settings: &Settings) -> Option<Edit> {
    let support = readme.support(&settings.platforms);
    let block = own_block(readme, support, id)?;
    let text = match block.kind {
        // Markdown does not show a cell past the header's last.
        BlockKind::Row => readme
            .file
            .slice(readme.file.line_at(block.span.start))
            .to_owned(),
        _ => readme.markdown().text(block),
    };
    is_bare(&text, id)
        .then(|| markup::remove_entry(readme, section(readme, support)?, block.span))
        .flatten()
        .or_else(|| restate_extent(readme, block, id, "Not supported"))
        .filter(|edit| is_supported_after(readme, edit, id, settings) == Some(false))
}

/// Whether `text` has the platform's name and the extent of support at most, so that no note is lost with it.
fn is_bare(text: &str, id: &str) -> bool {
    let is_in_name = |word: &str| id.split('-').any(|part| part.eq_ignore_ascii_case(word));
    words(&platforms::without_names(text))
        .all(|word| platforms::is_verdict_word(word) || is_in_name(word))
}

/// The row or item that is about `id` and no other platform.
fn own_block<'a>(readme: &'a Page, support: &Support, id: &str) -> Option<&'a Block> {
    let claims = support.in_section();
    let span = claims.iter().find(|claim| claim.platform == id)?.span;
    let is_shared = claims
        .iter()
        .any(|claim| claim.span == span && claim.platform != id);
    let block = readme.markdown().block_at(span.start)?;
    (!is_shared && matches!(block.kind, BlockKind::Row | BlockKind::Item)).then_some(block)
}

fn section(readme: &Page, support: &Support) -> Option<Span> {
    let heading = readme.markdown().block_at(support.heading?.start)?;
    Some(Span::new(
        heading.span.start,
        support.in_section().last()?.span.end,
    ))
}

/// Rewrites the cell after the platform's name.
fn restate_extent(readme: &Page, row: &Block, id: &str, extent: &str) -> Option<Edit> {
    let cells = readme.markdown().cells(row);
    let column = cells
        .iter()
        .position(|cell| platforms::is_named_in(cell, id))?;
    let (name, old) = (&cells[column], cells.get(column + 1)?);
    let shown = ShownText::of_block(readme.markdown(), row).text;
    let new = shown.replacen(&format!("{name} {old}"), &format!("{name} {extent}"), 1);
    reword::block(readme, row.span.start, &new).filter(|_| is_bare(old, id))
}

fn is_supported_after(readme: &Page, edit: &Edit, id: &str, settings: &Settings) -> Option<bool> {
    let edited = reword::after(readme, edit)?;
    let support = Support::of(&edited, &Limitations::of(&edited), &settings.platforms);
    let mut own = support
        .in_section()
        .iter()
        .filter(|claim| claim.platform == id)
        .peekable();
    Some(own.peek().is_some() && own.all(|claim| claim.stance != Stance::Unsupported))
}
