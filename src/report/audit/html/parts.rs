//! Markup that several sections use.

use super::{
    escape::{message, text},
    filter::Filter,
};
use crate::{
    audit::Audit,
    check::Diagnostic,
    config::Severity,
    report::audit::wording,
    text::{phrasing::counted, secrets},
};

pub fn section(id: &str, title: &str, body: &str) -> String {
    format!("<section id={id}>\n<h2>{title}</h2>\n{body}\n</section>\n")
}

/// `label` must name the severity, which the colour only repeats.
pub fn badge(severity: Severity, label: &str) -> String {
    format!("<span class=\"badge {}\">{label}</span>", severity.name())
}

/// Whether one finding stands for several skills.
pub fn is_shared(diagnostic: &Diagnostic) -> bool {
    diagnostic.finding.concerns.len() > 1
}

/// A finding in full, as the content of a list item.
pub fn finding(diagnostic: &Diagnostic, audit: &Audit<'_>) -> String {
    let words = format!(
        "<p class=message>{}</p>",
        message(&diagnostic.finding.message)
    );
    let place = wording::location(diagnostic, audit);
    framed(
        diagnostic,
        place.as_deref().unwrap_or("the whole catalog"),
        &words,
    )
}

/// A finding as a skill's row has it. One that lists a thousand skills cannot stand whole in each of their rows.
pub fn finding_in_row(diagnostic: &Diagnostic, audit: &Audit<'_>) -> String {
    const LONGEST_SHARED: usize = 300;
    if !is_shared(diagnostic) {
        return finding(diagnostic, audit);
    }
    let whole = secrets::mask(&diagnostic.finding.message);
    let last_comma = |(end, _): (usize, char)| whole[..end].rfind("`, ").map_or(end, |at| at + 1);
    let words = match whole.char_indices().nth(LONGEST_SHARED).map(last_comma) {
        Some(end) => message(&whole[..end]) + " … (the to-do list has the rest)",
        None => message(&whole),
    };
    let place = format!(
        "this skill and {}",
        counted(diagnostic.finding.concerns.len() - 1, "other")
    );
    let class = if diagnostic.skill.is_none() {
        "message catalog-wide"
    } else {
        "message"
    };
    framed(
        diagnostic,
        &place,
        &format!("<p class=\"{class}\">{words}</p>"),
    )
}

fn framed(
    Diagnostic {
        rule,
        severity,
        finding,
        ..
    }: &Diagnostic,
    place: &str,
    words: &str,
) -> String {
    let severity = severity.name();
    let badge = Filter::rule(rule).button(
        &format!("class=\"badge {severity}\""),
        &format!("{severity} {}", rule.id()),
    );
    format!(
        "<p class=source>{badge} {}</p>{words}<p class=help>{}</p>",
        text(place),
        message(&finding.help)
    )
}
