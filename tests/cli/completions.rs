use crate::support::Project;

#[test]
fn every_shell_gets_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Project::empty().run(&["completions", shell]);
        assert!(
            run.code == 0 && run.stdout.contains("validate") && run.stdout.contains("strict"),
            "{shell}: {run:?}"
        );
    }
    Project::empty()
        .run(&["completions", "cmd"])
        .assert_refused("possible values: bash");
}

#[test]
fn rule_names_are_offered() {
    for shell in ["bash", "zsh"] {
        assert!(
            Project::empty()
                .run(&["completions", shell])
                .stdout
                .contains("V-06 in-sync"),
            "{shell}"
        );
    }
}
