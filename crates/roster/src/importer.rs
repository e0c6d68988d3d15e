//! A roster's bytes in, a warband file that is known to load out.

use watchsim_settings::{Fault, Faults, Library, Place, Schema, Settings, Source};
use watchsim_warriors::{Catalogue, Stat, Warband, declare_rules, load_warband};

use crate::formats;
use crate::matcher::{Draft, array};
use crate::roster::Roster;

pub struct Importer {
    settings: Settings,
    catalogue: Catalogue,
}

pub struct Imported {
    keys: String,
    tables: String,
    /// What was guessed or passed over.
    pub notes: Vec<String>,
    /// Under the rules as printed.
    pub warband: Warband,
}

impl Imported {
    /// The warband file to keep, with the notes as comments.
    pub fn file(&self) -> String {
        let comments = self.notes.iter().map(|note| format!("# {}\n", note.replace(char::is_control, " ")));
        format!("{}{}{}", comments.collect::<String>(), self.keys, self.tables)
    }

    /// The warband file to play in the roster's place, which gives the notes as warnings whenever it is loaded.
    pub fn stand_in(&self) -> String {
        format!("{}import_notes = {}\n{}", self.keys, array(&self.notes), self.tables)
    }
}

impl Importer {
    pub fn new(library: impl Library + 'static) -> Result<Self, Faults> {
        let mut schema = Schema::new();
        declare_rules(&mut schema);
        let settings = Settings::defaults(schema, library)?;
        Ok(Self { catalogue: Catalogue::read(&settings)?, settings })
    }

    /// Reads a roster of any format. Messages call it `file`.
    pub fn import(&self, file: &str, bytes: &[u8]) -> Result<Imported, Faults> {
        let mut roster = Roster { file: file.to_owned(), ..Roster::default() };
        formats::read(&mut roster, bytes, &self.catalogue).map_err(|fault| fault.or_at(&Place::file(file)))?;
        roster.check_size();
        roster.faults.clone().or(())?;
        let mut draft = Draft::of(&mut roster, &self.catalogue);
        roster.faults.clone().or(())?;
        let imported = self.load(&draft, &roster)?;
        match restore_movement(&mut draft, &imported.warband) {
            true => self.load(&draft, &roster),
            false => Ok(imported),
        }
    }

    /// Any fault is moved from the line of the warband file to the line of the roster.
    fn load(&self, draft: &Draft, roster: &Roster) -> Result<Imported, Faults> {
        let (keys, parts) = draft.parts(roster.title.as_deref());
        let mut origins = vec![0; keys.lines().count() + 1];
        parts.iter().for_each(|(line, table)| origins.extend(table.lines().map(|_| line)));
        let moved = |fault: Fault| match fault.place {
            Place::Line(_, line) => Fault { place: roster.place(origins.get(line).copied().unwrap_or(0)), ..fault },
            _ => fault,
        };
        let tables: String = parts.into_iter().map(|(_, table)| table).collect();
        let loaded = load_warband(&self.settings, &Source::new(&roster.file, format!("{keys}{tables}")));
        let mut warband = loaded.map_err(|faults| faults.into_iter().map(moved).collect::<Faults>())?;
        warband.warnings = warband.warnings.into_iter().map(moved).collect();
        Ok(Imported { keys, tables, notes: roster.notes.iter().map(Fault::to_string).collect(), warband })
    }
}

/// Heavy armour with a shield costs an inch, which many players have already taken off the Movement that they state.
/// Puts it back, so that it is not taken twice, and says whether there was any.
fn restore_movement(draft: &mut Draft, warband: &Warband) -> bool {
    let (mut at, mut any) = (0, false);
    for warrior in draft.warriors.iter_mut().filter(|it| !it.unit.is_some_and(|unit| unit.not_simulated)) {
        let played = warband.warriors[at].profile[Stat::M];
        at += warrior.entry.models();
        let Some((stated, unit)) = warrior.entry.stats[Stat::M].zip(warrior.unit) else { continue };
        let unburdened = unit.profile[Stat::M].saturating_sub(warrior.has("Leg Wound").into());
        if played + 1 == stated && stated < unburdened {
            warrior.entry.stats[Stat::M] = Some(stated + 1);
            any = true;
        }
    }
    any
}
