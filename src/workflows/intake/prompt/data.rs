//! What a request says about keeping files and records.

use super::{Attitude, Denied, NamedTechnology, PhraseRange, Stated, Unsure, UserPrompt};
use crate::{
    text::{is_denial, words},
    workflows::stack::{
        Store,
        mentions::{attitude, phrases_in, words_after},
    },
};

const FILES: &str = "photo,photos,image,images,picture,pictures,video,videos,file,files,documents,attachment,attachments,\
    media,pdf,pdfs,upload,uploads,avatars,recordings";
const NOT_USERS_FILES: &str = "docker container social config* log source static";
const KEEPING: &str = "upload* store stores stored storing storage save* saving share* sharing keep* host hosts serve \
    serves attach* gallery archive*";
const DATA: &str = "database,databases,db,datastore,data store,data stores,persistence,persist,persists,persisted,storage,\
    save,saves,saved,saving,store,stored,stores,storing,relational,sql,crud";

impl UserPrompt {
    /// Whether it keeps files. Files that are only spoken of may be read and dropped.
    pub fn files(&self) -> Option<Attitude> {
        let mut attitudes = Vec::new();
        for phrase in phrases_in(&self.text, FILES) {
            if self.follows(&phrase, 1, NOT_USERS_FILES) || self.are_records(&phrase) {
                continue;
            }
            // "Uploads" says by itself that they are kept.
            let start = phrase.start..phrase.start;
            let is_kept = self.follows(&phrase, 5, KEEPING) || self.precedes(&start, 4, KEEPING);
            let after = words_after(&self.text, phrase.end);
            attitudes.push(match attitude(&self.text, &phrase) {
                Stated if after.iter().take(3).any(|word| is_denial(word)) => Denied,
                Stated if !is_kept || self.is_kept_in_database(&phrase) => Unsure,
                other => other,
            });
        }
        attitudes.into_iter().min()
    }

    /// Whether it keeps data other than files.
    pub fn data(&self) -> Option<Attitude> {
        let files = FILES.replace(',', " ");
        let is_about_files =
            |it: &PhraseRange| self.follows(it, 2, &files) || self.precedes(it, 2, &files);
        let said = self.agreed(self.find(DATA).filter(|it| !is_about_files(it)));
        said.or((self.says("stateless") == Some(Stated)).then_some(Denied))
    }

    /// Whether `mention` is of a store that is no part of the application: "calls the Redis Cloud API".
    pub(super) fn is_only_spoken_of(&self, mention: &NamedTechnology) -> bool {
        let phrase = &mention.range;
        let is_topic = self.follows(phrase, 1, "about monitors monitoring teaches compares")
            || self.precedes(phrase, 1, "pricing docs documentation tutorial*");
        let is_called = self.precedes(phrase, 4, "api apis")
            && self.follows(phrase, 3, "call* consum* poll* wrap*");
        mention.technology.store().is_some() && (is_topic || is_called)
    }

    /// Whether `phrase` is "documents" in the sense of a database's records.
    fn are_records(&self, phrase: &PhraseRange) -> bool {
        self.text[phrase.clone()].eq_ignore_ascii_case("documents")
            && !self.follows(phrase, 3, "upload* attach* scan* pdf word")
            && (self.is_kept_in_database(phrase)
                || self.follows(phrase, 1, "json bson nosql db cosmos* mongo*"))
    }

    /// "Photos in Postgres", but not "photos and their tags in Postgres".
    fn is_kept_in_database(&self, phrase: &PhraseRange) -> bool {
        let (_, later) = self.mentions_around(phrase);
        later.iter().take(2).any(|mention| {
            let link = self.link(phrase, &mention.range).unwrap_or_default();
            let first =
                words(&link).find(|word| matches!(*word, "in" | "into" | "to" | "and" | "with"));
            mention
                .technology
                .store()
                .is_some_and(|it| it != Store::Blob)
                && matches!(first, Some("in" | "into" | "to"))
        })
    }
}
