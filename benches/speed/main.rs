//! `cargo bench -- [FOLDER…]` times every command, and prints the tables of docs/performance.md.

mod copies;
mod editor;
mod measure;
mod repository;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use clap::{Parser, ValueEnum};

use measure::Job;
use repository::Repository;

/// Every file but assets, which is all that skillkit reads and a little more.
const FIND_AND_CAT: &str =
    ". -path ./.git -prune -o -type f ! -path */assets/* ! -path */templates/* -exec cat {} +";

/// Each command, and whether it writes. `PROFILE` is the catalog's, and `SKILL` is the folder of one of its skills.
/// The first is the one that the others are compared with.
const COMMANDS: [(&str, bool); 17] = [
    ("validate --profile PROFILE", false),
    ("validate", false),
    ("validate --profile PROFILE --since HEAD~1", false),
    ("validate --profile PROFILE --staged", false),
    ("validate --profile PROFILE --fix", true),
    ("validate --profile PROFILE --unsafe-fixes", true),
    ("audit --profile PROFILE", false),
    ("audit --profile PROFILE --since HEAD~1", false),
    ("sync", true),
    ("new a-new-skill --profile PROFILE", true),
    ("move SKILL a-new-name", true),
    ("init", true),
    ("route why is the build failing", false),
    ("install SKILL --force", true),
    ("list", false),
    ("pack SKILL --force --profile PROFILE --output dist", true),
    ("curate", true),
];

#[derive(Parser)]
struct Arguments {
    /// Real folders of skills to measure too, under `standard`
    folders: Vec<PathBuf>,
    /// The tables to make
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "peer,commands,checks,editor,growth"
    )]
    tables: Vec<Table>,
    /// How often each command is timed
    #[arg(long, default_value_t = 9)]
    rounds: usize,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skillkit"))]
    skillkit: PathBuf,
    /// The peer's binary, from `pip install agnix`
    #[arg(long, default_value = "agnix")]
    agnix: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// `validate` against agnix, and against merely reading the files
    Peer,
    /// Each command against `validate`
    Commands,
    /// `validate` with twenty house rules against none
    Checks,
    /// One keystroke in the language server
    Editor,
    /// Each command on ten times the skills
    Growth,
}

struct Bench {
    arguments: Arguments,
    scratch: tempfile::TempDir,
    /// By title: 41 and 2,009 copies of the bundled skills, then the real folders.
    catalogs: Vec<(String, Repository)>,
}

fn main() -> Result<()> {
    let bench = Bench::prepare(Arguments::parse())?;
    for table in &bench.arguments.tables {
        match table {
            Table::Peer => bench.against_peer()?,
            Table::Commands => bench.each_command()?,
            Table::Checks => bench.house_rules()?,
            Table::Editor => bench.keystroke()?,
            Table::Growth => bench.growth()?,
        }
    }
    Ok(())
}

impl Bench {
    fn prepare(arguments: Arguments) -> Result<Self> {
        let scratch = tempfile::TempDir::with_prefix("bench-")?;
        let mut catalogs = Vec::new();
        for count in [41, 2_009] {
            let repository = copies_in(scratch.path().join(count.to_string()), count)?;
            catalogs.push((format!("{count} copies"), repository));
        }
        for (number, folder) in arguments.folders.iter().enumerate() {
            let root = scratch.path().join(format!("real-{number}"));
            let repository = Repository::with_copy_of(folder, root)?;
            catalogs.push((folder.display().to_string(), repository));
        }
        flush_to_disk()?;
        Ok(Self {
            arguments,
            scratch,
            catalogs,
        })
    }

    fn large_copies(&self) -> &Repository {
        &self.catalogs[1].1
    }

    fn job(&self, repository: &Repository, (command, writes): (&str, bool)) -> Job {
        let command = command
            .replace("PROFILE", repository.profile)
            .replace("SKILL", &repository.changed_skill);
        Job::new(&repository.root, &self.arguments.skillkit, &command).writes(writes)
    }

    fn against_peer(&self) -> Result<()> {
        print_header(&[
            "Catalog",
            "`validate`",
            "`find` and `cat`",
            "agnix",
            "agnix ÷ `validate`",
        ]);
        for (title, repository) in &self.catalogs {
            let jobs = [
                self.job(repository, COMMANDS[0]),
                Job::new(&repository.root, Path::new("find"), FIND_AND_CAT),
                Job::new(&repository.root, &self.arguments.agnix, "."),
            ];
            let costs = measure::in_turns(&jobs, self.arguments.rounds)?;
            let (ours, reading, peer) = (&costs[0], &costs[1], &costs[2]);
            println!(
                "| {title} | {ours} | {reading} | {peer} | {:.1} |",
                peer.times(ours)
            );
        }
        Ok(())
    }

    fn each_command(&self) -> Result<()> {
        for (title, repository) in &self.catalogs {
            print_header(&["Command", title, "÷ `validate`"]);
            let jobs = COMMANDS.map(|command| self.job(repository, command));
            let costs = measure::in_turns(&jobs, self.arguments.rounds)?;
            for ((command, _), cost) in COMMANDS.iter().zip(&costs) {
                println!("| `{command}` | {cost} | {:.1} |", cost.times(&costs[0]));
            }
        }
        Ok(())
    }

    fn house_rules(&self) -> Result<()> {
        let checked = copies_in(self.scratch.path().join("checked"), 2_009)?;
        fs::write(
            checked.root.join("skillkit.toml"),
            include_str!("twenty-checks.toml"),
        )?;
        fs::write(
            checked.root.join("LIST.txt"),
            copies::list_of_skills(&checked.root)?,
        )?;
        flush_to_disk()?;
        let jobs =
            [self.large_copies(), &checked].map(|repository| self.job(repository, COMMANDS[0]));
        let costs = measure::in_turns(&jobs, self.arguments.rounds)?;
        print_header(&["`validate` on 2009 copies", "With twenty checks", "Ratio"]);
        println!(
            "| {} | {} | {:.2} |",
            costs[0],
            costs[1],
            costs[1].times(&costs[0])
        );
        Ok(())
    }

    fn keystroke(&self) -> Result<()> {
        print_header(&["Catalog", "One edit in `lsp`"]);
        for (title, repository) in &self.catalogs {
            let time = editor::one_edit(&self.arguments.skillkit, repository)?;
            println!("| {title} | {time:.1?} |");
        }
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        let tenfold = copies_in(self.scratch.path().join("tenfold"), 20_090)?;
        flush_to_disk()?;
        print_header(&[
            "Command",
            "20090 copies",
            "Times the time of 2009",
            "Times the memory",
        ]);
        for command in COMMANDS {
            let jobs =
                [self.large_copies(), &tenfold].map(|repository| self.job(repository, command));
            // Runs this long vary little.
            let costs = measure::in_turns(&jobs, self.arguments.rounds.div_ceil(3))?;
            let (few, many) = (&costs[0], &costs[1]);
            let memory = many.peak_kib as f64 / few.peak_kib as f64;
            println!(
                "| `{}` | {many} | {:.1} | {memory:.1} |",
                command.0,
                many.times(few)
            );
        }
        Ok(())
    }
}

fn copies_in(root: PathBuf, count: usize) -> Result<Repository> {
    copies::catalog(&root, count)?;
    Repository::start(root, "catalog")
}

/// Writing new files back to the disk would take a core from the first commands.
fn flush_to_disk() -> Result<()> {
    Command::new("sync").status()?;
    Ok(())
}

fn print_header(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
