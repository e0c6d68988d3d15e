//! The layers of one scenario.

use std::fmt;
use std::sync::Arc;

use crate::cache::Cache;
use crate::layer::Layer;
use crate::{Library, Rank, Schema, Source};

/// A checked value for every knob. Copies share their layers, so they are cheap.
#[derive(Clone)]
pub struct Settings {
    pub(crate) schema: Arc<Schema>,
    pub(crate) library: Arc<dyn Library>,
    pub(crate) header: Arc<Header>,
    /// In rising rank.
    pub(crate) layers: Vec<Arc<Layer>>,
    /// For each of the schema's bases, the layers of the file that it names.
    pub(crate) bases: Vec<Vec<Arc<Layer>>>,
    /// The bases before any overlay or set named others.
    pub(crate) own_bases: Arc<[Vec<Arc<Layer>>]>,
}

#[derive(Default)]
pub(crate) struct Header {
    pub name: String,
    pub game: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub source: Option<Arc<Source>>,
    pub cache: Cache,
}

impl Settings {
    /// Whether these are `other` copied, with nothing laid over them since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.layers.iter().chain(it.bases.iter().flatten()).map(Arc::as_ptr));
        Arc::ptr_eq(&self.header, &other.header) && own.eq(others)
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    pub fn library(&self) -> &Arc<dyn Library> {
        &self.library
    }

    /// The scenario's file name, without folders or extension.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    pub fn game(&self) -> &str {
        &self.header.game
    }

    /// The `title` of the scenario's own file, or else its name.
    pub fn title(&self) -> &str {
        self.header.title.as_deref().unwrap_or(self.name())
    }

    pub fn description(&self) -> &str {
        self.header.description.as_deref().unwrap_or_default()
    }

    /// The scenario's own file.
    pub fn source(&self) -> Option<&Source> {
        self.header.source.as_deref()
    }

    /// Every layer, the winning one last.
    pub(crate) fn all_layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.bases.iter().flatten().chain(&self.layers).map(|layer| &**layer)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.layers.iter().filter(|layer| layer.rank > Rank::Prelude).flat_map(|layer| &layer.entries);
        write!(f, "{} ", self.name())?;
        f.debug_map().entries(entries.map(|entry| (&entry.key, entry.value.to_string()))).finish()
    }
}
