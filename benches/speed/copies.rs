//! Catalogs of any size, made of renamed copies of the bundled skills, so that they cost what real skills do.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use walkdir::WalkDir;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Writes `count` skills under `root`, each with its prompt file and all that it ships.
pub fn catalog(root: &Path, count: usize) -> Result<()> {
    let repository = Path::new(REPOSITORY);
    let folders: Vec<PathBuf> = files_under(&repository.join("skills"))?
        .into_iter()
        .filter(|path| path.ends_with("SKILL.md"))
        .filter_map(|path| Some(path.parent()?.to_owned()))
        .collect();
    let names: Vec<&str> = folders
        .iter()
        .filter_map(|folder| folder.file_name()?.to_str())
        .collect();
    for (number, (folder, name)) in folders.iter().zip(&names).cycle().take(count).enumerate() {
        let copy = number / folders.len();
        let prompt = repository.join(format!(".github/prompts/{name}.prompt.md"));
        for source in files_under(folder)?.into_iter().chain([prompt]) {
            let target = root.join(renamed(
                &source.strip_prefix(repository)?.to_string_lossy(),
                &names,
                copy,
            ));
            fs::create_dir_all(target.parent().unwrap_or(root))?;
            fs::write(
                &target,
                renamed(&fs::read_to_string(&source)?, &names, copy),
            )?;
            fs::set_permissions(&target, fs::metadata(&source)?.permissions())?;
        }
    }
    Ok(())
}

/// The folder of each skill under `root`, one a line.
pub fn list_of_skills(root: &Path) -> Result<String> {
    let mut list = String::new();
    for file in files_under(&root.join("skills"))? {
        if file.ends_with("SKILL.md") {
            list += &format!(
                "{}\n",
                file.strip_prefix(root)?.with_file_name("").display()
            );
        }
    }
    Ok(list)
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries: Vec<_> = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .collect::<Result<_, _>>()?;
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().to_owned())
        .collect())
}

/// Skills name each other, so every name in a copy gets that copy's number.
fn renamed(text: &str, names: &[&str], copy: usize) -> String {
    names.iter().fold(text.to_owned(), |text, name| {
        text.replace(name, &format!("{name}-{copy}"))
    })
}
