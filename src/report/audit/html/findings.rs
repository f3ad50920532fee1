//! One finding, as an item of a list.

use super::{
    filter::Filter,
    markup::{Html, html, message},
};
use crate::{
    audit::Audit, check::Diagnostic, report::audit::wording, source::Place, text::phrasing::counted,
};

/// A finding that names a thousand skills cannot stand whole in each of their rows.
const MAX_LISTED_BYTES: usize = 300;

/// Whether one finding stands for several skills.
pub fn is_shared(diagnostic: &Diagnostic) -> bool {
    diagnostic.finding.concerns.len() > 1
}

pub fn in_full(diagnostic: &Diagnostic, audit: &Audit<'_>) -> Html {
    let place = wording::location(diagnostic, audit);
    html!(
        "<p class=source>{badge} {place}</p><p class=message>{words}</p><p class=help>{help}</p>",
        badge = rule_badge(diagnostic),
        place = place.as_deref().unwrap_or("the whole catalog"),
        words = message(&diagnostic.finding.message),
        help = message(&diagnostic.finding.help),
    )
}

/// The parts of a finding that are the same in every row that has it.
pub struct RowFinding {
    badge: Html,
    others: Option<Html>,
    words: Html,
}

impl RowFinding {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let finding = &diagnostic.finding;
        let (words, others) = if is_shared(diagnostic) {
            let others = counted(finding.concerns.len() - 1, "other skill");
            (
                shortened(&finding.message),
                Some(html!(
                    " <span class=others>(also in {others})</span>",
                    others
                )),
            )
        } else {
            (message(&finding.message), None)
        };
        // The search passes over a message that names other skills.
        let class = match diagnostic.skill {
            Some(_) => "message",
            None => "message catalog-wide",
        };
        Self {
            badge: rule_badge(diagnostic),
            others,
            words: html!(
                "<p class=\"{class}\">{words}</p><p class=help>{help}</p>",
                class,
                words,
                help = message(&finding.help),
            ),
        }
    }

    pub fn at(&self, place: &Place) -> Html {
        html!(
            "<li><p class=source>{badge} {place}{others}</p>{words}</li>\n",
            badge = self.badge,
            place = wording::file_and_line(place),
            others = self.others,
            words = self.words,
        )
    }
}

/// Without its list of skills, if that is long.
fn shortened(whole: &str) -> Html {
    match whole.split_once(": `") {
        Some((lead, names)) if names.len() > MAX_LISTED_BYTES => {
            html!("{lead}, this one among them", lead = message(lead))
        }
        _ => message(whole),
    }
}

fn rule_badge(Diagnostic { rule, severity, .. }: &Diagnostic) -> Html {
    let severity = severity.name();
    Filter::rule(rule.id()).button(
        html!("class=\"badge {severity}\"", severity),
        html!("{severity} {rule}", severity, rule = rule.id()),
    )
}
