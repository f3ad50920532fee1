//! Claude Code lists nearly anything. Where it finds no description, the body's first line stands in.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::{
    Host, HostFacts, InjectedCommand, Listed, ListingEntry, ListingFacts, LoadedSkill, Omission,
    PluginFacts, PluginFormat, SearchFacts, SubstitutionFacts,
    keys::TEXT_OR_LIST,
    listing::dictionary_order,
    loader::{
        Fault, Loaded, Loading, SkillFile, Storage, Subject,
        dialect::{Dialect, Keys},
        without_line_end,
    },
    substitution::{dollar_numbers, inline_commands},
};
use crate::{
    schema::{Schema::*, optional},
    source::{Span, paths},
    syntax::yaml::Node,
};

pub const FACTS: HostFacts = HostFacts {
    title: "Claude Code",
    tested_version: Some("2.1.358"),
    folders: &[".claude/skills"],
    signs: &[".claude", ".claude-plugin", "CLAUDE.md"],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
        optional("when_to_use", Scalar),
        optional("model", Scalar),
        optional(
            "effort",
            Either(&[OneOf("low medium high xhigh max"), Number]),
        ),
        optional("agent", Scalar),
        optional("shell", OneOf("bash powershell")),
        optional("arguments", TEXT_OR_LIST),
        optional("disallowed-tools", TEXT_OR_LIST),
        optional("paths", TEXT_OR_LIST),
        optional("background", Bool),
        optional("hooks", Map),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        skipped_folders: &["synced"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".claude-plugin"],
        marketplace_folders: &[".claude-plugin"],
        manifests: &[PluginFormat::Of(Host::Claude)],
        skill_depth: Some(1),
        needs_dot_slash: true,
        is_below_plugin_root: |source| !source.contains('/') && source != ".",
    }),
    substitution: Some(SubstitutionFacts {
        placeholders,
        has_escape: true,
        commands: injected_commands,
        asks_permission: true,
    }),
    listing: ListingFacts {
        // A hundredth of the model's context.
        budget: Some(30_000),
        budget_depends_on_model: true,
        // The last two keep only their names when room is short.
        own_skills: &[
            ("dataviz", 1_448),
            ("update-config", 708),
            ("keybindings-help", 249),
            ("code-review", 1_076),
            ("simplify", 189),
            ("fewer-permission-prompts", 192),
            ("loop", 345),
            ("claude-api", 1_185),
            ("workflow-authoring", 253),
            ("run", 369),
            ("plugin-authoring", 276),
            ("init", 7),
            ("security-review", 17),
        ],
        keeps_namesakes: false,
        order: dictionary_order,
        entry: listing_entry,
        fit: fit_descriptions,
    },
    // Its bundled skills are left out: a skill of the same name replaces them by design.
    built_in_commands: "add-dir advisor agents allowed-tools android app artifacts auto-mode-setup autocompact \
        autofix-pr background bg branch btw bug cd checkpoint checkup chrome clear color compact config context \
        continue copy cost design-login desktop diff effort exit export fast feedback focus fork goal heapdump help \
        hooks ide import init insights install-github-app install-slack-app ios keybindings list-agents login logout \
        mcp memory mobile model new passes permissions plan plugin powerup privacy-settings proactive quit radio rc \
        recap release-notes reload-plugins reload-skills remote-control remote-env rename reset resume review rewind \
        routines sandbox schedule scroll-speed security-review settings setup-bedrock setup-vertex share skills stats \
        status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme tui ultrareview \
        undo upgrade usage usage-credits voice web-setup workflows",
    // The last four come with claude.ai.
    built_in_skills: "batch claude-api code-review dataviz debug deep-research design-sync doctor \
        fewer-permission-prompts loop run run-skill-generator simplify update-config verify docx pdf pptx xlsx",
};

const MAX_FILE_BYTES: usize = 1_000_000;
const MAX_FRONTMATTER_UNITS: usize = 65_536;
const MAX_LISTED_DESCRIPTION: usize = 1_536;
const MAX_FIRST_LINE: usize = 100;

/// The namespace of the skills that it fetches from an account.
const RESERVED_NAMESPACE: &str = "anthropic-skills";

fn load(file: &SkillFile<'_>, folder: &str) -> Loading {
    file.fits_in(MAX_FILE_BYTES)?;
    let span = match file
        .decoded(&[Storage::MarkedUtf8, Storage::Legacy])
        .and_then(frontmatter)
    {
        Ok(span) => span,
        Err(fault) => return Ok(Loaded::Without(fault)),
    };
    let source = &file.text[span.range()];
    if source.len() > MAX_FRONTMATTER_UNITS && source.encode_utf16().count() > MAX_FRONTMATTER_UNITS
    {
        return Err(
            Fault::too_large("the frontmatter", MAX_FRONTMATTER_UNITS, "characters").into(),
        );
    }
    let early_end = (!source.is_empty() && !source.ends_with('\n'))
        .then(|| Fault::early_end(&file.text, span.end));
    let keys = Dialect::Bun.read(file, span).or_else(|fault| {
        let retry = |is_third_try| Dialect::Bun.parse(&rewritten(source, is_third_try)?).ok();
        retry(false).or_else(|| retry(true)).ok_or(fault)
    });
    let refusals = [
        reserved(keys.as_ref().ok(), folder),
        keys.as_ref().ok().and_then(Keys::runaway_alias),
    ];
    let listed = match keys.map(|keys| Loaded::of(keys.get_merged("description"))) {
        Ok(Loaded::With { description, .. }) => Loaded::With {
            description,
            suspect: early_end,
        },
        Ok(Loaded::Without(fault)) | Err(fault) => Loaded::Without(early_end.unwrap_or(fault)),
    };
    listed.unless(refusals)
}

/// From the first line that is not blank after the opening `---`, to the next `---` wherever in a line that is.
fn frontmatter(text: &str) -> Result<Span, Fault> {
    let find = || {
        let rest = text.strip_prefix("---")?;
        let start = "---".len() + rest[..rest.len() - rest.trim_start().len()].rfind('\n')? + 1;
        Some(Span::sized(
            start,
            memchr::memmem::find(&text.as_bytes()[start..], b"---")?,
        ))
    };
    find().ok_or_else(|| Fault::no_frontmatter(text))
}

/// Its second try: top-level values with punctuation get quotes, and tabs that indent become spaces. That passes
/// over lines that end in CRLF. A third try takes in those too, unless quotes could change what one means.
fn rewritten(source: &str, is_third_try: bool) -> Option<String> {
    let mend = |line: &str| {
        let has_cr = line.ends_with("\r\n");
        match unquoted_punctuation(without_line_end(line)).filter(|_| is_third_try || !has_cr) {
            Some((_, value)) if has_cr && may_be_syntax(value) => None,
            Some((key, value)) => Some(format!(
                "{key}: \"{}\"\n",
                value.replace('\\', "\\\\").replace('"', "\\\"")
            )),
            None => {
                let rest = line.trim_start_matches('\t');
                Some("  ".repeat(line.len() - rest.len()) + rest)
            }
        }
    };
    source.split_inclusive('\n').map(mend).collect()
}

/// The key and the value of a top-level line whose value YAML might stumble over.
fn unquoted_punctuation(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.strip_prefix([' ', '\t'])?.trim_start();
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    (is_key && !is_quoted && is_special && !value.contains('\r')).then_some((key, value))
}

fn may_be_syntax(value: &str) -> bool {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => !value.contains(&format!("{quote} #")),
        Some('&' | '!' | '{' | '|' | '>') => true,
        Some('*') if value[1..].starts_with(char::is_alphanumeric) => true,
        Some('[') if !value.contains(']') => true,
        _ => value.contains(" #"),
    }
}

fn reserved(keys: Option<&Keys<'_>>, folder: &str) -> Option<Fault> {
    let name = keys
        .and_then(|keys| keys.get("name"))
        .and_then(Node::text)
        .unwrap_or_default();
    let (subject, _) = [(Subject::NameForm, name), (Subject::FolderName, folder)]
        .into_iter()
        .find(|(_, name)| {
            name.split(':')
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(RESERVED_NAMESPACE))
        })?;
    Some(Fault::new(
        subject,
        format!("the name `{RESERVED_NAMESPACE}` is reserved"),
        "choose another name",
    ))
}

/// It calls a skill by its folder, and gives a `name` that differs in brackets.
fn listing_entry(skill: &LoadedSkill<'_>) -> ListingEntry {
    let folder = paths::name(skill.folder);
    let name = skill.in_plugin(&folder);
    if skill.is_manual_only() || skill.value_of("paths").is_some_and(waits_for_a_file) {
        return ListingEntry::absent(&name, Omission::Hidden);
    }
    let mut description = skill
        .description
        .map_or_else(|| first_line(skill), str::to_owned);
    if let Some(when) = skill
        .value_of("when_to_use")
        .filter(|when| !when.is_blank())
        .and_then(Node::text)
    {
        description = format!("{} - {when}", description.trim());
    }
    let lines: Vec<&str> = description
        .trim()
        .split(char::is_control)
        .filter(|line| !line.is_empty())
        .collect();
    let escaped = lines.join(" ").replace('<', "&lt;").replace('>', "&gt;");
    let description = cut_to(escaped, MAX_LISTED_DESCRIPTION, "…");
    let text = match skill.declared_name() {
        declared if declared == folder => format!("- {name}: {description}\n"),
        declared => format!("- {name} ({declared}): {description}\n"),
    };
    ListingEntry {
        characters: text.trim_end().width() + 1,
        ..ListingEntry::new(&name, &description, text)
    }
}

/// Whether `paths` holds the skill back until the model touches a file that matches. `**` matches them all.
fn waits_for_a_file(paths: &Node) -> bool {
    let values = paths
        .items()
        .iter()
        .chain([paths])
        .filter(|value| !value.is_blank());
    let mut patterns = values
        .filter_map(Node::text)
        .flat_map(|text| text.split(','));
    patterns.any(|pattern| !matches!(pattern.trim(), "" | "**"))
}

fn first_line(skill: &LoadedSkill<'_>) -> String {
    let line = skill.body_lines().next().unwrap_or("Skill");
    cut_to(
        line.trim_start_matches('#').trim().to_owned(),
        MAX_FIRST_LINE,
        "...",
    )
}

fn cut_to(text: String, limit: usize, ending: &str) -> String {
    if text.chars().count() <= limit {
        return text;
    }
    let kept = text.chars().take(limit - ending.chars().count());
    kept.chain(ending.chars()).collect()
}

/// Every name stays. Each description in turn is kept whole if it still fits.
fn fit_descriptions(entries: &mut [&mut ListingEntry], room: usize) -> String {
    fn name_only(entry: &ListingEntry) -> &str {
        entry.text.split_once(": ").map_or("", |(name, _)| name)
    }
    let name_size = |entry: &ListingEntry| name_only(entry).width() + 1;
    let mut left = room.saturating_sub(entries.iter().map(|entry| name_size(entry)).sum());
    let mut text = String::new();
    for entry in entries {
        match left.checked_sub(entry.characters.saturating_sub(name_size(entry))) {
            Some(rest) => {
                left = rest;
                text += &entry.text;
            }
            None => {
                entry.crowd_out(Listed::Named);
                text += &format!("{}\n", name_only(entry));
            }
        }
    }
    text
}

/// `$0` to `$9`, where there are that many arguments. It spares what is plainly an amount, and the simplest awk.
fn placeholders(body: &str) -> Vec<Span> {
    static PLAIN_AWK: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"(?: +-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^ \t\r\n'"$]+))?"#;
        let program = r" +'\{ *print *\$[0-9]+(?:[ ,]*\$[0-9]+)* *\}'";
        Regex::new(&format!(r"(?-u:\b)[gmn]?awk{separator}{program}"))
            .expect("the pattern is valid")
    });
    let mut spans = dollar_numbers(body);
    spans.retain(|span| {
        let (before, after) = (&body[..span.start], &body[span.end..]);
        let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        span.len() == 2 && !is_escaped && !ends_with_country(before) && !continues_amount(after)
    });
    if !spans.is_empty() && body.contains("awk ") {
        let mut programs = PLAIN_AWK.find_iter(body).peekable();
        spans.retain(|span| {
            while programs
                .next_if(|program| program.end() <= span.start)
                .is_some()
            {}
            programs
                .peek()
                .is_none_or(|program| span.start < program.start())
        });
    }
    spans
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// One or two capitals, as in `US$1`.
fn ends_with_country(before: &str) -> bool {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    matches!(before.len() - rest.len(), 1 | 2) && !rest.ends_with(is_word_character)
}

/// As in `$1k`, `$0.15` and `$1,000`.
fn continues_amount(after: &str) -> bool {
    let digits_after = |mark: char| {
        let rest = after.strip_prefix(mark).unwrap_or_default();
        rest.bytes().take_while(u8::is_ascii_digit).count()
    };
    after.starts_with(is_word_character) || digits_after('.') > 0 || digits_after(',') == 3
}

/// `` !`command` `` after white space, and a fence opened with `!`.
fn injected_commands(body: &str) -> Vec<InjectedCommand> {
    const FENCE: &str = "```";
    let starts_word = |before: &str| before.chars().next_back().is_none_or(char::is_whitespace);
    let mut commands = inline_commands(body, starts_word);
    if !commands.is_empty() {
        let code_ends = ends_of_inline_code(body);
        for command in &mut commands {
            command.is_for_older_releases = code_ends.binary_search(&command.opening.end).is_ok();
        }
    }
    for at in memchr::memmem::find_iter(body.as_bytes(), b"```!") {
        let opening = Span::sized(at, FENCE.len() + 1);
        let Some(length) = body[opening.end..].find(FENCE) else {
            break;
        };
        commands.push(InjectedCommand {
            opening,
            command: Span::sized(opening.end, length),
            is_fenced: true,
            is_for_older_releases: false,
        });
    }
    commands
}

/// It passes over what stands between two backticks on a line, unless a `!` or a backtick comes just before them.
fn ends_of_inline_code(body: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut opening: Option<usize> = None;
    for at in memchr::memchr2_iter(b'`', b'\n', body.as_bytes()) {
        opening = match opening {
            _ if body[at..].starts_with('\n') => None,
            Some(start) if at > start + 1 => {
                if !body[..start].ends_with(['!', '`']) {
                    ends.push(at + 1);
                }
                None
            }
            _ => Some(at),
        };
    }
    ends
}
