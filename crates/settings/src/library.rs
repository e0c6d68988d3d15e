//! Where files come from, and how their bytes become text.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::names::excerpt;
use crate::{Fault, printable, same_name, suggest};

/// The largest input file.
pub const MAX_FILE_BYTES: usize = 8 * 1024 * 1024;

/// A file's text, with the name that messages give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The path of a user's file; `shelf/name.toml` for a bundled one.
    pub name: String,
    pub text: String,
    pub bundled: bool,
}

impl Source {
    /// A user's own file.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), bundled: false }
    }

    /// The name without its folders and extension.
    pub fn stem(&self) -> String {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name);
        printable(file.rsplit_once('.').map_or(file, |(stem, _)| stem)).into_owned()
    }

    /// What reports call it: its stem or, if `other` is another file with that stem, its path.
    pub fn name_beside(&self, other: &Self) -> String {
        let is_namesake = self.name != other.name && self.stem() == other.stem();
        if is_namesake && !self.bundled { printable(&self.name).into_owned() } else { self.stem() }
    }
}

/// Shelves of named files: "scenarios", "warbands", "tactics", "house-rules", "gear" and so on.
pub trait Library: Send + Sync {
    /// Opens a file by name or path. A path is relative to the file that named it. The fault may have no place.
    fn open(&self, shelf: &str, name_or_path: &str, relative_to: Option<&Source>) -> Result<Source, Fault>;

    /// The names on a shelf, sorted.
    fn names(&self, shelf: &str) -> Vec<String>;

    /// The paths of the files in a folder, sorted. `None` if there is no such folder.
    fn folder(&self, _path: &str) -> Option<Vec<String>> {
        None
    }

    /// The names in a list such as `a,b,c`, with each folder's files in its place.
    fn expand(&self, list: &str) -> Vec<String> {
        let each = |name: &str| self.folder(name).unwrap_or_else(|| vec![name.to_owned()]);
        crate::split_list(list).into_iter().flat_map(each).collect()
    }
}

macro_rules! library_behind {
    ($($pointer:ty),*) => {$(
        impl<L: Library + ?Sized> Library for $pointer {
            fn open(&self, shelf: &str, name_or_path: &str, relative_to: Option<&Source>) -> Result<Source, Fault> {
                (**self).open(shelf, name_or_path, relative_to)
            }

            fn names(&self, shelf: &str) -> Vec<String> {
                (**self).names(shelf)
            }

            fn folder(&self, path: &str) -> Option<Vec<String>> {
                (**self).folder(path)
            }
        }
    )*};
}
library_behind!(Arc<L>, &L);

/// The library's own spelling of `name`, or a fault that suggests one.
pub fn find_name(library: &dyn Library, shelf: &str, name: &str) -> Result<String, Fault> {
    let names = library.names(shelf);
    let found = names.iter().find(|known| same_name(known, name)).cloned();
    found.ok_or_else(|| Fault::unplaced(format!("`{}` is not among the {shelf}", excerpt(name)), suggest(name, &names)))
}

/// Files held in memory, alone or in front of another library.
#[derive(Clone, Default)]
pub struct Memory {
    files: Vec<(String, String, String)>,
    beneath: Option<Arc<dyn Library>>,
}

impl Memory {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn over(beneath: impl Library + 'static) -> Self {
        Self { files: Vec::new(), beneath: Some(Arc::new(beneath)) }
    }

    /// Adds a file, which messages call `name.toml`.
    #[must_use]
    pub fn with(mut self, shelf: &str, name: &str, text: &str) -> Self {
        self.files.push((shelf.to_owned(), name.trim_end_matches(".toml").to_owned(), text.to_owned()));
        self
    }
}

impl Library for Memory {
    fn open(&self, shelf: &str, name_or_path: &str, relative_to: Option<&Source>) -> Result<Source, Fault> {
        let name = find_name(self, shelf, name_or_path.trim_end_matches(".toml"));
        let held = self.files.iter().rfind(|(on, held, _)| on == shelf && name.as_ref() == Ok(held));
        match (held, &self.beneath) {
            (Some((_, name, text)), _) => Ok(Source::new(format!("{name}.toml"), text)),
            (None, Some(beneath)) => {
                beneath.open(shelf, name_or_path, relative_to).map_err(|f| name.err().unwrap_or(f))
            }
            (None, None) => Err(name.expect_err("a name that is found is held")),
        }
    }

    fn names(&self, shelf: &str) -> Vec<String> {
        let mut names = self.beneath.as_ref().map_or(Vec::new(), |beneath| beneath.names(shelf));
        names.extend(self.files.iter().filter(|(on, ..)| on == shelf).map(|(_, name, _)| name.clone()));
        names.sort();
        names.dedup();
        names
    }
}

/// A file's bytes as text with `\n` line ends, from UTF-8, UTF-16 or a legacy encoding. The fault has no place.
pub fn decode(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Fault::unplaced("the file is larger than the limit of 8 MB", "check that it is the right file"));
    }
    match encoding_of(bytes).decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(Fault::unplaced("the file is not text, or is damaged", "save it as plain text in UTF-8")),
    }
}

/// A byte-order mark overrides this.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    /// The detector is slow, and needs no more.
    const SAMPLE: usize = 1 << 16;
    // Released files may be UTF-16 with no byte-order mark, which the detector cannot recognise.
    match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => {
            let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(SAMPLE / 2);
            let (mut detector, end) =
                (EncodingDetector::new(Iso2022JpDetection::Deny), bytes.len().min(start + SAMPLE));
            detector.feed(&bytes[start..end], end == bytes.len());
            detector.guess(None, Utf8Detection::Allow)
        }
    }
}
