#[cfg(unix)]
use super::helpers::tides::TIDES;
use super::helpers::{
    tides::{SCRIPT, with_body},
    wording::wording,
};

#[cfg(unix)]
#[test]
fn a_script_that_is_run_directly_gets_its_run_bit_and_line_ends() {
    use std::os::unix::fs::PermissionsExt;
    let project = with_body(
        "```sh\n./scripts/tides.sh\nscripts/chart.py --day 3\npython scripts/plain.py\n```",
    );
    let chart = "skills/tides/scripts/chart.py";
    project
        .write(SCRIPT, "#!/bin/sh\r\necho 4\r\n")
        .write(chart, "#!/usr/bin/env python3\r\nprint()\r\n");
    project.write("skills/tides/scripts/plain.py", "print()\r\n");
    assert_eq!(project.findings(&[]).len(), 4);
    project.succeed("validate --fix --strict");
    assert_eq!(
        project.read(SCRIPT) + &project.read(chart),
        "#!/bin/sh\necho 4\n#!/usr/bin/env python3\nprint()\n"
    );
    assert_ne!(
        project
            .path(SCRIPT)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o100,
        0
    );
    assert_eq!(
        project.write(chart, "print()\n").findings(&[]),
        [format!("warning script {TIDES}:8")]
    );

    for body in [
        "Run `sh scripts/tides.sh`.",
        "- `scripts/tides.sh`: the tides",
        "```sh\nchmod +x scripts/tides.sh\n./scripts/tides.sh\n```",
    ] {
        assert_eq!(
            with_body(body).write(SCRIPT, "#!/bin/sh\n").findings(&[]),
            [""; 0],
            "{body}"
        );
    }
}

#[test]
fn a_script_that_is_a_value_or_an_argument_needs_no_run_bit() {
    for body in [
        "```sh\nTIDES=\"${CLAUDE_SKILL_DIR}/scripts/tides.sh\"\n```",
        "```sh\nwatch \\\n  ./scripts/tides.sh --day 3\n```",
        "Give `\"${CLAUDE_SKILL_DIR}/scripts/chart.py\"` as the path.",
    ] {
        let project = with_body(body);
        project
            .write(SCRIPT, "true\n")
            .write("skills/tides/scripts/chart.py", "print()\n");
        assert_eq!(project.findings(&[]), [""; 0], "{body}");
    }
}

#[test]
fn windows_powershell_needs_a_byte_order_mark_where_it_would_see_a_quote() {
    const POWERSHELL: &str = "skills/tides/scripts/tides.ps1";
    for text in [
        "\u{FEFF}Write-Output \"High — low\"\n",
        "# High — low\n<# — #>\nWrite-Output 'High — low', \"café\"\n",
        "$text = @\"\nHigh — low\n\"@\n",
        "#Requires -Version 7.2\nWrite-Output \"High — low\"\n",
    ] {
        assert_eq!(
            with_body("").write(POWERSHELL, text).findings(&[]),
            [""; 0],
            "{text}"
        );
    }
    let (project, text) = (with_body(""), "# Tides\r\nWrite-Output \"High — low\"\r\n");
    insta::assert_snapshot!(wording(project.write(POWERSHELL, text), "script"));
}

// Only Unix has run bits.
#[cfg(unix)]
#[test]
fn bad_example() {
    use super::helpers::examples::wording_of_bad_example;

    insta::assert_snapshot!(wording_of_bad_example("script"));
}

#[test]
fn a_script_that_needs_its_interpreter_is_pedantic_in_an_installed_copy() {
    use super::helpers::{first_run, hosts::plain};
    let project = crate::support::Project::empty();
    let body = "It costs $1 per page.\n\n```sh\n./scripts/count.py\n```\n";
    project
        .write(".claude/skills/pages/SKILL.md", plain("pages") + body)
        .write(".claude/skills/pages/scripts/count.py", "print(1)\n");
    for rule in ["script", "substitution"] {
        first_run::assert_reported(&project, rule);
    }
    project.write("skills-lock.json", r#"{"skills": {"pages": {}}}"#);
    for rule in ["script", "substitution"] {
        first_run::assert_pedantic(&project, rule);
    }
}

#[test]
fn a_command_in_backticks_goes_on_over_a_lines_end() {
    let with = |body: &str| {
        let project = super::helpers::tides::with_body(body);
        project.write("skills/tides/scripts/count.py", "print(1)\n");
        project.findings(&[])
    };
    assert_eq!(
        with("1. Run `python3\n   scripts/count.py --all`."),
        [""; 0]
    );
    let direct = with("1. Run `scripts/count.py --all\n   --fast`.");
    assert_eq!(direct[0], "warning script skills/tides/SKILL.md:6");
}

#[test]
fn a_bare_call_is_pedantic_where_the_page_shows_the_interpreter() {
    use super::helpers::first_run;
    let project = first_run::plugin_with("```\n./scripts/count.py\n```");
    project.write("skills/tides/scripts/count.py", "print(1)\n");
    first_run::assert_reported(&project, "script");
    project.append(
        "skills/tides/SKILL.md",
        "\nRun `python3 scripts/count.py --all`.\n",
    );
    first_run::assert_pedantic(&project, "script");
}

#[test]
fn a_sentence_may_name_the_interpreter_after_the_command() {
    use super::helpers::first_run::{assert_pedantic, assert_reported, plugin_with};
    let running = |rest: &str| {
        let project = plugin_with(&format!("Run `scripts/ebb.py --all` {rest}."));
        project.write("skills/tides/scripts/ebb.py", "print(1)\n");
        project
    };
    assert_pedantic(&running("with the Python 3 interpreter"), "script");
    assert_pedantic(&running("using python3"), "script");
    assert_reported(&running("with the path of the Python project"), "script");
    assert_reported(&running("using the Bash tool"), "script");
    assert_reported(&running("with care, as it starts an interpreter"), "script");
    assert_reported(&running("to list the Python files"), "script");
    assert_reported(&running("with the source paths"), "script");
}

#[test]
fn a_script_that_is_only_called_with_pwsh_is_read_as_utf8() {
    for (program, expected) in [("pwsh", 0), ("powershell -File", 1)] {
        let project =
            super::helpers::first_run::plugin_with(&format!("Run `{program} scripts/a.ps1`."));
        project.write("skills/tides/scripts/a.ps1", "Write-Host \"done — bye\"\n");
        assert_eq!(project.findings(&[]).len(), expected, "{program}");
    }
}

#[test]
fn a_plugins_script_is_checked_where_a_page_runs_it() {
    for (program, text, expected) in [
        ("powershell -File", "\"a — b\"\n", 1),
        ("powershell -File", "\u{FEFF}\"a — b\"\n", 0),
        ("pwsh", "\"a — b\"\n", 0),
        ("cat", "\"a — b\"\n", 0),
    ] {
        let call = format!("Run `{program} \"${{CLAUDE_PLUGIN_ROOT}}/scripts/a.ps1\"`.\n");
        let project = super::helpers::first_run::plugin_with(&call.repeat(2));
        project
            .write("scripts/a.ps1", text)
            .write("commands/go.md", call);
        let pages = [
            "warning script commands/go.md:1",
            "warning script skills/tides/SKILL.md:6",
        ];
        assert_eq!(project.findings(&[]), pages[..expected * 2], "{program}");
    }
}

#[test]
fn a_script_in_an_array_or_a_listing_is_not_run() {
    for (block, is_run) in [
        ("bash\nFILES=(\n  scripts/ebb.py\n)", false),
        ("\nscripts/ebb.py    finds the ebb", false),
        ("bash\nDAYS=(1 2)\nscripts/ebb.py", true),
        ("\nscripts/ebb.py today", true),
        ("\nscripts/ebb.py    --all", true),
    ] {
        let project = super::helpers::first_run::plugin_with(&format!("```{block}\n```"));
        project.write("skills/tides/scripts/ebb.py", "print(1)\n");
        assert_eq!(!project.findings(&[]).is_empty(), is_run, "{block}");
    }
}
