//! A zip archive of skills. Nothing of the machine goes in: no time, no owner, no umask and no order of listing.

use std::io::{self, Cursor, Seek, Write};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};
use zip::{CompressionMethod, DateTime, System, ZipWriter, write::SimpleFileOptions};

use crate::{
    change::Content,
    ship::{
        contents::Contents,
        item::{Digests, hexadecimal},
        update::{NewBytes, NewFile},
    },
};

/// Files of more bytes than this together are zipped as a stream, with each one's size after its data.
const MAX_BYTES_IN_MEMORY: u64 = 32 << 20;
/// A larger archive is made once for its digest, and again when it is written.
const MAX_BYTES_KEPT: usize = 256 << 10;
/// Below the 4 GiB of the classic format, since data that cannot be compressed grows a little.
const MAX_CLASSIC_FILE: u64 = 3 << 30;

/// Each skill's name and files.
pub type Folders = Vec<(String, Contents)>;

/// The archive and its size.
pub fn zip(folders: Folders) -> Result<(NewFile, u64)> {
    let mut first = Measured::new(Kept(Some(Vec::new())));
    write(&folders, &mut first)?;
    let (exact, size) = (hexadecimal(first.digest), first.size);
    let digests = Digests { of_text: exact.clone(), exact: exact.clone() };
    let bytes = match first.out.0 {
        Some(bytes) => NewBytes::Held(bytes),
        None => NewBytes::Streamed(Content::produced(move |out| {
            let mut second = Measured::new(out);
            write(&folders, &mut second)?;
            ensure!(hexadecimal(second.digest) == exact, "one of its files has changed since it was read");
            Ok(())
        })),
    };
    Ok((NewFile { bytes, digests, is_executable: false }, size))
}

fn write(folders: &Folders, out: &mut impl Write) -> Result<()> {
    let size: u64 = folders.iter().flat_map(|(_, contents)| contents.values()).map(|item| item.size()).sum();
    if size > MAX_BYTES_IN_MEMORY {
        fill(ZipWriter::new_stream(out), folders)?;
    } else {
        out.write_all(&fill(ZipWriter::new(Cursor::new(Vec::new())), folders)?.into_inner())?;
    }
    Ok(())
}

fn fill<W: Write + Seek>(mut archive: ZipWriter<W>, folders: &Folders) -> Result<W> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    for (folder, contents) in folders {
        for (path, item) in contents {
            let mode = if item.is_executable { 0o755 } else { 0o644 };
            let options = options.unix_permissions(mode).large_file(item.size() > MAX_CLASSIC_FILE);
            archive.start_file(format!("{folder}/{path}"), options)?;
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

impl<W> Measured<W> {
    fn new(out: W) -> Self {
        Self { out, digest: Sha256::new(), size: 0 }
    }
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

/// What was written, while that is little.
struct Kept(Option<Vec<u8>>);

impl Write for Kept {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.take_if(|kept| kept.len() + bytes.len() > MAX_BYTES_KEPT);
        self.0.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
