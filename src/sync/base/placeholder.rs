//! The oldest base of all. Every place of a new skill starts with `new`'s placeholders, recorded or not.

use crate::{
    catalog::{
        Skill,
        skeleton::{PLACEHOLDER, placeholder_description, placeholder_limitation},
    },
    source::Span,
    sync::{
        Side, Stated, Topic,
        stated::{BySide, StatedText},
    },
    text::sentences,
};

/// What `skill` said as `new` wrote it, on the topics where some place still has the placeholder.
pub fn base(skill: &Skill, now: &Stated) -> Option<Stated> {
    let is_placeholder = |own: &StatedText| own.text.starts_with(PLACEHOLDER);
    let first_text = |topic: Topic, side: Side| -> Vec<StatedText> {
        let written = |text: &str| StatedText::new(text, Span::default());
        if topic == Topic::Purpose {
            let count = if side == Side::Prompt { 1 } else { usize::MAX };
            return sentences(&placeholder_description(&skill.name))
                .take(count)
                .map(written)
                .collect();
        }
        let lists = now.on(topic);
        let everywhere = lists[&side]
            .iter()
            .filter(|own| !is_placeholder(own) && lists.values().all(|list| list.contains(own)));
        everywhere
            .cloned()
            .chain([written(&placeholder_limitation())])
            .collect()
    };
    let mut topics: Vec<(Topic, BySide)> = Vec::new();
    for topic in [Topic::Purpose, Topic::Limitations] {
        if now.on(topic).values().flatten().any(is_placeholder) {
            topics.push((
                topic,
                now.on(topic)
                    .keys()
                    .map(|&side| (side, first_text(topic, side)))
                    .collect(),
            ));
        }
    }
    (!topics.is_empty()).then(|| topics.into_iter().collect())
}
