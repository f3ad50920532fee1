//! Words, stems, similarity and the search index. Nothing here knows about skills.

mod any_case;
mod comparison;
mod context;
mod exclusions;
mod force;
mod index;
pub mod lexicon;
pub mod masking;
mod nearest;
mod neighbours;
mod phrase_set;
pub mod phrasing;
mod private_key;
mod quantity;
mod renames;
mod request;
pub mod secrets;
mod sentences;
mod stand_in;
mod synonyms;
mod terms;
mod wording;
mod words;

pub use any_case::AnyCaseFinder;
pub use comparison::Comparison;
pub use context::{Context, condemns, is_conditional, names_a_sample, warns};
pub use exclusions::without_exclusions;
pub use force::{Force, Role, has_modal};
pub use index::SearchIndex;
pub use lexicon::{WordClass, is_denial, is_negated, is_negation, is_stop_word, negates_verb};
pub use nearest::nearest;
pub use neighbours::Neighbours;
pub use phrase_set::PhraseSet;
pub use quantity::number_word;
pub use renames::{Likeness, find_renames};
pub use request::Request;
pub use sentences::{first_sentence, sentences};
pub use stand_in::{has_gap, holds_stand_in, is_stand_in, is_stand_in_target};
pub use synonyms::are_related;
pub use terms::{Term, Terms, stem};
pub use wording::{Word, Wording};
pub use words::{
    find_phrase, has_phrase, in_double_quotes, is_unspaced, lists, phrase_at, plain_words,
    word_count, words,
};
