//! A zip archive of skills. Nothing of the machine goes in: no time, no owner, no umask and no order of listing.

use std::io::{self, Cursor, Seek, Write};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    change::Content,
    ship::{
        contents::Contents,
        item::{Digests, Item},
        update::{NewBytes, NewFile},
    },
    source::hexadecimal,
};

/// Files of more bytes than this together are zipped as a stream, with each one's size after its data.
const MAX_BYTES_IN_MEMORY: u64 = 32 << 20;
/// The archive of a larger skill is not kept: it is made once for its digest, and again when it is written.
const MAX_SMALL_SKILL: u64 = 512 << 10;
/// Below the 4 GiB of the classic format, since data that cannot be compressed grows a little.
const MAX_CLASSIC_FILE: u64 = 3 << 30;
const FASTEST_LEVEL: i64 = 1;

/// A skill's name and files.
pub type SkillFolder = (String, Contents);

pub struct Zipped {
    pub file: NewFile,
    pub size: u64,
}

/// An archive for each of `skills`.
///
/// The small ones go through one compressor and are then dealt out. A compressor each would be freed each time,
/// but glibc does not reuse its aligned block, and 2,000 of them take 650 MB.
pub fn zip_each(skills: Vec<SkillFolder>) -> Result<Vec<Zipped>> {
    let is_small = |skill: &SkillFolder| size_of(skill) <= MAX_SMALL_SKILL;
    let pool = fill(
        ZipWriter::new(Cursor::new(Vec::new())),
        skills.iter().filter(|skill| is_small(skill)),
    )?;
    let (mut pool, mut positions) = (ZipArchive::new(pool)?, 0..);
    let zip_one = |skill: SkillFolder| {
        if !is_small(&skill) {
            return zip_together(vec![skill]);
        }
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for position in positions.by_ref().take(skill.1.len()) {
            archive.raw_copy_file(pool.by_index_raw(position)?)?;
        }
        let item = Item::plain(archive.finish()?.into_inner());
        Ok(Zipped {
            size: item.size(),
            file: NewFile::of(item)?,
        })
    };
    skills.into_iter().map(zip_one).collect()
}

/// One archive of all `skills`.
pub fn zip_together(skills: Vec<SkillFolder>) -> Result<Zipped> {
    let (exact, size) = write(&skills, io::sink())?;
    let digests = Digests {
        of_text: exact.clone(),
        exact: exact.clone(),
    };
    let content = Content::produced(move |out| {
        ensure!(
            write(&skills, out)?.0 == exact,
            "one of its files has changed since it was read"
        );
        Ok(())
    });
    Ok(Zipped {
        file: NewFile {
            bytes: NewBytes::Streamed(content),
            digests,
            is_executable: false,
            is_private: false,
        },
        size,
    })
}

fn size_of((_, contents): &SkillFolder) -> u64 {
    contents.values().map(Item::size).sum()
}

/// Returns the digest and the size of what it wrote.
fn write(skills: &[SkillFolder], out: impl Write) -> Result<(String, u64)> {
    let mut out = Measured {
        out,
        digest: Sha256::new(),
        size: 0,
    };
    if skills.iter().map(size_of).sum::<u64>() > MAX_BYTES_IN_MEMORY {
        fill(ZipWriter::new_stream(&mut out), skills)?;
    } else {
        out.write_all(fill(ZipWriter::new(Cursor::new(Vec::new())), skills)?.get_ref())?;
    }
    Ok((hexadecimal(out.digest), out.size))
}

fn fill<'a, W: Write + Seek>(
    mut archive: ZipWriter<W>,
    skills: impl IntoIterator<Item = &'a SkillFolder>,
) -> Result<W> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    for (folder, contents) in skills {
        for (path, item) in contents {
            let mode = if item.is_executable { 0o755 } else { 0o644 };
            let options = options
                .unix_permissions(mode)
                .large_file(item.size() > MAX_CLASSIC_FILE);
            // Such a file is mostly compressed already, and the usual level would take minutes to find that out.
            let level = (item.size() > MAX_BYTES_IN_MEMORY).then_some(FASTEST_LEVEL);
            archive.start_file(format!("{folder}/{path}"), options.compression_level(level))?;
            for piece in item.pieces()? {
                archive.write_all(&piece?)?;
            }
        }
    }
    Ok(archive.finish()?)
}

/// Counts and digests what passes through it.
struct Measured<W> {
    out: W,
    digest: Sha256,
    size: u64,
}

impl<W: Write> Write for Measured<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        self.digest.update(bytes);
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
