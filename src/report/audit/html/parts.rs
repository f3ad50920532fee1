//! Markup that several sections use.

use super::markup::{Fillable, Html, html};
use crate::config::Severity;

pub fn section(id: &'static str, title: impl Fillable, body: Html) -> Html {
    html!(
        "<section id={id}>\n<h2>{title}</h2>\n{body}\n</section>\n",
        id,
        title,
        body
    )
}

/// `label` must name the severity, which the colour only repeats.
pub fn badge(severity: Severity, label: &str) -> Html {
    html!(
        "<span class=\"badge {tone}\">{label}</span>",
        tone = severity.name(),
        label
    )
}

/// A whole command, which one click selects.
pub fn command(command: &str) -> Html {
    html!("<code class=command>{command}</code>", command)
}

pub fn chips(items: impl IntoIterator<Item = Html>) -> Html {
    let items: Html = items
        .into_iter()
        .map(|item| html!("<li>{item}</li>", item))
        .collect();
    html!("<ul class=chips>{items}</ul>", items)
}
