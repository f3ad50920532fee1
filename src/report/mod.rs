//! One file per output format. All escaping for output lives here.

mod abilities;
pub mod audit;
mod azure;
pub mod baseline;
mod concise;
mod excerpt;
mod github;
mod gitlab;
mod human;
pub mod inert;
pub mod installed;
pub mod json;
mod junit;
pub mod manual;
mod mentions;
pub mod repair;
pub mod route;
mod sarif;
pub mod schema;
pub mod shipped;
mod summary;
pub mod sync;

use clap::ValueEnum;

pub use human::{ReportStyle, diagnostics};
pub use mentions::mentions;
pub use summary::{SPARSE_CHECKOUT, problems, silenced, summary};

use crate::check::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Source lines and help, at most 20 findings of a rule
    #[default]
    Human,
    /// One line a finding
    Concise,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// Errors and warnings for Azure Pipelines
    Azure,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for a test report
    Junit,
    /// A GitLab Code Quality report
    Gitlab,
}

/// `--format` for a command that has only these two.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum HumanOrJson {
    Human,
    Json,
}

pub fn render(outcome: &Outcome, format: Format, style: ReportStyle) -> String {
    match format {
        Format::Human => human::render(outcome, style),
        Format::Concise => concise::render(outcome),
        Format::Json => json::render(&json::Findings::of(outcome)),
        Format::Github => github::render(outcome),
        Format::Azure => azure::render(outcome),
        Format::Sarif => sarif::render(outcome),
        Format::Junit => junit::render(outcome),
        Format::Gitlab => gitlab::render(outcome),
    }
}

/// What people are told beside a report that is for a program.
pub fn beside(outcome: &Outcome, format: Format) -> String {
    match format {
        Format::Human | Format::Json => String::new(),
        Format::Sarif if let Some(left_out) = sarif::left_out(outcome) => {
            format!("{left_out}\n{}", summary(outcome))
        }
        _ => summary(outcome),
    }
}
