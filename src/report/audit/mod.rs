//! Four renderings of one audit.

mod changes;
mod host_grid;
mod html;
mod human;
mod json;
mod listings;
mod markdown;
mod model_view;
mod wording;

use clap::ValueEnum;
pub use listings::listings;

use super::Style;
use crate::{audit::Audit, change::with_checksum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// One screen, with what to do first
    Human,
    /// One JSON object, with every finding
    Json,
    /// For a pull request or a CI summary
    Markdown,
    /// One page to search and sort, which needs no network
    Html,
}

pub fn render(audit: &Audit<'_>, format: Format, style: Style) -> String {
    match format {
        Format::Human => human::render(audit, style),
        // With its checksum wherever it goes, so that a program reads the same from a file as from a pipe.
        Format::Json => with_checksum(&json::render(audit)),
        Format::Markdown => markdown::render(audit),
        Format::Html => html::render(audit),
    }
}
