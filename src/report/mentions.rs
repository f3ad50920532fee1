use super::inert;
use crate::{author::StaleMention, source::paths, text::phrasing::counted};

/// The places that a move leaves for the user, as `path:line:`, which editors can jump to.
pub fn mentions(mentions: &[StaleMention]) -> String {
    if mentions.is_empty() {
        return String::new();
    }
    let line = |StaleMention {
                    path,
                    line,
                    old,
                    new,
                }: &StaleMention| {
        let change = new
            .as_ref()
            .map_or("may no longer match anything".to_owned(), |new| {
                format!("is now `{new}`")
            });
        format!(
            "{}\n",
            inert::line(&format!(
                "{}:{line}: `{old}` {change}",
                paths::display(path)
            ))
        )
    };
    let lines: String = mentions.iter().map(line).collect();
    format!(
        "\nLeft for you to check: {} of an old path or name\n{lines}",
        counted(mentions.len(), "mention")
    )
}
