//! The numbers that rules compare with, as they stand for one file.

use std::path::Path;

use super::{Config, settings::Override};

pub struct Thresholds {
    pub max_trigger_words: usize,
    pub min_description_words: usize,
    pub overlap_percent: usize,
    pub skill_tokens: Limit,
    pub skill_lines: Limit,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    /// How far past `most` is not worth a word.
    spare: usize,
}

/// What the Agent Skills specification advises. These are round figures, so a tenth more passes.
const ADVISED_TOKENS: Limit = Limit {
    most: 5_000,
    spare: 500,
};
const ADVISED_LINES: Limit = Limit {
    most: 500,
    spare: 50,
};

impl Limit {
    fn exactly(most: usize) -> Self {
        Self { most, spare: 0 }
    }

    /// Whether the settings give it.
    pub fn is_own(self) -> bool {
        self.spare == 0
    }

    pub fn is_passed_by(self, size: usize) -> bool {
        size > self.most + self.spare
    }

    /// Whether `size` is worth a rewrite: past a figure of the user's own, or twice an advised one.
    pub fn is_far_passed_by(self, size: usize) -> bool {
        size > if self.is_own() {
            self.most
        } else {
            2 * self.most
        }
    }
}

impl Config {
    pub fn thresholds(&self, path: &Path) -> Thresholds {
        let overridden =
            |read: fn(&Override) -> Option<usize>| self.overrides_at(path).find_map(read);
        let general = &self.settings;
        Thresholds {
            max_trigger_words: overridden(|scope| scope.max_trigger_words)
                .unwrap_or(general.max_trigger_words),
            min_description_words: overridden(|scope| scope.min_description_words)
                .unwrap_or(general.min_description_words),
            overlap_percent: overridden(|scope| scope.overlap_percent)
                .unwrap_or(general.overlap_percent),
            skill_tokens: overridden(|scope| scope.max_skill_tokens)
                .or(general.max_skill_tokens)
                .map_or(ADVISED_TOKENS, Limit::exactly),
            skill_lines: overridden(|scope| scope.max_skill_lines)
                .or(general.max_skill_lines)
                .map_or(ADVISED_LINES, Limit::exactly),
        }
    }
}
