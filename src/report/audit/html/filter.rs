//! What the table of skills can be narrowed to. A row lists its tags, and a button those that it asks for.

use super::markup::{Fillable, Html, address_part, html};
use crate::{audit::Task, config::Severity, hosts::Host};

pub struct Filter {
    /// As it stands in the address. Commas part tags that must all be there.
    pub tag: String,
    /// Shown while the filter is on.
    pub label: String,
}

impl Filter {
    pub fn valid() -> Self {
        Self {
            tag: "valid".to_owned(),
            label: "valid skills".to_owned(),
        }
    }

    pub fn severity(severity: Severity) -> Self {
        Self::value("severity", severity.name())
    }

    pub fn rule(id: &str) -> Self {
        Self::value("rule", id)
    }

    /// The skills with which anything goes wrong in `host`.
    pub fn host(host: Host) -> Self {
        Self {
            tag: format!("host:{}", host.name()),
            label: format!("trouble in {}", host.facts().title),
        }
    }

    pub fn task(task: &Task) -> Self {
        let words: Vec<&str> = task
            .title
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        Self {
            tag: format!("task:{}", address_part(&words.join("-").to_lowercase())),
            label: task.title.to_owned(),
        }
    }

    pub fn value(key: &str, value: &str) -> Self {
        Self {
            tag: format!("{key}:{}", address_part(value)),
            label: format!("{key} {value}"),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            tag: format!("{},{}", self.tag, other.tag),
            label: format!("{}, {}", self.label, other.label),
        }
    }

    pub fn button(&self, attributes: Html, content: impl Fillable) -> Html {
        let Self { tag, label } = self;
        html!(
            "<button data-filter=\"{tag}\" data-label=\"{label}\" {attributes}>{content}</button>",
            tag,
            label,
            attributes,
            content
        )
    }

    /// A button that looks like a link.
    pub fn link(&self, content: impl Fillable) -> Html {
        self.button(html!("class=link"), content)
    }

    /// An entry of a menu, with the number of skills that it keeps.
    pub fn option(&self, name: &str, skills: usize) -> Html {
        let Self { tag, label } = self;
        html!(
            "<option value=\"{tag}\" data-label=\"{label}\">{name} ({skills})</option>",
            tag,
            label,
            name,
            skills
        )
    }
}
