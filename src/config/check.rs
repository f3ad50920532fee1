//! `[[check]]`: a rule of the catalog's own, as `skillkit.toml` states it.

use std::{
    ops::Range,
    path::{Component, Path},
    sync::Arc,
};

use anyhow::Result;
use ignore::gitignore::{Gitignore, Glob};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::file::{error_at, patterns};
use crate::{
    schema::{Constraints, Literal, Pattern, TypeName},
    source::{Place, SourceFile},
    text::phrasing::code_series,
};

const SUBJECTS: [&str; 6] = ["key", "require", "forbid", "beside", "banned", "listed-in"];

/// A rule of the catalog's own. It has exactly one of `key`, `require`, `forbid`, `beside`, `banned` and `listed-in`.
// The fields of `Constraints` are repeated because serde's `flatten` loses the line of an error, and unknown fields.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table; start it with `[[check]]`"
)]
pub struct WrittenCheck {
    /// Its name in reports, `[rules]`, comments and baselines.
    #[schemars(with = "String")]
    name: Spanned<String>,
    /// The files that it looks at, written as in `.gitignore`.
    files: FilePatterns,
    /// What a finding says, in place of skillkit's own words.
    message: Option<String>,
    /// A key in frontmatter, JSON or YAML. Dots go down.
    key: Option<String>,
    /// Whether `key` must be there, with a value.
    required: Option<bool>,
    /// The type of the key's value.
    #[serde(rename = "type")]
    type_name: Option<TypeName>,
    /// The values that the key may have.
    values: Option<Vec<Literal>>,
    /// A regular expression that must find a match in the key's value.
    #[schemars(with = "Option<String>")]
    pattern: Option<Pattern>,
    /// The fewest characters, or items, of the key's value.
    min_length: Option<usize>,
    /// The most characters, or items, of the key's value.
    max_length: Option<usize>,
    /// The one value that the key may have.
    equals: Option<Literal>,
    /// A regular expression that must find a match in the file.
    #[schemars(with = "Option<String>")]
    require: Option<Pattern<true>>,
    /// A regular expression each of whose matches is a finding.
    #[schemars(with = "Option<String>")]
    forbid: Option<Pattern<true>>,
    /// A path that must exist in the folder of the file's skill or plugin, or else in the file's own.
    beside: Option<String>,
    /// Whether the files must not exist.
    banned: Option<bool>,
    /// A file, from the root, that must name that folder.
    listed_in: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`files` is a pattern or a list of patterns")]
enum FilePatterns {
    One(String),
    Several(Vec<String>),
}

#[derive(Debug)]
pub struct Check {
    pub name: String,
    /// Its `name` in the settings.
    pub place: Place,
    pub files: Vec<String>,
    pub message: Option<String>,
    pub demand: CheckDemand,
}

/// What a check asks of each of its files.
#[derive(Debug)]
pub enum CheckDemand {
    Key(String, Box<Constraints>),
    Require(Pattern<true>),
    Forbid(Pattern<true>),
    Beside(String),
    Banned,
    ListedIn(String),
}

/// All of a catalog's checks, and which files each is for.
#[derive(Debug, Default)]
pub struct Checks {
    pub all: Vec<Check>,
    /// One matcher for the checks, by position, that have the same `files`, as most do.
    matchers: Vec<(Gitignore, Vec<usize>)>,
}

impl Checks {
    pub(super) fn new(
        file: &Arc<SourceFile>,
        root: &Path,
        written: &[WrittenCheck],
    ) -> Result<Self> {
        let mut checks = Self::default();
        for (position, written) in written.iter().enumerate() {
            let check = written.read(file, &checks.all).map_err(|fault| {
                let message = format!("the check `{}` {fault}", written.name.get_ref());
                error_at(file, Some(written.name.span().into()), &message)
            })?;
            let mut matchers = checks.matchers.iter_mut();
            match matchers.find(|(_, users)| checks.all[users[0]].files == check.files) {
                Some((_, users)) => users.push(position),
                None => checks
                    .matchers
                    .push((patterns(file, root, &check.files)?, vec![position])),
            }
            checks.all.push(check);
        }
        Ok(checks)
    }

    /// The positions in `all` of the checks that are for the file at `path`.
    pub fn for_file<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = usize> + 'a {
        let matching = self.matchers.iter().filter(move |(matcher, users)| {
            path.starts_with(matcher.path()) && takes_in(matcher, &self.all[users[0]].files, path)
        });
        matching.flat_map(|(_, users)| users.iter().copied())
    }

    pub fn cover(&self, path: &Path) -> bool {
        self.for_file(path).next().is_some()
    }
}

impl WrittenCheck {
    /// An error is the rest of a sentence that starts with the check's name.
    fn read(&self, file: &Arc<SourceFile>, earlier: &[Check]) -> Result<Check, String> {
        let (name, span): (&String, Range<usize>) = (self.name.get_ref(), self.name.span());
        // A comment lists rules with spaces and commas between them, and ends them with a colon.
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        {
            return Err("needs a name made of letters, digits, `-` and `_`".to_owned());
        }
        if let Some(same) = earlier
            .iter()
            .find(|other| other.name.eq_ignore_ascii_case(name))
        {
            return Err(format!(
                "has the name of the one on line {}",
                same.place.start().line
            ));
        }
        let files = match &self.files {
            FilePatterns::One(pattern) => vec![pattern.clone()],
            FilePatterns::Several(patterns) => patterns.clone(),
        };
        if files.iter().all(|pattern| pattern.trim().is_empty()) {
            return Err("has no pattern in `files`".to_owned());
        }
        Ok(Check {
            name: name.clone(),
            place: file.at(span.into()),
            files,
            message: self
                .message
                .clone()
                .filter(|message| !message.trim().is_empty()),
            demand: self.demand()?,
        })
    }

    fn demand(&self) -> Result<CheckDemand, String> {
        let constraints = Constraints {
            required: self.required == Some(true),
            type_name: self.type_name,
            values: self.values.clone(),
            pattern: self.pattern.clone(),
            min_length: self.min_length,
            max_length: self.max_length,
            equals: self.equals.clone(),
        };
        let asks_of_value = constraints.asks_anything();
        if let Some(fault) = constraints.contradiction() {
            return Err(fault.to_owned());
        }
        // In the order of `SUBJECTS`.
        let stated = [
            self.key
                .clone()
                .map(|key| CheckDemand::Key(key, Box::new(constraints))),
            self.require.clone().map(CheckDemand::Require),
            self.forbid.clone().map(CheckDemand::Forbid),
            self.beside.clone().map(CheckDemand::Beside),
            (self.banned == Some(true)).then_some(CheckDemand::Banned),
            self.listed_in.clone().map(CheckDemand::ListedIn),
        ];
        let named = SUBJECTS
            .into_iter()
            .zip(stated)
            .filter_map(|(name, demand)| Some((name, demand?)));
        let (names, mut demands): (Vec<&str>, Vec<CheckDemand>) = named.unzip();
        if demands.len() > 1 {
            return Err(format!(
                "has {}; give each a check of its own",
                code_series(names, "and")
            ));
        }
        match demands.pop() {
            None => Err(format!(
                "asks for nothing; give it {}",
                code_series(SUBJECTS, "or")
            )),
            Some(CheckDemand::Key(..)) if !asks_of_value => Err(
                "asks nothing of its `key`; add `required = true`, or say what the value must be"
                    .to_owned(),
            ),
            Some(demand @ CheckDemand::Key(..)) => Ok(demand),
            Some(_) if asks_of_value => {
                Err("says what a value must be, but has no `key`".to_owned())
            }
            Some(CheckDemand::ListedIn(path)) if leaves_its_folder(&path) => Err(
                "has a `listed-in` outside the catalog; give a path from this file's folder"
                    .to_owned(),
            ),
            Some(demand) => Ok(demand),
        }
    }
}

/// The last of `patterns` that matches the file, or a folder above it, decides. So `!old/` takes out all that is in
/// that folder, which in a `.gitignore` it would not.
fn takes_in(matcher: &Gitignore, patterns: &[String], file: &Path) -> bool {
    if matcher.num_whitelists() == 0 {
        return matcher.matched_path_or_any_parents(file, false).is_ignore();
    }
    let position = |glob: &Glob| {
        patterns.iter().rposition(|pattern| {
            [glob.original(), &format!(".{}", glob.original())].contains(&pattern.trim_end())
        })
    };
    file.ancestors()
        .take_while(|&place| place != matcher.path())
        .filter_map(|place| matcher.matched(place, place != file).inner().copied())
        .max_by_key(|&glob| position(glob))
        .is_some_and(|glob| !glob.is_whitelist())
}

fn leaves_its_folder(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.any(|part| matches!(part, Component::ParentDir | Component::Prefix(_)))
}
