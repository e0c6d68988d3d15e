//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use watchsim_settings::Fault;

use crate::failure::Failure;

/// The whole text in a file beside `path`, ready to be given that name.
fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    Ok(draft)
}

pub fn create(path: &Path, text: &str) -> Result<(), Failure> {
    match draft(path, text).map_err(Failure::writing(path))?.persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => {
            let cause = format!("`{}` already exists", path.display());
            Err(Fault::unplaced(cause, "choose another name, or remove it first").into())
        }
        Err(refusal) => Err(Failure::writing(path)(refusal.error)),
    }
}

pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    let written = draft(path, text).and_then(|draft| Ok(draft.persist(path)?));
    written.map(drop).map_err(Failure::writing(path))
}
