//! Loading a scenario, and laying overlays and sets on it.

use std::fmt;
use std::sync::Arc;

use crate::layer::{Entry, File, Layer, game_of};
use crate::names::{excerpt, join};
use crate::settings::Header;
use crate::{Fault, Faults, Item, Library, Place, Rank, Schema, Settings, Source, Table};
use crate::{parse, same_name, split_assignment};

impl Settings {
    /// Loads a scenario by name or path, with the prelude and the files that it extends.
    pub fn load(
        schema: impl Into<Arc<Schema>>,
        library: impl Library + 'static,
        scenario: &str,
    ) -> Result<Self, Faults> {
        let source = library.open("scenarios", scenario, None)?;
        Self::from_source(schema, library, "scenarios", source)
    }

    /// A scenario and `KEY=VALUE` settings in one call. A setting that is out of force is a fault.
    pub fn of(
        schema: impl Into<Arc<Schema>>,
        library: impl Library + 'static,
        scenario: &str,
        sets: &[&str],
    ) -> Result<Self, Faults> {
        let settings = Self::load(schema, library, scenario)?.with_sets(sets)?;
        settings.idle().or(settings)
    }

    /// The declared defaults and the prelude, with no scenario.
    pub fn defaults(schema: impl Into<Arc<Schema>>, library: impl Library + 'static) -> Result<Self, Faults> {
        Self::from_source(schema, library, "scenarios", Source::new("defaults", ""))
    }

    /// Resolves any file against a schema. What it `extends` is looked for on `shelf`.
    pub(crate) fn from_source(
        schema: impl Into<Arc<Schema>>,
        library: impl Library + 'static,
        shelf: &str,
        source: Source,
    ) -> Result<Self, Faults> {
        let (schema, mut faults, mut layers) = (schema.into(), Faults::new(), Vec::new());
        for shelf in &schema.preludes {
            for name in library.names(shelf) {
                let file = faults.keep(library.open(shelf, &name, None)).and_then(|it| File::parse(it, &mut faults));
                layers.extend(file.map(|file| file.layer(&schema, "", Rank::Prelude, &mut faults)));
            }
        }
        let mut header = Header { name: source.stem(), ..Header::default() };
        let chain = File::chain(&library, shelf, source, &mut faults);
        header.game = game_of(&chain, None, &mut faults);
        if let Some(File { title, description, source, .. }) = chain.last() {
            (header.title, header.description, header.source) =
                (title.clone(), description.clone(), Some(source.clone()));
        }
        let (library, bases) = (Arc::new(library), vec![Vec::new(); schema.bases.len()]);
        let mut settings = Self { schema, library, header: Arc::new(header), layers, own_bases: Arc::default(), bases };
        for (index, file) in chain.iter().enumerate() {
            let rank = if index + 1 == chain.len() { Rank::Scenario } else { Rank::Extended };
            settings.add(file.layer(&settings.schema, "", rank, &mut faults), &mut faults);
        }
        settings.load_bases(|_| true, &mut faults);
        settings.own_bases = settings.bases.as_slice().into();
        settings.or_faults(faults)
    }

    fn add(&mut self, layer: Arc<Layer>, faults: &mut Faults) {
        self.check_new_tables(&layer, faults);
        self.layers.insert(self.layers.partition_point(|earlier| earlier.rank <= layer.rank), layer);
    }

    fn load_bases(&mut self, is_stale: impl Fn(&str) -> bool, faults: &mut Faults) {
        for (index, table) in self.schema.bases.iter().enumerate() {
            let key = join(table, "base");
            if !is_stale(&key) {
                continue;
            }
            self.bases[index].clear();
            if self.entry(&key).is_none() && self.get::<String>(&key).is_empty() {
                continue;
            }
            let Some(source) = faults.keep(self.open(&key)) else { continue };
            let chain = File::chain(&self.library, self.shelf_of(&key), source, faults);
            self.bases[index] = chain.iter().map(|file| file.layer(&self.schema, table, Rank::Base, faults)).collect();
            if let Some(entry) = self.bases[index].iter().find_map(|layer| layer.get(&key)) {
                faults.push(Fault::new(entry.place.clone(), "`base` does nothing in this file", "write `extends`"));
            }
        }
    }

    fn with_layers(&self, layers: Vec<Arc<Layer>>, mut faults: Faults) -> Result<Self, Faults> {
        let mut settings = self.clone();
        layers.iter().for_each(|layer| settings.add(layer.clone(), &mut faults));
        settings.load_bases(|key| layers.iter().any(|layer| layer.get(key).is_some()), &mut faults);
        settings.or_faults(faults)
    }

    /// The game would find a misspelt file's name when it read the settings. If they are refused it never will, so
    /// the name is reported with the rest.
    fn or_faults(self, mut faults: Faults) -> Result<Self, Faults> {
        if !faults.is_empty() {
            let files = self.keys().into_iter().filter(|(key, it)| it.knob.shelf.is_some() && self.is_set(key));
            faults.extend(files.filter_map(|(key, _)| self.open(&key).err()));
        }
        faults.or(self)
    }

    /// Applies `--with`: a name on the "house-rules" shelf, or a path. Overlays lie beneath all sets.
    pub fn with_overlay(&self, name_or_path: &str) -> Result<Self, Faults> {
        let flag = Place::flag(&format!("--with {name_or_path}"));
        self.with_overlay_source(self.library.open("house-rules", name_or_path, None).map_err(|f| f.or_at(&flag))?)
    }

    /// As [`Self::with_overlay`], for a file already read.
    pub fn with_overlay_source(&self, source: Source) -> Result<Self, Faults> {
        let mut faults = Faults::new();
        let chain = File::chain(&self.library, "house-rules", source, &mut faults);
        game_of(&chain, Some(self.game()), &mut faults);
        let layers = chain.iter().map(|file| file.layer(&self.schema, "", Rank::Overlay, &mut faults)).collect();
        self.with_layers(layers, faults)
    }

    /// Folds in the top-level `tables` of another file, such as a warband's `["gear"]`, beneath overlays and sets.
    pub fn with_folded(&self, source: &Source, tables: &[&str]) -> Result<Self, Faults> {
        let (mut root, mut faults) = (Table::parse(source)?, Faults::new());
        root.entries.retain(|node| tables.iter().any(|table| same_name(table, &node.key)));
        let mut layer = Layer::new(Rank::Folded, Some(Arc::new(source.clone())));
        layer.set_all(&self.schema, "", &root, &mut faults);
        self.with_layers(vec![Arc::new(layer)], faults)
    }

    /// These settings without what [`Self::with_folded`] added.
    pub fn without_folded(&self) -> Self {
        let mut own = self.clone();
        own.layers.retain(|layer| layer.rank != Rank::Folded);
        own
    }

    /// These settings as if no file or option had set these keys, or any in these tables.
    pub fn without(&self, keys: &[impl AsRef<str>]) -> Result<Self, Faults> {
        let is_dropped = |key: &str| keys.iter().any(|table| crate::is_under(key, table.as_ref()));
        let (mut own, mut faults) = (self.clone(), Faults::new());
        for layer in own.layers.iter_mut().filter(|layer| layer.rank > Rank::Prelude) {
            *layer = Arc::new(layer.without(is_dropped));
        }
        own.load_bases(is_dropped, &mut faults);
        faults.or(own)
    }

    /// The keys that were set by an option such as `--set` or `--vary`.
    pub fn option_keys(&self) -> impl Iterator<Item = &str> {
        let entries = self.layers.iter().filter(|layer| layer.rank == Rank::Set).flat_map(|layer| &layer.entries);
        entries
            .filter(|entry| matches!(&entry.place, Place::Flag(flag) if flag.starts_with("--")))
            .map(|entry| entry.key.as_str())
    }

    /// Moves a fault that `check` found to the overlay's key or the option that causes it, if it points at one that
    /// does not, or at a bundled scenario.
    pub fn blame(&self, fault: Fault, check: impl Fn(&Self) -> bool) -> Fault {
        const MOST_TRIED: usize = 8;
        let changes = self.layers.iter().filter(|layer| layer.rank >= Rank::Overlay).flat_map(|layer| &layer.entries);
        let (accused, others): (Vec<_>, Vec<_>) = changes.rev().partition(|entry| entry.place == fault.place);
        let is_in_bundled_scenario = self.source().is_some_and(|source| source.bundled)
            && matches!(&fault.place, Place::Line(file, _) | Place::File(file) if file.starts_with("scenarios/"));
        if others.is_empty() || accused.is_empty() && !is_in_bundled_scenario {
            return fault;
        }
        let written = self.as_written();
        let is_cause = |entry: &&&Entry| {
            let undone = written.value(&entry.key).and_then(|value| self.with_set(&entry.key, value).ok());
            undone.is_some_and(|undone| check(&undone))
        };
        match accused.iter().chain(&others).take(MOST_TRIED).find(is_cause) {
            Some(entry) => Fault { place: entry.place.clone(), ..fault },
            None => fault,
        }
    }

    /// Applies one `--set`. The value is text or a [`Value`](crate::Value). See also [`Self::idle`].
    pub fn with_set(&self, key: &str, value: impl fmt::Display) -> Result<Self, Faults> {
        self.with_pairs("--set", &[(key, value)])
    }

    /// Applies each `--set KEY=VALUE`, and reports all their faults at once. See also [`Self::idle`].
    pub fn with_sets(&self, sets: &[impl AsRef<str>]) -> Result<Self, Faults> {
        let mut faults = Faults::new();
        let split = |set: &str| split_assignment(set).map_err(|fault| fault.or_at(&Place::flag("--set")));
        let pairs: Vec<_> = sets.iter().filter_map(|set| faults.keep(split(set.as_ref()))).collect();
        let settings = faults.keep(self.with_pairs("--set", &pairs));
        settings.filter(|_| faults.is_empty()).ok_or(faults)
    }

    /// As [`Self::with_sets`], for keys and values that another `flag` gave, such as "--vary".
    pub fn with_pairs(&self, flag: &str, pairs: &[(impl AsRef<str>, impl fmt::Display)]) -> Result<Self, Faults> {
        let (mut layer, mut faults) = (Layer::new(Rank::Set, None), Faults::new());
        let found = pairs.iter().filter_map(|(key, _)| self.schema.find_knob(key.as_ref()).ok());
        let creating = found.filter(|&(_, knob)| self.schema.declarations()[knob].knob.creates);
        let created: Vec<String> = creating.filter_map(|(mut found, _)| found.named.pop()).collect();
        for (key, value) in pairs {
            let (key, value) = (key.as_ref(), value.to_string());
            let place = Place::flag(&format!("{flag} {}={}", excerpt(key), excerpt(&value)));
            let item = Item::Text(parse::unquote(&value).to_owned());
            let stored = self.check_tables(key, &created).and_then(|()| layer.set(&self.schema, key, &item, &place));
            faults.keep(stored.map_err(|fault| fault.or_at(&place)));
        }
        self.with_layers(vec![Arc::new(layer)], faults)
    }

    /// These settings without their overlays and sets.
    pub fn as_written(&self) -> Self {
        let mut own = self.clone();
        own.layers.retain(|layer| layer.rank < Rank::Overlay);
        own.bases = self.own_bases.to_vec();
        let is_folded_in = |key: &str| self.layers.iter().any(|it| it.rank == Rank::Folded && it.get(key).is_some());
        // A base that cannot be loaded now was refused when it was folded in.
        own.load_bases(is_folded_in, &mut Faults::new());
        own
    }
}
