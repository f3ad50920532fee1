//! `cargo bench -- [FOLDER…]` compares skillkit with agnix, with an earlier skillkit, and with merely reading the files.

mod copies;
mod editor;
mod measure;

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::Result;
use clap::Parser;

use measure::Cost;

/// 49 and 490 copies of each bundled skill.
const SIZES: [usize; 2] = [2_009, 20_090];

/// Every file but assets, which is all that skillkit reads and a little more.
const READ_FLOOR: &str =
    "find . -type f ! -path */.git/* ! -path */assets/* ! -path */templates/* -exec cat {} +";

/// A process this short varies more from run to run.
const ROUNDS_FOR_ONE_SKILL: usize = 201;

#[derive(Parser)]
struct Arguments {
    /// Real catalogs to measure too, under `standard`
    folders: Vec<PathBuf>,
    /// How often each command is timed
    #[arg(long, default_value_t = 9)]
    rounds: usize,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skillkit"))]
    skillkit: PathBuf,
    /// The peer's binary, from `pip install agnix`
    #[arg(long, default_value = "agnix")]
    agnix: PathBuf,
    /// An earlier skillkit, to compare with on one skill and one edit
    #[arg(long)]
    earlier: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let roots = SIZES.map(|size| scratch.path().join(size.to_string()));
    for (root, size) in roots.iter().zip(SIZES) {
        copies::catalog(root, size)?;
    }
    // Writing them back to the disk would take a core from the first commands.
    _ = Command::new("sync").status();
    println!(
        "| Catalog | `validate` | `find` and `cat` | agnix | agnix ÷ `validate` |\n|---|---|---|---|---|"
    );
    against_peer(&arguments, "2,009 copies, `catalog`", &roots[0], "catalog")?;
    for folder in &arguments.folders {
        against_peer(
            &arguments,
            &format!("{}, `standard`", folder.display()),
            folder,
            "standard",
        )?;
    }
    growth(&arguments, &roots)?;
    let alone = scratch.path().join("1");
    copies::catalog(&alone, 1)?;
    arguments.earlier.as_deref().map_or(Ok(()), |earlier| {
        against_earlier(&arguments, earlier, &alone, &roots[0])
    })
}

fn against_peer(arguments: &Arguments, title: &str, root: &Path, profile: &str) -> Result<()> {
    let mut commands = vec![
        command(&arguments.skillkit, &["validate", "--profile", profile]),
        READ_FLOOR.split(' ').map(OsStr::new).collect(),
    ];
    if Command::new(&arguments.agnix)
        .arg("--version")
        .output()
        .is_ok()
    {
        commands.push(command(&arguments.agnix, &["."]));
    }
    let jobs: Vec<_> = commands
        .into_iter()
        .map(|command| (root, command))
        .collect();
    let costs = measure::in_turns(&jobs, arguments.rounds)?;
    let of_peer = costs.get(2).map_or("not installed |".to_owned(), |peer| {
        format!("{peer} | {:.1}", peer.time.div_duration_f64(costs[0].time))
    });
    println!("| {title} | {} | {} | {of_peer} |", costs[0], costs[1]);
    Ok(())
}

fn growth(arguments: &Arguments, roots: &[PathBuf; 2]) -> Result<()> {
    println!(
        "\n| Command | 2,009 copies | 20,090 copies | Times the time | Times the memory |\n|---|---|---|---|---|"
    );
    for name in ["validate", "audit", "sync"] {
        let jobs = roots
            .each_ref()
            .map(|root| (root.as_path(), command(&arguments.skillkit, &[name])));
        let costs = measure::in_turns(&jobs, arguments.rounds)?;
        let (few, many): (&Cost, &Cost) = (&costs[0], &costs[1]);
        let memory = few
            .peak_kib
            .zip(many.peak_kib)
            .map(|(few, many)| format!("{:.1}", many as f64 / few as f64));
        let time = many.time.div_duration_f64(few.time);
        println!(
            "| `{name}` | {few} | {many} | {time:.1} | {} |",
            memory.unwrap_or_default()
        );
    }
    Ok(())
}

fn against_earlier(
    arguments: &Arguments,
    earlier: &Path,
    alone: &Path,
    crowd: &Path,
) -> Result<()> {
    println!("\n| Work | Now | Earlier | Now ÷ earlier |\n|---|---|---|---|");
    let row = |work: &str, now: Duration, then: Duration| {
        println!(
            "| {work} | {now:.2?} | {then:.2?} | {:.2} |",
            now.div_duration_f64(then)
        );
    };
    let binaries = [arguments.skillkit.as_path(), earlier];
    let costs = measure::in_turns(
        &binaries.map(|binary| (alone, command(binary, &["validate"]))),
        ROUNDS_FOR_ONE_SKILL,
    )?;
    row("`validate` on one skill", costs[0].time, costs[1].time);
    let mut edits = [Vec::new(), Vec::new()];
    for _ in 0..arguments.rounds {
        for (binary, times) in binaries.iter().zip(&mut edits) {
            times.push(editor::one_edit(binary, crowd)?);
        }
    }
    let [now, then] = edits.map(measure::median);
    row("One edit in `lsp`, among 2,009 skills", now, then);
    Ok(())
}

fn command<'a>(program: &'a Path, words: &[&'a str]) -> Vec<&'a OsStr> {
    std::iter::once(program.as_os_str())
        .chain(words.iter().copied().map(OsStr::new))
        .collect()
}
