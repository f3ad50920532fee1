//! Picks the statements out of a spec or a file of decisions.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    language::{is_english, is_in_other_script},
    markers::{self, split_id, split_priority, trim_marks},
    passages::{SpecPassage, passages},
    statement::{SpecPart, SpecStatement},
};
use crate::{
    source::Span,
    syntax::{Document, markdown::BlockKind, markdown::heading_key},
    text::{find_phrase, has_modal, word_count},
};

/// Headings over text that binds nobody: process, background, and what is left out.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "commit message", "out of scope", "non goals", "future", "references", "checklist", "execution flow", "execution status",
    "quick guidelines", "open questions", "background", "problem", "motivation", "current behavior", "current state",
    "alternatives", "risks", "changelog", "revision history", "dependencies", "testing requirements", "test plan", "unit tests",
    "integration tests", "manual testing",
];

const SECTIONS: [(&[&str], SpecPart); 8] = [
    (&["entities", "data model", "glossary"], SpecPart::Entity),
    (&["edge cases"], SpecPart::EdgeCase),
    (&["clarifications"], SpecPart::Clarification),
    (&["assumptions"], SpecPart::Assumption),
    (
        &["success", "measurable outcomes"],
        SpecPart::SuccessCriterion,
    ),
    (
        &["requirements", "constraints", "business rules"],
        SpecPart::Requirement,
    ),
    (&["acceptance"], SpecPart::Scenario),
    (&["scenarios", "user stories"], SpecPart::Story),
];

/// Labels of paragraphs that explain a statement rather than make one.
const COMMENTARY: &[&str] = &[
    "why this priority",
    "independent test",
    "rationale",
    "input",
    "note",
    "example",
    "status",
    "feature branch",
];

/// With fewer words, a heading such as "Must have" names a group of requirements and is not one.
const MIN_WORDS_IN_HEADING: usize = 4;
const MAX_NAME_BYTES: usize = 60;
/// A lead-in and its items are one statement when no item is longer, in bytes, and there are no more of them.
const MAX_VALUE_BYTES: usize = 40;
const MAX_PARTS: usize = 24;

/// What a heading says about all that is under it.
#[derive(Clone)]
struct HeadingScope {
    level: u8,
    /// None in an ignored section.
    section: Option<SpecPart>,
    priority: Option<u8>,
    /// The heading's text, unless it only names a part of a spec.
    owner: Option<String>,
}

struct Extractor<'a> {
    document: &'a Document,
    feature: Option<&'a str>,
    is_english: bool,
    statements: Vec<SpecStatement>,
    /// The lead-ins that are in force, each after its list depth.
    lead_ins: Vec<(usize, String)>,
    /// The id in a heading whose requirement follows it.
    heading_id: Option<String>,
}

/// The statements of a spec, or with no `feature`, of a file of decisions.
pub fn statements(document: &Document, feature: Option<&str>) -> Vec<SpecStatement> {
    let passages = passages(document.markdown());
    let is_bare_list = !passages.iter().skip(1).any(is_heading);
    let in_spec = if is_bare_list {
        SpecPart::Requirement
    } else {
        SpecPart::Other
    };
    let section = feature.map_or(SpecPart::Decision, |_| in_spec);
    let mut open = vec![HeadingScope {
        level: 0,
        section: Some(section),
        priority: None,
        owner: None,
    }];
    // Headings are left out, since a template may bring English ones to any spec.
    let body = passages.iter().filter(|passage| !is_heading(passage));
    let prose: Vec<&str> = body.map(|passage| passage.prose.as_str()).collect();
    let mut extractor = Extractor {
        document,
        feature,
        is_english: is_english(&prose.join("\n")),
        statements: Vec::new(),
        lead_ins: Vec::new(),
        heading_id: None,
    };
    let mut rest = &passages[..];
    while let Some((passage, after)) = rest.split_first() {
        rest = after;
        if let BlockKind::Heading(level) = passage.kind {
            open.retain(|outer| outer.level < level);
            let outer = HeadingScope {
                level,
                ..open[open.len() - 1].clone()
            };
            let is_title = level == 1
                && after.len() + 1 == passages.len()
                && split_id(&passage.text).is_none();
            open.push(if is_title {
                outer
            } else {
                extractor.heading(passage, after.first(), outer)
            });
        } else {
            let taken = extractor.passage(passage, after, &open[open.len() - 1]);
            rest = &after[taken..];
        }
    }
    extractor.statements
}

/// The part of a spec that `heading` names, and whose it is: "admin" for "Admin requirements".
fn section_named(heading: &str) -> Option<(SpecPart, Option<String>)> {
    let key = heading_key(heading);
    let find = |phrases: &[&str]| phrases.iter().find_map(|it| find_phrase(&key, it).next());
    let (found, section) = SECTIONS
        .iter()
        .find_map(|&(phrases, section)| Some((find(phrases)?, section)))?;
    let whose = key[..found.start].trim_matches(|c: char| !c.is_alphabetic());
    let is_owner =
        section == SpecPart::Requirement && !whose.is_empty() && !whose.contains("functional");
    Some((section, is_owner.then(|| whose.to_owned())))
}

/// A part of a spec is ignored for a phrase anywhere in its title; a lesser heading must start with it.
fn is_ignored(heading: &str, is_part: bool) -> bool {
    let key = heading_key(heading);
    let says = |phrase: &&str| find_phrase(&key, phrase).any(|found| is_part || found.start == 0);
    IGNORED.iter().any(says) && !key.contains("assumptions") && !key.contains("clarifications")
}

impl Extractor<'_> {
    fn heading(
        &mut self,
        heading: &SpecPassage,
        next: Option<&SpecPassage>,
        mut context: HeadingScope,
    ) -> HeadingScope {
        (self.lead_ins, self.heading_id) = (Vec::new(), None);
        let (priority, title) = split_priority(&heading.text);
        context.priority = priority.or(context.priority);
        let Some(section) = context
            .section
            .filter(|_| !title.starts_with("Feature Spec"))
        else {
            return context;
        };
        let story = story_title(&title)
            .or((priority.is_some() && section == SpecPart::Story).then_some(&title));
        if let Some(story) = story.filter(|_| self.feature.is_some()) {
            if !markers::is_placeholder(story) {
                let (span, priority) = (heading.span, context.priority);
                let statement = self.push(span, SpecPart::Story, story.to_owned(), priority);
                statement.is_title = true;
            }
            (context.section, context.owner) = (Some(SpecPart::Story), None);
            return context;
        }
        let id = split_id(&title);
        let has_body = next.is_some_and(|next| !is_heading(next));
        let is_rule = has_modal(&title) && word_count(&title) >= MIN_WORDS_IN_HEADING;
        if (id.is_some() && (is_rule || !has_body)) || (is_rule && section <= SpecPart::Requirement)
        {
            self.add_statement(heading, heading.span, &heading.text, &context);
            return context;
        }
        let named = section_named(&title).filter(|_| self.feature.is_some());
        if let Some((id, name)) = id {
            self.heading_id = Some(id.to_owned());
            context.owner = Some(name.to_owned());
        } else if is_ignored(&title, context.level <= 2) && !self.is_testing_decision(&title) {
            context.section = None;
        } else if let Some((section, owner)) = named {
            (context.section, context.owner) = (Some(section), owner);
        } else {
            context.owner = Some(title);
        }
        context
    }

    /// In a spec, how to test is no part of the product. In a constitution, it is one of the decisions.
    fn is_testing_decision(&self, heading: &str) -> bool {
        self.feature.is_none() && heading_key(heading).contains("test")
    }

    /// Takes `passage`, and says how many of those `after` it were a part of it.
    fn passage(
        &mut self,
        passage: &SpecPassage,
        after: &[SpecPassage],
        context: &HeadingScope,
    ) -> usize {
        let Some(section) = context.section else {
            return 0;
        };
        let parts = parts(passage, after, section);
        let mut text = passage.text.clone();
        for (at, part) in parts.iter().enumerate() {
            text.push_str(if at == 0 || is_step(part) { " " } else { ", " });
            text.push_str(&part.text);
        }
        let is_lead_in = text.ends_with(':')
            || (passage.is_bold_line && !has_modal(&text) && !text.ends_with('.'));
        if is_lead_in
            || passage.depth > 0
            || section == SpecPart::Entity && passage.kind == BlockKind::Paragraph
        {
            self.lead_ins.retain(|&(depth, _)| depth < passage.depth);
        }
        let source = self.document.file.slice(passage.span);
        let (name, is_bold) = opening_label(source, &text);
        let label = name.to_lowercase();
        let is_commentary = COMMENTARY.contains(&label.as_str())
            && (section != SpecPart::Entity || passage.depth == 0);
        let is_name =
            name.len() <= MAX_NAME_BYTES && name.starts_with(char::is_uppercase) && !is_commentary;
        let opens_entity = self.lead_ins.is_empty() && is_name && (is_lead_in || is_bold);
        let is_entity = section == SpecPart::Entity && opens_entity;
        let is_left_out = self.lead_ins.iter().any(|it| is_ignored(&it.1, false));
        let is_binding = !is_commentary && !is_left_out && !markers::is_placeholder(&passage.prose);
        if is_entity {
            self.lead_ins.push((passage.depth, name.to_owned()));
        }
        if is_binding && (!is_lead_in || is_entity && name.len() + 1 < text.len()) {
            let span = Span::new(passage.span.start, parts.last().unwrap_or(passage).span.end);
            if let Some(statement) = self.add_statement(passage, span, &text, context) {
                statement.is_title = is_entity;
            }
        } else if is_binding
            && let Some((whole, _)) = text.rsplit_once(". ").filter(|(whole, _)| has_modal(whole))
        {
            // Only the last sentence leads in to the list.
            self.add_statement(passage, passage.span, &format!("{whole}."), context);
        }
        if is_lead_in && !is_entity && (has_modal(&text) || section_named(&text).is_none()) {
            let lead_in = split_id(&text).map_or(&*text, |(_, rest)| rest);
            self.lead_ins
                .push((passage.depth, lead_in.trim_end_matches(':').to_owned()));
        }
        parts.len()
    }

    fn add_statement(
        &mut self,
        passage: &SpecPassage,
        span: Span,
        text: &str,
        context: &HeadingScope,
    ) -> Option<&mut SpecStatement> {
        let text = markers::settled(text)?;
        let (id, text) =
            split_id(&text).map_or((None, &*text), |(id, rest)| (Some(id.to_owned()), rest));
        let id = id.or(self.heading_id.take());
        let (own_priority, text) = split_priority(text);
        let section = match context.section? {
            SpecPart::Decision => SpecPart::Decision,
            _ if text.starts_with("Given ") && find_phrase(&text, "then").next().is_some() => {
                SpecPart::Scenario
            }
            SpecPart::Other | SpecPart::Story | SpecPart::Entity if id.is_some() => {
                SpecPart::Requirement
            }
            section => section,
        };
        // In running text, only a modal verb tells a requirement from a remark.
        let is_narrative = match section {
            _ if !self.is_english => id.is_none() && passage.kind != BlockKind::Item,
            SpecPart::Other => true,
            SpecPart::Story => !text.starts_with("As a"),
            SpecPart::Decision | SpecPart::Entity | SpecPart::Scenario => false,
            _ => id.is_none() && passage.kind != BlockKind::Item && !text.contains('?'),
        };
        let is_open_question = text.ends_with('?') && text.matches(['?', '.']).count() == 1;
        if word_count(&text) == 0
            || is_open_question
            || (is_narrative && own_priority.is_none() && !has_modal(&text))
        {
            return None;
        }
        let lead_ins = self.lead_ins.iter().map(|(_, lead_in)| lead_in);
        let mut owners: Vec<String> = context.owner.iter().chain(lead_ins).cloned().collect();
        // Above an entity's name, a heading only groups entities.
        if section == SpecPart::Entity && !self.lead_ins.is_empty() && context.owner.is_some() {
            owners.remove(0);
        }
        let statement = self.push(span, section, text, own_priority.or(context.priority));
        (statement.id, statement.owners) = (id, owners);
        Some(statement)
    }

    fn push(
        &mut self,
        span: Span,
        section: SpecPart,
        text: String,
        priority: Option<u8>,
    ) -> &mut SpecStatement {
        self.statements.push_mut(SpecStatement {
            place: self.document.at(span),
            feature: self.feature.map(str::to_owned),
            section,
            id: None,
            is_english: self.is_english && !is_in_other_script(&text),
            text,
            owners: Vec::new(),
            is_title: false,
            priority,
            story_priority: None,
        })
    }
}

/// What a passage has before its first colon, dash or bracket, and whether its `source` opens in bold.
fn opening_label<'a>(source: &'a str, text: &'a str) -> (&'a str, bool) {
    let after_stars = source.trim_start_matches(['-', ' ']).strip_prefix("**");
    let bold = after_stars.and_then(|rest| rest.split("**").next());
    let label = bold.unwrap_or(text).split([':', '—', '–', '(']).next();
    (label.unwrap_or_default().trim(), bold.is_some())
}

/// The passages that finish `passage`: short items after a colon, an answer, or a scenario's steps.
fn parts<'a>(
    passage: &SpecPassage,
    after: &'a [SpecPassage],
    section: SpecPart,
) -> &'a [SpecPassage] {
    let after = &after[..after.len().min(MAX_PARTS)];
    let nested = after
        .iter()
        .take_while(|next| next.depth > passage.depth && next.kind == BlockKind::Item)
        .count();
    let is_value = |item: &SpecPassage| {
        item.span.len() <= MAX_VALUE_BYTES
            && split_id(&item.text).is_none()
            && !has_modal(&item.text)
    };
    let is_entity = section == SpecPart::Entity && passage.depth == 1;
    let len = if passage.text.starts_with("Given ") {
        after.iter().take_while(|next| is_step(next)).count()
    } else if passage.text.ends_with('?') {
        usize::from(after.first().is_some_and(|it| it.text.starts_with("A:")))
    } else if passage.text.ends_with(':')
        && passage.depth > 0
        && !is_entity
        && after[..nested].iter().all(is_value)
    {
        nested
    } else {
        0
    };
    &after[..len]
}

fn is_heading(passage: &SpecPassage) -> bool {
    matches!(passage.kind, BlockKind::Heading(_))
}

fn is_step(passage: &SpecPassage) -> bool {
    let opens_with = |step: &&str| passage.text.starts_with(step);
    !is_heading(passage) && ["When ", "Then ", "And "].iter().any(opens_with)
}

/// The title in "User Story 2 - Title".
fn story_title(heading: &str) -> Option<&str> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(User [Ss]tory |Story |US)-*[0-9][[:alnum:]]*").unwrap());
    Some(trim_marks(&heading[NUMBER.find(heading)?.end()..]))
}
