//! Changes that are no edit to carry, though they differ from the base: a slip, or markup that YAML cannot repeat.

use std::sync::LazyLock;

use regex::Regex;

use super::Versions;
use crate::{
    catalog::Page,
    sync::{
        Side, Stated, Topic,
        compare::purpose::better_owner,
        stated::{StatedText, purpose_of},
    },
    text::Terms,
};

/// The texts of one topic that must be left to the author. `now` and `base` are all that the skill says and said.
pub fn texts(versions: Versions<'_>, now: &Stated, base: &Stated) -> Vec<String> {
    let text = |own: &StatedText| own.text.clone();
    let mut doubted = Vec::new();
    for (&side, said) in versions.now {
        let Some((before, page)) = versions.base.get(&side).zip(side.page(versions.skill)) else {
            continue;
        };
        if said == before {
            continue;
        }
        let changed = said.iter().filter(|own| !before.contains(own));
        let known = &versions.catalog.config.settings.platforms;
        // What looks like a dropped platform may only be spelt in a way that we do not know.
        let is_respelt = versions.topic == Topic::Platforms
            && changed.clone().any(|own| !known.contains(&own.text));
        if is_respelt || (side == Side::Readme && is_readme_anothers(versions, now, base)) {
            return versions.now.values().flatten().map(text).collect();
        }
        if matches!(versions.topic, Topic::Purpose | Topic::Limitations) {
            doubted.extend(changed.filter(|own| is_misread(page, own)).map(text));
        }
    }
    doubted
}

/// Whether the README has come to describe another skill, as when that skill's is copied in to start from.
fn is_readme_anothers(versions: Versions<'_>, now: &Stated, base: &Stated) -> bool {
    let [is, was] = [now, base].map(|stated| stated.on(Topic::Purpose).get(&Side::Readme));
    is != was
        && purpose_of(versions.skill, Side::Readme).is_some_and(|purpose| {
            better_owner(versions.skill, versions.catalog, &Terms::of(&purpose.text)).is_some()
        })
}

/// Whether the text that is read at `own` is not what its author means.
fn is_misread(page: &Page, own: &StatedText) -> bool {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^\\])<([A-Za-z][\w-]*)>").unwrap());
    if own.span.start < page.body_start {
        // YAML takes the rest of "runs no #slow tests" for a comment.
        let after = page.file.text[own.span.end..].strip_prefix(" #");
        return after.is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    }
    let outside_code: String = page.file.slice(own.span).split('`').step_by(2).collect();
    // Words that are struck through would count again, and Markdown hides the `<name>` of `<name>_test.go`.
    let is_hidden = |tag: &str| tag != "br" && !outside_code.contains(&format!("</{tag}>"));
    outside_code.contains("~~")
        || TAG
            .captures_iter(&outside_code)
            .any(|found| is_hidden(&found[1]))
}
