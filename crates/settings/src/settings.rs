//! The layers of one scenario, and the values that they come to.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use crate::layer::{Entry, File, Layer, game_of};
use crate::names::{excerpt, join, split_last};
use crate::{Declaration, Fault, Faults, Item, KnobType, Library, Origin, Place, Rank, Schema, Source, Table, Value};
use crate::{did_you_mean, fold_name, parse, same_name, split_assignment, suggest};

/// A checked value for every knob. Copies share their layers, so they are cheap.
#[derive(Clone)]
pub struct Settings {
    pub(crate) schema: Arc<Schema>,
    library: Arc<dyn Library>,
    pub(crate) header: Arc<Header>,
    /// In rising rank.
    pub(crate) layers: Vec<Arc<Layer>>,
    /// For each of the schema's bases, the layers of the file that it names.
    pub(crate) bases: Vec<Vec<Arc<Layer>>>,
}

#[derive(Default)]
pub(crate) struct Header {
    pub name: String,
    pub game: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub source: Option<Arc<Source>>,
}

/// One concrete knob of a [`Settings`].
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub key: String,
    pub declaration: &'a Declaration,
    pub value: &'a Value,
    pub origin: Origin,
    pub in_force: bool,
    /// Whether the value differs from the one that the scenario's own files come to.
    pub changed: bool,
}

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
    pub fn from_source(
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
        let mut header = Header { name: source.stem().to_owned(), ..Header::default() };
        let chain = File::chain(&library, shelf, source, &mut faults);
        header.game = game_of(&chain, None, &mut faults);
        for (index, file) in chain.iter().enumerate() {
            let rank = if index + 1 == chain.len() { Rank::Scenario } else { Rank::Extended };
            layers.push(file.layer(&schema, "", rank, &mut faults));
        }
        if let Some(File { title, description, source, .. }) = chain.into_iter().next_back() {
            header = Header { title, description, source: Some(source), ..header };
        }
        let mut settings = Self::assemble(schema, Arc::new(library), header, layers);
        settings.load_bases(|_| true, &mut faults);
        faults.or(settings)
    }

    pub(crate) fn assemble(
        schema: Arc<Schema>,
        library: Arc<dyn Library>,
        header: Header,
        layers: Vec<Arc<Layer>>,
    ) -> Self {
        let bases = vec![Vec::new(); schema.bases.len()];
        Self { schema, library, header: Arc::new(header), layers, bases }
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
            let Some(source) = faults.keep(self.open(&key, &self.library)) else { continue };
            let chain = File::chain(&self.library, self.shelf_of(&key), source, faults);
            self.bases[index] = chain.iter().map(|file| file.layer(&self.schema, table, Rank::Base, faults)).collect();
            if let Some(entry) = self.bases[index].iter().find_map(|layer| layer.get(&key)) {
                faults.push(Fault::new(entry.place.clone(), "`base` does nothing in this file", "write `extends`"));
            }
        }
    }

    fn with_layers(&self, layers: Vec<Arc<Layer>>, mut faults: Faults) -> Result<Self, Faults> {
        let mut settings = self.clone();
        settings.layers.extend(layers.iter().cloned());
        settings.layers.sort_by_key(|layer| layer.rank);
        settings.load_bases(|key| layers.iter().any(|layer| layer.get(key).is_some()), &mut faults);
        faults.or(settings)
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

    /// Applies one `--set`. The value is text or a [`Value`]. See also [`Self::idle`].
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

    /// Refuses a key in a named table that neither exists nor is among those `created`.
    fn check_tables(&self, key: &str, created: &[String]) -> Result<(), Fault> {
        let found = self.schema.find(key)?;
        let exists = |table: &str| self.has_table(table) || created.iter().any(|new| same_name(new, table));
        let Some(table) = found.named.iter().find(|table| !exists(table)) else { return Ok(()) };
        let (parent, name) = split_last(table);
        let names = self.tables(parent);
        let creator = self.schema.declarations().iter().filter(|declared| declared.knob.creates).find_map(|declared| {
            let key = join(table, split_last(&declared.key).1);
            (self.schema.declaration(&key) == Some(declared)).then_some(key)
        });
        let remedy = match (did_you_mean(name, &names), creator) {
            (Some(near), _) => format!("did you mean `{parent}.{near}{}`?", &found.key[table.len()..]),
            (None, Some(creator)) => format!("{}, or set `{}` to add it", suggest(name, &names), excerpt(&creator)),
            (None, None) => format!("{}, or add it in a file", suggest(name, &names)),
        };
        Err(Fault::unplaced(format!("`{}` has no `{}`", self.name(), excerpt(table)), remedy).only_here())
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

    /// The scenario's own file, unless the settings came from JSON.
    pub fn source(&self) -> Option<&Source> {
        self.header.source.as_deref()
    }

    /// Every layer, the winning one last.
    fn all_layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.bases.iter().flatten().chain(&self.layers).map(|layer| &**layer)
    }

    /// The entry that decides a knob, if any layer sets it.
    pub(crate) fn entry(&self, key: &str) -> Option<(&Layer, &Entry)> {
        let key = fold_name(key);
        self.all_layers().rev().find_map(|layer| Some((layer, layer.get(&key)?)))
    }

    /// A key as a user may type it, in its proper spelling and with its declaration. The fault has no place.
    pub fn find(&self, key: &str) -> Result<(String, &Declaration), Fault> {
        let (found, knob) = self.schema.find_knob(key)?;
        self.check_tables(key, &[])?;
        let key = found.named.iter().fold(found.key, |key, table| {
            let depth = table.split('.').count();
            let first = self.named_table(table).map_or(table, |(first, _)| first);
            key.splitn(depth + 1, '.').nth(depth).map_or(first.clone(), |rest| join(first, rest))
        });
        Ok((key, &self.schema.declarations()[knob]))
    }

    /// A knob's value; `None` if no such knob is declared.
    pub fn value(&self, key: &str) -> Option<&Value> {
        if let Some((_, entry)) = self.entry(key) {
            return Some(&entry.value);
        }
        let (found, knob) = self.schema.find_knob(key).ok()?;
        Some(self.entry(&found.key).map_or(&self.schema.declarations()[knob].default, |(_, entry)| &entry.value))
    }

    /// A knob's value. Panics unless the knob is declared with this type.
    pub fn get<T: KnobType>(&self, key: &str) -> T {
        let value = self.value(key).unwrap_or_else(|| panic!("`{key}` is read but not declared"));
        T::from_value(value).unwrap_or_else(|| panic!("`{key}` is read as another type than it is declared"))
    }

    #[doc(hidden)]
    pub fn field<T: KnobType>(&self, prefix: &str, name: &str) -> T {
        self.get(&join(prefix, name.trim_start_matches("r#")))
    }

    /// Reads and checks a value for `key` as `--set` takes it. The fault has no place.
    pub fn parse(&self, key: &str, text: &str) -> Result<Value, Fault> {
        let (key, declaration) = self.find(key)?;
        parse::value(&key, &Item::Text(parse::unquote(text).to_owned()), &declaration.ty, &declaration.knob)
    }

    /// Which layer gave a knob its value, and where.
    pub fn origin(&self, key: &str) -> Origin {
        match self.schema.find_knob(key).ok().and_then(|(found, _)| self.entry(&found.key)) {
            Some((layer, entry)) => Origin { rank: layer.rank, place: entry.place.clone() },
            None => Origin { rank: Rank::Default, place: Place::Nowhere },
        }
    }

    /// Whether any file or flag sets the knob.
    pub fn is_set(&self, key: &str) -> bool {
        self.origin(key).rank != Rank::Default
    }

    /// The names of the tables in `prefix`, as first spelled and in the order first named.
    pub fn tables(&self, prefix: &str) -> Vec<String> {
        let (prefix, mut seen) = (fold_name(prefix), HashSet::new());
        let named = self.all_layers().flat_map(|layer| &layer.tables).map(|(table, _)| split_last(table));
        let here = named.filter(|&(parent, name)| fold_name(parent) == prefix && seen.insert(fold_name(name)));
        here.map(|(_, name)| name.to_owned()).collect()
    }

    /// Whether a named table such as `pieces.tower` exists.
    pub fn has_table(&self, table: &str) -> bool {
        let table = fold_name(table);
        self.all_layers().any(|layer| layer.has_table(&table))
    }

    fn named_table(&self, table: &str) -> Option<&(String, Place)> {
        self.all_layers().flat_map(|layer| &layer.tables).find(|(named, _)| same_name(named, table))
    }

    fn shelf_of(&self, key: &str) -> &'static str {
        let knob = self.schema.find_knob(key).ok().map(|(_, knob)| &self.schema.declarations()[knob].knob);
        knob.and_then(|knob| knob.shelf).unwrap_or_else(|| panic!("`{key}` is opened but not declared as a file"))
    }

    /// Opens the file that a [`Knob::file`](crate::Knob::file) names, relative to the file that set the knob.
    pub fn open(&self, key: &str, library: &dyn Library) -> Result<Source, Fault> {
        let name = self.value(key).map(Value::to_string).unwrap_or_default();
        self.open_named(key, &name, library)
    }

    /// As [`Self::open`], for one `name` of a knob that lists several.
    pub fn open_named(&self, key: &str, name: &str, library: &dyn Library) -> Result<Source, Fault> {
        let setter = self.schema.find_knob(key).ok().and_then(|(found, _)| self.entry(&found.key));
        let relative_to = setter.and_then(|(layer, _)| layer.source.as_deref());
        library.open(self.shelf_of(key), name, relative_to).map_err(|fault| fault.or_at(&self.place_of(key)))
    }

    /// A game's own complaint about a knob or a table, placed where that was last set.
    pub fn fault(&self, key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault::new(self.place_of(key), cause, remedy)
    }

    /// Where `key` was set. For a table or a default: the last change to the nearest table, or else the scenario.
    fn place_of(&self, key: &str) -> Place {
        if let Some((_, entry)) = self.entry(key) {
            return entry.place.clone();
        }
        if key.is_empty() {
            return Place::file(self.source().map_or(self.name(), |source| &source.name));
        }
        let within = format!("{}.", fold_name(key));
        let place = self.all_layers().rev().find_map(|layer| {
            let header = layer.tables.iter().find(|(table, _)| same_name(table, key)).map(|(_, place)| place);
            header.or_else(|| Some(&layer.entries.iter().find(|it| fold_name(&it.key).starts_with(&within))?.place))
        });
        place.cloned().unwrap_or_else(|| self.place_of(split_last(key).0))
    }

    /// The concrete keys and their declarations: as declared, but with each named table's keys together.
    pub(crate) fn keys(&self) -> Vec<(String, &Declaration)> {
        let mut keys = Vec::new();
        self.expand(
            "",
            &self.schema.declarations().iter().map(|it| (it.key.as_str(), it)).collect::<Vec<_>>(),
            &mut keys,
        );
        keys
    }

    fn expand<'a>(
        &self,
        prefix: &str,
        patterns: &[(&str, &'a Declaration)],
        keys: &mut Vec<(String, &'a Declaration)>,
    ) {
        let mut expanded = HashSet::new();
        for &(pattern, declaration) in patterns {
            let Some((parent, _)) = pattern.split_once("*.") else {
                keys.push((join(prefix, pattern), declaration));
                continue;
            };
            if expanded.insert(parent) {
                let inside = |&(other, declared): &(_, _)| {
                    Some((str::strip_prefix(other, parent)?.strip_prefix("*.")?, declared))
                };
                let inner: Vec<_> = patterns.iter().filter_map(inside).collect();
                let parent =
                    if parent.is_empty() { prefix.to_owned() } else { join(prefix, parent.trim_end_matches('.')) };
                self.tables(&parent).iter().for_each(|name| self.expand(&join(&parent, name), &inner, keys));
            }
        }
    }

    /// Every concrete knob, in force or not.
    pub fn knobs(&self) -> Vec<Setting<'_>> {
        let own = self.as_written();
        self.keys().into_iter().map(|(key, declaration)| self.setting(key, declaration, &own)).collect()
    }

    /// One concrete knob, by a key as a user may type it. The fault has no place.
    pub fn knob(&self, key: &str) -> Result<Setting<'_>, Fault> {
        let (key, declaration) = self.find(key)?;
        Ok(self.setting(key, declaration, &self.as_written()))
    }

    fn setting<'a>(&'a self, key: String, declaration: &'a Declaration, own: &Self) -> Setting<'a> {
        let value_in = |settings: &'a Self| settings.entry(&key).map_or(&declaration.default, |(_, it)| &it.value);
        let value = value_in(self);
        let changed = value != own.entry(&key).map_or(&declaration.default, |(_, entry)| &entry.value);
        Setting { origin: self.origin(&key), in_force: self.in_force(&key), changed, key, declaration, value }
    }

    /// These settings without their overlays and sets.
    pub fn as_written(&self) -> Self {
        let mut own = self.clone();
        own.layers.retain(|layer| layer.rank < Rank::Overlay);
        // The scenario's own bases loaded once already, so there is no new fault to report.
        own.load_bases(|key| self.origin(key).rank >= Rank::Overlay, &mut Faults::new());
        own
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.layers.iter().filter(|layer| layer.rank > Rank::Prelude).flat_map(|layer| &layer.entries);
        write!(f, "{} ", self.name())?;
        f.debug_map().entries(entries.map(|entry| (&entry.key, entry.value.to_string()))).finish()
    }
}
