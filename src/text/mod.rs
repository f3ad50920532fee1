//! Words, stems, similarity and the search index. Nothing here knows about skills.

mod closed_class;
mod comparison;
mod exclusions;
mod force;
mod index;
mod nearest;
mod neighbours;
mod phrase_set;
pub mod phrasing;
mod quantity;
mod request;
pub mod secrets;
mod sentences;
mod synonyms;
mod terms;
mod wording;
mod words;

pub use closed_class::{WordClass, is_negated, is_negation, is_stop_word, negates_verb};
pub use comparison::Comparison;
pub use exclusions::without_exclusions;
pub use force::{Force, Role, has_modal};
pub use index::SearchIndex;
pub use nearest::nearest;
pub use neighbours::Neighbours;
pub use phrase_set::PhraseSet;
pub use request::Request;
pub use sentences::{first_sentence, sentences};
pub use synonyms::are_related;
pub use terms::{Term, Terms, stem};
pub use wording::{Word, Wording};
pub use words::{
    find_phrase, in_double_quotes, is_unspaced, lists, phrase_at, plain_words, word_count, words,
};
