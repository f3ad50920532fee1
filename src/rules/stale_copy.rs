use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::{Finding, Fix, unknown_key::is_read_by_a_host};
use crate::{
    catalog::{Catalog, Page, SKILL_FILE, Skill, Whereabouts, installed::RECORD_FILE},
    hosts::{Host, MARKETPLACE_FILE, SPECIFICATION_KEYS},
    source::{Place, parallel, paths},
    syntax::{
        Frontmatter,
        yaml::{Node, Pair},
    },
    text::{phrasing::counted, words},
};

rule! {
    /// Copies of one skill differ, or an installed copy is behind its source or was edited.
    ///
    /// A host follows the copy in its own folder, so an edit that reaches only one copy, or only the source, gives
    /// hosts different instructions. Folders of one name in several hosts' folders of a project are copies of one
    /// skill. They are equal if they differ only in line ends, blank lines, encoding, how the frontmatter is quoted
    /// and wrapped, README.md, `agents/openai.yaml`, `__pycache__` or `.DS_Store`.
    ///
    /// Tools that write a copy for each host make the copies differ on purpose. So a difference is pedantic if it is
    /// only in the names of hosts and their files, in how a command is called, or in `metadata` or other keys that no
    /// host acts on or that one copy lacks, or if only one copy has a key that only some hosts read. It is also
    /// pedantic in these cases:
    ///
    /// - One copy's frontmatter is missing or broken, which V-01 reports.
    /// - The pages differ only in padding, commas, semicolons and quotes, as a formatter leaves them, or in their titles,
    ///   or the copies only in their licence file.
    /// - The pages are long and have less than half of their lines in common.
    /// - Both have the same `metadata`, which names their generator under `generatedBy` or their template under `source`,
    ///   and neither is just the other with lines added.
    /// - One copy is a stub that sends the model to the other.
    /// - One copy lies where no host is meant to load it, such as an export in a hidden folder.
    ///
    /// A hand-made copy that Git ignores is compared too, by the files that the project's skill has, since a host loads it
    /// all the same. A pedantic difference is not reported there, and no other rule checks that copy.
    ///
    /// `--fix` refreshes a copy that `skillkit install` made, unless it was edited.
    ///
    /// Bad, in a copy of the skill:
    /// ```markdown
    /// 2. Look for shared state.
    /// ```
    /// Good:
    /// ```markdown
    /// 2. Look for shared state, clocks and ordering.
    /// ```
    name: "stale-copy", profiles: Both, each_skill: check, whole_catalog: check_ignored,
    task: TaskKind::Copies
}

/// What is wrong with a copy that `install` made. Only `install` can tell, so it asks for these findings.
pub enum CopyFault<'a> {
    /// These files are missing, or are not what was written.
    Edited(&'a [PathBuf]),
    Behind,
    Renamed(&'a str),
    Removed,
    /// It is right on disk, and the next commit would hold it as it was.
    Unstaged,
}

impl CopyFault<'_> {
    pub fn finding(&self, folder: &Path, catalog: &Catalog) -> Finding {
        const UPDATE: &str = "run `skillkit install --update`";
        let definition = folder.join(SKILL_FILE);
        let place = match catalog.files.read(&definition) {
            Ok(file) => file.at(file.line_span(1)),
            Err(_) => Place::whole_file(definition),
        };
        match self {
            Self::Edited(files) => {
                let more = if files.len() > 1 {
                    ", among others"
                } else {
                    ""
                };
                let first = files
                    .first()
                    .map(|file| paths::relative(folder, file))
                    .unwrap_or_default();
                let message = format!("this installed copy was edited, in `{first}`{more}");
                let help =
                    "move the edit to the source, and then run `skillkit install --update --force`";
                Finding::new(place, message, help).about("edited")
            }
            Self::Behind => Finding::new(place, "this installed copy is behind its source", UPDATE)
                .fix(Fix::new("refresh the copy from its source", [])),
            Self::Renamed(name) => Finding::new(
                place,
                format!("the source of this installed copy was renamed to `{name}`"),
                UPDATE,
            ),
            Self::Removed => Finding::new(
                place,
                "the source of this installed copy was deleted",
                UPDATE,
            ),
            Self::Unstaged => Finding::new(
                place,
                "this installed copy was refreshed, and that is not staged",
                format!(
                    "stage `{}` too, and the `{RECORD_FILE}` beside it",
                    paths::display(folder)
                ),
            ),
        }
    }
}

fn check(copy: &Skill, catalog: &Catalog) -> Vec<Finding> {
    // Each installer writes a skill in its own way, so only copies that came the same way can be compared.
    let installer = |skill: &Skill| {
        skill
            .provenance
            .as_ref()
            .map(|provenance| provenance.installer)
    };
    let original = copy
        .original
        .as_ref()
        .and_then(|id| catalog.skill_in(id.folder()));
    let comparable = original
        .filter(|original| copy.installed_for.is_empty() && installer(original) == installer(copy));
    Vec::from_iter(comparable.and_then(|original| {
        let finding = compare(copy, original, catalog)?;
        // No host follows an export or a template of the application's.
        let is_unused = catalog.hideaway_of(original).is_some();
        // A plugin's skill is no copy of the project's, and only the marketplace may say that it is a plugin's.
        let may_be_plugins = original.whereabouts == Whereabouts::Stray
            && catalog
                .files
                .left_out()
                .any(|path| path.ends_with(MARKETPLACE_FILE));
        Some(finding.pedantic_if(is_unused || may_be_plugins))
    }))
}

fn check_ignored(catalog: &Catalog) -> Vec<Finding> {
    let findings = parallel::map(catalog.ignored_copies(), |(copy, original)| {
        let is_in_use = catalog.hideaway_of(original).is_none()
            && catalog.test_data_around(&original.folder).is_none();
        // What a tool writes for each host is often ignored, and differs on purpose.
        compare(&copy, original, catalog).filter(|finding| is_in_use && !finding.is_pedantic)
    });
    findings.into_iter().flatten().collect()
}

fn compare(copy: &Skill, original: &Skill, catalog: &Catalog) -> Option<Finding> {
    let (own, other) = (copy.definition.page()?, original.definition.page()?);
    let folder = paths::display(&original.folder);
    let help =
        "make the two equal, or keep one folder and put a symlink to it in place of the other";
    // A value that lacks its quotes is V-01's to report, and does not keep the copies from being compared.
    let keys = [own, other].map(Page::keys_as_if_quoted);
    let has_equal_keys = agree_in_keys(&keys, |_| true);
    if let Some(first) = where_pages_part(own, other, has_equal_keys, str::eq) {
        // A host that needs no `name`, or that ignores `allowed-tools`, gets a copy without it.
        let is_in_both = |key: &str| keys.iter().flatten().all(|keys| keys.get(key).is_some());
        let hosts_read_alike = agree_in_keys(&keys, |key| {
            key != "metadata" && is_read_by_a_host(key) && is_in_both(key)
        });
        let beyond_hosts = where_pages_part(own, other, hosts_read_alike, differ_only_in_hosts);
        let (own_line, other_line) = beyond_hosts.unwrap_or(first);
        // V-01 reports the copy that has no frontmatter.
        let is_tailored = beyond_hosts.is_none()
            || where_pages_part(own, other, hosts_read_alike, differ_only_in_layout).is_none()
            || hosts_keys(own) != hosts_keys(other)
            || own.frontmatter.is_ok() != other.frontmatter.is_ok()
            || have_little_in_common(own, other)
            || (bear_one_generators_stamp(&keys)
                && added_lines(own, other)
                    .or(added_lines(other, own))
                    .is_none())
            || points_at(own, other, catalog)
            || points_at(other, own, catalog);
        let message = describe_difference(own, other, &folder);
        return Some(
            Finding::new(line_of(own, own_line), message, help)
                .related(line_of(other, other_line), "the other copy")
                .pedantic_if(is_tailored),
        );
    }
    let (own_files, other_files) = (bundled(copy, catalog), bundled(original, catalog));
    // A file behind a symlinked folder is listed only where it really lies.
    let differs = |name: &&String| {
        !have_same_content(
            &copy.folder.join(name),
            &original.folder.join(name),
            catalog,
        )
    };
    let mut differing = own_files.union(&other_files).filter(differs);
    let name = differing.next()?;
    // The files of an ignored copy are in no list.
    let is_in_copy = catalog.files.kind(&copy.folder.join(name)).is_some();
    let message = match (is_in_copy, other_files.contains(name)) {
        (true, true) => format!("`{name}` differs between this copy and `{folder}`"),
        (true, false) => format!("this copy has `{name}`, which `{folder}` lacks"),
        (false, _) => format!("this copy lacks `{name}`, which `{folder}` has"),
    };
    let more = differing.count();
    // No host acts on it.
    let is_licence = more == 0 && name.to_ascii_uppercase().starts_with("LICEN");
    let message = match more {
        0 => message,
        more => format!(
            "{message}, and the two differ in {}",
            counted(more, "more file")
        ),
    };
    Some(
        Finding::new(own.top(), message, help)
            .related(other.top(), "the other copy")
            .pedantic_if(is_licence),
    )
}

/// How `own` differs from `other`, which is in `folder`.
fn describe_difference(own: &Page, other: &Page, folder: &str) -> String {
    if first_differing_lines(own.body(), other.body(), str::eq).is_none() {
        return format!("the frontmatter of this copy differs from that of `{folder}`");
    }
    let difference = match (added_lines(other, own), added_lines(own, other)) {
        (None, Some(lacking)) => format!("lacks {} of", counted(lacking, "line")),
        (Some(added), None) => format!("has {} more than", counted(added, "line")),
        _ => "differs from".to_owned(),
    };
    format!("this copy {difference} `{folder}`, so hosts follow different instructions")
}

/// How many lines `longer` has more, if it is `shorter` with lines added and none changed. Blank ones do not count.
fn added_lines(shorter: &Page, longer: &Page) -> Option<usize> {
    let [shorter, longer] = [shorter, longer]
        .map(|page| Vec::from_iter(filled_lines(&page.file.text).map(|(_, line)| line)));
    let mut rest = longer.iter();
    let is_within = shorter.iter().all(|line| rest.any(|other| other == line));
    is_within.then(|| longer.len() - shorter.len())
}

/// Whether both lines are titles, or a formatter could have made one of the other: it pads, and sets semicolons, commas
/// and quotes.
fn differ_only_in_layout(a: &str, b: &str) -> bool {
    if a.starts_with("# ") && b.starts_with("# ") {
        return true;
    }
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let is_content = |c: &char| !c.is_whitespace() && !";,'\"".contains(*c);
    indentation(a) == indentation(b)
        && a.chars()
            .filter(is_content)
            .eq(b.chars().filter(is_content))
}

/// Whether `stub` is much the shorter and sends the model to `full`, so that hosts end up at the same instructions.
fn points_at(stub: &Page, full: &Page, catalog: &Catalog) -> bool {
    let path = paths::relative(catalog.root(), full.path());
    stub.body().len() * 2 < full.body().len() && stub.body().contains(&path)
}

/// Whether both pages are long and share few lines, as a translation does, or another skill of the same name.
fn have_little_in_common(a: &Page, b: &Page) -> bool {
    const MIN_LINES: usize = 20;
    let [a, b] =
        [a, b].map(|page| FxHashSet::from_iter(filled_lines(page.body()).map(|(_, line)| line)));
    let shorter = a.len().min(b.len());
    shorter >= MIN_LINES && a.intersection(&b).count() * 2 < shorter
}

/// The line of each page at which the two first differ.
fn where_pages_part(
    a: &Page,
    b: &Page,
    skips_frontmatter: bool,
    are_equal: fn(&str, &str) -> bool,
) -> Option<(usize, usize)> {
    if !skips_frontmatter {
        return first_differing_lines(&a.file.text, &b.file.text, are_equal);
    }
    let (in_a, in_b) = first_differing_lines(a.body(), b.body(), are_equal)?;
    let in_file =
        |page: &Page, line: usize| line.saturating_add(page.file.line_of(page.body_start) - 1);
    Some((in_file(a, in_a), in_file(b, in_b)))
}

/// Whether the keys that `counts` have the same values in both pages. Generators quote and wrap values anew.
fn agree_in_keys(keys: &[Option<Frontmatter>; 2], counts: impl Fn(&str) -> bool) -> bool {
    let [Some(a), Some(b)] = keys else {
        return false;
    };
    let keys = a.pairs.iter().chain(b.pairs.iter()).map(Pair::name);
    keys.filter(|key| counts(key)).all(|key| {
        a.get(key)
            .zip(b.get(key))
            .is_some_and(|(a, b)| a.value.says_the_same_as(&b.value))
    })
}

/// Whether `metadata` says alike in both pages what generated them, as OpenSpec and Spec Kit write it.
fn bear_one_generators_stamp(keys: &[Option<Frontmatter>; 2]) -> bool {
    let [Some(a), Some(b)] = keys
        .each_ref()
        .map(|keys| Some(&keys.as_ref()?.get("metadata")?.value))
    else {
        return false;
    };
    let is_template =
        |source: &str| source.starts_with("templates/") || source.contains(":commands/");
    let is_generated = a.get("generatedBy").is_some()
        || a.value_of("source")
            .and_then(Node::text)
            .is_some_and(is_template);
    is_generated && a.says_the_same_as(b)
}

/// The keys of `page` that a host adds to the specification's, sorted.
fn hosts_keys(page: &Page) -> Vec<&str> {
    let pairs = page.frontmatter.iter().flat_map(|keys| keys.pairs.iter());
    let mut keys: Vec<&str> = pairs.map(Pair::name).collect();
    keys.retain(|&key| {
        SPECIFICATION_KEYS.iter().all(|known| known.name != key)
            && Host::ALL.iter().any(|host| host.facts().reads(key))
    });
    keys.sort_unstable();
    keys
}

/// Whether two lines are equal apart from words such as "Claude Code", `.codex` and `AGENTS.md`, or from how a
/// command is called: `/git:sync`, `/git-sync` or `$git-sync`.
fn differ_only_in_hosts(a: &str, b: &str) -> bool {
    let names_no_host = |word: &&str| {
        let in_titles = Host::ALL.iter().flat_map(|host| words(host.facts().title));
        !in_titles
            .chain(["agents"])
            .any(|known| known.eq_ignore_ascii_case(word))
    };
    let pieces =
        |line| str::split(line, |c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty());
    let count = |line| pieces(line).count();
    let others = |line| pieces(line).filter(names_no_host);
    are_equal_but_for_calls(a, b) || (others(a).count() < count(a) && others(a).eq(others(b)))
}

/// Codex calls a skill with `$`, or by its bare name, where other hosts call a command of much the same name with `/`. Some
/// have `-` for a command's `:`.
fn are_equal_but_for_calls(a: &str, b: &str) -> bool {
    let sign = |word: &str| word.chars().find(|c| !"`*\"(".contains(*c));
    let are_alike = |(a, b): (&str, &str)| match (sign(a), sign(b)) {
        (Some('$'), Some('/')) | (Some('/'), Some('$')) => {
            words(a).any(|word| words(b).any(|other| other == word))
        }
        (Some('/'), Some('/')) => a.replace(':', "-") == b.replace(':', "-"),
        _ => a.replace("`/", "`") == b.replace("`/", "`"),
    };
    let (a, b) = (a.split(' '), b.split(' '));
    a.clone().count() == b.clone().count() && a.zip(b).all(are_alike)
}

/// The files that `skill` ships for every host, by their path in it.
fn bundled(skill: &Skill, catalog: &Catalog) -> BTreeSet<String> {
    let files = catalog
        .bundled_files(skill)
        .map(|file| paths::relative(&skill.folder, &file.path));
    // Python and the Finder leave these wherever a copy was used.
    let is_left_by_a_tool =
        |name: &str| name.contains("__pycache__/") || name.ends_with(".DS_Store");
    files
        .filter(|name| name != "agents/openai.yaml" && !is_left_by_a_tool(name))
        .collect()
}

fn have_same_content(a: &Path, b: &Path, catalog: &Catalog) -> bool {
    match (catalog.files.read(a), catalog.files.read(b)) {
        (Ok(a), Ok(b)) => first_differing_lines(&a.text, &b.text, str::eq).is_none(),
        _ => catalog.files.read_bytes(a).ok() == catalog.files.read_bytes(b).ok(),
    }
}

/// The line of each text, counted from 1, at which the two part. Blank lines and white space at a line's end, which
/// formatters add and remove, make no difference.
fn first_differing_lines(
    a: &str,
    b: &str,
    are_equal: fn(&str, &str) -> bool,
) -> Option<(usize, usize)> {
    const PAST_THE_END: (usize, &str) = (usize::MAX, "");
    if a == b {
        return None;
    }
    let (mut a, mut b) = (filled_lines(a), filled_lines(b));
    loop {
        let (in_a, in_b) = match (a.next(), b.next()) {
            (None, None) => return None,
            (in_a, in_b) => (in_a.unwrap_or(PAST_THE_END), in_b.unwrap_or(PAST_THE_END)),
        };
        if !are_equal(in_a.1, in_b.1) {
            return Some((in_a.0, in_b.0));
        }
    }
}

/// Each line that is not blank, with its number.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim_end))
        .filter(|(_, line)| !line.is_empty())
}

/// That line of `page`, or its last one.
fn line_of(page: &Page, line: usize) -> Place {
    let last = page.file.line_of(page.file.text.trim_end().len());
    page.at(page.file.line_span(line.min(last)))
}
