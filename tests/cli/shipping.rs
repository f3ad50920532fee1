//! What `pack` and `install` both leave out, refuse and warn of.

use assert_cmd::Command;

use crate::{pack::entries_of, support::Project};

const COMMANDS: [&str; 2] = [
    "pack --profile standard --output dist",
    "install --host claude",
];
const RANDOM: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E";

fn one_skill() -> Project {
    let project = Project::empty();
    project.write(
        "skills/logs/SKILL.md",
        "---\nname: logs\ndescription: Reads logs.\n---\n",
    );
    project
}

/// The files of the skill, which must be the same in the archive and in the copy.
#[track_caller]
fn shipped(project: &Project) -> Vec<String> {
    let below = |prefix: &str, path: &String| path.strip_prefix(prefix).map(str::to_owned);
    let copied: Vec<String> = project
        .files()
        .keys()
        .filter_map(|path| below(".claude/skills/logs/", path))
        .collect();
    assert!(
        entries_of(project, "dist/logs.zip")
            .keys()
            .filter_map(|path| below("logs/", path))
            .eq(copied.clone())
    );
    copied
}

#[test]
fn all_that_git_ignores_stays_behind() {
    let project = one_skill();
    project.write("skills/logs/tracked.tmp", "").commit();
    project
        .write("home/ignore", "*.tmp\nscratch/\n")
        .write("skills/logs/.gitignore", "!wanted.tmp\n");
    project.write(
        "home/config",
        format!("[core]\nexcludesFile = {:?}\n", project.path("home/ignore")),
    );
    for file in ["a.tmp", "wanted.tmp", "scratch/b", "new/c.tmp", "new/d"] {
        project.write(&format!("skills/logs/{file}"), "");
    }
    project.write(
        "skills/scratch/SKILL.md",
        "---\nname: scratch\ndescription: Mine.\n---\n",
    );
    let ship = || {
        for command in COMMANDS {
            let mut skillkit = Command::new(env!("CARGO_BIN_EXE_skillkit"));
            skillkit
                .env("GIT_CONFIG_GLOBAL", project.path("home/config"))
                .current_dir(project.path(""));
            skillkit.args(command.split(' ')).assert().success();
        }
        shipped(&project)
    };
    assert_eq!(
        ship(),
        [
            ".gitignore",
            "SKILL.md",
            "new/d",
            "tracked.tmp",
            "wanted.tmp"
        ]
    );
    assert!(!project.path("dist/scratch.zip").exists());
    project.remove(".git");
    assert_eq!(ship(), [".gitignore", "SKILL.md", "new/d"]);
}

#[test]
fn a_submodule_in_a_skill_goes_along() {
    let project = one_skill();
    project
        .write("skills/logs/vendor/.git", "gitdir: elsewhere")
        .write("skills/logs/vendor/lib/a.txt", "");
    COMMANDS
        .iter()
        .for_each(|command| _ = project.succeed(command));
    assert_eq!(shipped(&project), ["SKILL.md", "vendor/lib/a.txt"]);
}

#[test]
fn a_credential_is_shipped_only_by_force_and_never_shown() {
    let key = |first: &str| format!("-----BEGIN {first}\n{RANDOM}{RANDOM}\n").into_bytes();
    let wide = format!("\u{FEFF}ghp_{RANDOM}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (file, bytes) in [
        (
            "scripts/run.py",
            format!("\nTOKEN = 'ghp_{RANDOM}'\n").into_bytes(),
        ),
        (
            "assets/big.log",
            format!("{}ghp_{RANDOM}", "line\n".repeat(250_000)).into_bytes(),
        ),
        ("token.txt", wide),
        ("id_ed25519", key("OPENSSH PRIVATE KEY-----")),
        (
            "locked.pem",
            key("RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n"),
        ),
        ("me.asc", key("PGP PRIVATE KEY BLOCK-----\n")),
        ("signing.pfx", vec![0x30, 0]),
        (".env.local", b"export DB_PASSWORD=\"tr0ub4dor\"\n".to_vec()),
        (
            ".netrc",
            b"machine db login me password tr0ub4dor\n".to_vec(),
        ),
        (".env", b"# Local.\r\nDB='tr0ub4dor'\r\n".to_vec()),
        ("prod.env", b"URL=postgres://me:tr0ub4dor@db/app\n".to_vec()),
    ] {
        let project = one_skill();
        project.write(&format!("skills/logs/{file}"), bytes);
        for command in COMMANDS {
            project.refuse(command, &format!("`skills/logs/{file}`"));
            let said = project.succeed(&format!("{command} --force")).stderr;
            assert!(
                said.contains(file) && !said.contains(RANDOM) && !said.contains("tr0ub4dor"),
                "{said}"
            );
        }
    }
}

#[test]
fn samples_and_settings_are_no_credentials() {
    let project = one_skill();
    let settings = "PORT=8080\nAPI_KEY=\nTOKEN=${GITHUB_TOKEN}\nSECRET=your-secret-here\nPASSWORD=changeme\n\
        # PASSWORD=tr0ub4dor\nSSH_KEY=~/.ssh/id_rsa\nMAX_TOKENS=1000000\nURL=postgres://postgres:postgres@db/app\n";
    project
        .write("skills/logs/.npmrc", settings)
        .write(
            "skills/logs/.env",
            "# PORT=8080\nAPI_KEY= # yours\nUSER=\"\"\nTOKEN=${GITHUB_TOKEN}\n",
        )
        .write("skills/logs/.env.example", "PASSWORD=tr0ub4dor\n");
    project.write(
        "skills/logs/keys.md",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----\n",
    );
    COMMANDS
        .iter()
        .for_each(|command| assert_eq!(project.succeed(command).stderr, ""));
}

#[test]
fn drafts_archives_and_names_that_windows_cannot_hold_are_mentioned() {
    let project = Project::empty();
    project.succeed("new logs --profile standard");
    let folder = project
        .files()
        .into_keys()
        .find_map(|path| path.strip_suffix("/SKILL.md").map(str::to_owned))
        .unwrap();
    let mut expected = vec!["this is a draft", "old.tar.gz: this archive"];
    project.write(&format!("{folder}/old.tar.gz"), "");
    if cfg!(target_os = "linux") {
        for name in ["aux.txt", "a:b", "dot./c", "X", "x"] {
            project.write(&format!("{folder}/{name}"), "");
        }
        expected.extend([
            "name `aux.txt`",
            "name `a:b`",
            "name `dot.`",
            "the same file as `X`",
        ]);
    }
    for command in COMMANDS {
        let said = project.succeed(command).stderr;
        assert!(
            expected.iter().all(|warning| said.contains(warning)),
            "{said}"
        );
    }
}

#[test]
fn a_large_file_is_streamed_and_still_known_as_ours() {
    let project = one_skill();
    // Too large to hold, and too irregular for its archive to be held.
    let text: String = (0_u64..80_000)
        .map(|line| format!("{:x}\r\n", line.wrapping_mul(line ^ 0x9E37_79B9_7F4A_7C15)))
        .collect();
    for text in [text.clone(), text + "more\r\n"] {
        project.write("skills/logs/data.txt", &text);
        COMMANDS
            .iter()
            .for_each(|command| _ = project.succeed(command));
        assert!(entries_of(&project, "dist/logs.zip")["logs/data.txt"].1 == text);
        assert!(project.read(".claude/skills/logs/data.txt") == text);
    }
    project
        .append(".claude/skills/logs/data.txt", "mine")
        .refuse("uninstall logs", "data.txt` has been edited");
    project
        .edit(".claude/skills/logs/data.txt", "mine", "")
        .edit(".claude/skills/logs/data.txt", "\r\n", "\n");
    project.succeed("uninstall logs");
}

#[test]
fn a_generated_password_is_refused_in_any_file_and_a_sample_is_not() {
    let (project, path) = (Project::valid(), "skills/review/diff-summary/assets/db.py");
    for line in ["url = 'postgres://app:X@db/main'", "DB_PASSWORD = \"X\""] {
        project.write(path, line.replace('X', "q7Lm2Zx9Rt4Vb8"));
        project.refuse("install --into app", "a real password on line 1");
        for sample in ["SecurePass123!", "${Db2Pw3Of4Me5}", "password"] {
            project.write(path, line.replace('X', sample));
            project.succeed("install --into app --diff");
        }
    }
}

#[test]
fn a_skill_that_is_left_out_is_refused_with_the_cause() {
    let project = Project::valid();
    project.write(".gitignore", "skills/review/\n").commit();
    project.write("skillkit.toml", "exclude = ['skills/testing']\n");
    for (path, cause) in [
        (
            "skills/review/diff-summary",
            "Git ignores `skills/review/diff-summary`",
        ),
        ("skills/review", "Git ignores `skills/review`"),
        ("skills/testing/flaky-tests", "`exclude` in `skillkit.toml`"),
    ] {
        project.refuse(&format!("install {path} --into app"), cause);
    }
}

#[cfg(unix)]
#[test]
fn uninstall_says_that_a_link_was_made_by_hand() {
    let project = Project::valid();
    project.symlink(
        ".claude/skills/diff-summary",
        "../../skills/review/diff-summary",
    );
    project.refuse("uninstall diff-summary", "a symlink that was made by hand");
}

#[test]
fn a_check_says_which_copies_it_could_not_compare() {
    let (catalog, project) = (Project::valid(), Project::empty());
    let source = catalog.path("");
    project.run(&["install", source.to_str().unwrap(), "diff-summary"]);
    assert_eq!(project.succeed("list --check").stderr, "");
    drop(catalog);
    let run = project.succeed("list --check --format json");
    assert!(
        run.stderr
            .contains("source of `diff-summary` is unavailable"),
        "{run:?}"
    );
}

#[test]
fn a_credential_in_an_old_build_is_refused() {
    let (project, folder) = (Project::valid(), "skills/review/diff-summary");
    project.write(&format!("{folder}/.env"), "HOST=db\n");
    project.succeed("pack diff-summary --output dist --force");
    project.remove(&format!("{folder}/.env"));
    project.write(
        &format!("{folder}/old.vsix"),
        &project.files()["dist/diff-summary.zip"],
    );
    project.refuse(
        "install --into app",
        "holds `diff-summary/.env`, which gives a value",
    );
}

#[test]
fn a_credential_is_found_in_a_tarball_and_in_an_archive_within_it() {
    let tarball = |name: &str, bytes: &[u8]| {
        let packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        let (mut archive, mut header) = (tar::Builder::new(packer), tar::Header::new_gnu());
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes).unwrap();
        archive.into_inner().unwrap().finish().unwrap()
    };
    let inner = tarball(".env", b"HOST=db\n");
    for (name, bytes) in [
        ("old.tar.gz", tarball("older.tgz", &inner)),
        ("old.tgz", inner),
    ] {
        let project = Project::valid();
        project.write(&format!("skills/review/diff-summary/{name}"), bytes);
        project.refuse("pack --output dist", "holds `.env`, which gives a value");
    }
}

#[test]
fn a_generated_password_is_refused_with_or_without_quotes() {
    let (project, path) = (Project::valid(), "skills/review/diff-summary/seed.txt");
    for line in [
        "DB_PASSWORD=x7Kq2LmP9vRt4Zw8",
        "password: x7Kq2LmP9vRt4Zw8",
        "Server=db;Pwd=x7Kq2LmP9vRt4Zw8;",
        "<password>x7Kq2LmP9vRt4Zw8</password>",
        "password = 'x7Kq2LmP(9vRt4Zw8'",
        "password = '7c1e94b05a3df682e1b7c40d9a5f3e28'",
    ] {
        project.write(path, line);
        project.refuse("pack --output dist", "real password on line 1");
    }
    project.write(path, "password = toB64Str(aB3)\nPASSWORD=$dB1xQ9zR2wE4t\n");
    project.succeed("pack --output dist");
}

#[test]
fn a_key_that_was_added_to_one_of_our_json_files_is_not_dropped() {
    let (pack, baseline) = (
        "pack --output dist",
        "validate --write-baseline baseline.json",
    );
    for (write, path, rewrite) in [
        (pack, "dist/manifest.json", pack),
        (
            "install --host claude",
            ".claude/skills/.skillkit-install.json",
            "uninstall --all",
        ),
        (baseline, "baseline.json", baseline),
    ] {
        let project = Project::valid();
        project.succeed(write);
        project.edit(path, "\"version\"", "\"owner\": \"docs team\", \"version\"");
        project.refuse(rewrite, "has a key `owner`");
        assert!(project.read(path).contains("docs team"));
    }
}

#[test]
#[cfg(unix)]
fn uninstall_leaves_what_has_taken_the_place_of_a_copy_or_a_link() {
    let path = ".claude/skills/diff-summary";
    let project = Project::valid();
    project.succeed("install diff-summary --host claude");
    project
        .remove(path)
        .symlink(path, "../../skills/review/diff-summary");
    let run = project.succeed("uninstall diff-summary");
    assert!(
        project.path(path).is_symlink() && !run.stdout.contains("removed"),
        "{run:?}"
    );

    let project = Project::valid();
    project.succeed("install diff-summary --host claude --link");
    std::fs::remove_file(project.path(path)).unwrap();
    project.write(&format!("{path}/notes.md"), "Mine.\n");
    let run = project.succeed("uninstall diff-summary");
    assert!(
        project.path(path).is_dir() && !run.stdout.contains("removed"),
        "{run:?}"
    );
}

#[test]
fn an_editors_leftovers_are_shipped_only_if_git_tracks_them() {
    let project = Project::valid();
    let beside = |name| crate::support::SKILL.replace("SKILL.md", name);
    project.write(&beside("kept~"), "x").commit();
    project
        .write(&beside(".SKILL.md.swp"), "x")
        .write(&beside("SKILL.md~"), "x");
    project.succeed("install --host claude");
    let is_shipped = |name| {
        project
            .path(".claude/skills/diff-summary")
            .join(name)
            .exists()
    };
    assert_eq!(
        ["kept~", ".SKILL.md.swp", "SKILL.md~"].map(is_shipped),
        [true, false, false]
    );
}

#[test]
fn a_skill_is_neither_shipped_nor_moved_without_its_submodule() {
    let project = one_skill();
    project
        .write(
            ".gitmodules",
            "[submodule \"vendor\"]\n\tpath = skills/logs/vendor\n",
        )
        .commit();
    std::fs::create_dir(project.path("skills/logs/vendor")).unwrap();
    let before = project.files();
    for command in COMMANDS.into_iter().chain(["move logs tail"]) {
        let run = project.run(&Vec::from_iter(command.split(' ')));
        assert_ne!(run.code, 0, "{command}");
        assert!(
            (run.stdout + &run.stderr).contains("submodule"),
            "{command}"
        );
        assert_eq!(project.files(), before, "{command}");
    }
}
