//! What `new` asks on a terminal when it is given no name.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use dialoguer::Input;

use crate::{
    author::{self, NewSkill},
    cli::Console,
    config::{Flags, Profile},
    report::inert,
};

/// Stands for the name while the other arguments are checked.
const TRIAL_NAME: &str = "skillkit-trial-name";

/// Fills in whatever the command line has left out of `skill`. Nothing is written until the last answer is in.
pub fn ask(skill: &mut NewSkill, flags: &Flags, console: &Console) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stderr().is_terminal(),
        "give the skill's name, as in `skillkit new log-reader`; `new` asks for it only on a terminal"
    );
    // No answer could mend a fault in the arguments or the settings.
    let trial = author::scaffold(
        &NewSkill {
            name: TRIAL_NAME.to_owned(),
            ..skill.clone()
        },
        flags,
    )?;
    console.note(
        "Press Enter to skip any question but the first, or Ctrl-C to stop and write nothing.",
    );

    let mut interview = Interview { skill, flags };
    interview.ask("Name (lowercase, with hyphens)", false, |skill, name| {
        skill.name = name
    })?;
    if interview.skill.description.is_none() {
        let question = "Description (what it does, then \"Use when…\")";
        interview.ask(question, true, |skill, text| skill.description = Some(text))?;
    }
    if trial.profile == Profile::Catalog {
        if interview.skill.category.is_none() {
            console.note(&format!(
                "The categories are {}.",
                trial.categories.join(", ")
            ));
            interview.ask("Category", true, |skill, category| {
                skill.category = Some(category)
            })?;
        }
        let mut wants_trigger = interview.skill.triggers.is_empty();
        while wants_trigger {
            let question = "Trigger phrase (what a user would type; Enter for no more)";
            wants_trigger =
                interview.ask(question, true, |skill, phrase| skill.triggers.push(phrase))?;
        }
    }
    if interview.skill.limitations.is_empty() {
        let question = "Limitation (something that it cannot do)";
        interview.ask(question, true, |skill, text| skill.limitations.push(text))?;
    }
    Ok(())
}

struct Interview<'a> {
    skill: &'a mut NewSkill,
    flags: &'a Flags,
}

impl Interview<'_> {
    /// Asks until `new` would accept the skill with the answer `set` in it. False if the question is skipped.
    fn ask(
        &mut self,
        question: &str,
        may_skip: bool,
        set: fn(&mut NewSkill, String),
    ) -> Result<bool> {
        let check = |answer: &String| {
            if may_skip && answer.trim().is_empty() {
                return Ok(());
            }
            let mut skill = self.skill.clone();
            set(&mut skill, answer.trim().to_owned());
            let refusal = author::scaffold(&skill, self.flags).err();
            refusal.map_or(Ok(()), |cause| {
                Err(inert::line(&format!("{cause:#}")).into_owned())
            })
        };
        let input = Input::<String>::new()
            .with_prompt(question)
            .allow_empty(may_skip);
        let answer = input.validate_with(check).interact_text()?;
        let is_given = !answer.trim().is_empty();
        if is_given {
            set(self.skill, answer.trim().to_owned());
        }
        Ok(is_given)
    }
}
