//! What should not leave a catalog unseen: credentials, drafts, archives, and names that Windows cannot hold.

use std::{
    io::{Cursor, Read},
    path::Path,
    sync::LazyLock,
};

use anyhow::{Result, bail};
use regex::Regex;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::{
    contents::Contents,
    item::{Item, is_binary},
    shipment::Remarks,
    source::Source,
    update::first_few,
};
use crate::{
    catalog::Skill,
    rules::RuleId,
    source::{MAX_FILE_BYTES, decode_lossy, paths},
    text::{holds_stand_in, lists, secrets},
};

const ARCHIVES: &str = "zip skill tar tgz gz bz2 xz zst 7z rar";
const ZIP_ARCHIVES: &str = "zip skill";
/// Of one archive, both packed and unpacked.
const MAX_ARCHIVE_BYTES: u64 = 64 << 20;
const KEY_STORES: &str = "p12 pfx jks keystore kdbx";
const WINDOWS_DEVICES: &str = "con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

#[derive(Default)]
pub struct Hazards {
    /// Each names a file that is shipped only by force, and never quotes it.
    pub credentials: Vec<String>,
    pub warnings: Vec<String>,
}

impl Hazards {
    /// Looks at the files of `skill` as its author wrote them, so that the lines are the author's.
    pub fn of(source: &Source, skill: &Skill, contents: &Contents) -> Result<Self> {
        let mut hazards = Self::default();
        for draft in (RuleId::Draft.rule().each_skill)(skill, &source.catalog) {
            let (path, line) = (
                source.display(&draft.place.file.path),
                draft.place.start().line,
            );
            hazards
                .warnings
                .push(format!("{path}:{line}: this is a draft: {}", draft.message));
        }
        hazards.warnings.extend(links_left_out(source, skill));
        let mut by_lowercase: FxHashMap<String, &str> = FxHashMap::default();
        for (name, item) in contents {
            let path = skill.folder.join(name);
            hazards.look_for_credentials(source, &path, item)?;
            let mut warn = |message: &str| {
                hazards
                    .warnings
                    .push(format!("{}: {message}", source.display(&path)))
            };
            if lists(ARCHIVES, &extension(&path)) {
                warn(
                    "this archive goes along as it is; if it is an old build, remove or ignore it",
                );
            }
            if let Some(part) = name
                .split('/')
                .chain([skill.name.as_str()])
                .find(|part| !suits_windows(part))
            {
                warn(&format!("Windows cannot hold the name `{part}`; rename it"));
            }
            if let Some(other) = by_lowercase.insert(name.to_lowercase(), name) {
                warn(&format!(
                    "on Windows and macOS this is the same file as `{other}`; rename one"
                ));
            }
        }
        Ok(hazards)
    }

    pub fn absorb(&mut self, other: Self) {
        self.credentials.extend(other.credentials);
        self.warnings.extend(other.warnings);
    }

    pub fn look_for_credentials(
        &mut self,
        source: &Source,
        path: &Path,
        item: &Item,
    ) -> Result<()> {
        // A symlink is shipped as its target, whatever the link is called.
        let is_symlink = source
            .catalog
            .files
            .entry(path)
            .is_some_and(|entry| entry.is_symlink);
        let target = is_symlink.then(|| paths::real(path));
        let is_named = |test: fn(&Path) -> bool| test(path) || target.as_deref().is_some_and(test);
        let found = match credential_in(item, is_named)? {
            None if is_searched_archive(path, item) => credential_in_archive(&item.bytes()?),
            found => found,
        };
        self.credentials
            .extend(found.map(|found| format!("`{}` {found}", source.display(path))));
        Ok(())
    }
}

/// Refuses to ship `credentials`, or by force warns of each.
pub fn refuse_credentials(
    credentials: Vec<String>,
    is_forced: bool,
    remarks: &mut Remarks,
) -> Result<()> {
    if !is_forced && !credentials.is_empty() {
        bail!(
            "{}, so nothing was changed; remove the credential or have Git ignore its file, or ship it with `--force`",
            first_few(credentials)
        );
    }
    remarks.warnings.extend(credentials);
    Ok(())
}

/// What makes `item` a credential, as the rest of a sentence on it. `is_named` puts a test to the file's names.
fn credential_in(
    item: &Item,
    is_named: impl Fn(fn(&Path) -> bool) -> bool,
) -> Result<Option<String>> {
    let holds_passwords = is_named(|path| secrets::is_credentials_file(&paths::name(path)));
    Ok(if is_named(|path| lists(KEY_STORES, &extension(path))) {
        Some("is a store of private keys".to_owned())
    } else if let Some((what, line)) = first_credential(item, holds_passwords)? {
        Some(format!("has what looks like a real {what} on line {line}"))
    } else if is_named(is_environment_file) {
        first_value(&item.bytes()?).map(|line| {
            format!("gives a value on line {line}, and is not named as an example (`.env.example`)")
        })
    } else {
        None
    })
}

fn is_searched_archive(path: &Path, item: &Item) -> bool {
    lists(ZIP_ARCHIVES, &extension(path)) && item.size() <= MAX_ARCHIVE_BYTES
}

/// An old build of the skill may hold a file that has been removed or ignored since.
fn credential_in_archive(bytes: &[u8]) -> Option<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut room = MAX_ARCHIVE_BYTES;
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index(index) else {
            continue;
        };
        let (name, mut unpacked) = (entry.enclosed_name().unwrap_or_default(), Vec::new());
        // What can be read of a damaged entry is still searched.
        _ = entry.take(room).read_to_end(&mut unpacked);
        room -= unpacked.len() as u64;
        if let Some(found) = credential_in(&Item::plain(unpacked), |test| test(&name)).ok()? {
            return Some(format!("holds `{}`, which {found}", name.display()));
        }
    }
    None
}

fn first_credential(item: &Item, holds_passwords: bool) -> Result<Option<(&'static str, usize)>> {
    let mut lines_before = 0;
    for piece in item.pieces()? {
        let piece = piece?;
        if item.size() > MAX_FILE_BYTES && is_binary(&piece) {
            break;
        }
        let text = decode_lossy(&piece).text;
        let lines_in = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let by_shape = secrets::find(&text)
            .next()
            .map(|secret| (secret.name, lines_in(&text[..secret.span.start])));
        let by_key = || {
            text.lines()
                .position(secrets::sets_password)
                .map(|line| ("password or key", line))
        };
        let generated = || Some(("password", lines_in(&text[..generated_password(&text)?])));
        let found = by_shape
            .or_else(|| holds_passwords.then(by_key).flatten())
            .or_else(generated);
        if let Some((what, line)) = found {
            return Ok(Some((what, lines_before + line + 1)));
        }
        lines_before += lines_in(&text);
    }
    Ok(None)
}

/// Where `text` first has a random-looking password: in an address, or in quotes after the word "password".
fn generated_password(text: &str) -> Option<usize> {
    static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
        let in_address = r"://[^/\s:@]*:([^/\s@]+)@";
        let assigned = r#"(?:assw(?:or)?d|ASSW(?:OR)?D)["']? *[=:] *["']([^"'\s]+)["']"#;
        Regex::new(&format!("{in_address}|{assigned}")).expect("a fixed pattern")
    });
    let may_have_one = text.contains("assw") || text.contains("ASSW") || text.contains('@');
    may_have_one.then_some(())?;
    PASSWORD
        .captures_iter(text)
        .filter_map(|found| found.get(1).or(found.get(2)))
        .find(|password| looks_generated(password.as_str()))
        .map(|password| password.start())
}

/// A generator switches between capitals, small letters and digits at most steps. A sample, `SecurePass123!`, does not.
fn looks_generated(password: &str) -> bool {
    const MIN_LENGTH: usize = 12;
    let kinds: [fn(&u8) -> bool; 3] = [
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
        u8::is_ascii_digit,
    ];
    let kind_of = |byte: &u8| kinds.iter().position(|is_it| is_it(byte));
    let bytes = password.as_bytes();
    let switches = bytes
        .windows(2)
        .filter(|two| kind_of(&two[0]) != kind_of(&two[1]));
    let is_sample = password.contains(['{', '<', '('])
        || password.starts_with(['$', '%'])
        || password.to_ascii_lowercase().contains("ssw")
        || holds_stand_in(password);
    bytes.len() >= MIN_LENGTH
        && kinds.iter().all(|is_it| bytes.iter().any(is_it))
        && switches.count() * 2 >= bytes.len()
        && !is_sample
}

/// Warnings of the symlinks in `skill` that stay behind because Git ignores what they lead to.
fn links_left_out(source: &Source, skill: &Skill) -> Vec<String> {
    let tree = &source.catalog.inventory.tree;
    let mut warnings = Vec::new();
    for folder in tree.within(&skill.folder).map(|at| &tree.folders[at]) {
        for entry in folder.entries().filter(|entry| entry.is_symlink) {
            let link = folder.path.join(&entry.name);
            if source.ignores(&link) {
                warnings.push(format!(
                    "{}: this symlink is left out, because Git ignores it or its target",
                    source.display(&link)
                ));
            }
        }
    }
    warnings
}

/// `.env`, `.env.local`, `prod.env` or direnv's `.envrc`, but no example or template.
fn is_environment_file(path: &Path) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let is_environment = name.ends_with(".env")
        || name.starts_with(".envrc")
        || name
            .strip_prefix(".env")
            .is_some_and(|rest| rest.starts_with(['.', '-', '_']));
    is_environment && secrets::is_credentials_file(&name)
}

/// The first line of an environment file that gives a value. No name of a key shows that its value is harmless.
fn first_value(bytes: &[u8]) -> Option<usize> {
    let gives_a_value = |line: &str| {
        let Some((key, value)) = line.split_once(['=', ':']) else {
            return false;
        };
        let value = value.split(" #").next().unwrap_or_default();
        let value = value.trim();
        // A lone quote opens a value of several lines.
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let value = unquoted.unwrap_or(value);
        let is_reference = value
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        !key.trim_start().starts_with('#') && !value.is_empty() && !is_reference
    };
    let text = decode_lossy(bytes).text;
    let position = crate::syntax::lines(&text).position(|(_, line)| gives_a_value(line))?;
    Some(position + 1)
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub fn suits_windows(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    !(name.contains(|c: char| c.is_ascii_control() || "<>:\"|?*".contains(c))
        || name.ends_with(['.', ' '])
        || lists(WINDOWS_DEVICES, &stem))
}
