//! What a skill takes up in a model's context when it is used.

use super::Skill;

/// The mean over public skills. Tokenisers differ, so every count is an estimate.
const BYTES_PER_TOKEN: f64 = 4.3;

impl Skill {
    /// An estimate for SKILL.md, which is read whole each time the skill is used.
    pub fn tokens(&self) -> usize {
        self.definition.page().map_or(0, |page| {
            (page.file.text.len() as f64 / BYTES_PER_TOKEN).ceil() as usize
        })
    }
}
