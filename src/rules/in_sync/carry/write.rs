//! Turns a carried edit into the smallest change to a file's text.

use super::Side;
use crate::{
    catalog::{Page, Skill, neutral_terms::paired, says_there_are_none, slash_commands, stated},
    change::{Edit, Keys, Level, NewValue, apply_edits},
    config::Settings,
    rules::{Change, Fix, repair},
    source::{SourceFile, Span, Spanned},
    sync::compare::{purpose::statements, verbatim::is_verbatim},
    syntax::{
        Document,
        markdown::{Markdown, escape_around_code},
        yaml::{self, Node},
    },
    text::{phrasing::on_one_line, plain_words, sentences},
};

/// Each sentence is compared with each, so only this many of a purpose are followed.
const MAX_SENTENCES: usize = 20;

/// One change to one place. It finds that place by its text, so it still holds after other changes to the file.
#[derive(Clone, Debug)]
pub struct Carry {
    /// Where the edit was made.
    pub from: Side,
    pub(super) rewrite: Rewrite,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Rewrite {
    Purpose {
        side: Side,
        old: String,
        new: String,
    },
    /// Without `old` it adds an entry, and without `new` it removes one.
    Limitation {
        side: Side,
        old: Option<String>,
        new: Option<String>,
    },
    Value {
        side: Side,
        key: &'static str,
        old: String,
        new: String,
    },
    Shortcut {
        side: Side,
        old: String,
        new: String,
    },
    /// A prompt file answers to its `name`, or else to its skill's.
    PromptName(String),
}

impl Carry {
    /// "the purpose", "the tier".
    pub fn subject(&self) -> String {
        match &self.rewrite {
            Rewrite::Purpose { .. } => "the purpose".to_owned(),
            Rewrite::Limitation { .. } => "the limitations".to_owned(),
            Rewrite::Value { key, .. } => format!("the {key}"),
            Rewrite::Shortcut { .. } | Rewrite::PromptName(_) => "the shortcut".to_owned(),
        }
    }

    /// The page that it changes and that page's new text, unless it changes nothing or cannot be made.
    pub fn apply<'a>(&self, skill: &'a Skill, settings: &Settings) -> Option<(&'a Page, String)> {
        let page = match self.rewrite {
            Rewrite::Purpose { side, .. }
            | Rewrite::Limitation { side, .. }
            | Rewrite::Value { side, .. }
            | Rewrite::Shortcut { side, .. } => side,
            Rewrite::PromptName(_) => Side::Prompt,
        }
        .page(skill)?;
        let edits = match &self.rewrite {
            Rewrite::Purpose { side, old, new } => {
                vec![purpose(
                    *side,
                    skill,
                    old,
                    &paired_on(*side, new, skill, settings),
                )?]
            }
            Rewrite::Limitation {
                side: Side::Frontmatter,
                old,
                new,
            } => {
                vec![declared_limitation(skill, old.as_deref(), new.as_deref())?]
            }
            Rewrite::Limitation { old, new, .. } => {
                listed_limitation(skill, page, old.as_deref(), new.as_deref(), settings)?
            }
            Rewrite::Value {
                side,
                key,
                old,
                new,
            } => value(*side, page, key, old, new),
            Rewrite::Shortcut { old, new, .. } => {
                let found = slash_commands(&page.file.text)
                    .filter(|range| page.file.text[range.clone()] == *old);
                found
                    .map(|range| Edit::replace(range.into(), new))
                    .collect()
            }
            Rewrite::PromptName(name) => {
                let answers_to = page
                    .string("name")
                    .map_or(skill.name.as_str(), |(own, _)| own.trim_start_matches('/'));
                vec![
                    Keys::at(page, Level::Top)
                        .filter(|_| answers_to != name)?
                        .set_first("name", NewValue::Text(name))?,
                ]
            }
        };
        Some((page, apply_edits(&page.file, edits))).filter(|(_, text)| *text != page.file.text)
    }
}

/// An entry of `side` as plain text, but for its backticks.
pub(super) fn as_typed(side: Side, skill: &Skill, entry: &Spanned) -> String {
    match side.page(skill).filter(|_| side != Side::Frontmatter) {
        Some(page) => repair::limitations::with_code(page, entry),
        None => entry.value.clone(),
    }
}

fn paired_on(side: Side, text: &str, skill: &Skill, settings: &Settings) -> String {
    if side == Side::Frontmatter {
        text.to_owned()
    } else {
        paired(text, skill, settings)
    }
}

/// The sentences of a side's purpose. A README's spans are in its file, and the others' in the `description`.
pub(super) fn purpose_sentences(side: Side, skill: &Skill) -> Option<Vec<Spanned>> {
    let page = side.page(skill)?;
    let (text, offset) = if side == Side::Readme {
        let span = statements(skill)
            .find(|statement| statement.side == side)?
            .purpose?
            .span;
        (page.file.slice(span), span.start)
    } else {
        (page.string("description")?.0, 0)
    };
    let mut from = 0;
    let locate = |sentence: &str| {
        let start = from + text[from..].find(sentence)?;
        from = start + sentence.len();
        let typed = on_one_line(sentence);
        let rendered = if side == Side::Readme {
            Markdown::render_plain(sentence)
        } else {
            typed.replace('`', "")
        };
        let value = if typed.replace('`', "") == rendered {
            typed
        } else {
            rendered
        };
        Some(Spanned::new(value, Span::new(start, from).shifted(offset)))
    };
    sentences(text).take(MAX_SENTENCES).map(locate).collect()
}

fn purpose(side: Side, skill: &Skill, old: &str, new: &str) -> Option<Edit> {
    let (page, all) = (side.page(skill)?, purpose_sentences(side, skill)?);
    let (wanted, count) = (plain_words(old), sentences(old).count().max(1));
    let reads_as_old = |run: &&[Spanned]| {
        plain_words(
            &run.iter()
                .map(|it| &*it.value)
                .collect::<Vec<_>>()
                .join(" "),
        ) == wanted
    };
    let run = all.windows(count).find(reads_as_old)?;
    let span = Span::new(run[0].span.start, run[count - 1].span.end);
    // Without its full stop, it would run into the next sentence.
    let needs_stop = all.last().is_some_and(|last| last.span.end > span.end)
        && new.ends_with(char::is_alphanumeric);
    let new = format!("{new}{}", if needs_stop { "." } else { "" });
    if side == Side::Readme {
        return Some(Edit::replace(span, escape_around_code(&new)));
    }
    let (value, source) = page.string("description")?;
    let expected = format!("{}{new}{}", &value[..span.start], &value[span.end..]);
    let in_place =
        words_in(page, source, &value[span.range()]).map(|span| Edit::replace(span, &new));
    in_place
        .filter(|edit| reads_as(page, edit, "description", std::slice::from_ref(&expected)))
        .or_else(|| {
            Keys::at(page, Level::Top)?.set("description", NewValue::Text(expected.trim_end()))
        })
}

/// Where `text` stands within `span`, however its lines are wrapped.
fn words_in(page: &Page, span: Span, text: &str) -> Option<Span> {
    let source = page.file.slice(span);
    source
        .match_indices(text.split_whitespace().next()?)
        .find_map(|(start, _)| {
            let rest = text
                .split_whitespace()
                .try_fold(&source[start..], |rest, word| {
                    rest.trim_start().strip_prefix(word)
                })?;
            Some(Span::new(start, source.len() - rest.len()).shifted(span.start))
        })
}

/// Whether `key` has the `expected` text or items after `edit`. Where it does, quotes and comments can stay as they are.
fn reads_as(page: &Page, edit: &Edit, key: &str, expected: &[String]) -> bool {
    let text = apply_edits(&page.file, vec![edit.clone()]);
    let Ok(document) = Document::parse(SourceFile::new(
        page.path().to_owned(),
        text,
        page.file.encoding,
    )) else {
        return false;
    };
    let Some(pair) = Keys::holding(&document, key).and_then(|keys| keys.get(key)) else {
        return false;
    };
    let found: Option<Vec<&str>> = match pair.value.as_str() {
        Some(text) if key == "limitations" => Some(
            text.lines()
                .filter(|line| !line.trim().is_empty())
                .collect(),
        ),
        Some(text) => Some(vec![text]),
        None => pair.value.items().iter().map(Node::as_str).collect(),
    };
    found.is_some_and(|found| {
        found
            .iter()
            .map(|text| text.trim())
            .eq(expected.iter().map(|text| text.trim()))
    })
}

fn declared_limitation(skill: &Skill, old: Option<&str>, new: Option<&str>) -> Option<Edit> {
    let (page, metadata) = skill.parsed()?;
    let (keys, list) = (
        Keys::holding(page, "limitations")?,
        &metadata.limitations.get()?.value,
    );
    let at = match old {
        Some(old) => list.iter().position(|entry| entry.value == old)?,
        None if list.len() == 1 && says_there_are_none(&list[0].value) => 0,
        None => return keys.push("limitations", new?),
    };
    // The key must keep a value.
    let new = new.or((list.len() == 1).then_some("None."));
    let mut expected: Vec<String> = list.iter().map(|entry| entry.value.clone()).collect();
    expected.splice(at..=at, new.map(str::to_owned));

    let (file, span) = (&page.file, list[at].span.trimmed(&page.file.text));
    let candidates = match new {
        Some(new) => {
            let quoted = file.slice(span).starts_with('"').then(|| yaml::quote(new));
            let spellings = quoted.into_iter().chain([
                yaml::quote_if_needed(new),
                yaml::quote(new),
                new.to_owned(),
            ]);
            spellings.map(|text| Edit::replace(span, text)).collect()
        }
        None => vec![Edit::replace(
            Span::new(
                file.line_at(span.start).start,
                file.line_span(file.line_of(span.end) + 1).start,
            ),
            "",
        )],
    };
    let in_place = candidates
        .into_iter()
        .find(|edit| reads_as(page, edit, "limitations", &expected));
    in_place.or_else(|| keys.set("limitations", NewValue::List(&expected)))
}

fn listed_limitation(
    skill: &Skill,
    page: &Page,
    old: Option<&str>,
    new: Option<&str>,
    settings: &Settings,
) -> Option<Vec<Edit>> {
    let found = page.limitations();
    let entry = |old: &str| found.entries.iter().find(|entry| entry.value == old);
    let Fix { changes, .. } = match (old, new) {
        (Some(old), Some(new)) => {
            repair::limitations::restate(skill, page, entry(old)?.span, new, settings)
        }
        (Some(old), None) => repair::limitations::remove(page, found, entry(old)?),
        // The section that an earlier entry brought with it may list this one already.
        (None, new)
            if found.entries.iter().any(|own| {
                new.is_some_and(|new| is_verbatim(new, &own.value, skill, settings))
            }) =>
        {
            None
        }
        (None, new) => repair::limitations::add(skill, page, found, new?, settings),
    }?;
    changes
        .into_iter()
        .map(|change| {
            if let Change::Edit { edit, .. } = change {
                Some(edit)
            } else {
                None
            }
        })
        .collect()
}

fn value(side: Side, page: &Page, key: &str, old: &str, new: &str) -> Vec<Edit> {
    let mut found = stated(page, key);
    // SKILL.md's body is no copy of its frontmatter, and may be about categories.
    found.retain(|found| {
        found.value.eq_ignore_ascii_case(old)
            && (side != Side::Frontmatter || found.span.start < page.body_start)
    });
    found.dedup_by_key(|found| found.span);
    let respell =
        |found: &Spanned| match repair::values::respell(page, found, new)?.changes.pop()? {
            Change::Edit { edit, .. } => Some(edit),
            _ => None,
        };
    found.iter().filter_map(respell).collect()
}
