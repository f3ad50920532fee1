//! The quick test that spares most copies a comparison.

use crate::{
    catalog::{Skill, neutral_terms::paired},
    config::Settings,
    syntax::markdown::Markdown,
    text::plain_words,
};

/// Whether `copy` is `truth` word for word. A rendered page has lost the markup, and may have gained neutral terms.
pub fn is_verbatim(truth: &str, copy: &str, skill: &Skill, settings: &Settings) -> bool {
    if truth == copy {
        return true;
    }
    let words = plain_words(copy);
    let reads_as = |truth: &str| plain_words(truth) == words && signs(truth).eq(signs(copy));
    reads_as(truth)
        || reads_as(&Markdown::render_plain(truth))
        || reads_as(&paired(truth, skill, settings))
}

/// What tells `C#` from `C++`, and `< 5` from `> 5`, although their words are the same.
pub fn signs(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| "<>=≤≥+#%$€£".contains(*c))
}
