//! What a skill can do, for people.

use crate::ship::Abilities;

/// A heading for each list that is not empty, and each of its items on an indented line. None is cut short or left out.
pub fn lines(abilities: &Abilities) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, items) in abilities.labelled() {
        lines.push(format!("  {label}:"));
        // A command may have several lines.
        lines.extend(
            items
                .iter()
                .flat_map(|item| item.lines())
                .map(|line| format!("    {line}")),
        );
    }
    lines
}
