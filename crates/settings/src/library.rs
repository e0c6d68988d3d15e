//! Where files come from, and how their bytes become text.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::names::excerpt;
use crate::{Fault, same_name, suggest};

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
    pub fn stem(&self) -> &str {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name);
        file.rsplit_once('.').map_or(file, |(stem, _)| stem)
    }
}

/// Shelves of named files: "scenarios", "warbands", "tactics", "house-rules", "gear" and so on.
pub trait Library: Send + Sync {
    /// Opens a file by name or path. A path is relative to the file that named it. The fault may have no place.
    fn open(&self, shelf: &str, name_or_path: &str, relative_to: Option<&Source>) -> Result<Source, Fault>;

    /// The names on a shelf, sorted.
    fn names(&self, shelf: &str) -> Vec<String>;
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

/// A file's bytes as text with `\n` line ends: UTF-8 or UTF-16, with or without a byte-order mark, or else
/// Windows-1252. The fault has no place.
pub fn decode(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Fault::unplaced("the file is larger than the limit of 8 MB", "check that it is the right file"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    match text.filter(|text| !text.contains('\0')) {
        Some(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        None => Err(Fault::unplaced("the file is not text, or is damaged", "save it as plain text in UTF-8")),
    }
}

/// Latin text in UTF-16 has a zero in every other byte, which no other text has.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&b| b == 0).count() > bytes.len() / 4;
    if mostly_zero(1) {
        UTF_16LE
    } else if mostly_zero(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
