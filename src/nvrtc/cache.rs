//! Jobs that were done before, on disk. A header such as CUB's takes a second each time that it is compiled.
//!
//! An entry is one file: a checksum, the job, and what was built. It is used only if the whole job
//! is the same, so the short hash in its name need not be unique. Those that were used longest ago
//! make room. The cache is only ever a help: if anything about it fails, the job is done again.

use super::job::{Built, Job};
use super::library::Nvrtc;
use crate::platform::home::{home, own_cache};
use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FORMAT: u32 = 1;
const FOLDER: &str = "compiled";
const EXTENSION: &str = "nvrtc";
/// Overrides [`USUAL_MIB`]. 0 turns the cache off.
const SIZE_VARIABLE: &str = "WARPBOOK_CACHE_MIB";
const USUAL_MIB: u64 = 128;
/// Quotas count files too, and making room looks at each.
const MOST_ENTRIES: usize = 1000;

pub struct Entry {
    path: PathBuf,
    key: Vec<u8>,
    most_bytes: u64,
}

impl Entry {
    /// `None` if this job is not to be cached, or there is nowhere to.
    pub fn of(nvrtc: &Nvrtc, job: &Job) -> Option<Entry> {
        let mib = std::env::var(SIZE_VARIABLE).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(USUAL_MIB);
        if mib == 0 || job.may_read_other_files {
            return None;
        }
        // A class may share one home, which is then not the learner's to write in.
        let folder = [Some(home()), own_cache()].into_iter().flatten().find_map(|parent| private_folder(&parent))?;
        let key = serde_json::to_vec(&(FORMAT, &nvrtc.path, nvrtc.version, job)).ok()?;
        Some(Entry::new(&folder, key, mib.saturating_mul(1 << 20)))
    }

    fn new(folder: &Path, key: Vec<u8>, most_bytes: u64) -> Entry {
        Entry { path: folder.join(format!("{:016x}.{EXTENSION}", hash(&key))), key, most_bytes }
    }

    pub fn read(&self) -> Option<Built> {
        let bytes = fs::read(&self.path).ok()?;
        let (checksum, rest) = bytes.split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != hash(rest) {
            return None;
        }
        let built = Built::from_bytes(rest.strip_prefix(&self.key[..])?)?;
        let _ = File::open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(built)
    }

    /// Two processes may write it at once, or one may be killed. The checksum then fails, and it is written again.
    pub fn write(&self, built: &Built) {
        let body = [&self.key[..], &built.to_bytes()].concat();
        let checksum = hash(&body).to_le_bytes();
        let Some(room_for_others) = self.most_bytes.checked_sub((checksum.len() + body.len()) as u64) else { return };
        if let Some(folder) = self.path.parent() {
            trim(folder, room_for_others);
        }
        let written = File::create(&self.path).and_then(|mut file| file.write_all(&[&checksum, &body[..]].concat()));
        if written.is_err() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// Entries hold a person's code, and are run as theirs. So nobody else may read or write them.
fn private_folder(parent: &Path) -> Option<PathBuf> {
    let folder = parent.join(FOLDER);
    fs::create_dir_all(parent).ok()?;
    // It fails when the folder is there already.
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let found = fs::symlink_metadata(&folder).ok()?;
    // SAFETY: it has no arguments, and cannot fail.
    let is_ours = found.uid() == unsafe { libc::geteuid() };
    (found.is_dir() && is_ours && found.mode() & 0o777 == 0o700).then_some(folder)
}

struct Stored {
    path: PathBuf,
    bytes: u64,
    last_used: SystemTime,
}

/// Keeps the newest entries that fit, and leaves room for one more. It touches no other file.
fn trim(folder: &Path, most_bytes: u64) {
    let Ok(listing) = fs::read_dir(folder) else { return };
    let paths = listing.flatten().map(|entry| entry.path());
    let stored = |path: PathBuf| {
        let metadata = path.metadata().ok()?;
        Some(Stored { path, bytes: metadata.len(), last_used: metadata.modified().ok()? })
    };
    let mut entries: Vec<Stored> =
        paths.filter(|path| path.extension() == Some(EXTENSION.as_ref())).filter_map(stored).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
    let mut total_bytes = 0;
    for (index, entry) in entries.iter().enumerate() {
        total_bytes += entry.bytes;
        if total_bytes > most_bytes || index + 1 >= MOST_ENTRIES {
            let _ = fs::remove_file(&entry.path);
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    fn built() -> Built {
        Built { succeeded: true, image: vec![b'\n'; 1000], ..Built::default() }
    }

    #[test]
    fn a_damaged_entry_or_another_job_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let entry = Entry::new(folder.path(), b"one".into(), 1 << 20);
        entry.write(&built());
        assert_eq!(entry.read().unwrap().image, built().image);
        assert!(Entry { key: b"two".into(), path: entry.path.clone(), most_bytes: 0 }.read().is_none());
        File::options().write(true).open(&entry.path).unwrap().set_len(900).unwrap();
        assert!(entry.read().is_none());
    }

    #[test]
    fn the_entry_used_longest_ago_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let other = folder.path().join("notes.txt");
        fs::write(&other, [0; 5000]).unwrap();
        let [first, second, third] = [b"1", b"2", b"3"].map(|key| Entry::new(folder.path(), key.into(), 2500));
        first.write(&built());
        second.write(&built());
        File::open(&first.path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        first.read().unwrap();
        third.write(&built());
        assert_eq!(
            [&first.path, &second.path, &third.path, &other].map(|path| path.exists()),
            [true, false, true, true]
        );
    }
}
