//! The top-level help, with the commands grouped by job. clap would list them as one run.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Every day", &["validate", "new", "audit"]),
    (
        "Keep a catalog in order",
        &["sync", "move", "init", "route"],
    ),
    ("Ship skills", &["install", "list", "uninstall", "pack"]),
    (
        "Work for the bundled skills",
        &["conflicts", "curate", "intake"],
    ),
    (
        "Look up and set up",
        &["rules", "lsp", "completions", "schema", "help"],
    ),
];

pub fn grouped(command: Command) -> Command {
    let (header, literal) = (
        *command.get_styles().get_header(),
        *command.get_styles().get_literal(),
    );
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        _ = writeln!(template, "\n{header}{title}:{header:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map_or(
                "Print the help of a command".to_owned(),
                ToString::to_string,
            );
            _ = writeln!(template, "  {literal}{name:<12}{literal:#} {about}");
        }
    }
    _ = write!(
        template,
        "\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let command = crate::cli::Arguments::command();
        let mut commands: Vec<&str> = command
            .get_subcommands()
            .map(Command::get_name)
            .chain(["help"])
            .collect();
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
