//! Lists the files of the bundled catalog, which `src/ship/bundled.rs` embeds.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

const FOLDERS: [&str; 2] = ["skills", ".github/prompts"];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in FOLDERS {
        // Cargo looks at everything below a folder, so an added file counts too.
        println!("cargo::rerun-if-changed={folder}");
        list(folder, &mut files)?;
    }
    files.sort();
    let row = |path: &String| {
        format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),\n"
        )
    };
    let table = format!("&[\n{}]\n", files.iter().map(row).collect::<String>());
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("bundled.rs"), table)
}

fn list(folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        // What editors, file managers and Python leave behind.
        if name.starts_with('.') || name.ends_with('~') || name == "__pycache__" {
            continue;
        }
        if Path::new(&path).is_dir() {
            list(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}
