//! Signs that a path may not be the skill's to supply, which make its finding pedantic.

use std::path::{Path, PathBuf};

use super::{Absent, PageCheck};
use crate::{
    catalog::{
        FileKind, LinkStatus, Skill,
        references::{
            Base, Mention, PathReference, PathRole, WrittenPath, following, is_shell_language,
            line_around,
        },
    },
    source::paths,
    syntax::markdown::{BlockKind, fences},
    text::{
        Context,
        lexicon::{CALLS, REFERENCE_FOLDERS},
        lists, words,
    },
};

impl PageCheck<'_> {
    pub(super) fn is_in_doubt(&self, missing: &Absent<'_>) -> bool {
        // If the last commit has the file, the path is the skill's whatever the words around it suggest.
        self.may_be_local(missing)
            || (self.may_be_meant_otherwise(missing) && !self.catalog.has_lost(&missing.file()))
    }

    fn may_be_meant_otherwise(&self, missing: &Absent<'_>) -> bool {
        self.may_be_the_users(missing.path)
            || self.may_be_brought_in(missing.path)
            || self.is_among_foreign_scripts(missing.path)
            || self.may_be_in_sibling_repository(missing.path)
            || self.may_be_made_by_script(missing.path)
            || self.may_be_built(missing)
            || self.is_in_sample_script(missing.path)
            || self.may_be_shown_whole(missing.path)
            || self.is_caption(missing.path)
            || self.may_be_shortened(missing.path)
            || self.may_be_of_readers_plugin(missing)
            || self.is_among_examples(missing.path)
            || self.is_among_outputs(missing.path)
            || self.is_introduced_with_doubt(missing.path)
            || self.is_among_anothers_steps(missing.path)
            || self.is_among_work_to_do(missing.path)
            || self.may_be_said_to_be_anothers(missing.path)
            || (self.is_merely_mentioned(missing.path) && !self.has_namesake(missing))
    }

    /// Whether the file is in the output folder of a package that the page has the model build.
    fn may_be_built(&self, missing: &Absent<'_>) -> bool {
        let file = missing.file();
        let is_output = |folder: &Path| {
            !self.catalog.is_folder(folder)
                && self
                    .catalog
                    .has_entry(paths::parent(folder), "package.json")
        };
        self.page.body().contains(" run build") && file.ancestors().skip(1).any(is_output)
    }

    /// Whether the text only names `path` in passing. A sentence can do that for more reasons than could be listed.
    fn is_merely_mentioned(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let context = mention.context();
        // "The pages in `docs/` (above all `references/a.md`)".
        let follows_a_folder = || context.before.contains("/`") && !context.follows_an_order();
        // "See `notes.md` in your memory".
        let is_placed = || {
            let after = context.words_after();
            path.target == path.name()
                && matches!(&after[..], [first, place, ..] if first == "in" && !lists("this full detail", place))
        };
        path.base == Base::Unstated
            && match path.role {
                // A heading may as well be the caption of a sample.
                PathRole::Listed => {
                    matches!(mention.block_kind(), Some(BlockKind::Heading(_)))
                        && self.lacks_folder_of(path)
                }
                PathRole::InlineCode | PathRole::Prose => {
                    !context.may_send_reader() || follows_a_folder() || is_placed()
                }
                _ => false,
            }
    }

    /// Whether the skill has a file of that name in another folder, or one that is spelt much alike in that folder.
    fn has_namesake(&self, missing: &Absent<'_>) -> bool {
        let mut namesakes = self
            .catalog
            .files_named(missing.folder, missing.path.name());
        !matches!(missing.status, LinkStatus::Missing { nearest: None })
            || namesakes.next().is_some()
    }

    /// Whether nothing says whose `path` is, and the skill is installed into other projects than this one.
    pub(super) fn may_start_in_another_project(&self, path: &PathReference) -> bool {
        let is_shipped = |skill| !self.catalog.is_used_in_place(skill);
        path.base == Base::Unstated && self.skill.is_some_and(is_shipped)
    }

    /// Whether `path` may as well be in the project that the skill is used on, which is not this one.
    fn may_be_the_users(&self, path: &PathReference) -> bool {
        if !self.may_start_in_another_project(path) {
            return false;
        }
        if self.kind == FileKind::Reference {
            return path.first() == "scripts";
        }
        let is_after_clone = || self.page.file.text[..path.whole.start].contains("git clone");
        let is_in_list = || {
            let (before, _) = line_around(&self.page.file.text, path.whole);
            let marker = before.trim_matches([' ', '`']);
            path.role == PathRole::Listed
                // Web projects have this folder more often than skills do.
                && path.first() != "assets"
                && !marker.is_empty()
                && !marker.contains(|c: char| c.is_alphabetic() || "#|".contains(c))
        };
        // A skill's few scripts lie side by side, and its other files hardly deeper. A project sorts its many into folders.
        let usual_depth = if path.first() == "scripts" { 1 } else { 2 };
        let is_sorted = || path.plain().matches('/').count() > usual_depth;
        self.lacks_folder_of(path)
            && (is_after_clone()
                || (!is_in_list()
                    && (!self.is_ordered(path) || is_sorted() || self.knows_another_project())))
    }

    /// Whether the page names several source files that are not here, or cites a line of one, and so is written for one
    /// project that has them.
    fn knows_another_project(&self) -> bool {
        const MIN_SOURCE_FILES: usize = 2;
        let is_absent = |path: &WrittenPath| {
            path.base == Base::Unstated
                && path.plain().split('/').any(|folder| folder == "src")
                && path.extension().is_some()
                && !self.catalog.is_found_above(self.page.path(), &path.target)
        };
        let is_cited = |path: &&PathReference| {
            let line = following(&self.page.file.text, path.span.end).strip_prefix(':');
            line.is_some_and(|line| line.starts_with(|c: char| c.is_ascii_digit()))
                && path.role == PathRole::InlineCode
                && !Mention::new(self.page, path.whole).is_example()
        };
        let sources = self.page.paths_where(is_absent);
        sources.len() >= MIN_SOURCE_FILES || sources.iter().any(is_cited)
    }

    /// Whether `path` is in a folder that the skill lacks, on a page that also runs a script from a project's root that
    /// is nowhere here. The commands are then those of another project, or of any.
    fn is_among_foreign_scripts(&self, path: &PathReference) -> bool {
        let is_absent = |other: &WrittenPath| {
            other.base == Base::Unstated
                && other.first() != path.first()
                && other.extension().is_some()
                && !other.is_stand_in()
                && self
                    .catalog
                    .files_named(self.catalog.root(), other.name())
                    .next()
                    .is_none()
        };
        let is_run = |other: &PathReference| matches!(other.role, PathRole::Run(_));
        is_run(path)
            && path.base == Base::Unstated
            && self.lacks_folder_of(path)
            && self.page.paths_where(is_absent).into_iter().any(is_run)
    }

    /// The model works in the project's root, from where `../specs/plan.md` is in the repository next to it.
    fn may_be_in_sibling_repository(&self, path: &PathReference) -> bool {
        let Some((sibling, rest)) = path
            .target
            .strip_prefix("../")
            .and_then(|rest| rest.split_once('/'))
        else {
            return false;
        };
        let is_part_of_a_skill = lists(REFERENCE_FOLDERS, rest.split('/').next().unwrap_or(rest));
        let is_used_here = |skill: &Skill| {
            self.catalog.is_used_in_place(skill)
                && !self
                    .catalog
                    .has_entry(paths::parent(&skill.folder), sibling)
        };
        path.base == Base::Unstated
            && sibling != ".."
            && !is_part_of_a_skill
            && self.skill.is_some_and(is_used_here)
    }

    /// Whether one of the skill's scripts names `path`, in a folder that the skill lacks or as a key in a table of files.
    fn may_be_made_by_script(&self, path: &PathReference) -> bool {
        let is_in_script = |text: &str| {
            self.skill
                .is_some_and(|skill| self.catalog.is_in_script_of(skill, text))
        };
        (path.role == PathRole::Listed && self.lacks_folder_of(path) && is_in_script(path.plain()))
            || is_in_script(&format!("\"{}\":", path.plain()))
    }

    /// Whether a skill beside this one has `path`, and the page names that skill or the line is in a script in which
    /// we cannot read whose it is.
    fn may_be_said_to_be_anothers(&self, path: &PathReference) -> bool {
        let (before, after) = line_around(&self.page.file.text, path.whole);
        let is_foreign = |c: char| c.is_alphabetic() && !c.is_ascii();
        let is_unread = before.contains(is_foreign) || after.contains(is_foreign);
        let is_meant = |other: &Skill| {
            (is_unread || self.page.body().contains(&format!("`{}`", other.name)))
                && self.catalog.existing(&other.folder, &path.target).is_some()
        };
        self.skill.is_some_and(|skill| {
            self.catalog
                .skills_below(paths::parent(&skill.folder))
                .any(is_meant)
        })
    }

    /// Whether a reference page may be telling its reader how to write the paths of their own plugin.
    fn may_be_of_readers_plugin(&self, missing: &Absent<'_>) -> bool {
        self.kind == FileKind::Reference
            && missing.path.base == Base::Plugin
            && !self.catalog.has_entry(missing.folder, missing.path.first())
    }

    /// Whether `path` is in a list of examples. A path such as `examples/login.md` is the skill's own example.
    fn is_among_examples(&self, path: &PathReference) -> bool {
        let introduction = Mention::new(self.page, path.whole).introduction();
        let speaks_of_examples = |text: &str| text.to_lowercase().contains("example");
        path.role == PathRole::Listed
            && introduction.is_some_and(speaks_of_examples)
            && !speaks_of_examples(&path.target)
    }

    /// Whether `path` is in a list below a sentence such as "Move the details to these files:", or below the heading "Output".
    fn is_among_outputs(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let is_of_outputs = |title: &str| {
            words(title).all(|word| lists("output outputs", &word.to_lowercase()))
                && words(title).next().is_some()
        };
        if path.role == PathRole::Listed && mention.titles().next().is_some_and(is_of_outputs) {
            // A template of the output is the skill's own.
            return !self.has_folder_of(path) && !lists(REFERENCE_FOLDERS, path.first());
        }
        mention.introduction().is_some_and(|text| {
            let verb = words(text).next().unwrap_or_default();
            let says_where_to = Context::between(verb, "").is_made()
                && words(text).any(|word| lists("to into", word));
            // "This skill will generate:", but not "Check the output:".
            let ending: Vec<&str> = words(text).collect();
            let has_list_for_object = path.role == PathRole::Listed
                && path.base == Base::Unstated
                && self.lacks_folder_of(path)
                && matches!(ending[..], [.., "will", verb] if Context::between(verb, "").is_made());
            (says_where_to || has_list_for_object) && !Context::between(text, "").follows_an_order()
        })
    }

    /// Whether the sentence above the list, or the comment above the command, leaves open that the file is there.
    fn is_introduced_with_doubt(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        let introduction = match path.role {
            PathRole::Listed => mention.introduction(),
            // "Check that the file exists" may as well say what one of the skill's own scripts does.
            _ => mention
                .comment_above()
                .filter(|_| self.lacks_folder_of(path)),
        };
        introduction.is_some_and(|text| Context::between(text, "").is_doubted())
    }

    /// Whether `path` is in a folder that the skill lacks, and in a list of what something else does: "The handler will:".
    fn is_among_anothers_steps(&self, path: &PathReference) -> bool {
        let introduction = Mention::new(self.page, path.whole).introduction();
        let text = introduction.unwrap_or_default().to_lowercase();
        self.lacks_folder_of(path)
            && matches!(Vec::from_iter(words(&text))[..], ["the", subject, .., "will"] if !lists("skill script", subject))
    }

    /// Whether `path` is in a folder that the skill lacks, and in a list such as "Scripts to port", whose verb neither
    /// reads nor uses them.
    fn is_among_work_to_do(&self, path: &PathReference) -> bool {
        let label = Mention::new(self.page, path.whole).label_of_list();
        let label = label.unwrap_or_default().to_lowercase();
        let is_use = |verb: &str| lists(CALLS, verb) || Context::between(verb, "").is_order();
        path.role == PathRole::Listed
            && self.lacks_folder_of(path)
            && matches!(Vec::from_iter(words(&label).skip_while(|word| word.starts_with(char::is_numeric)))[..], [_, "to", verb] if !is_use(verb))
    }

    /// Whether `path` is in a folder that the skill lacks, after a command that brings files into the project.
    fn may_be_brought_in(&self, path: &PathReference) -> bool {
        let is_after_merge = || self.page.file.text[..path.whole.start].contains("git merge ");
        self.lacks_folder_of(path) && (path.is_elsewhere || is_after_merge())
    }

    /// Whether a skill that works on this project gives only the end of the path of one of the project's files. Another
    /// skill's file counts only if the page names that skill.
    fn may_be_shortened(&self, path: &PathReference) -> bool {
        if !self
            .skill
            .is_some_and(|skill| self.catalog.is_used_in_place(skill))
        {
            return false;
        }
        let is_meant = |file: PathBuf| {
            let owner = self.catalog.skill_around(&file);
            file.ends_with(path.plain())
                && match owner {
                    Some(other) => self.page.body().contains(&format!("/{}/", other.name)),
                    None => !self.has_folder_of(path),
                }
        };
        // A command needs the whole path, unless the page says in which folder to run it.
        let is_run_from_there = |file: &PathBuf| {
            let start = file.ancestors().nth(path.plain().split('/').count());
            let start = paths::relative(self.catalog.root(), start.unwrap_or(file));
            self.page.body().contains(&format!("cd {start}"))
                || self.page.body().contains(&format!("{start}/"))
        };
        self.catalog
            .files_named(self.catalog.root(), path.name())
            .filter(|file| !matches!(path.role, PathRole::Run(_)) || is_run_from_there(file))
            .any(is_meant)
    }

    /// Whether the page shows a whole script, which is to run somewhere else and calls its own neighbours.
    fn is_in_sample_script(&self, path: &PathReference) -> bool {
        let mention = Mention::new(self.page, path.whole);
        // The script's caption puts it beside `path`, in a folder that the skill lacks.
        let has_caption = || {
            let caption = format!("\n# {}/", path.first());
            let own = format!("\n# {}", path.plain());
            let above = mention.block_so_far();
            self.lacks_folder_of(path) && above.contains(&caption) && !above.contains(&own)
        };
        path.base == Base::Unstated
            && mention.is_in_whole_script()
            && (self.kind == FileKind::Reference || has_caption())
    }

    /// Whether the page has the text of a script whose own notes give `path`, so that the model can write it there.
    fn may_be_shown_whole(&self, path: &PathReference) -> bool {
        let is_its_language = |language: &str| match path.extension() {
            Some("sh") => is_shell_language(language),
            ending => ending.is_some_and(|ending| ending != "md" && language.starts_with(ending)),
        };
        self.page.spans_of(path.plain()).any(|span| {
            let mention = Mention::new(self.page, span);
            let is_in_docstring = || mention.block_so_far().matches("\"\"\"").count() == 1;
            mention.fence_language().is_some_and(is_its_language)
                && mention.is_in_whole_script()
                && (mention.is_comment() || is_in_docstring())
        })
    }

    /// Whether `path` has a line to itself above a code block that holds no commands, and so is likely that file's text.
    fn is_caption(&self, path: &PathReference) -> bool {
        let text = &self.page.file.text;
        let (before, after) = line_around(text, path.whole);
        let below = following(text, path.whole.end + after.len()).trim_start();
        let fence = fences(below, 0)
            .next()
            .filter(|fence| fence.span.start == 0);
        ![before, after]
            .iter()
            .any(|rest| rest.contains(char::is_alphabetic))
            && fence.is_some_and(|fence| !is_shell_language(fence.label))
    }

    /// Whether the file is one that each developer makes or builds. Of a skill that is shipped, that can only be settings
    /// or credentials.
    fn may_be_local(&self, missing: &Absent<'_>) -> bool {
        let is_ignored_in = |folder: &Path| {
            let file = paths::resolve(folder, Path::new(&missing.path.target));
            self.catalog.would_be_ignored(&file, self.page.path())
        };
        // Where the whole folder is absent, a pattern such as `build/` has more likely swallowed it.
        let is_data = missing.is_data() && self.catalog.is_folder(paths::parent(&missing.file()));
        let is_in_place = self
            .skill
            .is_some_and(|skill| is_data || self.catalog.is_used_in_place(skill));
        (is_in_place || self.is_among_hosts_parts(missing.path))
            && (is_ignored_in(missing.folder) || is_ignored_in(self.catalog.root()))
    }
}
