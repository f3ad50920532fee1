//! Whatever is typed, wherever, and whatever Git knows of it, `sync` loses none of it.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::support::{PROMPT, Project, README, SKILL};

const CASES: u32 = 40;

/// Where statements stand: the file, what precedes the first one, and what each one's line starts with.
const PLACES: [(&str, &str, &str); 6] = [
    (SKILL, "", "description: "),
    (SKILL, "limitations:\n", "  - "),
    (SKILL, "## Limitations\n\n", "- "),
    (README, "## Purpose\n\n", ""),
    (README, "## Limitations\n\n", "- "),
    (PROMPT, "", "description: "),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    ReplaceWord,
    InsertWord,
    Link,
    Emphasise,
    Comment,
    AddSentence,
    AddNote,
    AddEntry,
    DeleteEntry,
}

#[derive(Clone, Debug)]
struct Typing {
    place: usize,
    line: Index,
    word: Index,
    action: Action,
}

/// One to three edits, then perhaps a commit, then `sync`.
type Round = (Vec<Typing>, bool);

fn rounds() -> impl Strategy<Value = Vec<Round>> {
    use Action::*;
    let actions = vec![
        ReplaceWord,
        ReplaceWord,
        ReplaceWord,
        InsertWord,
        Link,
        Emphasise,
        Comment,
        AddSentence,
        AddNote,
        AddEntry,
        DeleteEntry,
    ];
    let typing = (
        0..PLACES.len(),
        any::<Index>(),
        any::<Index>(),
        prop::sample::select(actions),
    )
        .prop_map(|(place, line, word, action)| Typing {
            place,
            line,
            word,
            action,
        });
    prop::collection::vec((prop::collection::vec(typing, 1..=3), any::<bool>()), 1..=5)
}

/// Someone who types words that are found nowhere else, and knows which of them they have not replaced since.
struct Author {
    project: Project,
    typed: Vec<String>,
    count: u32,
}

impl Author {
    fn new_word(&mut self) -> String {
        self.count += 1;
        let letter = |n: u32| char::from(b'a' + (n % 26) as u8);
        self.typed.push(format!(
            "zq{}{}o",
            letter(self.count),
            letter(self.count / 26)
        ));
        self.typed[self.typed.len() - 1].clone()
    }

    fn take_back(&mut self, text: &str) {
        self.typed.retain(|word| !text.contains(word));
    }

    fn make(&mut self, typing: &Typing) {
        let (path, above, lead) = PLACES[typing.place];
        let text = self.project.read(path);
        let (before, rest) = text.split_at(
            text.find(&format!("{above}{lead}"))
                .map_or(text.len(), |at| at + above.len()),
        );
        let mut lines: Vec<String> = rest.lines().map(str::to_owned).collect();
        let is_list = lead.ends_with("- ");
        let length = if is_list {
            lines
                .iter()
                .take_while(|line| line.trim_start().starts_with("- "))
                .count()
        } else {
            1
        };
        let statements: Vec<usize> = (0..length)
            .filter(|&at| lines[at].starts_with(lead))
            .collect();
        if statements.is_empty() {
            return;
        }
        let at = *typing.line.get(&statements);
        let is_markdown = lead == "- " || lead.is_empty();
        match typing.action {
            Action::AddEntry if is_list => lines.insert(
                at,
                format!("{lead}Skips {} {}.", self.new_word(), self.new_word()),
            ),
            Action::DeleteEntry
                if is_list && statements.len() > 1 && statements.contains(&(at + 1)) =>
            {
                self.take_back(&lines.remove(at))
            }
            Action::AddNote if lead == "- " => {
                lines.insert(at + 1, format!("  - Ask {}.", self.new_word()))
            }
            Action::AddSentence if !lines[at].ends_with(['"', '>']) => {
                lines[at] += &format!(" Ask {}.", self.new_word())
            }
            Action::Comment if is_markdown => {
                lines[at] += &format!(" <!-- {} -->", self.new_word())
            }
            _ => {
                lines[at] = format!(
                    "{lead}{}",
                    self.reworded(&lines[at][lead.len()..], typing, is_markdown)
                )
            }
        }
        self.project
            .write(path, format!("{before}{}\n", lines.join("\n")));
    }

    fn reworded(&mut self, statement: &str, typing: &Typing, is_markdown: bool) -> String {
        let mut words: Vec<String> = statement.split(' ').map(str::to_owned).collect();
        let visible = words.iter().take_while(|word| *word != "<!--").count();
        let plain: Vec<usize> = (0..visible)
            .filter(|&at| words[at].chars().all(char::is_alphanumeric))
            .collect();
        if plain.is_empty() {
            return statement.to_owned();
        }
        let at = *typing.word.get(&plain);
        let old = words[at].clone();
        words[at] = match typing.action {
            Action::Link if is_markdown => {
                format!("[{old}](https://example.com/{})", self.new_word())
            }
            Action::Emphasise if is_markdown => format!("**{old}** *{}*", self.new_word()),
            Action::InsertWord => format!("{old} {}", self.new_word()),
            _ => {
                self.take_back(&old);
                self.new_word()
            }
        };
        words.join(" ")
    }

    fn everything(&self) -> String {
        [SKILL, README, PROMPT]
            .map(|path| self.project.read(path))
            .concat()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: CASES, rng_seed: RngSeed::Fixed(20), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn every_typed_word_stays_until_it_is_edited(rounds in rounds(), has_git in any::<bool>(), has_record in any::<bool>()) {
        let mut author = Author { project: Project::valid(), typed: Vec::new(), count: 0 };
        if has_git {
            author.project.commit();
        }
        if has_record {
            author.project.succeed("sync");
        }
        for (typings, is_committed) in &rounds {
            for typing in typings {
                author.make(typing);
            }
            if has_git && *is_committed {
                author.project.git(&["commit", "--all", "--allow-empty", "--message=edit"]);
            }
            let before = author.everything();
            let run = author.project.run(&["sync"]);
            let after = author.everything();
            prop_assert!(run.code < 2, "{run:?}");
            for word in &author.typed {
                prop_assert!(after.contains(word), "`{word}` is gone:\n{}\n{before}", run.stdout);
            }
            let again = author.project.run(&["sync"]);
            prop_assert!(author.everything() == after, "a second run went on:\n{}\n{}\n{before}", run.stdout, again.stdout);
        }
    }
}
