//! All the declarations of one game.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::{did_you_mean, excerpt, folded, is_under, join, split_last};
use crate::{Declaration, Fault, Knob, KnobType, Settings, fold_name, parse, suggest};

/// A struct of knobs, as [`knobs!`](crate::knobs) writes it.
pub trait Section: Sized {
    /// Declares the knobs under `prefix`: "" for the root, "pieces.*" for tables that files name.
    fn declare(schema: &mut Schema, prefix: &str);

    /// Reads the knobs under `prefix`, which has a name in place of any `*`.
    fn read(settings: &Settings, prefix: &str) -> Self;
}

/// The knobs that a game has. A wrong declaration is a bug, and panics.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    declarations: Vec<Declaration>,
    /// By folded key: a knob's index, or `None` for a table.
    index: FxHashMap<String, Option<usize>>,
    /// The tables, as declared, that have an `enabled`.
    pub(crate) switched: FxHashSet<String>,
    pub(crate) preludes: Vec<&'static str>,
    pub(crate) bases: Vec<String>,
}

/// What a typed key turned out to be.
pub(crate) struct Found {
    /// The key as declared, with the names as typed in place of each `*`.
    pub key: String,
    /// The knob's index; `None` for a table.
    pub knob: Option<usize>,
    /// The named tables that the key lies in, outermost first.
    pub named: Vec<String>,
}

impl Schema {
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares one knob. [`knobs!`](crate::knobs) calls this for each field.
    pub fn knob<T: KnobType>(&mut self, prefix: &str, name: &str, meaning: &str, default: T, knob: Knob) {
        let key = join(prefix, name.trim_start_matches("r#"));
        let (ty, default, knob) = (T::knob_type(), default.to_value(), knob.for_type::<T>());
        assert!(parse::in_range(&default, &ty, &knob), "the default of `{key}` is outside its range");
        assert!(knob.step.is_none_or(|step| step > 0.0), "the step of `{key}` is not positive");
        let earlier = self.index.insert(fold_name(&key), Some(self.declarations.len()));
        assert!(earlier.is_none(), "`{key}` is declared twice");
        for (end, _) in key.match_indices('.') {
            let earlier = self.index.insert(fold_name(&key[..end]), None);
            assert!(earlier.flatten().is_none(), "`{}` is declared as a knob and as a table", &key[..end]);
        }
        if name == "enabled" {
            self.switched.insert(prefix.to_owned());
        }
        let meaning = meaning.split_whitespace().collect::<Vec<_>>().join(" ");
        self.declarations.push(Declaration { key, meaning, ty, default, knob });
    }

    /// Loads every file of `shelf` beneath each scenario.
    pub fn prelude(&mut self, shelf: &'static str) {
        if !self.preludes.contains(&shelf) {
            self.preludes.push(shelf);
        }
    }

    /// Declares `table.base`, which `table = "name"` also sets. It names a file of `shelf` whose keys are relative
    /// to `table` and lie beneath every key set explicitly. An empty `default` loads nothing.
    pub fn base(&mut self, table: &str, shelf: &'static str, default: &str) {
        assert!(!table.contains('*'), "`{table}` is a named table, which cannot have a base");
        let meaning = format!("The {shelf} that this table starts from. Its other keys change them.");
        self.knob(table, "base", &meaning, default.to_owned(), Knob::player().file(shelf));
        self.bases.push(table.to_owned());
    }

    /// Changes a declared knob, for a section that is declared twice and differs in a default or a condition.
    pub fn amend(&mut self, key: &str, change: impl FnOnce(&mut Declaration)) {
        let index = self.index.get(&fold_name(key)).copied().flatten();
        change(&mut self.declarations[index.unwrap_or_else(|| panic!("`{key}` is not declared"))]);
    }

    /// Sorts the declarations from number `first` on, by what `rank` gives for their keys. Equals keep their order.
    pub fn sort_from(&mut self, first: usize, rank: impl Fn(&str) -> usize) {
        self.declarations[first..].sort_by_cached_key(|declared| rank(&declared.key));
        for (number, declared) in self.declarations.iter().enumerate().skip(first) {
            self.index.insert(fold_name(&declared.key), Some(number));
        }
    }

    /// Gives the words for `{role}` to the knob at `key`, or to all that are declared in that table so far.
    pub fn role(&mut self, key: &str, role: &'static str) {
        self.declarations.iter_mut().filter(|it| is_under(&it.key, key)).for_each(|it| it.knob.role = role);
    }

    /// Every declaration, in the order made or sorted.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// The declaration of a key, which may have names or `*` for its named tables.
    pub fn declaration(&self, key: &str) -> Option<&Declaration> {
        Some(&self.declarations[self.walk(key).ok()?.knob?])
    }

    /// As [`Self::find_knob`], but quick for a key in its proper spelling, and with no fault.
    pub(crate) fn resolve<'k>(&self, key: &'k str) -> Option<(Cow<'k, str>, usize)> {
        if let Cow::Borrowed(key) = folded(key)
            && let Some(knob) = self.index.get(key).copied().unwrap_or_else(|| self.in_named_table(key))
        {
            return Some((key.into(), knob));
        }
        self.find_knob(key).ok().map(|(found, knob)| (found.key.into(), knob))
    }

    fn in_named_table(&self, folded_key: &str) -> Option<usize> {
        let (mut pattern, mut knob) = (String::with_capacity(folded_key.len()), None);
        for part in folded_key.split('.') {
            let start = pattern.len();
            pattern.push_str(part);
            knob = *self.index.get(&pattern).or_else(|| {
                pattern.truncate(start);
                pattern.push('*');
                self.index.get(&pattern).filter(|_| !part.is_empty())
            })?;
            pattern.push('.');
        }
        knob
    }

    /// Follows a typed key down the tree. On failure: how far it got, that table's pattern, and the unknown part.
    fn walk<'k>(&self, key: &'k str) -> Result<Found, (String, String, &'k str)> {
        let mut found = Found { key: String::new(), knob: None, named: Vec::new() };
        let mut pattern = String::new();
        for part in key.split('.').map(str::trim) {
            let folded = fold_name(part);
            let (fixed, any) = (join(&pattern, &folded), join(&pattern, "*"));
            if let Some(&knob) = self.index.get(&fixed).filter(|_| part != "*") {
                (found.key, found.knob, pattern) = (join(&found.key, &folded), knob, fixed);
            } else if let Some(&knob) = self.index.get(&any).filter(|_| !part.is_empty()) {
                (found.key, found.knob, pattern) = (join(&found.key, part), knob, any);
                found.named.push(found.key.clone());
            } else {
                return Err((found.key, pattern, part));
            }
        }
        Ok(found)
    }

    /// The knob or table that a typed key means.
    pub(crate) fn find(&self, key: &str) -> Result<Found, Fault> {
        self.walk(key).map_err(|(table, pattern, part)| {
            let remedy = self.remedy(key, &table, &pattern, part);
            Fault::unplaced(format!("unknown key `{}`", excerpt(key)), remedy).only_here()
        })
    }

    /// As [`Self::find`], for a key that is given a value: a table stands for its base.
    pub(crate) fn find_knob(&self, key: &str) -> Result<(Found, usize), Fault> {
        let mut found = self.find(key)?;
        if self.bases.contains(&found.key) {
            found = self.find(&join(key, "base"))?;
        }
        if let Some(knob) = found.knob {
            return Ok((found, knob));
        }
        let switch = join(&found.key, "enabled");
        let remedy = match self.declaration(&switch) {
            Some(_) => format!("set a key in it, such as `{}`", excerpt(&switch)),
            None => format!("set a key in it, such as `{}`", excerpt(&self.first_key_in(&found.key))),
        };
        Err(Fault::unplaced(format!("`{}` is a table, not a value", excerpt(&found.key)), remedy))
    }

    fn first_key_in(&self, table: &str) -> String {
        let depth = table.split('.').count();
        let within = self.declarations.iter().find_map(|declaration| {
            let key = join(table, declaration.key.splitn(depth + 1, '.').nth(depth)?);
            (self.declaration(&key) == Some(declaration)).then_some(key)
        });
        within.unwrap_or_default().replace('*', "NAME")
    }

    /// The keys and tables directly in the table `pattern`.
    fn children(&self, pattern: &str) -> Vec<&str> {
        let mut children: Vec<&str> = self
            .index
            .keys()
            .map(|key| split_last(key))
            .filter(|&(table, _)| table == pattern)
            .map(|(_, c)| c)
            .collect();
        children.sort_unstable();
        children
    }

    fn remedy(&self, key: &str, table: &str, pattern: &str, part: &str) -> String {
        if self.index.get(pattern).is_some_and(Option::is_some) {
            return format!("`{}` is a value, not a table", excerpt(table));
        }
        let mut children = self.children(pattern);
        let depth = if table.is_empty() { 0 } else { table.split('.').count() };
        let rest = key.splitn(depth + 2, '.').nth(depth + 1);
        let whole = |near: &str| rest.map_or(join(table, near), |rest| join(&join(table, near), rest));
        let fitting = children.iter().filter(|child| self.walk(&whole(child)).is_ok());
        if let Some(near) = did_you_mean(part, fitting) {
            return format!("did you mean `{}`?", excerpt(&whole(&near)));
        }
        // A key in the wrong table, or without its table.
        let tail = format!(".{}", fold_name(&rest.map_or(part.to_owned(), |rest| join(part, rest))));
        let elsewhere = self.declarations.iter().filter(|declared| format!(".{}", declared.key).ends_with(&tail));
        let elsewhere: Vec<String> = elsewhere.map(|other| format!("`{}`", other.key.replace('*', "NAME"))).collect();
        match elsewhere.len() {
            1 if !table.is_empty() && !elsewhere[0].contains('.') => {
                format!("did you mean {}? In a file it goes above the first [table]", elsewhere[0])
            }
            1..=3 => format!("did you mean {}?", elsewhere.join(" or ")),
            _ if !table.is_empty() && crate::layer::HEADER_KEYS.contains(&&tail[1..]) => {
                "in a file it goes above the first [table]".to_owned()
            }
            _ => {
                if table.is_empty() && rest.is_none() && did_you_mean(part, crate::layer::HEADER_KEYS).is_some() {
                    children.extend(crate::layer::HEADER_KEYS);
                }
                suggest(part, children)
            }
        }
    }
}
