use std::sync::LazyLock;

use super::outdated_table::{OutdatedPattern, PATTERNS, PatternKind};
use crate::{
    catalog::{
        Catalog, Page, Skill,
        references::{Mention, following, line_around},
    },
    rules::Finding,
    source::Span,
    syntax::markdown::BlockKind,
    text::{
        PhraseSet, has_phrase, is_conditional,
        phrasing::{counted, on_one_line},
    },
};

rule! {
    /// A skill names a retired model, has an old prompt key, or prompts as older models needed.
    ///
    /// The outdated ways to prompt are: asking for step-by-step thinking, coaxing ("take a deep breath"), telling the
    /// model that it is a language model, and assuming that it has no tools or little context. Words that are quoted,
    /// warned against or given as an example do not count. A retired model counts only where the text chooses it, as a
    /// value in code or after a word such as "use". A mention as history, or as a string to search for, passes. Each
    /// kind is reported once a file. A bare name such as `gpt-4` in samples of code is only noted as a fact, and so are
    /// words in a series, as in "models (GPT-4, GPT-5, others)". Where several files have the same words, `audit`
    /// advises on one and notes the others.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Take a deep breath, then read the diff.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read the diff, and check that each changed file is in your summary.
    /// ```
    name: "outdated-pattern", severity: Advice, profiles: Both, each_skill: check,
    task: TaskKind::OutdatedPatterns
}

/// Each spelling, with its pattern's position in the table.
static SPELLINGS: LazyLock<PhraseSet<usize>> = LazyLock::new(|| {
    let in_text = PATTERNS
        .iter()
        .enumerate()
        .filter(|(_, pattern)| pattern.kind != PatternKind::Key);
    PhraseSet::new(
        in_text.flat_map(|(at, pattern)| pattern.spellings.iter().map(move |&words| (words, at))),
    )
});

#[rustfmt::skip]
const KNOWN_TO_BE_OLD: &[&str] = &[
    "retired", "deprecated", "legacy", "obsolete", "outdated", "superseded", "older", "migrate", "migrating",
    "no longer",
];

fn check(skill: &Skill, _: &Catalog) -> Vec<Finding> {
    skill
        .own_pages()
        .flat_map(|page| old_keys(page).chain(in_text(page)))
        .collect()
}

fn old_keys(page: &Page) -> impl Iterator<Item = Finding> {
    PATTERNS
        .iter()
        .filter(|pattern| pattern.kind == PatternKind::Key)
        .filter_map(|pattern| {
            let pair = pattern
                .spellings
                .iter()
                .find_map(|key| page.frontmatter.as_ref().ok()?.get(key))?;
            Some(report(page, pattern, pair.key.span, 0))
        })
}

fn in_text(page: &Page) -> Vec<Finding> {
    let found = SPELLINGS
        .find(&page.file.text)
        .map(|(range, &pattern)| (pattern, Span::from(range)));
    let mut uses: Vec<(usize, Span)> = found
        .filter(|&(pattern, span)| is_use(page, &PATTERNS[pattern], span))
        .collect();
    uses.sort_unstable();
    let mut findings = Vec::new();
    for same in uses.chunk_by(|a, b| a.0 == b.0) {
        let (pattern, first) = (&PATTERNS[same[0].0], same[0].1);
        if pattern.kind != PatternKind::Model {
            let is_only_listed = same
                .iter()
                .all(|&(_, span)| is_in_series(&page.file.text, span));
            findings.push(report(page, pattern, first, same.len() - 1).fact_if(is_only_listed));
            continue;
        }
        let name = whole_name(&page.file.text, first);
        let is_fact = same.iter().all(|&(_, span)| {
            is_stand_in(page, span)
                || is_in_series(&page.file.text, whole_name(&page.file.text, span))
        });
        findings.push(report(page, pattern, name, same.len() - 1).fact_if(is_fact));
    }
    findings
}

/// In a sample of code, a family's bare name stands for any model.
fn is_stand_in(page: &Page, span: Span) -> bool {
    whole_name(&page.file.text, span) == span && Mention::new(page, span).fence_language().is_some()
}

/// Whether the words are a whole item among three or more that commas set apart.
fn is_in_series(text: &str, span: Span) -> bool {
    let before = text[..span.start].trim_end_matches(|c: char| c.is_whitespace() || c == '*');
    let (_, after) = line_around(text, span);
    let Some(later) = after.strip_prefix(',') else {
        return false;
    };
    before.ends_with(',') || (before.ends_with([':', '(']) && later.contains(','))
}

fn is_use(page: &Page, pattern: &OutdatedPattern, span: Span) -> bool {
    if pattern.kind == PatternKind::Model && starts_a_longer_number(&page.file.text, span) {
        return false;
    }
    let mention = Mention::new(page, span);
    let is_only_named = match pattern.kind {
        PatternKind::Model => mention.line_has(KNOWN_TO_BE_OLD) || !is_chosen(page, &mention, span),
        PatternKind::Key | PatternKind::Phrasing => !is_addressed_to_model(&mention),
        PatternKind::Assumption => {
            !is_addressed_to_model(&mention) || is_conditional(mention.lead())
        }
    };
    !is_only_named && !mention.is_warned_against()
}

/// Whether the words are in the skill's own prose, and not in its description, a table or a sample.
fn is_addressed_to_model(mention: &Mention<'_>) -> bool {
    let is_prose = mention
        .block_kind()
        .is_some_and(|kind| kind != BlockKind::Row)
        && !mention.is_code();
    is_prose && !mention.is_quoted() && !mention.is_example() && !mention.is_in_example_tags()
}

/// Whether the model is the value of something, or what a sentence says to use.
fn is_chosen(page: &Page, mention: &Mention<'_>, span: Span) -> bool {
    const CHOICES: &str = "use,choose,pick,select,prefer,switch to,default to,defaults to,send,ask,call,requires,needs,targets,\
        run on,run with,best with,written for,designed for,optimised for,optimized for,tuned for";
    let (before, after) = line_around(&page.file.text, whole_name(&page.file.text, span));
    let after = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-.".contains(c));
    // Past a provider's prefix and the opening quote: `model = "openai/gpt-4"`.
    let holder = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-/".contains(c));
    let holder = holder.trim_end_matches(['"', '\'', '`', ' ']);
    let is_searched = ["grep", "rg", "filter", "search", "find", "match", "matches"]
        .iter()
        .any(|verb| has_phrase(before, verb) || has_phrase(after, verb));
    let is_setting = holder
        .trim_end_matches([':', '=', '*', ' ', '"', '\''])
        .to_lowercase()
        .ends_with("model")
        && (holder.ends_with([':', '=', '*']) || holder.ends_with("--model"));
    let is_argument = mention.is_code()
        && holder.ends_with([':', '=', '(', '['])
        && after.starts_with(['"', '\''])
        && !after[1..].starts_with(':');
    let is_prose = !mention.is_code() || before.ends_with('`');
    let is_advised = is_prose
        && CHOICES
            .split(',')
            .any(|choice| has_phrase(mention.lead(), choice));
    !is_searched && (is_setting || is_argument || is_advised)
}

/// `gpt-4.1` is not `gpt-4`, though `gpt-4-0613` is; and "ask Claude 3 questions" names no model.
fn starts_a_longer_number(text: &str, span: Span) -> bool {
    let after = following(text, span.end);
    let digits = after.strip_prefix(['.', '-']).map_or(0, |rest| {
        rest.bytes().take_while(u8::is_ascii_digit).count()
    });
    let is_count = text[span.range()].split(' ').count() == 2
        && ["times", "questions"]
            .iter()
            .any(|noun| after.trim_start().starts_with(noun));
    (1..=2).contains(&digits) || is_count
}

/// `gpt-4` with its `-turbo`.
fn whole_name(text: &str, span: Span) -> Span {
    let after = following(text, span.end);
    let rest = after
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()
        .unwrap_or_default();
    Span::new(span.start, span.end + rest.trim_end_matches('-').len())
}

fn report(page: &Page, pattern: &OutdatedPattern, span: Span, repeats: usize) -> Finding {
    let more = if repeats == 0 {
        String::new()
    } else {
        format!(" (and {} below)", counted(repeats, "similar place"))
    };
    let words = on_one_line(page.file.slice(span));
    let message = format!("`{words}` {}{more}", pattern.fault);
    Finding::new(page.at(span), message, pattern.replacement)
        .about_its_text()
        .caused_by(words.to_lowercase())
}
