//! The skills, agents and tools that a page calls by name.

use std::sync::LazyLock;

use regex::Regex;

use super::mention::{following, reach_back};
use crate::{
    source::Span,
    syntax::{
        lines,
        markdown::{Block, BlockKind, Markdown, heading_key},
    },
    text::{
        lexicon::{CALLS, POINTERS},
        lists, words,
    },
};

/// A name, which may have a plugin's in front of it, and a version in it.
const NAME: &str = r"[a-z0-9](?:[a-z0-9:-]*[a-z0-9]|\.[0-9])*";
const SPACE: &str = "[ \t\r\n\u{A0}]+";
/// What makes "skills" in a heading mean others than this one.
const RELATIONS: &str = "related other companion complementary sibling sub invoke required";
const MAX_TITLE_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameReference {
    pub span: Span,
    pub naming: Naming,
}

/// How a text names something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// A skill that the model is to start: "invoke the `name` skill", `Skill(name)`.
    Called,
    /// A skill that the reader is pointed to: "see the `name` skill", "hand off to `name`".
    Referred,
    /// As either of those, without markup. "The domain-specific skill" looks the same.
    Unmarked,
    /// An entry under "Related skills".
    Related,
    /// `plugin:name`, wherever it stands.
    Qualified,
    /// The value of `subagent_type`.
    Subagent,
    /// The server in `mcp__server__tool`.
    Server,
}

/// In reading order.
pub(super) fn all(markdown: &Markdown, in_sentences: &[NameReference]) -> Vec<NameReference> {
    let mut names = in_sentences.to_vec();
    names.retain(|name| !markdown.is_in_comment(name.span.start));
    for (index, block) in markdown.blocks.iter().enumerate() {
        let Some(title_end) = related_title(markdown, block) else {
            continue;
        };
        let entries = related_entries(markdown, index, title_end);
        names.extend(entries.into_iter().map(|span| NameReference {
            span,
            naming: Naming::Related,
        }));
    }
    names.sort_unstable();
    names
}

/// All that could be an entry of a list of related skills, found without parsing.
pub(super) fn near_related_titles(text: &str, body: Span) -> Vec<NameReference> {
    let mut names = Vec::new();
    let mut read_to = 0;
    for word in occurrences_of_skill(text, body) {
        if word.start < read_to || !may_be_related_title(text, word) {
            continue;
        }
        // The list ends at a heading, unless that may be a line of a code block or of HTML.
        let mut is_plain = true;
        for (line, written) in lines(&text[word.start..body.end]) {
            let is_first = line.start == 0;
            is_plain &= !["```", "~~~", "<"]
                .iter()
                .any(|mark| written.contains(mark));
            if is_plain
                && !is_first
                && written.starts_with('#')
                && written.trim_start_matches('#').starts_with(' ')
            {
                break;
            }
            let line = line.shifted(word.start);
            names.extend(possible_entries(text, line).map(|span| NameReference {
                span,
                naming: Naming::Related,
            }));
            read_to = line.end;
        }
    }
    names
}

fn may_be_related_title(text: &str, skill: Span) -> bool {
    if !text[skill.end..].starts_with(['s', 'S']) {
        return false;
    }
    let (before, after) = super::line_around(text, skill);
    let mut title = words(before).chain(words(after).take(MAX_TITLE_WORDS));
    words(before).count() < MAX_TITLE_WORDS
        && title.any(|word| lists(RELATIONS, &word.to_lowercase()))
}

/// The names on `line` that have markup, and the first word if it has a dash in it.
fn possible_entries(text: &str, line: Span) -> impl Iterator<Item = Span> {
    let written = &text[line.range()];
    let first_letter = written.find(char::is_alphabetic).unwrap_or(0);
    let mut start = 0;
    let parts =
        written.split_inclusive(|c: char| c.is_whitespace() || matches!(c, '|' | ',' | ':'));
    parts.filter_map(move |part| {
        let at = start;
        start += part.len();
        let is_opening = (at..start).contains(&first_letter);
        let may_be_entry =
            part.starts_with(['`', '*', '@']) || (is_opening && part.contains(['-', ':']));
        may_be_entry
            .then(|| name_at(text, line.start + at))?
            .map(|(name, _)| name)
    })
}

/// The names that the words around them show to be names.
pub(super) fn in_sentences(text: &str, body: Span) -> Vec<NameReference> {
    let mut names: Vec<NameReference> = occurrences_of_skill(text, body)
        .filter_map(|word| beside_the_word_skill(text, word))
        .collect();
    let mut add = |span, naming| names.push(NameReference { span, naming });
    for span in occurrences(text, body, "off").filter_map(|word| handed_off_to(text, word)) {
        add(span, Naming::Referred);
    }
    static SUBAGENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"^["`]?\*{0,2}[ \t]*?(?:[:=]\*{0,2}[ \t]*["'`]{0,2}|(?:set to|of|[:=])?SPACE["'`]{1,2})([A-Za-z][A-Za-z0-9:_-]*[A-Za-z0-9])(?:["'`,)\r\n]|\.?$|\.[ \r\n])"#,
        )
    });
    for sign in occurrences(text, body, "subagent_type") {
        if let Some(span) = captured_after(&SUBAGENT, text, sign.end) {
            add(span, Naming::Subagent);
        }
    }
    for span in tool_servers(text, body) {
        add(span, Naming::Server);
    }
    for at in memchr::memchr_iter(b':', text[body.range()].as_bytes()) {
        if let Some(span) = qualified_name(text, Span::sized(body.start + at, 1)) {
            add(span, Naming::Qualified);
        }
    }
    names
}

/// The server of each `mcp__server__tool` in the part `within` of `text`.
pub fn tool_servers(text: &str, within: Span) -> impl Iterator<Item = Span> {
    occurrences(text, within, "mcp__").filter_map(|sign| tool_server(text, sign))
}

/// The name in "hand off to `name`", which needs no "skill" to be one.
fn handed_off_to(text: &str, off: Span) -> Option<Span> {
    let rest = text[off.end..]
        .trim_start()
        .strip_prefix("to")?
        .trim_start();
    let verb = words(super::line_around(text, off).0).last()?;
    if !rest.starts_with('`') || !lists("hand hands", &verb.to_lowercase()) {
        return None;
    }
    Some(name_at(text, text.len() - rest.len())?.0)
}

fn tool_server(text: &str, sign: Span) -> Option<Span> {
    let rest = following(text, sign.end);
    let tool = rest
        .split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
        .next()?;
    let server = tool
        .split("__")
        .next()
        .filter(|server| !server.is_empty())?;
    Some(Span::sized(sign.end, server.len()))
}

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("NAME", NAME).replace("SPACE", SPACE)).expect("a fixed pattern")
}

/// The first group of `pattern`, matched against the text from `start` on.
fn captured_after(pattern: &Regex, text: &str, start: usize) -> Option<Span> {
    let group = pattern.captures(following(text, start))?.get(1)?;
    Some(Span::from(group.range()).shifted(start))
}

fn occurrences<'a>(
    text: &'a str,
    body: Span,
    sign: &'static str,
) -> impl Iterator<Item = Span> + 'a {
    memchr::memmem::find_iter(&text.as_bytes()[body.range()], sign)
        .map(move |at| Span::sized(body.start + at, sign.len()))
}

fn occurrences_of_skill(text: &str, body: Span) -> impl Iterator<Item = Span> {
    occurrences(text, body, "kill")
        .filter(move |end| text[body.start..end.start].ends_with(['s', 'S']))
        .map(|end| Span::new(end.start - 1, end.end))
}

/// The name in "use the `name` skill", "use the skill `name`", "the Skill tool to run `name`",
/// "run `name` with the Skill tool" or `Skill(name)`.
fn beside_the_word_skill(text: &str, word: Span) -> Option<NameReference> {
    static TOOL_CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^\((?:skill *[:=] *)?["']?(NAME)["']?[,)]"#));
    static TOOL_IN_WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = CALLS.replace(' ', "|");
        pattern(&format!(
            r#"^[`*]* tool (?:to (?:{verbs}) (?:the )?|with (?:`?skill`?[:=]? ?)?)[`"]{{1,2}}(NAME)[`"]"#
        ))
    });
    static NAME_BEFORE_TOOL: LazyLock<Regex> = LazyLock::new(|| {
        let verbs = CALLS.replace(' ', "|");
        pattern(&format!(
            r"(?i-u:\b(?:{verbs})) `/?(NAME)` (?:with|via|using|through) the [`*]*$"
        ))
    });
    static NAME_BEFORE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:^|SPACE)([`*@]*)[/$]?(NAME)[`*]*SPACE$"));

    let start = reach_back(text, word.start);
    let (before, after) = (&text[start..word.start], following(text, word.end));
    if &text[word.range()] == "Skill" && after.starts_with('(') {
        let span = captured_after(&TOOL_CALL, text, word.end)?;
        let is_own_word = !before.ends_with(char::is_alphanumeric) && &text[span.range()] != "s";
        return is_own_word.then_some(NameReference {
            span,
            naming: Naming::Called,
        });
    }
    if after.trim_start_matches(['`', '*']).starts_with(" tool ")
        && let Some(span) = captured_after(&TOOL_IN_WORDS, text, word.end)
        // The tool's own parameters.
        && !lists("skill args", &text[span.range()])
    {
        return Some(NameReference {
            span,
            naming: Naming::Called,
        });
    }
    if after.trim_start_matches(['`', '*']).starts_with(" tool")
        && let Some(name) = NAME_BEFORE_TOOL
            .captures(before)
            .and_then(|found| found.get(1))
    {
        return Some(NameReference {
            span: Span::from(name.range()).shifted(start),
            naming: Naming::Called,
        });
    }
    if after.starts_with(|c: char| c.is_alphanumeric() || "-_/".contains(c)) {
        return None;
    }
    let last = before.split_whitespace().next_back()?;
    let (lead, span, is_marked) = if last.contains(['`', '*', '@', '-']) {
        let found = NAME_BEFORE.captures(before)?;
        let span = Span::from(found.get(2)?.range()).shifted(start);
        (&before[..found.get(0)?.start()], span, !found[1].is_empty())
    } else {
        let code = after.trim_start();
        code.starts_with('`').then_some(())?;
        let (span, is_marked) = name_at(text, word.end + after.len() - code.len())?;
        (before, span, is_marked)
    };
    let mut earlier = lead.rsplit(|c: char| !c.is_alphabetic());
    let verb = earlier
        .find(|word| !word.is_empty() && *word != "the")?
        .to_lowercase();
    let naming = match (lists(CALLS, &verb), lists(POINTERS, &verb)) {
        (false, false) => return None,
        _ if !is_marked => Naming::Unmarked,
        (true, _) => Naming::Called,
        (false, true) => Naming::Referred,
    };
    Some(NameReference { span, naming })
}

/// The name that starts at `start`, without its markup; and whether it has any.
fn name_at(text: &str, start: usize) -> Option<(Span, bool)> {
    static MARKED_NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^([`*]*)([@/$]?)(NAME):?([`*]*)(?:$|SPACE|[.,:|：，]$|[.,:|：，][^a-z]|[|：，])")
    });
    let found = MARKED_NAME.captures(following(text, start))?;
    let name = found
        .get(3)
        .filter(|name| name.as_str().contains(char::is_alphabetic))?;
    let (is_opened, is_closed) = (!found[1].is_empty(), !found[4].is_empty());
    // `npm install` is a command, of which this is the first word.
    (is_opened == is_closed).then(|| {
        (
            Span::from(name.range()).shifted(start),
            is_opened || &found[2] == "@",
        )
    })
}

fn qualified_name(text: &str, colon: Span) -> Option<Span> {
    let is_name_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let (before, after) = (&text[..colon.start], &text[colon.end..]);
    // Hosts load a name such as `2_plan`, though the specification forbids it.
    let goes_on = |c: char| is_name_part(c) || c == '_';
    let mut rest = after.trim_start_matches(goes_on);
    // The dot of a version, as in `migrate-2.5`, does not end the name.
    while let Some(more) = rest
        .strip_prefix('.')
        .filter(|more| more.starts_with(|c: char| c.is_ascii_digit()))
    {
        rest = more.trim_start_matches(goes_on);
    }
    // An underscore at the end closes emphasis.
    let name = after[..after.len() - rest.len()].trim_end_matches('_');
    if name.is_empty() || name.ends_with('-') || !before.ends_with(is_name_part) {
        return None;
    }
    // In `plugin:group:name`, `plugin:group` is not a name.
    if rest
        .strip_prefix(':')
        .is_some_and(|rest| rest.starts_with(is_name_part))
    {
        return None;
    }
    let start = before.trim_end_matches(is_name_part).len();
    Some(Span::new(start, colon.end + name.len()))
}

/// Where the title ends, if `block` is a heading such as "Related skills" or opens with such a label.
fn related_title(markdown: &Markdown, block: &Block) -> Option<usize> {
    let content = markdown.content_span(block);
    let source = markdown.file.slice(content);
    let title = match block.kind {
        BlockKind::Heading(_) => source,
        BlockKind::Paragraph if markdown.is_bold_line(block) => source,
        BlockKind::Paragraph | BlockKind::Item => &source[..=source.find(':')?],
        _ => return None,
    };
    if !title.contains("kills") && !title.contains("KILLS") {
        return None;
    }
    let key = heading_key(title);
    let is_label_of_skills = block.heading_level().is_some() || key.ends_with("skills");
    let is_related = words(&key).count() <= MAX_TITLE_WORDS
        && words(&key).any(|word| word == "skills")
        && words(&key).any(|word| lists(RELATIONS, word));
    (is_label_of_skills && is_related).then_some(content.start + title.len())
}

/// The names that follow the title of `blocks[index]`: in its own block, and then in what it heads.
fn related_entries(markdown: &Markdown, index: usize, title_end: usize) -> Vec<Span> {
    let text = &markdown.file.text;
    let title = &markdown.blocks[index];
    let is_heading = title.heading_level().is_some();
    let mut names = series(text, Span::new(title_end, title.span.end.max(title_end)));
    for block in &markdown.blocks[index + 1..] {
        let content = markdown.content_span(block);
        match block.kind {
            BlockKind::Heading(_) => break,
            BlockKind::Item if block.depth <= title.depth => break,
            BlockKind::Item if block.depth == title.depth + 1 => {
                names.extend(item_title(text, content))
            }
            BlockKind::Row => names.extend(marked_cell(text, content)),
            BlockKind::Paragraph if block.depth > title.depth => {}
            BlockKind::Paragraph if is_heading => names.extend(series(text, content)),
            BlockKind::Paragraph => break,
            _ => {}
        }
    }
    names
}

/// The name that an item opens with. Without markup, it needs a dash in it and a pause after it.
fn item_title(text: &str, item: Span) -> Option<Span> {
    let (name, is_marked) = name_at(text, item.start)?;
    let rest = text.get(name.end..item.end)?.trim_start();
    let is_title = rest.is_empty() || rest.starts_with([':', '-', '–', '—', '→', '(']);
    (is_marked || (is_title && text[name.range()].contains('-'))).then_some(name)
}

fn marked_cell(text: &str, row: Span) -> Option<Span> {
    parts(text, row, '|').find_map(|cell| marked_name(text, cell))
}

/// The names of a series such as "Works well with: `a`, `b`", if it has nothing else.
fn series(text: &str, within: Span) -> Vec<Span> {
    let mut names = Vec::new();
    for line in parts(text, within, '\n') {
        let source = &text[line.range()];
        let label = [":** ", ": "]
            .iter()
            .find_map(|end| Some(source.find(end)? + end.len()));
        let rest = source[label.unwrap_or(0)..].strip_prefix("** ");
        let start = rest.map_or(line.start + label.unwrap_or(0), |rest| {
            line.end - rest.len()
        });
        let entries = parts(text, Span::new(start, line.end), ',');
        let marked: Option<Vec<Span>> = entries.map(|entry| marked_name(text, entry)).collect();
        names.extend(marked.unwrap_or_default());
    }
    names
}

/// The name that is all of `part`, if it has markup.
fn marked_name(text: &str, part: Span) -> Option<Span> {
    let (name, is_marked) = name_at(text, part.start)?;
    let rest = text.get(name.end..part.end)?;
    (is_marked && !rest.contains(char::is_alphanumeric)).then_some(name)
}

/// The pieces of `within` between each `separator`, trimmed.
fn parts(text: &str, within: Span, separator: char) -> impl Iterator<Item = Span> {
    let mut start = within.start;
    text[within.range()].split(separator).map(move |part| {
        let span = Span::sized(start, part.len());
        start = span.end + separator.len_utf8();
        span.trimmed(text)
    })
}
