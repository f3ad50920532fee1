//! Gemini CLI needs a name and a description. Where YAML does not yield both, it looks for their lines.

use super::{
    HostFacts, ListingEntry, ListingFacts, SearchFacts,
    listing::fit_all,
    loader::{
        Fault, Loaded, Loading, SkillFile, Storage, Subject, between_lines,
        dialect::{Dialect, Keys},
        without_line_end,
    },
};

pub const FACTS: HostFacts = HostFacts {
    title: "Gemini CLI",
    tested_version: Some("0.72.0"),
    folders: &[".agents/skills", ".gemini/skills"],
    signs: &[".gemini", "GEMINI.md"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts {
        reads_own_file: true,
        enters_hidden_folders: false,
        skipped_folders: &["node_modules"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    load,
    plugin: None,
    substitution: None,
    listing: ListingFacts {
        budget: None,
        budget_depends_on_model: false,
        own_skills: &[],
        keeps_namesakes: false,
        order: str::cmp,
        entry: ListingEntry::with_location,
        fit: fit_all,
    },
    // Only the model calls skills.
    built_in_commands: "",
    built_in_skills: "",
};

fn load(file: &SkillFile<'_>, _folder: &str) -> Loading {
    let text = file.decoded(&[Storage::MarkedUtf8, Storage::MarkedWide, Storage::Legacy])?;
    let is_fence = |line: &str| without_line_end(line).trim_end_matches([' ', '\t']) == "---";
    let opens = |line: &str| is_fence(line.strip_prefix('\u{FEFF}').unwrap_or(line));
    // The second line is content, whatever it says.
    let mut is_second_line = true;
    let span = between_lines(text, opens, |line| {
        !std::mem::take(&mut is_second_line) && is_fence(line)
    })?;
    let keys = Dialect::JsYaml
        .read(file, span)
        .and_then(Keys::without_repeats);
    let string = |key| {
        keys.as_ref()
            .ok()?
            .get_merged(key)
            .and_then(|node| node.as_str())
    };
    let (name, description, suspect) = match (string("name"), string("description")) {
        (Some(name), Some(description)) => {
            (Some(name.to_owned()), Some(description.to_owned()), None)
        }
        _ => {
            let (name, description) = scan(&text[span.range()]);
            (name, description, keys.err())
        }
    };
    let missing = |key| Fault::unusable(key, None, "a string");
    let empty = |key| {
        Fault::new(
            Subject::Key(key),
            format!("`{key}` is empty"),
            "give it a value",
        )
    };
    // A skill with a blank name is kept, but nothing can call it.
    let nameless = name.map_or(Some(missing("name")), |name| {
        name.trim().is_empty().then(|| empty("name"))
    });
    match description {
        None => Err(nameless
            .into_iter()
            .chain([missing("description")])
            .collect()),
        Some(text) if text.trim().is_empty() => {
            Loaded::Without(empty("description")).unless([nameless])
        }
        Some(text) => Loaded::With {
            description: text.into(),
            suspect,
        }
        .unless([nameless]),
    }
}

/// The last name and description, at any indentation and in any letter case.
fn scan(source: &str) -> (Option<String>, Option<String>) {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let is_named = |line: &str, key: &str| {
        entry(line).is_some_and(|(found, _)| found.eq_ignore_ascii_case(key))
    };
    let (mut name, mut description) = (None, None);
    let mut lines = source.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((_, value)) = entry(line) else {
            continue;
        };
        if is_named(line, "name") {
            name = Some(unquoted(value));
        } else if is_named(line, "description") {
            let continues = |next: &&str| {
                let is_key = entry(next).is_some() && indent(next) <= indent(line);
                let is_end = matches!(next[indent(next)..].chars().next(), None | Some('#'));
                !(is_key || is_end || is_named(next, "name") || is_named(next, "description"))
            };
            let is_block_header = matches!(value.strip_prefix(['|', '>']), Some("" | "-" | "+"));
            let rest = std::iter::from_fn(|| lines.next_if(continues)).map(str::trim);
            let parts = (!is_block_header)
                .then_some(value)
                .into_iter()
                .chain(rest)
                .filter(|part| !part.is_empty());
            description = Some(unquoted(&parts.collect::<Vec<_>>().join(" ")));
        }
    }
    (name, description)
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_matches([' ', '\t']);
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    is_key.then(|| (key, value.trim()))
}

fn unquoted(value: &str) -> String {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
        .to_owned()
}
