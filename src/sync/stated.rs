//! What each of a skill's places says about each topic, at one time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Side,
    compare::{
        limitations::{declared, listings},
        values::{other_values, others_given},
    },
    shown::{ShownText, with_code},
};
use crate::{
    catalog::{
        Catalog, Metadata, Page, Skill,
        platforms::{Claim, Stance},
        stated,
    },
    source::{Span, Spanned},
    syntax::markdown::{Block, BlockKind, Markdown},
    text::{Comparison, Wording, first_sentence, phrasing::on_one_line, sentences},
};

/// Each sentence is compared with each, so only this many of a purpose are followed.
const MAX_SENTENCES: usize = 20;
const MAX_FURTHER_PARAGRAPHS: usize = 3;
/// A paragraph that shares this much of its first sentence with the description's is the purpose.
const ALIKE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Purpose,
    Limitations,
    Shortcut,
    Category,
    Tier,
    Platforms,
}

impl Topic {
    pub const ALL: [Self; 6] = [
        Self::Purpose,
        Self::Limitations,
        Self::Shortcut,
        Self::Category,
        Self::Tier,
        Self::Platforms,
    ];

    /// What messages call it. But for the purpose, this is its key in the frontmatter too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Purpose => "purpose",
            Self::Limitations => "limitations",
            Self::Shortcut => "shortcut",
            Self::Category => "category",
            Self::Tier => "tier",
            Self::Platforms => "platforms",
        }
    }
}

/// A sentence of the purpose, a limitation, a platform or a value. Two with the same text are equal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StatedText {
    pub text: String,
    /// For a sentence, that of the whole purpose.
    #[serde(skip)]
    pub span: Span,
}

impl StatedText {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        let text = text.into();
        Self { text, span }
    }

    fn of(value: &Spanned) -> Self {
        Self::new(on_one_line(&value.value), value.span)
    }
}

impl PartialEq for StatedText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// What each place says of one topic. A place that has no room for the topic is left out.
pub type BySide = BTreeMap<Side, Vec<StatedText>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stated(BTreeMap<Topic, BySide>);

impl Stated {
    pub fn of(skill: &Skill, catalog: &Catalog) -> Self {
        let Some(metadata) = &skill.metadata else {
            return Self::default();
        };
        let read = |topic| match topic {
            Topic::Purpose => purposes(skill),
            Topic::Limitations => limitations(skill, metadata),
            Topic::Shortcut => shortcuts(skill, catalog),
            Topic::Category => values(skill, catalog, topic, metadata.category.get()),
            Topic::Tier => values(skill, catalog, topic, metadata.tier.get()),
            Topic::Platforms => platforms(skill, metadata, catalog),
        };
        Topic::ALL
            .into_iter()
            .map(|topic| (topic, read(topic)))
            .collect()
    }

    pub fn on(&self, topic: Topic) -> &BySide {
        static NOTHING: BySide = BySide::new();
        self.0.get(&topic).unwrap_or(&NOTHING)
    }

    /// Whether every place repeats the frontmatter to the letter, so that no history could show anything to carry.
    pub fn is_uniform(&self) -> bool {
        self.0.iter().all(|(&topic, by_side)| {
            let Some(truth) = by_side.get(&Side::Frontmatter) else {
                return true;
            };
            by_side.values().all(|own| {
                let has_own_words = own.iter().any(|text| !truth.contains(text));
                let lacks_any = || truth.iter().any(|text| !own.contains(text));
                !has_own_words && (topic == Topic::Purpose || own == truth || !lacks_any())
            })
        })
    }

    /// The purpose and the limitations of every place, by which a skill is known under another name.
    pub fn gist(&self) -> String {
        let places = [Topic::Purpose, Topic::Limitations].map(|topic| self.on(topic).values());
        let texts = places.into_iter().flatten().flatten();
        texts
            .map(|own| own.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl FromIterator<(Topic, BySide)> for Stated {
    fn from_iter<I: IntoIterator<Item = (Topic, BySide)>>(topics: I) -> Self {
        Self(
            topics
                .into_iter()
                .filter(|(_, by_side)| !by_side.is_empty())
                .collect(),
        )
    }
}

/// The `description` of `side`, or the paragraph in which the README gives the purpose.
pub fn purpose_of(skill: &Skill, side: Side) -> Option<StatedText> {
    if side != Side::Readme {
        let (text, span) = side.page(skill)?.string("description")?;
        return Some(StatedText::new(on_one_line(text), span));
    }
    let mut paragraphs = purpose_paragraphs(skill)?;
    // A notice or a picture may stand above it.
    let description = skill.description().filter(|_| paragraphs.len() > 1);
    let wanted = description.map(|own| Wording::of(first_sentence(&own.value)));
    let is_alike = |paragraph: &StatedText| {
        let own = Wording::of(first_sentence(&paragraph.text));
        wanted
            .as_ref()
            .is_some_and(|wanted| Comparison::of(wanted, &own).overlap >= ALIKE)
    };
    let at = paragraphs.iter().position(is_alike).unwrap_or(0);
    Some(paragraphs.swap_remove(at))
}

/// The first paragraph of the README's purpose, and the few that follow it under the same heading.
pub fn purpose_paragraphs(skill: &Skill) -> Option<Vec<StatedText>> {
    let readme = skill.readme()?;
    let first = readme
        .purpose()
        .filter(|purpose| !purpose.span.is_empty())?
        .span;
    let markdown = readme.markdown();
    let shown =
        |block: &Block, span| StatedText::new(ShownText::of_block(markdown, block).text, span);
    let below = markdown
        .blocks
        .partition_point(|block| block.span.start <= first.start);
    let further = markdown.blocks[below..]
        .iter()
        .take(MAX_FURTHER_PARAGRAPHS)
        .take_while(|block| block.heading_level().is_none())
        .filter(|block| block.kind == BlockKind::Paragraph)
        .map(|block| shown(block, markdown.content_span(block)));
    Some(
        [shown(markdown.block_at(first.start)?, first)]
            .into_iter()
            .chain(further)
            .collect(),
    )
}

fn purposes(skill: &Skill) -> BySide {
    let mut by_side = BySide::new();
    for side in [Side::Frontmatter, Side::Readme, Side::Prompt] {
        if let Some(purpose) = purpose_of(skill, side) {
            let all = sentences(&purpose.text).take(MAX_SENTENCES);
            by_side.insert(
                side,
                all.map(|text| StatedText::new(text, purpose.span))
                    .collect(),
            );
        }
    }
    by_side
}

fn limitations(skill: &Skill, metadata: &Metadata) -> BySide {
    let Some(declared) = declared(metadata) else {
        return BySide::new();
    };
    let mut by_side = BySide::from([(
        Side::Frontmatter,
        declared.iter().map(StatedText::of).collect(),
    )]);
    for listing in listings(skill) {
        let as_typed =
            |entry: &Spanned| StatedText::new(with_code(listing.page, entry), entry.span);
        by_side.insert(
            listing.side,
            listing.found.entries.iter().map(as_typed).collect(),
        );
    }
    by_side
}

/// `truth`, and whatever `read` finds in the README and the prompt file.
fn single_value(
    skill: &Skill,
    truth: &Spanned,
    read: impl Fn(Side, &Page) -> Vec<Spanned>,
) -> BySide {
    let mut by_side = BySide::from([(Side::Frontmatter, vec![StatedText::of(truth)])]);
    for side in [Side::Readme, Side::Prompt] {
        let found = side
            .page(skill)
            .map(|page| read(side, page))
            .unwrap_or_default();
        if !found.is_empty() {
            by_side.insert(side, found.iter().map(StatedText::of).collect());
        }
    }
    by_side
}

fn shortcuts(skill: &Skill, catalog: &Catalog) -> BySide {
    let Some(truth) = skill.declared_shortcut() else {
        return BySide::new();
    };
    single_value(skill, truth, |side, page| {
        let mut given = others_given(skill, page, catalog);
        if side == Side::Readme {
            let phrases = page.triggers().map(|triggers| triggers.phrases.as_slice());
            let labelled = stated(page, "shortcut");
            let mut listed = phrases.unwrap_or_default().iter().chain(&labelled);
            given.extend(listed.find(|found| found.value == truth.value).cloned());
        } else if given.is_empty() {
            // A prompt file answers to its `name`, or else to its skill's.
            let name = page
                .string("name")
                .map_or(skill.name.as_str(), |(name, _)| name);
            given.push(Spanned::new(
                format!("/{}", name.trim_start_matches('/')),
                Span::default(),
            ));
        }
        given
    })
}

fn values(skill: &Skill, catalog: &Catalog, topic: Topic, truth: Option<&Spanned>) -> BySide {
    let Some(truth) = truth else {
        return BySide::new();
    };
    single_value(skill, truth, |_, page| {
        let mut found = stated(page, topic.name());
        if found.is_empty() {
            return found;
        }
        found.retain(|found| found.value.eq_ignore_ascii_case(&truth.value));
        found.extend(other_values(
            skill,
            page,
            topic.name(),
            &catalog.config.settings,
        ));
        found
    })
}

/// `platforms`, and those that the README's own section names and does not rule out.
fn platforms(skill: &Skill, metadata: &Metadata, catalog: &Catalog) -> BySide {
    let (Some(listed), Some(readme)) = (metadata.platforms.get(), skill.readme()) else {
        return BySide::new();
    };
    let claims = readme
        .support(&catalog.config.settings.platforms)
        .in_section();
    if claims.is_empty() {
        return BySide::new();
    }
    let is_ruled_out = |id: &str| {
        claims
            .iter()
            .any(|claim| claim.platform == id && claim.stance == Stance::Unsupported)
    };
    let supported = claims.iter().filter(|claim| !is_ruled_out(&claim.platform));
    let mut in_readme: Vec<StatedText> = supported
        .map(|claim| StatedText::new(&claim.platform, claim.span))
        .collect();
    in_readme.extend(unknown_platforms(readme.markdown(), claims));
    BySide::from([
        (
            Side::Frontmatter,
            listed.value.iter().map(StatedText::of).collect(),
        ),
        (Side::Readme, in_readme),
    ])
}

/// The first cell of each row or item around `claims` that names no platform that we know.
fn unknown_platforms(markdown: &Markdown, claims: &[Claim]) -> Vec<StatedText> {
    let is_claimed = |block: &Block| {
        claims
            .iter()
            .any(|claim| block.span.contains(claim.span.start))
    };
    let is_listed = |block: &Block| matches!(block.kind, BlockKind::Row | BlockKind::Item);
    let lists = markdown
        .blocks
        .chunk_by(|a, b| is_listed(a) && is_listed(b));
    let name = |block: &Block| {
        Some(StatedText::new(
            markdown.cells(block).into_iter().next()?,
            block.span,
        ))
    };
    lists
        .filter(|list| list.iter().any(is_claimed))
        .flatten()
        .filter(|block| block.depth <= 1 && !is_claimed(block))
        .filter_map(name)
        .collect()
}
