//! What the table of skills can be narrowed to. A row lists its tags, and a button those that it asks for.

use super::escape::{address_part, text};
use crate::{audit::Task, config::Severity, rules::Rule};

pub struct Filter {
    /// As it stands in the address. Commas part tags that must all be there.
    pub tag: String,
    /// Plain text, shown while the filter is on.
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

    pub fn rule(rule: &Rule) -> Self {
        Self::value("rule", rule.id())
    }

    pub fn task(task: &Task) -> Self {
        let words: Vec<&str> = task
            .title
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        Self {
            tag: format!("task:{}", words.join("-").to_lowercase()),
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

    /// `attributes` and `content` are already HTML.
    pub fn button(&self, attributes: &str, content: &str) -> String {
        let Self { tag, label } = self;
        format!(
            "<button data-filter=\"{tag}\" data-label=\"{}\" {attributes}>{content}</button>",
            text(label)
        )
    }
}
