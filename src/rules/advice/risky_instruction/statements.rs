//! Sentences that say what someone else does, and give the model no order.

use crate::{
    catalog::references::Mention,
    syntax::markdown::BlockKind,
    text::{WordClass, Wording, has_phrase},
};

/// Whether the clause says what something is able to do: "a sandbox that can still read …".
pub fn tells_of_ability(mention: &Mention<'_>) -> bool {
    clause_about_others(mention).is_some_and(|clause| {
        let mut words = clause.words().iter();
        words.any(|word| word.class == WordClass::Modal && word.key == "can")
    })
}

/// Whether the words are the aim of another verb, which someone else does: "users will try to …".
/// Right after a modal, as in "the agent has to …", they are an order.
pub fn tells_of_aim(mention: &Mention<'_>) -> bool {
    clause_about_others(mention).is_some_and(|clause| {
        let words = clause.words();
        let modal = words.iter().rfind(|word| word.class == WordClass::Modal);
        modal.is_some_and(|modal| clause.text()[modal.span.end..].ends_with(" to"))
    })
}

/// The clause of prose that runs up to the words, unless it addresses its reader.
fn clause_about_others(mention: &Mention<'_>) -> Option<Wording> {
    if mention.block_kind()? == BlockKind::Code {
        return None;
    }
    let mut words = mention.context().words_before();
    words.reverse();
    let clause = words.join(" ");
    (!has_phrase(&clause, "you")).then(|| Wording::of(&clause))
}
