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

use super::ReportStyle;
use crate::{audit::Audit, change::with_checksum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum AuditFormat {
    /// One screen, with what to do first
    Human,
    /// One JSON object, with every finding
    Json,
    /// For a pull request or a CI summary
    Markdown,
    /// One page to search and sort, which needs no network
    Html,
}

pub fn render(audit: &Audit<'_>, format: AuditFormat, style: ReportStyle) -> String {
    match format {
        AuditFormat::Human => human::render(audit, style),
        // With its checksum wherever it goes, so that a program reads the same from a file as from a pipe.
        AuditFormat::Json => with_checksum(&json::render(audit)),
        AuditFormat::Markdown => markdown::render(audit),
        AuditFormat::Html => html::render(audit),
    }
}
