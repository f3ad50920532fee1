//! What one mention of an absent path shows: that the model needs the file, or that it comes from somewhere else.

use super::PageCheck;
use crate::{
    catalog::{
        FileKind,
        references::{Base, Mention, PathReference, PathRole, line_around},
    },
    text::{Context, has_phrase, is_stop_word, lists, words},
};

impl PageCheck<'_> {
    /// Whether this mention shows where the file comes from: the skill makes it, or another skill or a URL has it.
    pub(super) fn is_supplied(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let is_made = match path.role {
            // VS Code attaches the file before the model can make it.
            _ if path.base == Base::Attachment => false,
            PathRole::Made | PathRole::LinkLabel => true,
            PathRole::Listed => {
                mention
                    .context()
                    .before
                    .trim_end_matches([' ', '`', '*'])
                    .ends_with(':')
                    && mention.context().is_made()
            }
            _ => mention.context().is_made(),
        };
        let has_it = |name: &str| {
            let mut namesakes = self.catalog.named(name);
            // No skill's folder is the plugin's root.
            path.base != Base::Plugin
                && namesakes
                    .any(|other| self.catalog.existing(&other.folder, &path.target).is_some())
        };
        let around = mention
            .titles()
            .chain(mention.introduction())
            .chain([mention.surroundings()]);
        let mut names =
            around.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'));
        // A list under "Generate the reports" names what is written, and a later "see" means that.
        let is_output = || {
            let title = mention
                .titles()
                .next()
                .filter(|title| title.starts_with("##"));
            path.role == PathRole::Listed
                && path.target == path.name()
                && title.is_some_and(|title| Context::between(title, "").is_made())
        };
        is_made || is_output() || names.any(has_it)
    }

    /// Whether this mention has the model read or run the file. Where the path stands decides, and the
    /// words around it can only excuse it.
    pub(super) fn is_needed(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let is_certain = path.base != Base::Unstated;
        let is_sent_to = match path.role {
            // Git checks a symlink out as its target's path where links cannot be made, which V-01 reports.
            _ if self.page.file.text.trim() == path.target => false,
            // Such pages often list the parts of other projects, or the ones that they write.
            _ if self.is_among_hosts_parts(path) && !matches!(path.role, PathRole::Run(_)) => {
                matches!(
                    path.role,
                    PathRole::InlineCode | PathRole::Prose | PathRole::Listed
                ) && mention.context().is_order()
            }
            // The command allows for the file's absence.
            PathRole::Printed if mention.context().after.contains("2>/dev/null") => false,
            PathRole::Run(_) if mention.context().after.contains("2>/dev/null ||") => false,
            PathRole::Run(_) | PathRole::Printed => is_certain || !path.is_elsewhere,
            PathRole::InlineCode if path.base == Base::Attachment => false,
            // Other pages are often about skills or projects in general, so only a plain order counts.
            PathRole::Argument => {
                is_certain || (self.kind == FileKind::Skill && !self.lacks_folder_of(path))
            }
            PathRole::Listed | PathRole::InlineCode | PathRole::Prose => {
                is_certain || self.kind == FileKind::Skill || mention.context().is_order()
            }
            PathRole::Made
            | PathRole::Sample
            | PathRole::LinkLabel
            | PathRole::LinkTarget
            | PathRole::Hidden => false,
        };
        if mention.fence_language().is_some() {
            // A sample of a call is still a call, so only a page that is not SKILL.md can make one up.
            let is_made_up = self.kind != FileKind::Skill && mention.is_labelled_as_sample();
            let is_wrong = mention.is_warned_against() || mention.is_labelled_as_wrong();
            return is_sent_to && !is_wrong && !is_made_up;
        }
        // VS Code attaches the file whatever the sentence says of it.
        if path.base == Base::Attachment && self.is_in_use_here() {
            return is_sent_to && !mention.is_in_broken_sample();
        }
        let context = mention.context();
        is_sent_to
            && !context.is_doubted()
            && !mention.is_example()
            && !mention.is_in_broken_sample()
            && !context.is_forbidden()
            && !mention.is_marked_as_wrong()
            // A shell's quotes around a path quote nobody.
            && (matches!(path.role, PathRole::Run(_) | PathRole::Printed) || !mention.is_quoted())
            && (is_certain
                || !(self.is_anothers(path, context) || self.is_illustration(path, context)))
    }

    /// Whether a path in a folder that the skill lacks only shows a kind of file, and is no verb's object: "runs scripts
    /// (`scripts/check.py`)", "an `assets/logo.png`".
    fn is_illustration(&self, path: &PathReference, context: Context<'_>) -> bool {
        // The paths of a series share what stands before the first.
        let mut earlier = context
            .before
            .split_whitespace()
            .rev()
            .filter(|chunk| !chunk.contains('/') && chunk.contains(|c| !"`*".contains(c)));
        let before = earlier
            .next()
            .unwrap_or_default()
            .trim_end_matches(['`', '*']);
        let is_indefinite = [before, earlier.next().unwrap_or_default()]
            .iter()
            .any(|word| lists("a an A An", word));
        let mut series = context
            .before
            .split_whitespace()
            .rev()
            .take_while(|chunk| chunk.contains('/') || chunk.ends_with('`'));
        let is_in_brackets = series.any(|chunk| chunk.starts_with('('));
        let is_object = before.ends_with(char::is_alphabetic) && !is_indefinite && !is_in_brackets;
        let first_word = words(context.before).next().unwrap_or_default();
        let opens_with_order = Context::between(first_word, "").is_order();
        let is_subject = before.is_empty() && path.first() == "scripts";
        matches!(path.role, PathRole::InlineCode | PathRole::Prose)
            && (self.lacks_folder_of(path) || path.first() == "..")
            && !is_object
            && !(is_in_brackets && opens_with_order)
            && !is_subject
    }

    /// Whether the sentence places the file in a repository, or gives it to another skill.
    fn is_anothers(&self, path: &PathReference, context: Context<'_>) -> bool {
        const PLACES: [&str; 5] = [
            "repo",
            "repository",
            "upstream",
            "project's",
            "your project",
        ];
        let before = context
            .before
            .trim_end_matches(|c: char| c.is_whitespace() || "`*".contains(c));
        let owner = before.strip_suffix("'s").or(before.strip_suffix("’s"));
        let is_owned = owner
            .is_some_and(|owner| !owner.ends_with("this skill") && !owner.ends_with("the skill"));
        // "In the repo" says where the file is, and "on the repo" what it works on.
        let after =
            words(context.after).position(|word| lists("in from of at inside within under", word));
        let is_placed = |place: &&str| {
            has_phrase(before, place) || (after.is_some() && has_phrase(context.after, place))
        };
        let (line_before, line_after) = line_around(&self.page.file.text, path.whole);
        let names_a_skill = |text: &str| text.contains("` skill") || text.contains("* skill");
        // "See `guide.md` in the other folder".
        let is_located = path.target == path.name()
            && after == Some(0)
            && (context.has("folder") || context.has("directory") || context.after.contains("/`"))
            && !context.has("this");
        is_owned
            || is_located
            || self.is_given_to_another_skill(path)
            || PLACES.iter().any(is_placed)
            || names_a_skill(line_before)
            || names_a_skill(line_after)
    }

    /// Whether the words go on "from the harbour skill", or `path` is in a table whose rows are other skills.
    fn is_given_to_another_skill(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let is_other = |name: &String| self.skill.is_none_or(|own| !has_phrase(&own.name, name));
        let after = mention.context().words_after();
        let is_placed = match &after[..] {
            [place, the, rest @ ..] if lists("in from of", place) && the == "the" => {
                let kind = rest.iter().position(|word| lists("skill plugin", word));
                // "The root of this skill" and "the current skill folder" name no skill.
                kind.map(|kind| rest.split_at(kind))
                    .is_some_and(|(name, rest)| {
                        name.iter().any(is_other)
                            && !name.iter().any(|word| is_stop_word(word))
                            && rest
                                .get(1)
                                .is_none_or(|next| !lists("folder directory root", next))
                    })
            }
            _ => false,
        };
        let first_head = mention.column_heads().and_then(|mut heads| heads.next());
        // A skill's name is in lowercase, unlike a subject that this skill has a page on.
        let row = line_around(&self.page.file.text, path.whole).0;
        let is_in_its_row = mention.column() > 0
            && first_head.is_some_and(|head| head.eq_ignore_ascii_case("skill"))
            && words(row)
                .next()
                .is_some_and(|name| name.starts_with(char::is_lowercase));
        is_placed || is_in_its_row
    }
}
