//! The `Rule` that stands for a check in reports, settings and comments, with its manual page.

use std::sync::{Mutex, PoisonError};

use crate::{
    config::{CONFIG_FILE, Check, CheckDemand},
    rules::Rule,
    text::phrasing::{code_series, on_one_line},
};

/// A finding outlives the settings that it was found under, so its rule lasts as long as the program. Settings are
/// loaded many times, and a check that has not changed gets the same rule each time.
static MADE: Mutex<Vec<&'static Rule>> = Mutex::new(Vec::new());

pub fn rule_of(check: &Check) -> &'static Rule {
    let page = page(check);
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(rule) = made
        .iter()
        .find(|rule| rule.name == check.name && rule.manual() == page)
    {
        return rule;
    }
    let rule = Box::leak(Box::new(Rule::of_check(
        check.name.clone().leak(),
        page.leak(),
    )));
    made.push(rule);
    rule
}

fn page(check: &Check) -> String {
    let fault = match &check.demand {
        CheckDemand::Key(key, _) => format!("`{key}` is not as the catalog asks"),
        CheckDemand::Require(pattern) => format!("Nothing matches `{}`", pattern.as_written()),
        CheckDemand::Forbid(pattern) => format!("Something matches `{}`", pattern.as_written()),
        CheckDemand::Beside(path) => format!("`{path}` is missing"),
        CheckDemand::Banned => "A file is not allowed".to_owned(),
        CheckDemand::ListedIn(path) => format!("`{path}` does not name the folder"),
    };
    let summary = on_one_line(check.message.as_deref().unwrap_or(&fault));
    format!(
        "{}.\n\nThis is a `[[check]]` of this catalog's own, in {CONFIG_FILE}. It looks at {}.\n",
        summary.trim_end_matches('.'),
        on_one_line(&code_series(&check.files, "and"))
    )
}
